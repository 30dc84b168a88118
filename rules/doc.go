// Package rules is the rule model and everything that reads files into it.
//
// A Rule is plain data, whatever its kind and whichever tool's file it came
// from. Nothing here parses source code or starts a process, and nothing that
// a Loader returns changes afterwards, so any goroutine may read it.
//
// The files, from the inside out:
//
//   - The model is rule.go, settings.go and set.go, and a file for each kind of
//     rule, which holds its types and decodes them.
//   - A reader (reader.go, parse.go) turns one YAML document into the model. A
//     fault costs that document and no other.
//   - A layer (layer.go) adds one folder's configurations to a Set. Each format
//     has its files: config.go and pack.go, astgrep.go, byor*.go, bully*.go and
//     abide.go.
//   - safeguard.go and private.go keep a repository from loosening the person's
//     own rules, or passing its files off as theirs.
//   - A Loader (loader.go) stacks the layers from the user's own to the nearest.
package rules
