// Package check is what every kind of rule has in common: the interface that each
// implements, and the values that pass through it.
//
// A kind finds, and no more. Suppressions, the baseline and the verdict on what is
// new belong to the front. No kind imports another.
package check

import (
	"context"
	"maps"
	"time"

	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/names"
	"kelpie/engine/notebook"
	"kelpie/engine/source"
	"kelpie/rules"
)

// A Checker runs one kind of rule. It compiles nothing until asked, and is safe for concurrent use.
type Checker interface {
	// Needs says what one of its rules reads, what that costs and when it runs.
	Needs(*rules.Rule) Needs
	// Covers reports whether a change to a file concerns any of its wanted rules.
	Covers(project *Project, path string, wanted Filter) bool
	// Verify returns the faults of its rules that loading could not see.
	Verify(*Project) []finding.Notice
	// Check runs those of its rules that the occasion wants.
	Check(context.Context, Subject, Occasion) Result
	// Example makes a subject of a test's case.
	Example(*Project, *rules.Rule, rules.Case) Subject
}

// A Filter picks rules.
type Filter func(*rules.Rule) bool

// Needs is all that anything outside a kind knows of its rules.
type Needs struct {
	Reads   Reads
	Cost    Cost
	Moments Moment
	Consent bool // it runs a program that its file names
	Writes  bool // it changes files, so it must not run twice for one change
}

// Reads is a set of the parts of a Subject.
type Reads uint16

// What a rule may read.
const (
	// Text is each file's. The rule runs on the texts before and after, and its findings are paired.
	Text Reads = 1 << iota
	// Diff is both texts at once, so all that the rule finds is new.
	Diff
	Paths
	Call
	// Plan is the list in the agent's to-do tool.
	Plan
	// Authors is whose each uncommitted change is, so every file's changes are followed.
	Authors
	// Submitted is the texts that a call would hand in, and the messages of a change's commits.
	Submitted
	// Journal is what the conversation has done, in order.
	Journal
)

// Any reports whether the sets overlap.
func (r Reads) Any(of Reads) bool { return r&of != 0 }

// A Cost is a set of the ways in which a rule is run.
type Cost uint8

// The costs.
const (
	InProcess Cost = 1 << iota
	Program
	Model
)

// A Moment is a set of the doors, and the points of an agent's work, at which rules run.
type Moment uint8

// The moments.
const (
	InCheck Moment = 1 << iota
	InEditor
	BeforeCall
	AfterEdit
	AtStop

	// OnFiles are the moments at which files are checked as they are.
	OnFiles = InCheck | InEditor | AfterEdit | AtStop
	// InTest runs a rule whenever it is meant for.
	InTest = OnFiles | BeforeCall
)

// Any reports whether the sets overlap.
func (m Moment) Any(of Moment) bool { return m&of != 0 }

// An Occasion says why rules are run, and so which.
type Occasion struct {
	At    Moment
	Costs Cost   // that the door will pay; zero is any
	Only  Filter // nil for every rule
	Agent string // the agent at work, which judges unless the person named another
	Dir   string // where that agent stands
}

// InHook reports whether an agent is waiting.
func (o Occasion) InHook() bool { return o.At == BeforeCall || o.At == AfterEdit || o.At == AtStop }

// Pays reports whether rules of any of some costs run.
func (o Occasion) Pays(cost Cost) bool { return o.Costs == 0 || o.Costs&cost != 0 }

// Wants reports whether a rule runs.
func (o Occasion) Wants(rule *rules.Rule, needs Needs) bool {
	return needs.Moments.Any(o.At) && o.Pays(needs.Cost) && (o.Only == nil || o.Only(rule))
}

// For returns Wants as a filter of one checker's rules.
func (o Occasion) For(checker Checker) Filter {
	return func(rule *rules.Rule) bool { return o.Wants(rule, checker.Needs(rule)) }
}

// Narrowed returns the occasion for only some of its rules.
func (o Occasion) Narrowed(wanted Filter) Occasion {
	outer := o.Only
	o.Only = func(rule *rules.Rule) bool { return wanted(rule) && (outer == nil || outer(rule)) }
	return o
}

// A Result is what checkers make of a subject.
type Result struct {
	finding.Result
	// Hits are the rules that a call meets, and Parts words each thing that it does.
	Hits  []Hit
	Parts func() []string
	// Rewritten holds the new text of each file that a rule changed.
	Rewritten []*source.File
	// Took is the time that each rule's program or model was waited for.
	Took map[*rules.Rule]time.Duration
	// Cells holds the notebooks whose findings still point into their code.
	Cells []*notebook.Code
	// Premises are what the findings in one file owe to other files.
	Premises names.Premises

	Earlier []Earlier
	Gaps    []delta.Gap
	// Finish lets a kind reword its findings once only the new ones are left.
	Finish []func(*finding.Result)
}

// An Earlier gives what some of a kind's rules find in the texts before a change, with
// the Gaps in which they could not see. It is called once at most, and only if needed.
type Earlier func(wanted Filter) Result

// A Hit is a rule that a part of a call meets.
type Hit struct {
	finding.Finding
	// Subject is a command, an access such as "edit uv.lock", or a tool's name.
	Subject string
	// LiftedBy is the rule that keeps this one from counting, or nil.
	LiftedBy *rules.Rule
}

// Add takes in another result.
func (r *Result) Add(other Result) {
	if r.Findings == nil {
		r.Findings, other.Findings = other.Findings, nil
	}
	r.Result.Add(other.Result)
	r.Hits, r.Rewritten = append(r.Hits, other.Hits...), append(r.Rewritten, other.Rewritten...)
	r.Cells, r.Gaps = append(r.Cells, other.Cells...), append(r.Gaps, other.Gaps...)
	r.Earlier, r.Finish = append(r.Earlier, other.Earlier...), append(r.Finish, other.Finish...)
	if r.Premises.Add(other.Premises); other.Parts != nil {
		r.Parts = other.Parts
	}
	if r.Took == nil {
		r.Took = other.Took
	} else {
		maps.Copy(r.Took, other.Took)
	}
}
