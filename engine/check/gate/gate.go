// Package gate holds a tool call to command and tool rules before it runs.
//
// A call is split into subjects: each program that it would run and each path
// that it would touch. Rules judge one subject at a time, so an allow never
// reaches past the subject that it matched, and the strictest result over all
// subjects stands. Nothing here runs a command or writes a file.
package gate

import (
	"cmp"
	"path/filepath"
	"slices"

	"kelpie/engine/command"
	"kelpie/engine/finding"
	"kelpie/engine/shell"
	"kelpie/engine/toolcall"
	"kelpie/rules"
)

// A Gate judges calls.
type Gate struct {
	// Load returns the rules for an absolute folder.
	Load func(dir string) *rules.Set
	// Line is the call's command, if that has been read already.
	Line *shell.Line
	// Script runs a command rule's script on the pending line, once at most.
	Script func(rule *rules.Rule) (output string, failed bool, notices []finding.Notice)
	// OthersWork is the Matcher's.
	OthersWork func(*shell.Line, *shell.Command) ([]string, error)
	// Imaginary is for a rule's test, which has no work tree to go by: only a
	// branch that the line switches to counts, and a file to restore is there.
	Imaginary bool
}

// A Decision is what the rules say of one call.
type Decision struct {
	Line    *shell.Line // nil unless the call is a shell line
	Hits    []Hit
	Notices []finding.Notice
	// Subjects words everything that was judged, in order, as Hit.Subject does.
	Subjects func() []string
}

// A Hit is a rule that matched a subject.
type Hit struct {
	finding.Finding
	// Subject is a command, an access such as "edit uv.lock", or a tool's name.
	Subject string
	// LiftedBy is the rule that keeps this one from counting, or nil.
	LiftedBy *rules.Rule
}

// A judgement is the work on one call.
type judgement struct {
	command.Matcher
	gate    *Gate
	call    toolcall.Call
	home    *rules.Set // for the folder where the call is made
	rules   map[*rules.Set][]*rules.Rule
	scripts map[*rules.Rule]scriptResult
	reals   map[string]string // where each path leads
	ignored map[string]bool   // by git
	listed  int               // files that wildcards have named
	hits    []Hit

	fileGuards    map[*rules.Set][]*rules.Rule
	commandGuards map[bool][]*rules.Rule // by whether the project's own rules are guarded
}

type scriptResult struct {
	output string
	failed bool
}

// Judge holds a call to the rules of its folder and of the places it reaches.
func (g *Gate) Judge(call toolcall.Call) Decision {
	j := &judgement{
		gate: g, call: call, home: g.Load(call.Dir),
		rules: map[*rules.Set][]*rules.Rule{}, scripts: map[*rules.Rule]scriptResult{},
		fileGuards: map[*rules.Set][]*rules.Rule{}, commandGuards: map[bool][]*rules.Rule{},
	}
	j.ignored = map[string]bool{}
	j.reals = map[string]string{call.Dir: call.Dir, j.home.Top: j.home.Top}
	j.Matcher = command.Matcher{Utils: j.home.Utils, Imaginary: g.Imaginary, OthersWork: g.OthersWork}
	if j.Line = g.Line; j.Line == nil && call.Tool == toolcall.Shell {
		j.Line = shell.ParseCall(call, j.home.Settings.Limits)
	}
	subjects := j.subjects()
	for _, subject := range subjects {
		j.judge(subject)
	}
	inForce := !j.home.Disabled(call.Dir) && (j.home.Configured || len(j.home.Rules) > 0)
	if j.Line != nil && j.Line.Unread != nil && inForce {
		j.leftUnread(j.Line.Unread.Error())
	}
	return Decision{j.Line, j.hits, j.Faults.Notices, func() (words []string) {
		for _, subject := range subjects {
			words = append(words, j.describe(subject))
		}
		return words
	}}
}

func (j *judgement) leftUnread(reason string) {
	j.Faults.Notify(finding.Notice{Cause: rules.Unreadable, Message: "the command was not fully checked: " + reason})
}

func (j *judgement) judge(s *subject) {
	set, place := j.home, j.call.Dir
	if s.path != "" {
		set, place = j.gate.Load(filepath.Dir(s.path)), s.path
	} else if s.command != nil && s.command.Dir != "" && s.command.Dir != place {
		place = j.real(s.command.Dir)
		set = j.gate.Load(place)
	}
	if set.Repo == "" && !set.Configured {
		set = j.home // the place belongs to no project
	}
	if j.home.Disabled(j.call.Dir) && set.Disabled(place) {
		return
	}
	hits := j.matching(j.rulesFor(set), s)
	for i := range hits {
		hits[i].LiftedBy = lifter(hits[i].Rule, hits)
	}
	j.hits = append(j.hits, hits...)
	j.guard(set, s) // no allow lifts these
}

// rulesFor returns the rules for a subject that lies under set. In the call's
// own repository set already has all that apply; elsewhere both sets count.
func (j *judgement) rulesFor(set *rules.Set) []*rules.Rule {
	list, known := j.rules[set]
	if known {
		return list
	}
	list = set.Rules
	if set.Top != j.home.Top {
		list = slices.Concat(j.home.Rules, list)
	}
	isOther := func(rule *rules.Rule) bool { return rule.Command == nil && rule.Tool == nil }
	list = slices.DeleteFunc(slices.Clone(list), isOther)
	j.rules[set] = list
	return list
}

func (j *judgement) matching(list []*rules.Rule, s *subject) (hits []Hit) {
	for _, rule := range list {
		j.Rule, j.Worded = rule, nil
		if rule.Tool != nil && !j.toolHolds(rule, s) || rule.Command != nil && !j.commandRuleHolds(rule, s) {
			continue
		}
		hit := Hit{Rule: rule, Message: rule.Message, Prompt: rule.Instruction(), Subject: j.describe(s)}
		if j.Worded != nil {
			hit.Message, hit.Prompt = j.Worded.Message, j.Worded.Prompt
		}
		if output := j.scripts[rule].output; output != "" {
			hit.Message, hit.Prompt = cmp.Or(hit.Message, output), hit.Prompt+"\n"+output
		}
		hits = append(hits, hit)
	}
	return hits
}

func (j *judgement) commandRuleHolds(rule *rules.Rule, s *subject) bool {
	if s.command == nil || s.path != "" || !j.Holds(rule.Command, s.command) {
		return false
	}
	// Files and ignores pick the folders in which a command rule applies.
	if !rule.Covers(cmp.Or(s.command.Dir, j.call.Dir) + string(filepath.Separator)) {
		return false
	}
	if rule.Command.Script == nil {
		return true
	}
	result, ran := j.scripts[rule]
	if !ran && j.gate.Script != nil {
		var notices []finding.Notice
		result.output, result.failed, notices = j.gate.Script(rule)
		j.Faults.Notify(notices...)
		j.scripts[rule] = result
	}
	return result.failed
}

// lifter returns the rule among hits that keeps rule from counting: an earlier
// one in its first-match list, or an allow that may lift it.
func lifter(rule *rules.Rule, hits []Hit) *rules.Rule {
	own := rank(rule)
	for _, hit := range hits {
		other := rank(hit.Rule)
		earlier := other.List != "" && other.List == own.List && other.Index < own.Index
		if earlier || other.List == "" && lifts(hit.Rule, rule) {
			return hit.Rule
		}
	}
	return nil
}

// lifts reports whether allow sets rule aside. That takes a scope at least as
// strong and, if rule is one of the person's safeguards, an allow of their own.
func lifts(allow, rule *rules.Rule) bool {
	if allow.Action != rules.Allow || rule.Action <= rules.Allow || allow.Origin.Scope < rule.Origin.Scope {
		return false
	}
	return !rule.IsSafeguard() || allow.Origin.Personal()
}

func rank(rule *rules.Rule) rules.Rank {
	if rule.Tool == nil {
		return rules.Rank{}
	}
	return rule.Tool.FirstMatch
}

// Verify returns the faults of a set's command and tool rules that loading could not see.
func Verify(set *rules.Set) []rules.Problem { return command.Verify(set) }
