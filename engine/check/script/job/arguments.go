package job

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kelpie/engine/process"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/linter"
)

// pass says how files are passed, given the way that the command takes them.
func (j Job) pass(taken rules.Pass) rules.Pass {
	if j.call.Unit == linter.Project || j.stdin != nil {
		return rules.PassNothing
	}
	return taken
}

// batches groups files so that each group's arguments fit one process.
func (j Job) batches(files []string, pass rules.Pass) (batches [][]string) {
	const overhead = 9 // an argument's terminator and pointer
	size, batchOf := 0, map[string]int{}
	for _, path := range files {
		argument := j.argument(path, pass)
		if _, passed := batchOf[argument]; !passed {
			size += len(argument) + overhead
			if batches == nil || size > process.MaxArguments || pass == rules.PassEach {
				batches, size = append(batches, nil), len(argument)+overhead
			}
			batchOf[argument] = len(batches) - 1
		}
		batches[batchOf[argument]] = append(batches[batchOf[argument]], path)
	}
	return batches
}

func (j Job) arguments(files []string, pass rules.Pass) (arguments []string) {
	if pass == rules.PassNothing {
		return nil
	}
	for _, path := range files {
		arguments = append(arguments, j.argument(path, pass))
	}
	slices.Sort(arguments)
	if arguments = slices.Compact(arguments); j.call.Unit != linter.Package {
		return arguments
	}
	all := slices.Clone(arguments)
	var outermost []string
	for _, folder := range all {
		covered := false
		for above := folder; above != "." && !covered; {
			if above = path.Dir(above); above != "." {
				above = "./" + above
			}
			_, covered = slices.BinarySearch(all, above)
		}
		if !covered {
			outermost = append(outermost, strings.ReplaceAll(j.call.Folder, "{folder}", folder))
		}
	}
	return outermost
}

// argument spells a file so that no program takes it for an option.
func (j Job) argument(path string, pass rules.Pass) string {
	switch {
	case pass == rules.PassNothing:
		return ""
	case pass == rules.PassFolders && j.whole:
		return "."
	case pass == rules.PassFolders:
		path = filepath.Dir(path)
	}
	if j.Script.Absolute || !fspath.Within(j.Dir, path) {
		return filepath.ToSlash(j.copy.inside(path))
	}
	name := fspath.Relative(j.Dir, path)
	first, _ := utf8.DecodeRuneInString(name)
	switch isPlain := first == '.' || first == '_' || unicode.IsLetter(first) || unicode.IsDigit(first); {
	case name == "":
		return "."
	case pass == rules.PassFolders || !isPlain:
		return "./" + name
	}
	return name
}
