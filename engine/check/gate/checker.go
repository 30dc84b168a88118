package gate

import (
	"context"
	"strings"
	"time"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/process"
	"kelpie/engine/shell"
	"kelpie/engine/toolcall"
	"kelpie/engine/uncommitted"
	"kelpie/rules"
)

// A Checker runs command and tool rules. They are one kind, since each may lift the other.
type Checker struct{ env *check.Env }

// New returns the checker.
func New(env *check.Env) *Checker { return &Checker{env} }

// Needs says that only a rule with a script starts a program.
func (*Checker) Needs(rule *rules.Rule) check.Needs {
	needs := check.Needs{Reads: check.Call, Cost: check.InProcess, Moments: check.BeforeCall}
	if needs.Consent = rule.Scripts() != nil; needs.Consent {
		needs.Cost = check.Program
	}
	if rule.Command.AsksWhose() || rule.Tool != nil && rule.Tool.Command.AsksWhose() {
		needs.Reads |= check.Authors
	}
	return needs
}

// Covers is false, since these rules judge a call and not what it changed.
func (*Checker) Covers(*check.Project, string, check.Filter) bool { return false }

// Verify compiles the ast-grep rules within a project's rules.
func (*Checker) Verify(project *check.Project) []finding.Notice { return Verify(project.Set) }

// Example reads a command rule's case as a shell line, and a tool rule's as ParseCall does.
func (*Checker) Example(_ *check.Project, rule *rules.Rule, example rules.Case) check.Subject {
	call := ParseCall(example.Value, rule.Origin.Root)
	if rule.Command != nil {
		call = toolcall.Call{Tool: toolcall.Shell, Dir: rule.Origin.Root, Command: example.Value}
	}
	return check.Subject{Call: &call}
}

// Check gives a hit for each rule that a part of the call meets.
func (c *Checker) Check(ctx context.Context, subject check.Subject, on check.Occasion) (result check.Result) {
	if subject.Call == nil {
		return result
	}
	g := Gate{Load: func(dir string) *rules.Set { return c.env.Project(dir).Set }, Imaginary: subject.Imaginary}
	g.Line, result.Took = subject.Line, map[*rules.Rule]time.Duration{}
	g.OthersWork = func(line *shell.Line, command *shell.Command) ([]string, error) {
		return uncommitted.OfOthers(ctx, line, command, subject.Conversation)
	}
	if on.Pays(check.Program) {
		g.Script = func(rule *rules.Rule) (string, bool, []finding.Notice) {
			return c.runScript(ctx, rule, *subject.Call, result.Took)
		}
	}
	decision := g.Judge(*subject.Call)
	for _, hit := range decision.Hits {
		result.Hits = append(result.Hits, check.Hit(hit))
	}
	result.Notices, result.Parts = decision.Notices, decision.Subjects
	return result
}

// runScript lets a command rule's script judge a pending shell line. A notice
// means that the line was not judged, and must not be held up for it.
func (c *Checker) runScript(
	ctx context.Context, rule *rules.Rule, call toolcall.Call, took map[*rules.Rule]time.Duration,
) (output string, failed bool, _ []finding.Notice) {
	if err := c.env.Consent(rule); err != nil {
		return "", false, []finding.Notice{finding.Untrusted(rule, err)}
	}
	began, limits := time.Now(), c.env.Project(call.Dir).Settings.Limits
	in := process.Input{Stdin: strings.NewReader(call.Command), Timeout: limits.ScriptTimeout}
	ended, err := process.Run(ctx, rule.Origin.Root, rule.Command.Script, in)
	if took[rule] = time.Since(began); err != nil {
		return "", false, []finding.Notice{finding.CouldNotCheck(rule, err)}
	}
	return ended.Text(), ended.Code != 0, nil
}
