package bully

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/glob"
)

const scriptTimeout = 30 * time.Second

var (
	ruleShape = decode.Shape{Name: "bully rule", Keys: []string{
		"description", "engine", "scope", "severity", "fix_hint",
		"script", "output", "capabilities", "pattern", "language", "context", "when", "require",
	}}
	contextShape      = decode.Shape{Name: "bully context", Keys: []string{"lines"}}
	capabilitiesShape = decode.Shape{Name: "bully capabilities", Keys: []string{"network", "writes"}}
	conditionShape    = decode.Shape{Name: "bully condition", Keys: []string{"changed_any"}}
)

// A engine is a kind of rule, and the keys that only it reads.
type engine struct {
	keys []string
	read func(b *reader, fields decode.Mapping, rule *rules.Rule)
}

var (
	engineNames = []string{"script", "ast", "semantic", "session"}
	engines     = []engine{
		{[]string{"script", "output", "capabilities"}, (*reader).script},
		{[]string{"pattern", "language"}, (*reader).ast},
		{[]string{"context"}, (*reader).semantic},
		{[]string{"when", "require"}, (*reader).session},
	}
)

func (b *reader) rules(list *decode.Reader, node *yaml.Node) (found []*rules.Rule) {
	origin := rules.Origin{File: list.File, Scope: rules.ScopeProject, Root: b.Root, Format: rules.Bully}
	named := map[string]bool{}
	for id, body := range list.Entries(node) {
		rule := b.Translate(origin, id, func(r *decode.Reader, rule *rules.Rule) {
			if rule.ID = r.Text(id); rule.ID == "" || strings.ContainsFunc(rule.ID, unicode.IsSpace) {
				r.Fail(id, "an id is one word; join its parts with dashes")
			} else if named[rule.ID] {
				r.Fail(id, "the id is taken by an earlier rule; rename one of the two")
			}
			named[rule.ID] = true
			b.rule(r.Fields(body, ruleShape), rule)
		})
		if rule != nil {
			found = append(found, rule)
		}
	}
	return found
}

func (b *reader) rule(fields decode.Mapping, rule *rules.Rule) {
	r := fields.Reader
	rule.Message = strings.TrimSpace(r.Text(fields.Get("description")))
	rule.Note = strings.TrimSpace(r.Text(fields.Get("fix_hint")))
	rule.Severity = rules.Error - rules.Severity(r.Choice(fields.Get("severity"), "severity",
		[]string{"error", "warning"}))
	rule.Files = b.scope(r, fields.Get("scope"))
	chosen := r.Choice(fields.Get("engine"), "engine", engineNames)
	engines[chosen].read(b, fields, rule)
	for other, engine := range engines {
		for _, key := range engine.keys {
			switch value := fields.Get(key); {
			case other == chosen || value == nil:
			case slices.Contains([]string{"script", "pattern", "when", "require"}, key):
				r.Fail(value, "%q belongs to engine %s, and this rule's is %s; change one of the two", key,
					engineNames[other], engineNames[chosen])
			default:
				b.Remark(r.Place(value), "%s is ignored, as only engine %s reads it", key, engineNames[other])
			}
		}
	}
}

func (b *reader) scope(r *decode.Reader, node *yaml.Node) (globs glob.Globs) {
	for _, item := range r.List(node) {
		if strings.HasPrefix(item.Value, "!") {
			b.Remark(r.Place(item), "%q is no negation, here or in bully; list such files under skip", item.Value)
		}
		glob, err := b.tailGlob(r.Text(item))
		r.Check(item, err)
		glob.WithinName = true
		globs = append(globs, glob)
	}
	return globs
}

func (b *reader) script(fields decode.Mapping, rule *rules.Rule) {
	r := fields.Reader
	line := fields.Need("script")
	r.Text(line) // a list is no shell line
	script := r.Program(line)
	script.Pass, script.Absolute, script.Verbatim, script.Timeout = rules.PassEach, true, true, scriptTimeout
	script.RawOutput = r.Choice(fields.Get("output"), "output", []string{"parsed", "passthrough"}) == 1
	capabilities := r.Fields(fields.Get("capabilities"), capabilitiesShape)
	if network := capabilities.Get("network"); network != nil {
		script.Sandbox.NoNetwork = !r.Flag(network)
	}
	if writes := capabilities.Get("writes"); writes != nil && r.Text(writes) == "cwd-only" {
		script.Sandbox.Writable = []string{"."}
	} else if writes != nil {
		b.Remark(r.Place(writes), "writes is ignored, as in bully, unless it is cwd-only")
	}
	rule.Script = script
}

// ast leaves Languages empty for a rule that goes by each file's extension.
func (b *reader) ast(fields decode.Mapping, rule *rules.Rule) {
	r := fields.Reader
	pattern := r.Located(fields.Need("pattern"))
	rule.Languages = decode.Each(r, fields.Get("language"), r.Located)
	rule.Structural = &rules.Structural{
		Matcher: &rules.Matcher{Place: pattern.Place, Pattern: &rules.Pattern{Context: pattern}},
	}
}

func (b *reader) semantic(fields decode.Mapping, rule *rules.Rule) {
	r := fields.Reader
	if rule.Message == "" {
		r.Fail(fields.Node, "there is nothing to judge by; state the rule in its description")
	}
	lines := r.Number(r.Fields(fields.Get("context"), contextShape).Get("lines"))
	rule.Prose = &rules.Prose{Text: rule.Message, EveryEdit: true, Context: max(lines, 0)}
}

func (b *reader) session(fields decode.Mapping, rule *rules.Rule) {
	r := fields.Reader
	condition := func(key string) glob.Globs {
		globs := b.scope(r, r.Fields(fields.Need(key), conditionShape).Need("changed_any"))
		if len(globs) == 0 {
			r.Fail(fields.Get(key), "%s.changed_any is empty; list the paths", key)
		}
		return globs
	}
	if scope := fields.Get("scope"); scope != nil {
		b.Remark(r.Place(scope), "scope is ignored, as in bully, since a session rule goes by when.changed_any")
	}
	rule.Files, rule.Task = nil, &rules.Task{When: condition("when"), Require: condition("require")}
}
