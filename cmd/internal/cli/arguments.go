package cli

import (
	"fmt"

	"kelpie/engine/source"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

// realPaths resolves arguments, of which none means the working folder.
func (a *app) realPaths(arguments []string) []string {
	if len(arguments) == 0 {
		return []string{a.dir}
	}
	paths := make([]string, len(arguments))
	for i, argument := range arguments {
		paths[i] = fspath.Real(argument)
	}
	return paths
}

// readArgument reads the file that an argument names, or standard input for "-".
// setting names what raises the limit.
func (a *app) readArgument(argument string, limit int, setting string) (*source.File, error) {
	path, read := fspath.Real(argument), bounded.ReadFile
	if argument == "-" {
		path, read = "stdin", func(string, int, string) ([]byte, error) {
			return bounded.ReadAll(a.stdin, 0, limit, setting)
		}
	}
	text, err := read(path, limit, setting)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", argument, err)
	}
	return source.New(path, text), nil
}
