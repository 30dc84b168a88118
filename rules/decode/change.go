package decode

import (
	"gopkg.in/yaml.v3"

	"kelpie/rules"
)

var changeShape = Shape{"change", []string{"is", "apartFrom", "maxLines", "when"}}

// change reads a fate, a list of them, or a mapping. The rest of the rule is read already.
func (r *Reader) change(node *yaml.Node, rule *rules.Rule) *rules.Change {
	if node == nil {
		if plain := rule.Plain; plain != nil && plain.EachLine {
			text := &yaml.Node{Line: plain.Regex.Place.Line, Column: plain.Regex.Place.Column}
			r.Fail(text, `the text is not tested; add regex, lacks or maxLines, or "change" beside it`)
		}
		return nil
	}
	change, when := &rules.Change{}, (*yaml.Node)(nil)
	if node.Kind == yaml.MappingNode {
		fields := r.Fields(node, changeShape)
		r.NeedConditions(fields)
		change.Is, change.MaxLines = r.fates(fields.Get("is")), r.lineCount(fields.Get("maxLines"))
		change.ApartFrom, when = Each(r, fields.Get("apartFrom"), r.Located), fields.Get("when")
	} else {
		change.Is = r.fates(node)
	}
	switch {
	case (change.Is == 0) == (change.MaxLines == 0):
		r.Fail(node, `say what the change "is", such as added or removed, or else give its "maxLines"`)
	case change.MaxLines > 0 && (rule.Structural != nil || rule.Plain != nil || when != nil):
		r.Fail(node, `"maxLines" counts all the lines of a whole change; remove "rule", "text" and "when"`)
	case change.ApartFrom != nil && rule.Structural == nil:
		r.Fail(node, `"apartFrom" names fields of a node, so it needs "rule"`)
	}
	// What was cut may yet be pasted.
	change.AtStop = change.MaxLines > 0 || change.Is.Any(rules.Removed) && !change.Is.Any(rules.Moved)
	if when != nil {
		change.AtStop = whenNames[r.Choice(when, "time", whenNames)] == "stop"
	}
	return change
}

func (r *Reader) fates(node *yaml.Node) (fates rules.Fate) {
	for _, item := range r.List(node) {
		fates |= 1 << r.Choice(item, "change", rules.FateNames)
	}
	return fates
}
