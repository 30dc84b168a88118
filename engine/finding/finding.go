// Package finding holds what checking yields, for every kind of rule and door.
//
// A Finding says that something breaks a rule. A Notice says that something
// could not be checked. The two never stand in for each other: findings go to
// whoever wrote the code, and notices to the person who runs kelpie.
package finding

import (
	"cmp"
	"slices"

	"kelpie/engine/source"
	"kelpie/rules"
)

// A Finding is one breach of one rule.
type Finding struct {
	Rule *rules.Rule
	// File is nil for a finding about a command, a tool call or a whole task.
	File *source.File
	Span source.Span
	// Unplaced marks a finding about File as a whole, whose Span means nothing.
	Unplaced bool
	// Gone marks a finding about code that a change removed. File is then the earlier text.
	Gone bool

	Language string // of the tree that matched, if one did
	Node     int32  // in that tree

	// These are set only where there is something to compare with.
	Mark    Mark
	Verdict Verdict
	Was     *Finding // the earlier finding that it pairs with, or nil

	Message string // for people, with metavariables filled in
	Prompt  string // for agents, likewise
	Output  string // what a script printed beside its findings; the first of them has it

	Fixes     []Fix // alternatives; the first is the default
	Labels    []Label
	Variables []Variable
}

// A Fix replaces a span of the finding's file.
type Fix struct {
	Title string
	Span  source.Span
	Text  string
	// Region is the embedded code that holds Span. It is empty for the file's own language.
	Region source.Span
	// Harm says why the fix must not be made, if that is known without trying it.
	Harm string
}

// A Label points at a part of the file that explains a finding.
type Label struct {
	Span    source.Span
	Primary bool
	Message string
}

// A Variable is what a metavariable stood for: one node, a run of nodes if
// Many is set, or, if Derived is set, the Text that a transform made.
type Variable struct {
	Name    string
	Spans   []source.Span
	Many    bool
	Derived bool
	Text    string
}

// Path returns the absolute path of the finding's file, or "" if it has none.
func (f *Finding) Path() string {
	if f.File == nil {
		return ""
	}
	return f.File.Path
}

// Text returns the code that the finding is about.
func (f *Finding) Text() []byte {
	if f.File == nil {
		return nil
	}
	return f.File.Slice(f.Span)
}

// Sort puts findings in the order that every door shows them.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if a.File != b.File {
			if order := cmp.Compare(a.Path(), b.Path()); order != 0 {
				return order
			}
		}
		if order := cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(b.Span.End, a.Span.End)); order != 0 {
			return order
		}
		return cmp.Compare(a.Rule.ID, b.Rule.ID)
	})
}

// A Result is everything that one check has to say.
type Result struct {
	Findings []Finding
	Notices  []Notice
}

// Add takes in another result. Each notice is kept once.
func (r *Result) Add(other Result) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Notify(other.Notices...)
}

// Notify adds the notices that the result does not have yet.
func (r *Result) Notify(notices ...Notice) {
	for _, notice := range notices {
		if !slices.Contains(r.Notices, notice) {
			r.Notices = append(r.Notices, notice)
		}
	}
}

// Reaches reports whether any finding is at least as severe as severity.
func (r *Result) Reaches(severity rules.Severity) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Rule.Severity >= severity })
}
