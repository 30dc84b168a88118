program: golangci-lint
ecosystem: go
install: go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@latest && echo "$(go env GOPATH)/bin" >>"$GITHUB_PATH"
files: ["*.go"]
skips: [testdata, vendor, "_*", ".*"]
settings: [.golangci.*]
replaces: go-vet
homes: [[go.mod]]
needsHome: true

# Its default caps on repeats would hide a new finding behind old ones. The empty
# paths keep it from writing the reports that its settings ask for.
args:
  [run, --fix=false, --allow-serial-runners, --max-issues-per-linter=0, --max-same-issues=0, --show-stats=false,
   --path-mode=abs, --output.text.path=stdout, --output.text.print-issued-lines=false,
   --output.json.path=, --output.tab.path=, --output.html.path=, --output.checkstyle.path=,
   --output.code-climate.path=, --output.junit-xml.path=, --output.teamcity.path=, --output.sarif.path=]
unit: package
folder: "{folder}/..."
variants:
  # Settings without a version are for the first major release.
  - when: [{file: .golangci.*, lacks: '(?m)^version\b|"version"'}]
    args:
      [run, --fix=false, --allow-serial-runners, --max-issues-per-linter=0, --max-same-issues=0,
       --out-format=line-number, --print-issued-lines=false]
    unit: package
    folder: "{folder}/..."
guards:
  - after: run
    without: [--fix]
    when: [{file: .golangci.*, says: '(?m)^version\b|"version"'}]
    add:
      [--fix=false, --output.json.path=, --output.tab.path=, --output.html.path=, --output.checkstyle.path=,
       --output.code-climate.path=, --output.junit-xml.path=, --output.teamcity.path=, --output.sarif.path=]
  - {after: run, without: [--fix], add: [--fix=false]}

allFail: true
columns: bytes
broken: 'missing go\.sum entry|module lookup disabled|dial tcp|go: updates to go\.mod needed'
blocked: '\(typecheck\)'
empty: no go files to analyze
noise: '^: # ' # the heading of the compiler's errors

canary: 'var _ int = ""'
