package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

var (
	abideShape       = shape{"abide config", []string{"version", "project", "roles", "rules", "conventions", "earned"}}
	abideRuleShape   = shape{"abide rule", []string{"id", "description", "match", "action"}}
	abideLessonShape = shape{"abide lesson", []string{"id", "description"}}
	abideMatchShape  = shape{"abide match", []string{"tool", "command", "pathOutsideProject"}}
)

func (l *layer) readAbide(path string) {
	text, _ := l.file(path)
	l.eachSetting(path, text, abideShape, func(r *reader, key string, value *yaml.Node) {
		switch key {
		case "version":
			r.peerVersion(value)
		case "project":
			l.unused(r.place(value), key, "it is only a label")
		case "roles":
			l.Settings.Roles = r.roles(value)
		case "conventions":
			l.Settings.Conventions = append(l.Settings.Conventions, r.texts(value)...)
		case "rules", "earned":
			l.abideRules(r, key, value)
		}
	}, l.refuse)
}

// abideRules reads a list in which the first match decides. abide does not say
// how earned ranks against rules, so each is a list of its own, and the
// stricter verdict holds: neither can undo the other.
func (l *layer) abideRules(list *reader, key string, node *yaml.Node) {
	origin := Origin{File: list.file, Scope: ScopeProject, Root: l.root, Format: Abide}
	for index, item := range list.list(node) {
		if key == "earned" && lookup(item, "match") == nil { // a lesson in words alone
			if item.Kind == yaml.MappingNode {
				item = l.loosely(list, item, abideLessonShape).need("description")
			}
			l.Settings.Conventions = append(l.Settings.Conventions, list.texts(item)...)
			continue
		}
		rule := l.translate(origin, item, func(r *reader, rule *Rule) {
			fields := l.loosely(r, item, abideRuleShape)
			rule.ID = cmp.Or(r.text(fields.get("id")), fmt.Sprintf("%s-%d", key, index+1))
			rule.Message = strings.TrimSpace(r.text(fields.get("description")))
			rule.Action = []Action{Deny, Ask, Allow}[r.choice(fields.get("action"), "action", []string{"deny", "ask", "allow"})]
			rule.Tool = r.abideMatch(fields.need("match"))
			rule.Tool.FirstMatch = Rank{List: list.file + "#" + key, Index: index}
		})
		if rule != nil {
			l.add(rule)
		}
	}
}

// abideMatch is strict, since a condition that was left out would widen the rule.
func (r *reader) abideMatch(node *yaml.Node) *Tool {
	fields := r.fields(node, abideMatchShape)
	if node != nil {
		r.needConditions(fields)
	}
	tool := &Tool{Outside: r.flag(fields.get("pathOutsideProject"))}
	names := r.texts(fields.get("tool"))
	if tool.Outside && names == nil {
		names = []string{"Edit"}
	}
	for _, name := range names {
		glob := Glob{Pattern: kindOfTool(name)}
		if !slices.Contains(tool.Names, glob) {
			tool.Names = append(tool.Names, glob)
		}
	}
	for _, pattern := range r.texts(fields.get("command")) {
		if tool.Command == nil {
			tool.Command = &Command{}
		}
		// Braces, brackets and backslashes are ordinary characters of a shell line.
		tool.Command.Text = append(tool.Command.Text, Glob{Pattern: escape(pattern, `\[]{}`)})
	}
	if !tool.Outside && tool.Names == nil && tool.Command == nil {
		r.fail(node, "the match has no condition; name a tool or a command")
	}
	return tool
}

// kindOfTool turns Claude Code's name for a tool into one that holds for every agent.
func kindOfTool(name string) string {
	switch strings.ToLower(name) {
	case "bash":
		return "shell"
	case "edit", "write", "multiedit":
		return "edit"
	case "read":
		return "read"
	}
	return escape(name, `\[]{}`)
}
