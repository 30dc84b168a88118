program: go
ecosystem: go
files: ["*.go"]
skips: [testdata, vendor, "_*", ".*"]
settings: [go.mod]
needsHome: true

args: [vet]
unit: package
folder: "{folder}/..." # a bare folder fails if build tags leave out all that it holds
otherText:
  overlay: [-overlay, "{overlay}"]
  # Without it, vet's cache would give the stand-in's name for the real file from then on.
  header: "//line {file}:1:1\n"

columns: bytes
broken: 'missing go\.sum entry|module lookup disabled|dial tcp|go: updates to go\.mod needed'
blocked: '(?m)^(?:# |vet: )'
empty: no packages to vet

canary: 'var _ int = ""'
