package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"gopkg.in/yaml.v3"
)

const byorCommandTimeout = 10 * time.Second

var (
	byorCheckShape        = shape{"byor check", []string{"name", "run", "tags", "extensions", "gate"}}
	byorCommandCheckShape = shape{"byor command check", []string{"name", "run", "tags"}}
)

// readByorRules reads a scope's file rules and its command rules. The second
// folder may lie within the first.
func (l *layer) readByorRules(files, commands string, origin Origin) {
	l.eachRule(commands, origin, func(rule *Rule) {
		isBash := func(language Text) bool { return strings.EqualFold(language.Value, "bash") }
		switch {
		case rule.Structural == nil:
		case !slices.ContainsFunc(rule.Languages, isBash):
			l.remark(rule.Origin.Place, "command rule %q is ignored, as in byor, since its language is not Bash", rule.ID)
			return
		default:
			rule.Command, rule.Structural, rule.Languages = &Command{Bash: rule.Structural}, nil, nil
			if rule.Action = cmp.Or(rule.Action, Deny); rule.Severity != Off {
				rule.Severity = Error
			}
		}
		l.add(rule)
	})
	l.eachRule(files, origin, func(rule *Rule) {
		rule.Ignores = append(rule.Ignores, l.byor.ignores(l.root)...)
		l.add(rule)
	})
}

// byorSetting applies a key that the repository, global and package files share.
func (l *layer) byorSetting(list *reader, key string, value *yaml.Node, origin Origin) {
	if key == "version" {
		list.peerVersion(value)
		return
	}
	origin.File = list.file
	named := map[string]bool{}
	for _, item := range list.list(value) {
		rule := l.translate(origin, item, func(r *reader, rule *Rule) { l.byorCheck(r, item, rule, key == "command_checks") })
		switch {
		case rule == nil:
		case named[rule.ID]:
			l.remark(rule.Origin.Place, "check %q is ignored, as in byor, since an earlier one has its name", rule.ID)
		default:
			named[rule.ID] = true
			l.add(rule)
		}
	}
}

func (l *layer) byorCheck(r *reader, node *yaml.Node, rule *Rule, ofCommands bool) {
	of := byorCheckShape
	if ofCommands {
		of = byorCommandCheckShape
	}
	fields := l.loosely(r, node, of)
	rule.ID, rule.Tags = r.text(fields.need("name")), r.texts(fields.get("tags"))
	words, err := shellquote.Split(r.text(fields.need("run")))
	if err != nil {
		r.fail(fields.get("run"), "the command has an open quote or a final backslash; close or remove it")
	} else if rule.ID == "" || len(words) == 0 || words[0] == "" {
		r.fail(node, "a check needs a name and a command to run; fill in both")
	}
	if ofCommands {
		rule.Command, rule.Action = &Command{Script: &Script{Words: words, Timeout: byorCommandTimeout}}, Deny
		return
	}
	gate := fields.get("gate")
	rule.Script = &Script{Words: words, Absolute: true, ScansAlone: true, AgentsOnly: gate != nil && !r.flag(gate)}
	for _, extension := range r.texts(fields.get("extensions")) {
		rule.Files = append(rule.Files, Glob{Pattern: "*." + Literally(strings.TrimPrefix(extension, "."))})
	}
	rule.Ignores = l.byor.ignores(l.root)
}

func isByorCheck(rule *Rule) bool { return rule.Origin.Format == Byor && rule.Scripts() != nil }
func isByorRule(rule *Rule) bool  { return rule.Origin.Format == Byor && rule.Scripts() == nil }
