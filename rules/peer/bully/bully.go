// Package bully reads bully's .bully.yml.
package bully

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/glob"
	"kelpie/rules/layer"
	"kelpie/rules/yamltext"
)

var (
	configShape = decode.Shape{
		Name: "bully config", Keys: []string{"schema_version", "extends", "skip", "execution", "rules"},
	}
	executionShape = decode.Shape{Name: "bully execution", Keys: []string{"max_workers"}}

	// bullySkips are the files that bully never checks.
	alwaysSkipped = []string{
		"package-lock.json", "yarn.lock", "pnpm-lock.yaml", "poetry.lock", "Cargo.lock", "*.min.*",
		"dist/**", "build/**", "__pycache__/**", "*.generated.*", "*.pb.go", "*.g.dart", "*.freezed.dart",
	}
)

// A reader follows one .bully.yml through the files that it extends.
type reader struct {
	*layer.Layer
	files map[string][]*rules.Rule // what each file comes to, by real path
	open  []string                 // the chain of files being read
	skips glob.Globs
}

// Read adds a .bully.yml to a layer.
func Read(l *layer.Layer, path string) {
	b := &reader{Layer: l, files: map[string][]*rules.Rule{}}
	for _, pattern := range alwaysSkipped {
		b.skips = append(b.skips, glob.Glob{Pattern: pattern, WithinName: true}.Anywhere())
	}
	if home, err := os.UserHomeDir(); err == nil && !l.Shared {
		b.readIgnoreFile(filepath.Join(home, ".bully-ignore"))
	}
	own := b.skips[len(alwaysSkipped):]
	for _, rule := range b.resolve(path) {
		if rule.Task == nil {
			rule.Ignores, rule.OwnIgnores = b.skips, own
		}
		l.Add(rule)
	}
}

func (b *reader) readIgnoreFile(path string) {
	text, _ := b.ReadFile(path)
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			b.skip(rules.Text{Value: line, Place: rules.Place{File: path, Line: i + 1}})
		}
	}
}

func (b *reader) skip(pattern rules.Text) {
	if glob, err := b.tailGlob(pattern.Value); err != nil {
		b.Fail(pattern.Place, "%v", err)
	} else {
		b.skips = append(b.skips, glob)
	}
}

// tailGlob matches the end of a path. Unlike in bully, the folders above the
// configuration are no part of that path.
func (b *reader) tailGlob(pattern string) (glob.Glob, error) {
	if filepath.IsAbs(pattern) {
		return glob.New(fspath.Relative(b.Root, filepath.FromSlash(pattern)))
	}
	tail, err := glob.New(pattern)
	return tail.Anywhere(), err
}

// resolve returns a file's rules over those of the files that it extends.
func (b *reader) resolve(path string) []*rules.Rule {
	resolved := fspath.Real(path)
	if found, known := b.files[resolved]; known {
		return found
	}
	b.open = append(b.open, resolved)
	var inherited, own []*rules.Rule
	text, _ := b.ReadFile(path)
	text = b.withoutBrokenRules(path, text)
	b.EachSetting(path, text, configShape, b.Refuse, func(r *decode.Reader, key string, value *yaml.Node) {
		switch key {
		case "schema_version":
			r.Number(value)
		case "extends":
			for _, item := range r.List(value) {
				inherited = append(inherited, b.extends(r.Path(item, filepath.Dir(path)), r.Located(item))...)
			}
		case "skip":
			for _, pattern := range decode.Each(r, value, r.Located) {
				b.skip(pattern)
			}
		case "execution":
			b.execution(r, value)
		case "rules":
			own = append(own, b.rules(r, value)...)
		}
	})
	b.open, b.files[resolved] = b.open[:len(b.open)-1], lastOfEach(append(inherited, own...))
	return b.files[resolved]
}

func (b *reader) extends(path string, entry rules.Text) []*rules.Rule {
	switch {
	case slices.Contains(b.open, fspath.Real(path)):
		b.Fail(entry.Place, "extending %q leads back to this file; break the cycle", entry.Value)
	case len(b.open) >= decode.MaxDepth:
		b.Fail(entry.Place, "extends goes more than %d files deep; shorten the chain", decode.MaxDepth)
	case !fspath.Exists(path):
		b.Sources = append(b.Sources, path)
		b.Fail(entry.Place, "the file %q does not exist; make it, or take it out of extends", entry.Value)
	default:
		return b.resolve(path)
	}
	return nil
}

func (b *reader) execution(r *decode.Reader, node *yaml.Node) {
	workers := r.Fields(node, executionShape).Get("max_workers")
	switch count := r.Count(workers); {
	case count == 0:
	case len(b.open) > 1:
		b.Remark(r.Place(workers), "max_workers is ignored, as in bully, since it is not in the top file")
	default:
		b.Settings.Limits.ScriptJobs = count
	}
}

// lastOfEach keeps the last rule with each id, in the place of the first.
func lastOfEach(all []*rules.Rule) (kept []*rules.Rule) {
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
func (b *reader) withoutBrokenRules(path string, text []byte) []byte {
	if _, broken := decode.Documents(path, text); broken == nil {
		return text
	}
	lines := yamltext.Lines(text)
	var problems []rules.Problem
	for start := range lines {
		if yamltext.Indent(lines[start]) != 2 || lines[start][2] == '-' || lines[start][1] != ' ' {
			continue
		}
		end := yamltext.BlockEnd(lines, start)
		// The first line makes the parser count lines as it does elsewhere.
		block := append([]byte("\n"), bytes.Join(lines[start:end], nil)...)
		if _, broken := decode.Documents(path, block); broken != nil {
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
