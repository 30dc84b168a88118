package layer

import (
	"slices"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/yamltext"
)

// An Apply takes one top-level key of a configuration file. It has a reader of its own, so that one bad setting does
// not cost the others.
type Apply func(r *decode.Reader, key string, value *yaml.Node)

// An Unknown deals with a key that a shape lacks. Refuse and Ignore are the two things to do.
type Unknown func(key rules.Text, of decode.Shape)

// Refuse makes an unknown key a problem.
func (l *Layer) Refuse(key rules.Text, of decode.Shape) {
	l.Fail(key.Place, "%v", rules.Unknown(of.Name+" key", key.Value, of.Keys))
}

// Ignore only remarks on an unknown key.
func (l *Layer) Ignore(key rules.Text, of decode.Shape) {
	l.Remark(key.Place, "ignored: %v", rules.Unknown(of.Name+" key", key.Value, of.Keys))
}

// ReadSettings reads a configuration file, if it is there.
func (l *Layer) ReadSettings(path string, of decode.Shape, unknown Unknown, apply Apply) {
	text, _ := l.ReadFile(path)
	l.EachSetting(path, text, of, unknown, apply)
}

// EachSetting is ReadSettings for a text that was read already.
func (l *Layer) EachSetting(path string, text []byte, of decode.Shape, unknown Unknown, apply Apply) {
	if len(text) == 0 {
		return
	}
	document := func(whole *decode.Reader, node *yaml.Node) (none struct{}, id string) {
		for key, value := range whole.Entries(node) {
			r := &decode.Reader{File: path}
			if !slices.Contains(of.Keys, key.Value) {
				unknown(r.Located(key), of)
			} else if !yamltext.IsNull(value) {
				apply(r, key.Value, value)
			}
			l.Accept(r)
		}
		return none, ""
	}
	_, problems := decode.EachDocument(l.recall(path), path, text, document)
	l.Problems = append(l.Problems, problems...)
}

// Unused names a key that means something only to another tool's own commands.
func (l *Layer) Unused(place rules.Place, key, instead string) {
	l.Remark(place, "%s has no effect in kelpie; %s", key, instead)
}

// Loosely reads a mapping in a format that lets unknown keys pass.
func (l *Layer) Loosely(r *decode.Reader, node *yaml.Node, of decode.Shape) decode.Mapping {
	return r.KnownFields(node, of, func(key rules.Text) { l.Ignore(key, of) })
}

// Translate makes one rule out of a part of a larger file, with a reader of its
// own, so that a fault costs only that rule. It returns nil after a fault.
func (l *Layer) Translate(origin rules.Origin, node *yaml.Node, fill func(*decode.Reader, *rules.Rule)) *rules.Rule {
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
