package rules

import (
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"
)

var (
	kindKeys  = []string{"rule", "run", "judge", "command", "tool", "task"}
	ruleShape = shape{"rule file", []string{
		"id", "language", "severity", "action", "message", "prompt", "note", "url", "tags", "files", "ignores", "metadata",
		"rule", "run", "judge", "command", "tool", "task",
		"constraints", "utils", "transform", "fix", "rewriters", "labels",
	}}
)

// Parse reads the rules in one file's text. origin names the file and gives
// each rule its scope and root. A broken document costs only its own rule.
func Parse(data []byte, origin Origin) ([]*Rule, []Problem) { return parseRules(nil, data, origin) }

func parseRules(memory Memory, data []byte, origin Origin) ([]*Rule, []Problem) {
	return parseEach(memory, origin.File, data, func(r *reader, node *yaml.Node) (*Rule, string) {
		rule := r.rule(node, origin)
		return rule, rule.ID
	})
}

// parseEach decodes every document of a file, and keeps those without a fault.
// memory may be nil.
func parseEach[T any](memory Memory, file string, data []byte, decode func(*reader, *yaml.Node) (item T, id string)) (items []T, problems []Problem) {
	use := func(nodes []*yaml.Node) {
		for _, node := range nodes {
			r := &reader{file: file}
			if item, id := decode(r, node); r.problem == nil {
				items = append(items, item)
			} else {
				r.problem.RuleID = id
				problems = append(problems, *r.problem)
			}
		}
	}
	if memory != nil && memory.Recall(data, use) {
		return items, problems
	}
	nodes, broken := soundDocuments(file, data)
	if memory != nil && broken == nil {
		memory.Remember(data, nodes)
	}
	use(nodes)
	return items, append(problems, broken...)
}

func (r *reader) rule(node *yaml.Node, origin Origin) *Rule {
	fields := r.fields(node, ruleShape)
	origin.Place = r.place(node)
	rule := &Rule{
		ID:        r.id(fields),
		Languages: each(r, fields.get("language"), r.located),
		Message:   r.text(fields.get("message")),
		Prompt:    r.text(fields.get("prompt")),
		Note:      r.text(fields.get("note")),
		URL:       r.text(fields.get("url")),
		Tags:      r.texts(fields.get("tags")),
		Files:     r.globs(fields.get("files")),
		Ignores:   r.globs(fields.get("ignores")),
		Origin:    origin,
	}
	r.body(fields, rule)
	readByorMetadata(lookup(fields.get("metadata"), "byor"), rule)

	rule.Severity = Error
	if severity := fields.get("severity"); severity != nil {
		rule.Severity = Severity(r.choice(severity, "severity", severityNames))
	} else if rule.Structural != nil {
		rule.Severity = Hint // as in ast-grep
	}
	if action := fields.get("action"); action != nil {
		rule.Action = Allow + Action(r.choice(action, "action", actionNames[Allow:]))
	} else if rule.Command != nil || rule.Tool != nil {
		rule.Action = Deny
	}
	return rule
}

// id defaults to the file's name.
func (r *reader) id(fields mapping) string {
	if id := r.text(fields.get("id")); id != "" {
		return id
	}
	return strings.TrimSuffix(filepath.Base(r.file), filepath.Ext(r.file))
}

// body reads the one key that gives the rule its kind.
func (r *reader) body(fields mapping, rule *Rule) {
	var kind string
	for _, key := range kindKeys {
		if node := fields.get(key); node != nil && kind != "" {
			r.fail(node, "both %q and %q are given; a rule has one kind, so split it in two", kind, key)
		} else if node != nil {
			kind = key
		}
	}
	switch node := fields.get(kind); kind {
	case "rule":
		fields.need("language")
		rule.Structural = r.structural(fields)
		return
	case "run":
		rule.Script = r.fileScript(node)
	case "judge":
		rule.Prose = r.prose(node)
	case "command":
		rule.Command = r.command(node)
	case "tool":
		rule.Tool = r.tool(node)
	case "task":
		rule.Task = r.task(node)
	default:
		r.fail(fields.node, "nothing to check; add one of %s", strings.Join(kindKeys, ", "))
	}
	for _, key := range []string{"constraints", "utils", "transform", "fix", "rewriters", "labels"} {
		if node := fields.get(key); node != nil {
			r.fail(node, "%q belongs beside \"rule\" and does nothing beside %q; remove it", key, kind)
		}
	}
}

// readByorMetadata takes the prompt, link and tags from where a file that stays
// valid for ast-grep keeps them. Metadata is free-form, so a fault is no fault.
func readByorMetadata(node *yaml.Node, rule *Rule) {
	var lenient reader
	if rule.Prompt == "" {
		rule.Prompt = lenient.text(lookup(node, "agent_prompt"))
	}
	if rule.URL == "" {
		rule.URL = lenient.text(lookup(node, "docs_url"))
	}
	rule.Tags = append(rule.Tags, lenient.texts(lookup(node, "tags"))...)
}
