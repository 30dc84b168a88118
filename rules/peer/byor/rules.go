package byor

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/glob"
)

const commandTimeout = 10 * time.Second

var (
	checkShape        = decode.Shape{Name: "byor check", Keys: []string{"name", "run", "tags", "extensions", "gate"}}
	commandCheckShape = decode.Shape{Name: "byor command check", Keys: []string{"name", "run", "tags"}}
)

// readRules reads a scope's file rules and its command rules. The second
// folder may lie within the first.
func (l *reader) readRules(files, commands string, origin rules.Origin) {
	l.EachRule(commands, origin, func(rule *rules.Rule) {
		isBash := func(language rules.Text) bool { return strings.EqualFold(language.Value, "bash") }
		switch {
		case rule.Structural == nil:
		case !slices.ContainsFunc(rule.Languages, isBash):
			l.Remark(rule.Origin.Place, "command rule %q is ignored, as in byor, since its language is not Bash",
				rule.ID)
			return
		default:
			rule.Command, rule.Structural, rule.Languages = &rules.Command{Bash: rule.Structural}, nil, nil
			if rule.Action = cmp.Or(rule.Action, rules.Deny); rule.Severity != rules.Off {
				rule.Severity = rules.Error
			}
		}
		l.Add(rule)
	})
	l.EachRule(files, origin, func(rule *rules.Rule) {
		l.global.leaveOutDisabled(rule)
		l.Add(rule)
	})
}

// setting applies a key that the repository, global and package files share.
func (l *reader) setting(list *decode.Reader, key string, value *yaml.Node, origin rules.Origin) {
	if key == "version" {
		list.PeerVersion(value)
		return
	}
	origin.File = list.File
	named := map[string]bool{}
	for _, item := range list.List(value) {
		rule := l.Translate(origin, item, func(r *decode.Reader, rule *rules.Rule) {
			l.check(r, item, rule, key == "command_checks")
		})
		switch {
		case rule == nil:
		case named[rule.ID]:
			l.Remark(rule.Origin.Place, "check %q is ignored, as in byor, since an earlier one has its name", rule.ID)
		default:
			named[rule.ID] = true
			l.Add(rule)
		}
	}
}

func (l *reader) check(r *decode.Reader, node *yaml.Node, rule *rules.Rule, ofCommands bool) {
	of := checkShape
	if ofCommands {
		of = commandCheckShape
	}
	fields := l.Loosely(r, node, of)
	rule.ID, rule.Tags = r.Text(fields.Need("name")), r.Texts(fields.Get("tags"))
	words, err := shellquote.Split(r.Text(fields.Need("run")))
	if err != nil {
		r.Fail(fields.Get("run"), "the command has an open quote or a final backslash; close or remove it")
	} else if rule.ID == "" || len(words) == 0 || words[0] == "" {
		r.Fail(node, "a check needs a name and a command to run; fill in both")
	}
	if ofCommands {
		rule.Command, rule.Action = &rules.Command{
			Script: &rules.Script{Words: words, Timeout: commandTimeout},
		}, rules.Deny
		return
	}
	gate := fields.Get("gate")
	rule.Script = &rules.Script{
		Words: words, Absolute: true, ScansAlone: true, AgentsOnly: gate != nil && !r.Flag(gate),
	}
	for _, extension := range r.Texts(fields.Get("extensions")) {
		rule.Files = append(rule.Files, glob.Glob{Pattern: "*." + glob.Literally(strings.TrimPrefix(extension, "."))})
	}
	l.global.leaveOutDisabled(rule)
}

func isCheck(rule *rules.Rule) bool { return rule.Origin.Format == rules.Byor && rule.Scripts() != nil }

func isRule(rule *rules.Rule) bool { return rule.Origin.Format == rules.Byor && rule.Scripts() == nil }
