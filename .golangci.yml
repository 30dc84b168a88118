version: "2"
run:
  allow-serial-runners: true
  build-tags: [e2e]
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, intrange, lll, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    depguard:
      rules: # the layers of docs/architecture.md, from the bottom up
        rules:
          files: ["${base-path}/rules/**"]
          deny:
            - {pkg: kelpie/engine, desc: imports run cmd -> lsp -> engine -> rules}
        model:
          files: ["${base-path}/rules/*.go"]
          list-mode: lax
          allow: [kelpie/rules/glob, kelpie/rules/fspath]
          deny:
            - {pkg: kelpie/rules/, desc: the model reads no file}
            - {pkg: gopkg.in/yaml.v3, desc: decoding belongs in rules/decode}
        values:
          files: ["${base-path}/engine/{source,finding}/**"]
          list-mode: lax
          allow: [kelpie/engine/source]
          deny:
            - {pkg: kelpie/engine, desc: the values that travel know no tool}
        tools:
          files:
            - "${base-path}/engine/*/**"
            - "!${base-path}/engine/{check,conversation,track,inventory,ruletest,author}/**"
            - "!$test"
          deny:
            - {pkg: kelpie/engine$, desc: a tool lies below the front}
            - {pkg: kelpie/engine/check, desc: a tool knows no kind of rule}
        verdict:
          files: ["${base-path}/engine/delta/**", "!$test"]
          list-mode: lax
          allow: [kelpie/engine/source, kelpie/engine/finding, kelpie/engine/syntax]
          deny:
            - {pkg: kelpie/engine, desc: the verdict is pure}
            - {pkg: os, desc: the verdict is pure}
        kinds:
          files: ["${base-path}/engine/check/**", "!${base-path}/engine/check/script/**", "!$test"]
          list-mode: lax
          allow: [kelpie/engine/check/finder] # which is no kind
          deny:
            - {pkg: kelpie/engine/check/, desc: no kind imports another; what two share is a tool}
        script-kind:
          files: ["${base-path}/engine/check/script/**", "!$test"]
          list-mode: lax
          allow: [kelpie/engine/check/script/]
          deny:
            - {pkg: kelpie/engine/check/, desc: no kind imports another; what two share is a tool}
        front:
          files:
            - "${base-path}/engine/**"
            - "!${base-path}/engine/{conversation,track,inventory,ruletest,author}/**"
            - "!$test"
          deny:
            - {pkg: kelpie/engine/conversation, desc: it lies above the front}
            - {pkg: kelpie/engine/track, desc: it lies above the front}
            - {pkg: kelpie/engine/inventory, desc: it lies above the front}
            - {pkg: kelpie/engine/ruletest, desc: it lies above the front}
            - {pkg: kelpie/engine/author, desc: it lies above the front}
        engine:
          files: ["${base-path}/{rules,engine}/**"]
          deny:
            - {pkg: kelpie/lsp, desc: imports run cmd -> lsp -> engine -> rules}
        below-cmd:
          files: ["$all", "!**/cmd/**"]
          deny:
            - {pkg: kelpie/cmd, desc: imports run cmd -> lsp -> engine -> rules}
        protocol:
          files: ["$all", "!**/lsp/**"]
          deny:
            - {pkg: go.lsp.dev, desc: only lsp knows the protocol}
        globs:
          files: ["$all", "!${base-path}/rules/glob/**"]
          deny:
            - {pkg: github.com/bmatcuk/doublestar, desc: only rules/glob gives a pattern its meaning}
        locks:
          files: ["$all", "!${base-path}/engine/store/**"]
          deny:
            - {pkg: github.com/gofrs/flock, desc: only engine/store takes locks}
            - {pkg: github.com/rogpeppe/go-internal/lockedfile, desc: only engine/store takes locks}
        grammars:
          files: ["$all", "!**/engine/syntax/**"]
          deny:
            - {pkg: github.com/smacker, desc: only engine/syntax touches C}
            - {pkg: github.com/tree-sitter, desc: only engine/syntax touches C}
    lll: {line-length: 120, tab-width: 4}
    staticcheck: # the defaults, less De Morgan's law: "not both" often reads better
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1001]
    errcheck:
      exclude-functions: # a bufio.Writer keeps its first error for Flush
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteString
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [kelpie]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
