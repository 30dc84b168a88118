package rules

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules/fspath"
	"kelpie/rules/yamltext"
)

var (
	bullyShape          = shape{"bully config", []string{"schema_version", "extends", "skip", "execution", "rules"}}
	bullyExecutionShape = shape{"bully execution", []string{"max_workers"}}

	// bullySkips are the files that bully never checks.
	bullySkips = []string{
		"package-lock.json", "yarn.lock", "pnpm-lock.yaml", "poetry.lock", "Cargo.lock", "*.min.*",
		"dist/**", "build/**", "__pycache__/**", "*.generated.*", "*.pb.go", "*.g.dart", "*.freezed.dart",
	}
)

// A bullyReader follows one .bully.yml through the files that it extends.
type bullyReader struct {
	*layer
	files map[string][]*Rule // what each file comes to, by real path
	open  []string           // the chain of files being read
	skips Globs
}

func (l *layer) readBully(path string) {
	b := &bullyReader{layer: l, files: map[string][]*Rule{}}
	for _, pattern := range bullySkips {
		b.skips = append(b.skips, Glob{Pattern: "**/" + pattern, WithinName: true})
	}
	if home, err := os.UserHomeDir(); err == nil && !l.shared {
		b.readIgnoreFile(filepath.Join(home, ".bully-ignore"))
	}
	for _, rule := range b.resolve(path) {
		if rule.Task == nil {
			rule.Ignores = b.skips
		}
		l.add(rule)
	}
}

func (b *bullyReader) readIgnoreFile(path string) {
	text, _ := b.file(path)
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			b.skip(Text{line, Place{File: path, Line: i + 1}})
		}
	}
}

func (b *bullyReader) skip(pattern Text) {
	if glob, err := b.tailGlob(pattern.Value); err != nil {
		b.fail(pattern.Place, "%v", err)
	} else {
		b.skips = append(b.skips, glob)
	}
}

// tailGlob matches the end of a path. Unlike in bully, the folders above the
// configuration are no part of that path.
func (b *bullyReader) tailGlob(pattern string) (Glob, error) {
	if filepath.IsAbs(pattern) {
		return newGlob(fspath.Relative(b.root, filepath.FromSlash(pattern)))
	}
	glob, err := newGlob(pattern)
	if !strings.HasPrefix(glob.Pattern, "**/") {
		glob.Pattern = "**/" + glob.Pattern
	}
	return glob, err
}

// resolve returns a file's rules over those of the files that it extends.
func (b *bullyReader) resolve(path string) []*Rule {
	resolved := fspath.Real(path)
	if found, known := b.files[resolved]; known {
		return found
	}
	b.open = append(b.open, resolved)
	var inherited, own []*Rule
	text, _ := b.file(path)
	b.eachSetting(path, b.withoutBrokenRules(path, text), bullyShape, func(r *reader, key string, value *yaml.Node) {
		switch key {
		case "schema_version":
			r.number(value)
		case "extends":
			for _, item := range r.list(value) {
				inherited = append(inherited, b.extends(r.path(item, filepath.Dir(path)), r.located(item))...)
			}
		case "skip":
			for _, pattern := range each(r, value, r.located) {
				b.skip(pattern)
			}
		case "execution":
			b.execution(r, value)
		case "rules":
			own = append(own, b.rules(r, value)...)
		}
	}, b.refuse)
	b.open, b.files[resolved] = b.open[:len(b.open)-1], lastOfEach(append(inherited, own...))
	return b.files[resolved]
}

func (b *bullyReader) extends(path string, entry Text) []*Rule {
	switch {
	case slices.Contains(b.open, fspath.Real(path)):
		b.fail(entry.Place, "extending %q leads back to this file; break the cycle", entry.Value)
	case len(b.open) >= maxDepth:
		b.fail(entry.Place, "extends goes more than %d files deep; shorten the chain", maxDepth)
	case !fspath.Exists(path):
		b.Sources = append(b.Sources, path)
		b.fail(entry.Place, "the file %q does not exist; make it, or take it out of extends", entry.Value)
	default:
		return b.resolve(path)
	}
	return nil
}

func (b *bullyReader) execution(r *reader, node *yaml.Node) {
	workers := r.fields(node, bullyExecutionShape).get("max_workers")
	switch count := r.count(workers); {
	case count == 0:
	case len(b.open) > 1:
		b.remark(r.place(workers), "max_workers is ignored, as in bully, since it is not in the top file")
	default:
		b.Settings.Limits.ScriptJobs = count
	}
}

// lastOfEach keeps the last rule with each id, in the place of the first.
func lastOfEach(all []*Rule) (kept []*Rule) {
	places := map[string]int{}
	for _, rule := range all {
		if place, known := places[rule.ID]; known {
			kept[place] = rule
		} else {
			places[rule.ID], kept = len(kept), append(kept, rule)
		}
	}
	return kept
}

// withoutBrokenRules blanks and reports each rule that is not YAML. bully takes
// some such text, and one rule of it must not cost all the others in the file.
// Its rules start at an indent of two, which is what marks them off.
func (b *bullyReader) withoutBrokenRules(path string, text []byte) []byte {
	if _, broken := documents(path, text); broken == nil {
		return text
	}
	lines := yamltext.Lines(text)
	var problems []Problem
	for start := range lines {
		if yamltext.Indent(lines[start]) != 2 || lines[start][2] == '-' || lines[start][1] != ' ' {
			continue
		}
		end := yamltext.BlockEnd(lines, start)
		// The first line makes the parser count lines as it does elsewhere.
		if _, broken := documents(path, append([]byte("\n"), bytes.Join(lines[start:end], nil)...)); broken != nil {
			id, _, _ := strings.Cut(string(lines[start]), ":")
			broken.RuleID, broken.Place.Line = strings.TrimSpace(id), max(start+broken.Place.Line-1, start+1)
			problems = append(problems, *broken)
			for i := start; i < end; i++ {
				lines[i] = []byte("\n")
			}
		}
	}
	b.Problems = append(b.Problems, problems...)
	return bytes.Join(lines, nil)
}
