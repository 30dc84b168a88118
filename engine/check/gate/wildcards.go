package gate

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/shell"
	"kelpie/rules"
)

// maxListed bounds the patterns of one call and the files that they name.
const maxListed = 20_000

// pathsOf expands wildcards. That means listing folders, which a read is not worth unless a tool rule could mind it.
func (j *judgement) pathsOf(file shell.File) (paths []string) {
	if !file.Glob {
		return []string{file.Path}
	}
	folder, name := filepath.Split(file.Path)
	list := j.rulesFor(j.gate.Load(j.real(filepath.Dir(file.Path))))
	isTool := func(rule *rules.Rule) bool { return rule.Tool != nil }
	if file.Access == shell.Read && !slices.ContainsFunc(list, isTool) {
		return nil
	}
	room := maxListed - j.listed
	switch {
	case room <= 0:
	case j.Imaginary || strings.Contains(folder, "$"): // no folder can be listed, so the names stand for themselves
		return examples(folder, name)
	case file.Deep:
		paths = j.search(file, list)
	default:
		paths = append(shell.Expand(file.Path), j.madeByLine(file.Path)...)
	}
	if j.listed += 1 + len(paths); len(paths) >= room {
		paths = append(paths[:max(room, 0)], file.Path)
		j.leftUnread(fmt.Sprintf("its wildcards name over %d files", maxListed))
	}
	return paths
}

// examples returns short paths that a folder and a pattern for names give.
func examples(folder, name string) (paths []string) {
	pattern := rules.Glob{Pattern: name}
	for _, example := range append(pattern.Examples(""), pattern.Examples("x")...) {
		paths = append(paths, folder+example)
	}
	return paths
}

// madeByLine returns the files of a pattern that the line itself makes.
func (j *judgement) madeByLine(pattern string) (paths []string) {
	wanted := rules.Glob{Pattern: filepath.ToSlash(filepath.Clean(pattern)), WithinName: true}
	for _, file := range j.Line.Files[:min(len(j.Line.Files), 64)] {
		if file.Access == shell.Write && !file.Glob && wanted.Match(filepath.ToSlash(filepath.Clean(file.Path))) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// search lists the files that the filter of a search picks out, hidden ones too. It goes below the first folder only
// if the filter looks like a name that a rule minds, since most filters are for source files, and a walk is slow.
func (j *judgement) search(file shell.File, list []*rules.Rule) (paths []string) {
	folder, name := filepath.Split(file.Path)
	if strings.Trim(name, "*.") == "" { // that picks out nothing
		return nil
	}
	for strings.ContainsAny(folder, "*?") {
		folder, _ = filepath.Split(filepath.Clean(folder))
	}
	likely := examples(folder, name)
	descends := slices.ContainsFunc(likely, func(path string) bool {
		return j.matching(list, j.pathSubject(path, file.Access)) != nil
	})
	wanted, seen := rules.Glob{Pattern: name, FoldCase: true}, 0
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		switch seen++; {
		case err != nil || path == folder:
		case seen > maxListed:
			paths = append(paths, likely...)
			return fs.SkipAll
		case entry.IsDir() && (!descends || entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && wanted.Match(entry.Name()):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}
