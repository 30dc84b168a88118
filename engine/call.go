package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/check"
	"kelpie/engine/check/gate"
	"kelpie/engine/finding"
	"kelpie/engine/secret"
	"kelpie/engine/shell"
	"kelpie/engine/source"
	"kelpie/engine/toolcall"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// Line reads the command of a call, and returns nil if it has none.
func (e *Engine) Line(call toolcall.Call) *shell.Line {
	if call.Tool != toolcall.Shell && call.Command == "" { // an MCP tool may carry one
		return nil
	}
	return shell.ParseCall(call, e.Project(call.Dir).Settings.Limits)
}

// readCall gives a subject the call's line, and the texts that it would write.
// It reads no file unless a rule that runs now is for it.
func (e *Engine) readCall(subject *check.Subject, on check.Occasion, faults *finding.Result) {
	call := *subject.Call
	if project := e.Project(call.Dir); !project.Disabled(call.Dir) {
		faults.Notify(project.Notices...)
	}
	if subject.Compare = true; subject.Line == nil {
		subject.Line = e.Line(call)
	}
	writes := slices.Clip(call.Writes)
	if subject.Line != nil {
		for _, file := range subject.Line.Files {
			writes = append(writes, toolcall.Write{Path: file.Path, Apply: gate.Proposal(file)})
		}
	}
	wanted := func(rule *rules.Rule) bool { return e.readsFiles(rule) && e.wants(on, rule) }
	for _, write := range writes {
		if write.Apply == nil || write.Deleted {
			continue
		}
		path := fspath.Real(write.Path)
		project := e.ProjectOf(path)
		mayHaveShebang := filepath.Ext(path) == "" && slices.ContainsFunc(project.Rules, func(rule *rules.Rule) bool {
			return wanted(rule) && rule.Covers(path)
		})
		if !mayHaveShebang && !project.Covers(path, wanted) {
			continue
		}
		before, err := source.Read(cmp.Or(write.From, path), project.Settings.Limits.SourceFile)
		var present []byte
		if err == nil {
			present = before.Text
		} else if !errors.Is(err, fs.ErrNotExist) {
			faults.Notify(finding.NotChecked(path, err))
			continue
		}
		if proposed, fits := write.Apply(present); fits { // or else the tool refuses, or the check after it sees
			subject.Files = append(subject.Files, source.Change{Before: before, After: source.New(path, proposed)})
		}
	}
}

// decide makes hits of the findings in what a call would write, and settles them all.
func (e *Engine) decide(subject check.Subject, result *Result) {
	top := e.Project(subject.Call.Dir).Top
	hits := make([]check.Hit, len(result.Findings))
	for i, found := range result.Findings {
		hits[i] = check.Hit{Finding: found, Subject: "edit " + fspath.Relative(top, found.Path())}
	}
	result.Line = subject.Line
	result.Include(hits)
}

// Include adds hits to the result for a call. The strictest action stands, and
// Findings become those behind it and those that only warn.
func (r *Result) Include(hits []check.Hit) {
	r.Hits, r.Findings = append(r.Hits, hits...), nil
	for _, hit := range r.Hits {
		if hit.LiftedBy == nil && hit.Rule.Action > max(r.Action, rules.Allow) {
			r.Action = hit.Rule.Action
		}
	}
	told := map[string]bool{} // one finding for each rule that has no place to tell them apart
	for _, hit := range r.Hits {
		counts := hit.LiftedBy == nil && (hit.Rule.Action == r.Action || hit.Rule.Action == rules.Warn)
		if counts && (hit.File != nil || !told[hit.Rule.ID]) {
			r.Findings, told[hit.Rule.ID] = append(r.Findings, hit.Finding), true
		}
	}
}

const (
	maxSubjects      = 3
	maxSubjectLength = 160
)

// Feedback words the result for a call for an agent, with paths shown from dir.
func (r *Result) Feedback(dir string) string {
	var subjects []string
	for _, hit := range r.Hits {
		if hit.LiftedBy != nil || hit.Rule.Action != r.Action || len(subjects) == maxSubjects {
			continue
		}
		quoted := "`" + finding.OneLine(finding.Clip(hit.Subject, maxSubjectLength)) + "`"
		if !slices.Contains(subjects, quoted) {
			subjects = append(subjects, quoted)
		}
	}
	var lead string
	switch r.Action {
	case rules.Deny:
		lead = "kelpie: denied %s, so no part of this call ran. Do not work round the rule."
	case rules.Ask:
		lead = "kelpie: %s needs the person's approval."
	default:
		lead = "kelpie: advice on %s."
	}
	return finding.Feedback(fmt.Sprintf(lead, strings.Join(subjects, " and ")), r.Findings, dir)
}

// forbidden reports whether a rule would deny an agent the reading of a file, or ask first.
func (e *Engine) forbidden(path string) bool {
	project := e.ProjectOf(path)
	if !project.Has(func(needs check.Needs) bool { return needs.Reads.Any(check.Call) }) {
		return false
	}
	call := toolcall.Call{Tool: toolcall.Read, Dir: project.Root, Reads: []string{path}}
	on := check.Occasion{At: check.BeforeCall, Costs: check.InProcess}
	return e.Run(context.Background(), check.Subject{Call: &call}, on).Action >= rules.Ask
}

// IsSecret reports whether a file holds credentials, or is one that agents may not read.
func (e *Engine) IsSecret(file *source.File) bool {
	return secret.Named(file.Path) || secret.Holds(file.Text) || e.forbidden(file.Path)
}
