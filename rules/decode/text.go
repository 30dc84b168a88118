package decode

import (
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/glob"
)

var plainShape = Shape{"plain text", []string{"regex", "except", "lacks", "maxLines", "from", "until", "firstLines"}}

// plain reads a regular expression, or a mapping.
func (r *Reader) plain(node *yaml.Node) *rules.Plain {
	if node.Kind != yaml.MappingNode {
		return &rules.Plain{Regex: r.expression(node)}
	}
	fields := r.Fields(node, plainShape)
	r.NeedConditions(fields)
	plain := &rules.Plain{
		Regex: r.expression(fields.Get("regex")), Except: r.expression(fields.Get("except")),
		Lacks: r.expression(fields.Get("lacks")), MaxLines: r.lineCount(fields.Get("maxLines")),
		From: r.expression(fields.Get("from")), Until: r.expression(fields.Get("until")),
		FirstLines: r.lineCount(fields.Get("firstLines")),
	}
	if plain.Regex == nil && plain.Except != nil {
		r.Fail(fields.Get("except"), `"except" spares matches of "regex"; add that`)
	} else if plain.Regex == nil && plain.Lacks == nil && plain.MaxLines == 0 {
		plain.Regex, plain.EachLine = &rules.Text{Value: ".*", Place: r.Place(node)}, true
	}
	return plain
}

func (r *Reader) plainFix(node *yaml.Node) rules.Fix {
	fix := r.fix(node)
	if fix.ExpandStart != nil || fix.ExpandEnd != nil {
		r.Fail(node, "plain text has no nodes to expand over; widen the regular expression")
	}
	return fix
}

// expression reads a regular expression, or a list of alternatives.
func (r *Reader) expression(node *yaml.Node) *rules.Text {
	if node == nil {
		return nil
	}
	alternatives := r.Texts(node)
	for i, item := range r.List(node) {
		if alternatives[i] == "" {
			r.Fail(item, "the regular expression is empty; one that starts with # needs quotes")
		} else if len(alternatives) > 1 {
			alternatives[i] = "(?:" + alternatives[i] + ")"
		}
	}
	if alternatives == nil {
		r.Fail(node, "the list is empty; give a regular expression")
	}
	return &rules.Text{Value: strings.Join(alternatives, "|"), Place: r.Place(node)}
}

func (r *Reader) lineCount(node *yaml.Node) int {
	count := r.Number(node)
	if node != nil && count < 1 {
		r.Fail(node, "found %d; use a number of lines from 1 up", count)
	}
	return count
}

// pathPatterns reads globs that may each capture one part of a path.
func (r *Reader) pathPatterns(node *yaml.Node) []rules.PathPattern {
	if node != nil && len(r.List(node)) == 0 {
		r.Fail(node, "the list is empty; give a glob")
	}
	return Each(r, node, func(item *yaml.Node) rules.PathPattern {
		pattern := rules.PathPattern{Glob: r.glob(item).OrFolder()}
		if names := rules.Variables(pattern.Pattern); names != nil {
			before, after, _ := strings.Cut(pattern.Pattern, "$"+names[0])
			_, badBefore := glob.New(before)
			_, badAfter := glob.New(after)
			if pattern.Variable = names[0]; len(names) > 1 || badBefore != nil || badAfter != nil {
				r.Fail(item, "glob %q may hold one metavariable, outside any braces", pattern.Pattern)
			}
		}
		return pattern
	})
}
