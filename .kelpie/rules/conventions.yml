id: write-through-disk
language: Go
severity: error
message: A crash in the middle of this write leaves half a file.
prompt: Use package disk for a user's file, or package store for state.
ignores: # these fill throwaway folders
  - engine/judge/**
  - engine/check/script/**
  - cmd/internal/manage/fetch.go
rule: {refers: [os.WriteFile, os.Create]}
---
id: no-work-at-start
language: Go
severity: error
message: Every hook pays for what runs when a package starts.
prompt: Do this on first use, with sync.OnceValue.
rule:
  any:
    - {kind: function_declaration, has: {field: name, regex: ^init$}}
    - refers: [regexp.Must*, "*/template.Must"]
      not:
        inside: {kind: block, stopBy: end}
---
id: no-stray-output
language: Go
severity: error
message: Standard output carries a hook's reply or the language server's protocol.
prompt: Write to the io.Writer that main hands down.
ignores: [cmd/kelpie/main.go]
rule: {refers: [fmt.Print*, os.Stdout]}
---
id: exit-only-in-main
language: Go
severity: error
message: An exit here skips clean-up, and an agent may read its code as a denial.
prompt: Return an error.
ignores: [cmd/kelpie/main.go]
rule: {refers: [os.Exit, log.Fatal*]}
---
id: no-new-connections
language: Go
severity: error
message: Only a configured judge opens a connection, as docs/trust.md promises.
ignores: [engine/judge/**]
rule: {imports: [net, net/http]}
