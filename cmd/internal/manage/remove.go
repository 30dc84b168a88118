package manage

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/ruletest"
	"kelpie/rules"
	"kelpie/rules/yamltext"
)

// Edits are the new texts of files, by path, before any is written. Nil deletes one.
type Edits map[string][]byte

// Remove deletes a rule, its tests and their snapshots, and any file that is left empty.
func (w *Workspace) Remove(set *rules.Set, rule *rules.Rule) error {
	edits := Edits{}
	return w.apply(edits, edits.Remove(set, rule))
}

func (w *Workspace) removeTests(set *rules.Set, rule *rules.Rule) error {
	edits := Edits{}
	return w.apply(edits, edits.removeTests(set, rule))
}

func (w *Workspace) removeByID(path, id string) error {
	edits := Edits{}
	return w.apply(edits, edits.removeByID(w.Project().Set, path, id))
}

// apply writes nothing if the edits could not be worked out, or if any of their files may not change.
func (w *Workspace) apply(edits Edits, err error) error {
	paths := slices.Sorted(maps.Keys(edits))
	for i := 0; err == nil && i < len(paths); i++ {
		err = w.mayChange(paths[i])
	}
	for i := 0; err == nil && i < len(paths); i++ {
		if path := paths[i]; edits[path] == nil {
			err = w.rootFor(path).Remove(path)
		} else {
			err = w.rootFor(path).Write(path, edits[path])
		}
	}
	return err
}

// Remove plans what Workspace.Remove does. Of several rules in one file, the last must go first.
func (e Edits) Remove(set *rules.Set, rule *rules.Rule) error {
	err := Editable(rule)
	switch {
	case err != nil:
	case isDocument(rule):
		err = e.removeByID(set, rule.Origin.File, rule.WrittenID())
	default:
		err = e.removeEntry(set, rule)
	}
	heir := func(other *rules.Rule) bool { // the same id in another format keeps the tests
		return other.Origin.Place != rule.Origin.Place && other.WrittenID() == rule.WrittenID() &&
			other.Origin.Scope == rule.Origin.Scope && other.Origin.Root == rule.Origin.Root
	}
	if err != nil || slices.ContainsFunc(All(set), heir) {
		return err
	}
	return e.removeTests(set, rule)
}

func (e Edits) open(set *rules.Set, path string) (*yamlFile, error) {
	if text, edited := e[path]; edited {
		return newYAML(path, text), nil
	}
	return openYAML(set, path)
}

func (e Edits) removeTests(set *rules.Set, rule *rules.Rule) error {
	for _, test := range testsOf(set, rule) {
		for _, path := range []string{test.ID.Place.File, snapshotOf(test)} {
			if err := e.removeByID(set, path, test.ID.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

func snapshotOf(test rules.Test) string {
	if test.Snapshots == "" {
		return ""
	}
	return ruletest.SnapshotFile(test.Snapshots, test.ID.Value)
}

// removeByID removes the documents that have an id from a rule, test or snapshot file.
func (e Edits) removeByID(set *rules.Set, path, id string) error {
	if !exists(path) {
		return nil
	}
	file, err := e.open(set, path)
	if err != nil {
		return err
	}
	roots, err := file.roots()
	if err != nil {
		return err
	}
	left := len(roots)
	for _, root := range slices.Backward(roots) {
		name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		if node := yamltext.Lookup(root, "id"); node != nil {
			name = node.Value
		}
		if name == id {
			file.removeDocument(root.Line - 1)
			left--
		}
	}
	switch left {
	case len(roots):
	case 0:
		e[path] = nil
	default:
		e[path] = file.bytes()
	}
	return nil
}

func (e Edits) removeEntry(set *rules.Set, rule *rules.Rule) error {
	file, err := e.open(set, rule.Origin.File)
	if err != nil {
		return err
	}
	start, end, exact := file.extent(rule)
	file.replace(start, end, nil)
	if _, err := file.roots(); err != nil || !exact || len(bytes.TrimSpace(file.bytes())) == 0 {
		return fmt.Errorf("%s: the rule has no lines of its own; remove it by hand", rule.Origin.Place)
	}
	e[file.path] = file.bytes()
	return nil
}
