id: conventional-commits
valid: ["fix(net): close it", "\ndocs: say so\n\nAt length."]
invalid: [Close it, "fix:close it", "fix: ", "fixed: it", "fix(): it", "Close it\n\nfix: it"]
---
id: no-tool-credit
valid: [Use stubs generated with protoc]
invalid: ["Close it\n\nCO-AUTHORED-BY: Robot", "Close it\n\ngenerated with a tool"]
---
id: pr-title-names-package
valid: ["[docs] Say so"]
invalid: ["[docs]Say so", "Say [docs] so"]
---
id: pr-has-release-note
valid: ["It leaked.\r\n## Release note\r\nNone."]
invalid: ["### Release note", "## Release notes"]
---
id: branch-names
valid: [agent/fix-2]
invalid: [agent/, agent/a/b, my/agent/a]
