// Package rules is the rule model.
//
// A Rule is plain data, whatever its kind and whichever tool's file it came from. Nothing in a Set changes once it is
// loaded, so any goroutine may read it. Nothing here or in the packages below parses source code or starts a process.
//
// Files reach the model through these, each of which imports only those before it:
//
//   - decode turns one YAML document into the model.
//   - layer adds one folder's files to a Set, and settles which rules are in force.
//   - peer holds a reader for each other tool's files.
//   - load stacks the layers, from the user's own to the nearest.
package rules
