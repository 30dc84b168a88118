id: rules-lie-lowest
valid: ["package a\nimport \"kelpie/rules/glob\""]
invalid: ["package a\nimport \"kelpie/engine/source\""]
---
id: engine-knows-no-door
valid: ["package a\nimport \"kelpie/rules\""]
invalid: ["package a\nimport \"go.lsp.dev/protocol\""]
---
id: server-knows-no-command
valid: ["package a\nimport \"kelpie/engine\""]
invalid: ["package a\nimport \"kelpie/cmd/internal/cli\""]
