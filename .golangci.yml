version: "2"
run:
  allow-serial-runners: true
  build-tags: [e2e]
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, intrange, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    depguard:
      rules:
        rules:
          files: ["**/rules/*.go"]
          deny:
            - {pkg: kelpie/engine, desc: imports run cmd -> lsp -> engine -> rules}
        engine:
          files: ["**/rules/*.go", "**/engine/*.go", "**/engine/**/*.go"]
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
        grammars:
          files: ["$all", "!**/engine/syntax/**"]
          deny:
            - {pkg: github.com/smacker, desc: only engine/syntax touches C}
            - {pkg: github.com/tree-sitter, desc: only engine/syntax touches C}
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
