// Package order is the kind of rule that makes one step of a conversation wait for another: read this before you
// edit that, run this after you change that.
//
// It goes by the conversation's journal, which has its edits, and which of the rules' steps it took. No command's
// text is kept there.
package order

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/check"
	"kelpie/engine/check/finder"
	"kelpie/engine/finding"
	"kelpie/engine/shell"
	"kelpie/engine/state"
	"kelpie/engine/toolcall"
	"kelpie/rules"
)

// A Checker runs rules on order.
type Checker struct{ env *check.Env }

// New returns the checker.
func New(env *check.Env) *Checker { return &Checker{env} }

// Needs has edits followed only for a rule that looks back at them.
func (*Checker) Needs(rule *rules.Rule) check.Needs {
	needs := check.Needs{Reads: check.Journal, Cost: check.InProcess, Moments: check.BeforeCall}
	if rule.Order.After.Has(rules.Edits) || rule.Order.Do.Has(rules.Edits) {
		needs.Reads |= check.Paths
	}
	if rule.Order.AtStop {
		needs.Moments |= check.AtStop
	}
	return needs
}

// Covers reports whether changing a file makes a step due, or has to wait for one.
func (*Checker) Covers(project *check.Project, path string, wanted check.Filter) bool {
	return slices.ContainsFunc(project.Of(rules.KindOrder), func(rule *rules.Rule) bool {
		_, named := deed{verb: rules.Edits, path: path}.is(rule, slices.Concat(rule.Order.After, rule.Order.Before))
		return named && wanted(rule) && project.Counts(rule, path)
	})
}

// Verify finds nothing that loading does not.
func (*Checker) Verify(*check.Project) []finding.Notice { return nil }

// Check judges a call that is about to run, or a stop.
func (c *Checker) Check(ctx context.Context, subject check.Subject, on check.Occasion) (result check.Result) {
	if subject.Journal == nil {
		return result
	} else if subject.Call == nil {
		return c.checkStop(subject, on)
	}
	call := c.read(ctx, *subject.Call, subject.Line)
	for _, rule := range call.rules {
		if !on.For(c)(rule) {
			continue
		}
		if found, waiting := c.firstWaiting(rule, call, subject); waiting != nil {
			found.Rule = rule.Gating()
			result.Hits = append(result.Hits, check.Hit{Finding: found, Subject: waiting.String(rule)})
		}
	}
	return result
}

// firstWaiting returns the first deed of a call that comes too early. The deeds before it in the call count as done.
func (c *Checker) firstWaiting(rule *rules.Rule, call call, subject check.Subject) (finding.Finding, *deed) {
	waits := func(d deed) (string, bool) {
		name, ok := d.is(rule, rule.Order.Before)
		return name, ok && c.holdsFor(rule, d)
	}
	if !slices.ContainsFunc(call.deeds, func(d deed) bool { _, ok := waits(d); return ok }) {
		return finding.Finding{}, nil
	}
	account := c.replay(rule, subject.Journal())
	for _, d := range call.deeds {
		if name, ok := waits(d); ok {
			if due := account.due(name); due != nil {
				return unmet(rule, due[0]), &d
			}
		}
		// Nothing is read until the call returns, so only running a command can meet the rule within it.
		if d.verb == rules.Edits {
			account.edited(d.path, state.Edit{After: unwritten})
		} else if met, ok := c.met(rule, d); ok && (d.verb == rules.Runs || !met.Done) {
			account.take(met)
		}
	}
	return finding.Finding{}, nil
}

// unwritten is the version of a file that a call is yet to write.
const unwritten state.Version = "unwritten"

func (c *Checker) checkStop(subject check.Subject, on check.Occasion) (result check.Result) {
	var candidates []*rules.Rule
	for _, folder := range append(subject.Places(), on.Dir) {
		candidates = c.addRules(candidates, folder)
	}
	for _, rule := range candidates {
		if rule.Order.AtStop && on.For(c)(rule) {
			for _, name := range c.replay(rule, subject.Journal()).due("") {
				result.Findings = append(result.Findings, unmet(rule, name))
			}
		}
	}
	return result
}

func (c *Checker) addRules(all []*rules.Rule, folder string) []*rules.Rule {
	if folder == "" {
		return all
	}
	project := c.env.Project(folder)
	for _, rule := range project.Of(rules.KindOrder) {
		if !slices.Contains(all, rule) && !project.Disabled(folder) {
			all = append(all, rule)
		}
	}
	return all
}

// holdsFor reports whether a rule is in force where a deed is done.
func (c *Checker) holdsFor(rule *rules.Rule, d deed) bool {
	if d.command != nil {
		return slices.Contains(c.env.Project(d.path).Of(rules.KindOrder), rule)
	}
	project := c.env.ProjectOf(d.path)
	return slices.Contains(project.Of(rules.KindOrder), rule) && project.Counts(rule, d.path)
}

func unmet(rule *rules.Rule, name string) finding.Finding {
	fill := func(text string) string {
		return rules.Fill(text, func(variable string) (string, bool) {
			return finding.OneLine(name), name != "" && "$"+variable == rules.NameMark
		})
	}
	found := finding.Finding{Rule: rule, Message: fill(rule.Message), Prompt: fill(rule.Instruction())}
	finder.Explain(&found, fill(rule.Demand()))
	return found
}

// Witness says which of the rules' steps a call takes. Those of early come before the call's own edits.
func (c *Checker) Witness(ctx context.Context, made toolcall.Call, line *shell.Line) (early, late []state.Met) {
	call := c.read(ctx, made, line)
	for _, rule := range call.rules {
		for i, d := range call.deeds {
			if met, ok := c.met(rule, d); ok && call.editsAfter(i, rule) {
				early = append(early, met)
			} else if ok {
				late = append(late, met)
			}
		}
	}
	return early, late
}

// Example reads a case as a conversation with a step on each line, of which the last is judged.
func (c *Checker) Example(_ *check.Project, rule *rules.Rule, example rules.Case) check.Subject {
	var journal []state.Record
	subject := check.Subject{Journal: func() []state.Record { return journal }, Root: rule.Origin.Root}
	for line := range strings.Lines(strings.TrimSpace(example.Value)) {
		if past := subject.Call; past != nil {
			journal = append(journal, c.imagine(*past)...)
		}
		subject.Call = exampleCall(strings.TrimSpace(line), rule.Origin.Root)
	}
	return subject
}

// exampleCall returns nil for a stop.
func exampleCall(line, dir string) *toolcall.Call {
	verb, name, _ := strings.Cut(line, " ")
	switch path := filepath.Join(dir, name); {
	case line == "stop":
		return nil
	case verb == "read":
		return &toolcall.Call{Tool: toolcall.Read, Dir: dir, Reads: []string{path}}
	case verb == "edit":
		return &toolcall.Call{Tool: toolcall.Edit, Dir: dir, Writes: []toolcall.Write{{Path: path}}}
	}
	return &toolcall.Call{Tool: toolcall.Shell, Dir: dir, Command: line}
}

// imagine returns what the hooks would record of a call, had it changed each file that it names.
func (c *Checker) imagine(made toolcall.Call) []state.Record {
	line, ctx := shell.ParseCall(made, rules.DefaultLimits), context.Background()
	early, late := c.Witness(ctx, made, line)
	var edits []state.Edit
	for _, d := range c.read(ctx, made, line).deeds {
		if d.verb == rules.Edits {
			edits = append(edits, state.Edit{Path: d.path, After: unwritten})
		}
	}
	return []state.Record{{Met: early}, {Edits: edits}, {Met: late}}
}
