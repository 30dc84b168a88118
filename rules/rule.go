package rules

import (
	"cmp"
	"fmt"
	"slices"

	"kelpie/rules/fspath"
	"kelpie/rules/glob"
)

// A Rule is one thing that a code base asks of the people and agents in it.
type Rule struct {
	ID        string
	Languages []Text // as written; the engine knows which names exist
	Severity  Severity
	Action    Action
	Message   string // for people
	Prompt    string // for agents; see Instruction
	Note      string
	URL       string
	Tags      []string
	Files     Globs // empty means every file
	Ignores   Globs
	Skip      Categories // of files to leave out
	Origin    Origin

	// OwnIgnores are those of Ignores that the person's files for another tool added.
	OwnIgnores Globs
	// Written is the id in the rule's file, if ID has a prefix that keeps it apart from another's.
	Written string
	// StandsIn is set if it shadows one of the person's safeguards, and does its work.
	StandsIn bool

	// At most one of these is set, and none only beside Change.
	Structural *Structural
	Plain      *Plain
	Paths      []PathPattern
	Script     *Script
	Prose      *Prose
	Command    *Command
	Tool       *Tool
	Task       *Task
	Order      *Order
	Setting    *Setting
	Loosened   Loosened

	// These put what one of the first three finds to a further test.
	Change      *Change
	MissingFrom *Listing
	// Submitted has Plain tried on such texts, and on no file.
	Submitted []Submission
}

// WrittenID is the id as the rule's file spells it.
func (r *Rule) WrittenID() string { return cmp.Or(r.Written, r.ID) }

// Prefixed returns a copy of the rule under a longer id.
func (r *Rule) Prefixed(prefix string) *Rule {
	renamed := *r
	renamed.ID, renamed.Written = prefix+r.ID, r.WrittenID()
	return &renamed
}

// Glob is a pattern in a rule.
type Glob = glob.Glob

// Globs are alternatives.
type Globs = glob.Globs

// Origin says where a rule was read.
type Origin struct {
	Place
	Scope Scope
	Pack  string // the pack's name, in ScopePack
	Root  string // the absolute folder that globs and scripts are relative to

	Format  Format
	OwnPack bool // only the user's settings list its pack, so teammates lack it
	Vouched bool // the user's settings list its pack, and it needs no consent
}

// Own reports whether the rule is there by the user's choice, and needs no consent.
func (o Origin) Own() bool { return o.Scope == ScopeGlobal || o.Vouched }

// A Format names the tool whose file a rule was translated from.
type Format string

// The formats. Native takes in ast-grep's.
const (
	Native Format = ""
	Byor   Format = "byor"
	Bully  Format = "bully"
	Abide  Format = "abide"
)

// A Place is a position in a rule or configuration file. Lines and columns
// count from 1; zero means the file as a whole.
type Place struct {
	File         string
	Line, Column int
}

func (p Place) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Text is a string that remembers its place, so that a fault found after
// loading, such as a kind that the grammar lacks, can still point at it.
type Text struct {
	Value string
	Place Place
}

// A Kind says what a rule looks at.
type Kind string

// The kinds of rule.
const (
	KindStructural Kind = "structural"
	KindText       Kind = "text"
	KindChange     Kind = "change"
	KindFact       Kind = "fact"
	KindSubmission Kind = "submission"
	KindOrder      Kind = "order"
	KindScript     Kind = "script"
	KindProse      Kind = "prose"
	KindCommand    Kind = "command"
	KindTool       Kind = "tool"
	KindTask       Kind = "task"
	KindSetting    Kind = "setting"
	KindLoosened   Kind = "loosened"
)

// Kind reports which of the rule's bodies is set.
func (r *Rule) Kind() Kind {
	switch {
	case r.Submitted != nil:
		return KindSubmission
	case r.Change != nil:
		return KindChange
	case r.MissingFrom != nil:
		return KindFact
	case r.Order != nil:
		return KindOrder
	case r.Plain != nil || r.Paths != nil:
		return KindText
	case r.Script != nil:
		return KindScript
	case r.Prose != nil:
		return KindProse
	case r.Command != nil:
		return KindCommand
	case r.Tool != nil:
		return KindTool
	case r.Task != nil:
		return KindTask
	case r.Setting != nil:
		return KindSetting
	case r.Loosened != 0:
		return KindLoosened
	}
	return KindStructural
}

// Instruction is what an agent is told to do, before metavariables are filled in.
func (r *Rule) Instruction() string {
	if r.Prompt == "" && r.Message != "" && r.Note != "" {
		return r.Message + "\n" + r.Note
	}
	return cmp.Or(r.Prompt, r.Message, r.Note)
}

// Covers reports whether the rule's files and ignores take in an absolute path.
func (r *Rule) Covers(path string) bool {
	if len(r.Files) == 0 && len(r.Ignores) == 0 {
		return true
	}
	name := fspath.Relative(r.Origin.Root, path)
	return (len(r.Files) == 0 || r.Files.Match(name)) && !r.Ignores.Match(name)
}

// Severity orders findings: an Error must be fixed, the rest are advice.
type Severity int

// The severities, from least to most.
const (
	Off Severity = iota
	Hint
	Info
	Warning
	Error
)

// SeverityNames are in the order of the constants.
var SeverityNames = []string{"off", "hint", "info", "warning", "error"}

func (s Severity) String() string { return SeverityNames[s] }

// ParseSeverity reads a severity's name.
func ParseSeverity(name string) (Severity, error) {
	if index := slices.Index(SeverityNames, name); index >= 0 {
		return Severity(index), nil
	}
	return Off, Unknown("severity", name, SeverityNames)
}

// An Action decides before a tool runs. A greater Action is stricter.
type Action int

// The actions. A rule with NoAction only reports after the fact.
const (
	NoAction Action = iota
	Allow
	Warn
	Ask
	Deny
)

// ActionNames are in the order of the constants.
var ActionNames = []string{"none", "allow", "warn", "ask", "deny"}

func (a Action) String() string { return ActionNames[a] }

// A Scope says whose rule it is. For one id, the greater Scope wins.
type Scope int

// The scopes, from weakest to strongest.
const (
	ScopeGlobal Scope = iota
	ScopePack
	ScopeLocal
	ScopeProject
)

var scopeNames = []string{"global", "pack", "local", "project"}

func (s Scope) String() string { return scopeNames[s] }
