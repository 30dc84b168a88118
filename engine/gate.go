package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"kelpie/engine/check/gate"
	"kelpie/engine/finding"
	"kelpie/engine/shell"
	"kelpie/engine/source"
	"kelpie/engine/toolcall"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Verdict is what the rules say of a call that has not run yet.
type Verdict struct {
	// Action is Deny, Ask, Warn or NoAction. It is never Allow, since kelpie
	// approves nothing on the person's behalf.
	Action rules.Action
	// Result has the findings behind Action, and those that only warn.
	finding.Result
	// The rest is the working, as in gate.Decision.
	Line     *shell.Line
	Hits     []gate.Hit
	Subjects func() []string
	Took     map[*rules.Rule]time.Duration // by the scripts that ran
}

// Gate judges a call by command and tool rules, and its proposed text by the
// structural rules that have an action. The strictest result wins.
func (e *Engine) Gate(ctx context.Context, call toolcall.Call) (verdict Verdict) {
	project := e.Project(call.Dir)
	if !project.Disabled(call.Dir) {
		verdict.Notify(project.Notices...)
	}
	load := func(dir string) *rules.Set { return e.Project(dir).Set }
	decision, took := e.decide(ctx, gate.Gate{Load: load}, project, call)
	verdict.Took = took
	verdict.Line, verdict.Hits, verdict.Subjects = decision.Line, decision.Hits, decision.Subjects
	verdict.Notify(decision.Notices...)
	for _, write := range proposals(call, decision.Line) {
		e.judgeProposal(write, project.Top, &verdict)
	}
	verdict.settle()
	return verdict
}

// decide asks a gate, and runs the scripts that it needs.
func (e *Engine) decide(ctx context.Context, g gate.Gate, project *Project, call toolcall.Call) (gate.Decision, map[*rules.Rule]time.Duration) {
	took := map[*rules.Rule]time.Duration{}
	g.Script = func(rule *rules.Rule) (string, bool, []finding.Notice) {
		began := time.Now()
		output, failed, notices := e.runner().JudgeLine(ctx, project.Set, rule, call.Command)
		if !slices.ContainsFunc(notices, func(notice finding.Notice) bool { return notice.Cause == rules.Untrusted }) {
			took[rule] = time.Since(began)
		}
		return output, failed, notices
	}
	return g.Judge(call), took
}

// proposals returns the writes of a call, and those that its line spells out.
func proposals(call toolcall.Call, line *shell.Line) []toolcall.Write {
	writes := slices.Clip(call.Writes)
	if line != nil {
		for _, file := range line.Files {
			writes = append(writes, toolcall.Write{Path: file.Path, Apply: gate.Proposal(file)})
		}
	}
	return writes
}

func decidesEarly(rule *rules.Rule) bool { return rule.Structural != nil && rule.Action > rules.Allow }

// judgeProposal adds the findings that a write would create. It reads nothing
// unless a rule with an action covers the file.
func (e *Engine) judgeProposal(write toolcall.Write, top string, verdict *Verdict) {
	if write.Apply == nil || write.Deleted {
		return
	}
	path := fspath.Real(write.Path)
	project := e.ProjectOf(path)
	language := project.Language(path, nil)
	applies := func(rule *rules.Rule) bool { return decidesEarly(rule) && rule.Covers(path) }
	if !slices.ContainsFunc(project.Rules, applies) || language != nil && !project.looksAt(path, language) {
		return
	}
	before, err := source.Read(cmp.Or(write.From, path), project.Settings.Limits.SourceFile)
	var present []byte
	if err == nil {
		present = before.Text
	} else if !errors.Is(err, fs.ErrNotExist) {
		verdict.Notify(finding.NotChecked(path, err))
		return
	}
	proposed, fits := write.Apply(present)
	if !fits { // the tool will refuse it, or else the check after the edit sees it
		return
	}
	result := e.CheckChange(Change{Before: before, After: source.New(path, proposed)})
	verdict.Notify(result.Notices...)
	for _, found := range result.Findings {
		if decidesEarly(found.Rule) {
			verdict.Hits = append(verdict.Hits, gate.Hit{Finding: found, Subject: "edit " + fspath.Relative(top, path)})
		}
	}
}

// settle finds the strictest action, and keeps one finding for each rule that
// has no place in a file to tell its findings apart.
func (v *Verdict) settle() {
	for _, hit := range v.Hits {
		if hit.LiftedBy == nil && hit.Rule.Action > max(v.Action, rules.Allow) {
			v.Action = hit.Rule.Action
		}
	}
	told := map[string]bool{}
	for _, hit := range v.Hits {
		counts := hit.LiftedBy == nil && (hit.Rule.Action == v.Action || hit.Rule.Action == rules.Warn)
		if counts && (hit.File != nil || !told[hit.Rule.ID]) {
			v.Findings, told[hit.Rule.ID] = append(v.Findings, hit.Finding), true
		}
	}
}

const (
	maxSubjects      = 3
	maxSubjectLength = 160
)

// Feedback words the verdict for an agent, with paths shown from dir.
func (v *Verdict) Feedback(dir string) string {
	var subjects []string
	for _, hit := range v.Hits {
		if hit.LiftedBy == nil && hit.Rule.Action == v.Action && len(subjects) < maxSubjects {
			if quoted := "`" + finding.OneLine(finding.Clip(hit.Subject, maxSubjectLength)) + "`"; !slices.Contains(subjects, quoted) {
				subjects = append(subjects, quoted)
			}
		}
	}
	var lead string
	switch v.Action {
	case rules.Deny:
		lead = "kelpie: denied %s, so no part of this call ran. Do not work round the rule."
	case rules.Ask:
		lead = "kelpie: %s needs the person's approval."
	default:
		lead = "kelpie: advice on %s."
	}
	return finding.Feedback(fmt.Sprintf(lead, strings.Join(subjects, " and ")), v.Findings, dir)
}

// gateTrial reads a command rule's case as a shell line, and a tool rule's as
// gate.ParseCall does.
func (e *Engine) gateTrial(alone *Project, rule *rules.Rule) Trial {
	set := *alone.Set
	set.Settings.Guard, set.Settings.User = false, rules.UserSettings{}
	g := gate.Gate{Load: func(string) *rules.Set { return &set }, Imaginary: true}
	faults := gate.Verify(&set)
	return func(ctx context.Context, example rules.Case) finding.Result {
		call := gate.ParseCall(example.Value, rule.Origin.Root)
		if rule.Command != nil {
			call = toolcall.Call{Tool: toolcall.Shell, Dir: rule.Origin.Root, Command: example.Value}
		}
		decision, _ := e.decide(ctx, g, alone, call)
		result := finding.Result{Notices: slices.Clip(faults)}
		for _, notice := range decision.Notices {
			notice.Place = cmp.Or(notice.Place, example.Place)
			result.Notify(notice)
		}
		for _, hit := range decision.Hits {
			result.Findings = append(result.Findings, hit.Finding)
		}
		return result
	}
}

// Include adds what the person's orders and the task rules say of a call.
func (v *Verdict) Include(hits []gate.Hit) {
	if len(hits) > 0 {
		v.Hits, v.Findings = append(v.Hits, hits...), nil
		v.settle()
	}
}
