package rules

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"gopkg.in/yaml.v3"
)

const bullyTimeout = 30 * time.Second

var (
	bullyRuleShape = shape{"bully rule", []string{
		"description", "engine", "scope", "severity", "fix_hint",
		"script", "output", "capabilities", "pattern", "language", "context", "when", "require",
	}}
	bullyContextShape      = shape{"bully context", []string{"lines"}}
	bullyCapabilitiesShape = shape{"bully capabilities", []string{"network", "writes"}}
	bullyConditionShape    = shape{"bully condition", []string{"changed_any"}}
)

// A bullyEngine is a kind of rule, and the keys that only it reads.
type bullyEngine struct {
	keys []string
	read func(b *bullyReader, fields mapping, rule *Rule)
}

var (
	bullyEngineNames = []string{"script", "ast", "semantic", "session"}
	bullyEngines     = []bullyEngine{
		{[]string{"script", "output", "capabilities"}, (*bullyReader).script},
		{[]string{"pattern", "language"}, (*bullyReader).ast},
		{[]string{"context"}, (*bullyReader).semantic},
		{[]string{"when", "require"}, (*bullyReader).session},
	}
)

func (b *bullyReader) rules(list *reader, node *yaml.Node) (found []*Rule) {
	origin := Origin{File: list.file, Scope: ScopeProject, Root: b.root, Format: Bully}
	named := map[string]bool{}
	for id, body := range list.entries(node) {
		rule := b.translate(origin, id, func(r *reader, rule *Rule) {
			if rule.ID = r.text(id); rule.ID == "" || strings.ContainsFunc(rule.ID, unicode.IsSpace) {
				r.fail(id, "an id is one word; join its parts with dashes")
			} else if named[rule.ID] {
				r.fail(id, "the id is taken by an earlier rule; rename one of the two")
			}
			named[rule.ID] = true
			b.rule(r.fields(body, bullyRuleShape), rule)
		})
		if rule != nil {
			found = append(found, rule)
		}
	}
	return found
}

func (b *bullyReader) rule(fields mapping, rule *Rule) {
	r := fields.reader
	rule.Message, rule.Note = strings.TrimSpace(r.text(fields.get("description"))), strings.TrimSpace(r.text(fields.get("fix_hint")))
	rule.Severity = Error - Severity(r.choice(fields.get("severity"), "severity", []string{"error", "warning"}))
	rule.Files = b.scope(r, fields.get("scope"))
	chosen := r.choice(fields.get("engine"), "engine", bullyEngineNames)
	bullyEngines[chosen].read(b, fields, rule)
	for other, engine := range bullyEngines {
		for _, key := range engine.keys {
			switch value := fields.get(key); {
			case other == chosen || value == nil:
			case slices.Contains([]string{"script", "pattern", "when", "require"}, key):
				r.fail(value, "%q belongs to engine %s, and this rule's is %s; change one of the two", key, bullyEngineNames[other], bullyEngineNames[chosen])
			default:
				b.remark(r.place(value), "%s is ignored, as only engine %s reads it", key, bullyEngineNames[other])
			}
		}
	}
}

func (b *bullyReader) scope(r *reader, node *yaml.Node) (globs Globs) {
	for _, item := range r.list(node) {
		if strings.HasPrefix(item.Value, "!") {
			b.remark(r.place(item), "%q is no negation, here or in bully; list such files under skip", item.Value)
		}
		glob, err := b.tailGlob(r.text(item))
		r.check(item, err)
		glob.WithinName = true
		globs = append(globs, glob)
	}
	return globs
}

func (b *bullyReader) script(fields mapping, rule *Rule) {
	r := fields.reader
	line := fields.need("script")
	r.text(line) // a list is no shell line
	script := r.program(line)
	script.Pass, script.Absolute, script.Verbatim, script.Timeout = PassEach, true, true, bullyTimeout
	script.RawOutput = r.choice(fields.get("output"), "output", []string{"parsed", "passthrough"}) == 1
	capabilities := r.fields(fields.get("capabilities"), bullyCapabilitiesShape)
	if network := capabilities.get("network"); network != nil {
		script.Sandbox.NoNetwork = !r.flag(network)
	}
	if writes := capabilities.get("writes"); writes != nil && r.text(writes) == "cwd-only" {
		script.Sandbox.Writable = []string{"."}
	} else if writes != nil {
		b.remark(r.place(writes), "writes is ignored, as in bully, unless it is cwd-only")
	}
	rule.Script = script
}

// ast leaves Languages empty for a rule that goes by each file's extension.
func (b *bullyReader) ast(fields mapping, rule *Rule) {
	r := fields.reader
	pattern := r.located(fields.need("pattern"))
	rule.Languages = each(r, fields.get("language"), r.located)
	rule.Structural = &Structural{Matcher: &Matcher{Place: pattern.Place, Pattern: &Pattern{Context: pattern}}}
}

func (b *bullyReader) semantic(fields mapping, rule *Rule) {
	r := fields.reader
	if rule.Message == "" {
		r.fail(fields.node, "there is nothing to judge by; state the rule in its description")
	}
	lines := r.number(r.fields(fields.get("context"), bullyContextShape).get("lines"))
	rule.Prose = &Prose{Text: rule.Message, EveryEdit: true, Context: max(lines, 0)}
}

func (b *bullyReader) session(fields mapping, rule *Rule) {
	r := fields.reader
	condition := func(key string) Globs {
		globs := b.scope(r, r.fields(fields.need(key), bullyConditionShape).need("changed_any"))
		if len(globs) == 0 {
			r.fail(fields.get(key), "%s.changed_any is empty; list the paths", key)
		}
		return globs
	}
	if scope := fields.get("scope"); scope != nil {
		b.remark(r.place(scope), "scope is ignored, as in bully, since a session rule goes by when.changed_any")
	}
	rule.Files, rule.Task = nil, &Task{When: condition("when"), Require: condition("require")}
}
