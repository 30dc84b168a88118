package decode

import (
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
)

var (
	kindKeys = []string{
		"rule", "text", "path", "run", "judge", "command", "tool", "task", "order", "setting", "loosened",
	}
	ruleShape = Shape{"rule file", []string{
		"id", "language", "severity", "action", "message", "prompt", "note", "url", "tags", "files", "ignores",
		"skip", "metadata",
		"rule", "text", "path", "run", "judge", "command", "tool", "task", "order", "setting", "loosened",
		"change", "missingFrom", "submitted",
		"constraints", "utils", "transform", "fix", "rewriters", "labels",
	}}
)

// Rules reads the rules in one file's text. origin names the file and gives
// each rule its scope and root. A broken document costs only its own rule.
func Rules(data []byte, origin rules.Origin) ([]*rules.Rule, []rules.Problem) {
	return EachDocument(nil, origin.File, data, RuleOf(&origin))
}

// RuleOf reads the rules that have an origin.
func RuleOf(origin *rules.Origin) Decoder[*rules.Rule] {
	return func(r *Reader, node *yaml.Node) (*rules.Rule, string) {
		rule := r.rule(node, *origin)
		return rule, rule.ID
	}
}

func (r *Reader) rule(node *yaml.Node, origin rules.Origin) *rules.Rule {
	fields := r.Fields(node, ruleShape)
	origin.Place = r.Place(node)
	rule := &rules.Rule{
		ID:        r.id(fields),
		Languages: Each(r, fields.Get("language"), r.Located),
		Message:   r.Text(fields.Get("message")),
		Prompt:    r.Text(fields.Get("prompt")),
		Note:      r.Text(fields.Get("note")),
		URL:       r.Text(fields.Get("url")),
		Tags:      r.Texts(fields.Get("tags")),
		Files:     r.globs(fields.Get("files")),
		Ignores:   r.globs(fields.Get("ignores")),
		Skip:      r.Categories(fields.Get("skip")),
		Origin:    origin,
	}
	r.body(fields, rule)
	rule.Change, rule.Submitted = r.change(fields.Get("change"), rule), r.submitted(fields)
	rule.MissingFrom = r.listing(fields, rule)
	if rule.Skip != 0 && (rule.Command != nil || rule.Tool != nil || rule.Task != nil || rule.Order != nil) {
		r.Fail(fields.Get("skip"), `"skip" is for rules that read files; list the paths to leave out under "ignores"`)
	}
	readByorMetadata(Lookup(fields.Get("metadata"), "byor"), rule)

	rule.Severity = rules.Error
	if severity := fields.Get("severity"); severity != nil {
		rule.Severity = rules.Severity(r.Choice(severity, "severity", rules.SeverityNames))
	} else if rule.Structural != nil {
		rule.Severity = rules.Hint // as in ast-grep
	}
	if action := fields.Get("action"); action != nil {
		rule.Action = rules.Allow + rules.Action(r.Choice(action, "action", rules.ActionNames[rules.Allow:]))
	} else if rule.Command != nil || rule.Tool != nil {
		rule.Action = rules.Deny
	}
	return rule
}

// id defaults to the file's name.
func (r *Reader) id(fields Mapping) string {
	if id := r.Text(fields.Get("id")); id != "" {
		return id
	}
	return strings.TrimSuffix(filepath.Base(r.File), filepath.Ext(r.File))
}

// body reads the one key that gives the rule its kind.
func (r *Reader) body(fields Mapping, rule *rules.Rule) {
	var kind string
	for _, key := range kindKeys {
		if node := fields.Get(key); node != nil && kind != "" {
			r.Fail(node, "both %q and %q are given; a rule has one kind, so split it in two", kind, key)
		} else if node != nil {
			kind = key
		}
	}
	switch node := fields.Get(kind); kind {
	case "rule":
		fields.Need("language")
		rule.Structural = r.structural(fields)
		return
	case "text":
		rule.Plain = r.plain(node)
	case "path":
		rule.Paths = r.pathPatterns(node)
	case "run":
		rule.Script = r.fileScript(node)
		r.chooseAsLinter(node, rule)
	case "judge":
		rule.Prose = r.prose(node)
	case "command":
		rule.Command = r.command(node)
	case "tool":
		rule.Tool = r.tool(node)
	case "task":
		rule.Task = r.task(node)
	case "setting":
		rule.Setting = r.setting(node)
	case "loosened":
		rule.Loosened = r.loosened(node)
	case "order":
		rule.Order = r.order(node)
	default:
		if kind = "change"; fields.Get(kind) == nil {
			r.Fail(fields.Node, "nothing to check; add one of %s", strings.Join(kindKeys, ", "))
		}
	}
	if node := fields.Get("change"); node != nil && kind != "change" && rule.Plain == nil && rule.Paths == nil {
		r.Fail(node, `"change" goes with "rule", "text" or "path", and not with %q; remove it`, kind)
	}
	for _, key := range []string{"constraints", "utils", "transform", "fix", "rewriters", "labels"} {
		if node := fields.Get(key); key == "fix" && rule.Plain != nil && rule.Plain.Regex != nil {
			rule.Plain.Fixes = Each(r, node, r.plainFix)
		} else if node != nil {
			r.Fail(node, "%q belongs beside \"rule\" and does nothing beside %q; remove it", key, kind)
		}
	}
}

// readByorMetadata takes the prompt, link and tags from where a file that stays
// valid for ast-grep keeps them. Metadata is free-form, so a fault is no fault.
func readByorMetadata(node *yaml.Node, rule *rules.Rule) {
	var lenient Reader
	if rule.Prompt == "" {
		rule.Prompt = lenient.Text(Lookup(node, "agent_prompt"))
	}
	if rule.URL == "" {
		rule.URL = lenient.Text(Lookup(node, "docs_url"))
	}
	rule.Tags = append(rule.Tags, lenient.Texts(Lookup(node, "tags"))...)
}
