package rules

import (
	"fmt"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"
)

// This file holds what the readers of byor's, bully's and abide's files share.

func (l *layer) remark(place Place, format string, args ...any) {
	l.Remarks = append(l.Remarks, Problem{Place: place, Message: fmt.Sprintf(format, args...)})
}

// unused names a key that means something only to the other tool's own commands.
func (l *layer) unused(place Place, key, instead string) {
	l.remark(place, "%s has no effect in kelpie; %s", key, instead)
}

// loosely is fields for a format that lets unknown keys pass.
func (l *layer) loosely(r *reader, node *yaml.Node, of shape) mapping {
	m := mapping{r, node, of, make([]*yaml.Node, len(of.keys))}
	for key, value := range r.entries(node) {
		if index := slices.Index(of.keys, key.Value); index >= 0 {
			m.values[index] = value
		} else {
			l.ignore(Text{key.Value, r.place(key)}, of)
		}
	}
	return m
}

// looseSettings is settings for a format that lets unknown keys pass.
func (l *layer) looseSettings(path string, of shape, apply func(r *reader, key string, value *yaml.Node)) {
	text, _ := l.file(path)
	l.eachSetting(path, text, of, apply, l.ignore)
}

// translate makes one rule out of a part of a larger file, with a reader of its
// own, so that a fault costs only that rule. It returns nil after a fault.
func (l *layer) translate(origin Origin, node *yaml.Node, fill func(r *reader, rule *Rule)) *Rule {
	r := &reader{file: origin.File}
	origin.Place = r.place(node)
	rule := &Rule{Severity: Error, Origin: origin}
	if fill(r, rule); r.problem != nil {
		r.problem.RuleID = rule.ID
	}
	if !l.accept(r) {
		return nil
	}
	return rule
}

// peerVersion refuses any version of another tool's format but the first.
func (r *reader) peerVersion(node *yaml.Node) {
	if version := r.number(node); version != 1 {
		r.fail(node, "kelpie knows only version 1 of this format, and read the file as that; write version: 1")
	}
}

// path reads a file name that is absolute or relative to folder.
func (r *reader) path(node *yaml.Node, folder string) string {
	path := filepath.FromSlash(r.text(node))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}
