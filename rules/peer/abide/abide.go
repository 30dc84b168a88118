// Package abide reads abide's abide.yaml.
package abide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/glob"
	"kelpie/rules/layer"
)

var (
	configShape = decode.Shape{
		Name: "abide config", Keys: []string{"version", "project", "roles", "rules", "conventions", "earned"},
	}
	ruleShape   = decode.Shape{Name: "abide rule", Keys: []string{"id", "description", "match", "action"}}
	lessonShape = decode.Shape{Name: "abide lesson", Keys: []string{"id", "description"}}
	matchShape  = decode.Shape{Name: "abide match", Keys: []string{"tool", "command", "pathOutsideProject"}}
)

// Read adds an abide.yaml to a layer.
func Read(l *layer.Layer, path string) {
	l.ReadSettings(path, configShape, l.Refuse, func(r *decode.Reader, key string, value *yaml.Node) {
		switch key {
		case "version":
			r.PeerVersion(value)
		case "project":
			l.Unused(r.Place(value), key, "it is only a label")
		case "roles":
			l.Settings.Roles = r.Roles(value)
		case "conventions":
			l.Settings.Conventions = append(l.Settings.Conventions, r.Texts(value)...)
		case "rules", "earned":
			readRules(l, r, key, value)
		}
	})
}

// readRules reads a list in which the first match decides. abide does not say
// how earned ranks against rules, so each is a list of its own, and the
// stricter verdict holds: neither can undo the other.
func readRules(l *layer.Layer, list *decode.Reader, key string, node *yaml.Node) {
	origin := rules.Origin{File: list.File, Scope: rules.ScopeProject, Root: l.Root, Format: rules.Abide}
	for index, item := range list.List(node) {
		if key == "earned" && decode.Lookup(item, "match") == nil { // a lesson in words alone
			if item.Kind == yaml.MappingNode {
				item = l.Loosely(list, item, lessonShape).Need("description")
			}
			l.Settings.Conventions = append(l.Settings.Conventions, list.Texts(item)...)
			continue
		}
		rule := l.Translate(origin, item, func(r *decode.Reader, rule *rules.Rule) {
			fields := l.Loosely(r, item, ruleShape)
			rule.ID = cmp.Or(r.Text(fields.Get("id")), fmt.Sprintf("%s-%d", key, index+1))
			rule.Message = strings.TrimSpace(r.Text(fields.Get("description")))
			rule.Action = []rules.Action{rules.Deny, rules.Ask, rules.Allow}[r.Choice(fields.Get("action"), "action",
				[]string{"deny", "ask", "allow"})]
			rule.Tool = readMatch(r, fields.Need("match"))
			rule.Tool.FirstMatch = rules.Rank{List: list.File + "#" + key, Index: index}
		})
		if rule != nil {
			l.Add(rule)
		}
	}
}

// readMatch is strict, since a condition that was left out would widen the rule.
func readMatch(r *decode.Reader, node *yaml.Node) *rules.Tool {
	fields := r.Fields(node, matchShape)
	if node != nil {
		r.NeedConditions(fields)
	}
	tool := &rules.Tool{Outside: r.Flag(fields.Get("pathOutsideProject"))}
	names := r.Texts(fields.Get("tool"))
	if tool.Outside && names == nil {
		names = []string{"Edit"}
	}
	for _, name := range names {
		glob := glob.Glob{Pattern: kindOfTool(name)}
		if !slices.Contains(tool.Names, glob) {
			tool.Names = append(tool.Names, glob)
		}
	}
	for _, pattern := range r.Texts(fields.Get("command")) {
		if tool.Command == nil {
			tool.Command = &rules.Command{}
		}
		// Braces, brackets and backslashes are ordinary characters of a shell line.
		tool.Command.Text = append(tool.Command.Text, glob.Glob{Pattern: glob.Escape(pattern, `\[]{}`)})
	}
	if !tool.Outside && tool.Names == nil && tool.Command == nil {
		r.Fail(node, "the match has no condition; name a tool or a command")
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
	return glob.Escape(name, `\[]{}`)
}
