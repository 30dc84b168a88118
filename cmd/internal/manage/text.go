package manage

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/engine/ruletest"
	"kelpie/rules"
	"kelpie/rules/yamltext"
)

// isDocument reports whether a rule is a YAML document of its own, and not an
// entry in another tool's configuration.
func isDocument(rule *rules.Rule) bool {
	return rule.Origin.Format == rules.Native || rule.Origin.Format == rules.Byor && rule.Scripts() == nil
}

// extent returns a rule's lines. They are exact unless it shares a line with other text.
func (f *yamlFile) extent(rule *rules.Rule) (start, end int, exact bool) {
	start = min(rule.Origin.Line, len(f.lines)) - 1
	if start < 0 {
		return 0, 0, false
	}
	if isDocument(rule) {
		start, end = f.document(start)
		return start, end, true
	}
	line, lead := []rune(string(f.lines[start])), "-"
	if rule.Origin.Format == rules.Bully {
		lead = ""
	}
	before := string(line[:min(rule.Origin.Column-1, len(line))])
	return start, yamltext.BlockEnd(f.lines, start), strings.TrimSpace(before) == lead
}

// Text returns a rule as it is written, with its comments.
func Text(set *rules.Set, rule *rules.Rule) ([]byte, error) {
	file, err := openYAML(set, rule.Origin.File)
	if err != nil {
		return nil, err
	}
	start, end, _ := file.extent(rule)
	return file.text(start, end), nil
}

func documentAt(set *rules.Set, place rules.Place) ([]byte, error) {
	return Text(set, &rules.Rule{Origin: rules.Origin{Place: place}})
}

// withID returns a file of one rule, with the id spelled out if the rule had it
// from the file's name.
func withID(file *yamlFile, rule *rules.Rule) []byte {
	if roots, err := file.roots(); err == nil && len(roots) == 1 && yamltext.Lookup(roots[0], "id") == nil {
		if roots[0].Style&yaml.FlowStyle == 0 && roots[0].Column == 1 {
			file.replace(roots[0].Line-1, roots[0].Line-1, yamltext.Encode(map[string]string{"id": rule.ID}))
		} else {
			roots[0].Content = append([]*yaml.Node{nodeOf("id"), nodeOf(rule.ID)}, roots[0].Content...)
			return yamltext.Encode(roots[0])
		}
	}
	return file.text(0, len(file.lines))
}

// rewrite puts text in the place of a rule's document.
func (w *Workspace) rewrite(set *rules.Set, rule *rules.Rule, text []byte) error {
	file, err := openYAML(set, rule.Origin.File)
	if err != nil {
		return err
	}
	start, end, _ := file.extent(rule)
	if start > 0 && yamltext.MarksDocument(file.lines[start]) {
		text = append([]byte("---\n"), text...)
	}
	file.replace(start, end, text)
	return w.write(file.path, file.bytes())
}

// Editable refuses a rule that belongs to a pack.
func Editable(rule *rules.Rule) error {
	if rule.Origin.Scope != rules.ScopePack {
		return nil
	}
	return fmt.Errorf("%q belongs to the pack %s; switch it off with `kelpie rule exclude`, "+
		"or copy it with `kelpie rule promote` and change the copy",
		rule.ID, rule.Origin.Pack)
}

// Remove deletes a rule, its tests and their snapshots, and any file that is left empty.
func (w *Workspace) Remove(set *rules.Set, rule *rules.Rule) error {
	if err := Editable(rule); err != nil {
		return err
	}
	if !isDocument(rule) {
		if err := w.removeEntry(set, rule); err != nil {
			return err
		}
	} else if err := w.removeByID(rule.Origin.File, rule.WrittenID()); err != nil {
		return err
	}
	heir := func(other *rules.Rule) bool {
		return other.WrittenID() == rule.WrittenID() && other.Origin.Scope == rule.Origin.Scope &&
			other.Origin.Root == rule.Origin.Root
	}
	if slices.ContainsFunc(All(w.Project().Set), heir) { // the same id in another format keeps the tests
		return nil
	}
	return w.removeTests(set, rule)
}

func (w *Workspace) removeTests(set *rules.Set, rule *rules.Rule) error {
	for _, test := range testsOf(set, rule) {
		for _, path := range []string{test.ID.Place.File, snapshotOf(test)} {
			if err := w.removeByID(path, test.ID.Value); err != nil {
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
func (w *Workspace) removeByID(path, id string) error {
	if !exists(path) {
		return nil
	}
	file, err := openYAML(w.Project().Set, path)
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
	if err := w.mayChange(path); err != nil || left == len(roots) {
		return err
	} else if left == 0 {
		return w.rootFor(path).Remove(path)
	}
	return w.write(path, file.bytes())
}

func (w *Workspace) removeEntry(set *rules.Set, rule *rules.Rule) error {
	file, err := openYAML(set, rule.Origin.File)
	if err != nil {
		return err
	}
	start, end, exact := file.extent(rule)
	file.replace(start, end, nil)
	if _, err := file.roots(); err != nil || !exact || len(bytes.TrimSpace(file.bytes())) == 0 {
		return fmt.Errorf("%s: the rule has no lines of its own; remove it by hand", rule.Origin.Place)
	}
	return w.write(file.path, file.bytes())
}
