package layer

import (
	"fmt"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/decode"
)

func (l *Layer) Remark(place rules.Place, format string, args ...any) {
	l.Remarks = append(l.Remarks, rules.Problem{Place: place, Message: fmt.Sprintf(format, args...)})
}

// Unused names a key that means something only to the other tool's own commands.
func (l *Layer) Unused(place rules.Place, key, instead string) {
	l.Remark(place, "%s has no effect in kelpie; %s", key, instead)
}

// Loosely is fields for a format that lets unknown keys pass.
func (l *Layer) Loosely(r *decode.Reader, node *yaml.Node, of decode.Shape) decode.Mapping {
	return r.KnownFields(node, of, func(key rules.Text) { l.Ignore(key, of) })
}

// LooseSettings is settings for a format that lets unknown keys pass.
func (l *Layer) LooseSettings(path string, of decode.Shape, apply func(r *decode.Reader, key string, value *yaml.Node)) {
	text, _ := l.ReadFile(path)
	l.EachSetting(path, text, of, apply, l.Ignore)
}

// Translate makes one rule out of a part of a larger file, with a reader of its
// own, so that a fault costs only that rule. It returns nil after a fault.
func (l *Layer) Translate(origin rules.Origin, node *yaml.Node, fill func(r *decode.Reader, rule *rules.Rule)) *rules.Rule {
	r := &decode.Reader{File: origin.File}
	origin.Place = r.Place(node)
	rule := &rules.Rule{Severity: rules.Error, Origin: origin}
	if fill(r, rule); r.Problem != nil {
		r.Problem.RuleID = rule.ID
	}
	if !l.Accept(r) {
		return nil
	}
	return rule
}
