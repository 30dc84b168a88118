package manage

import (
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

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
