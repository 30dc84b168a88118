package engine

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/engine/trust"
	"kelpie/rules"
)

// A Moment is the door, and the point of an agent's work, at which script and
// prose rules are asked for. It decides which of them run, and for how long.
type Moment int

// The moments.
const (
	InCheck Moment = iota
	InEditor
	AfterEdit
	AtStop
)

// An Occasion says why external rules are run.
type Occasion struct {
	At    Moment
	Agent string // the agent at work, which judges unless the user named another
	Judge bool   // the person asked for prose rules; a hook needs no asking
	// SoFar, if set, gives all that the conversation has changed.
	SoFar func() []Change
}

func (o Occasion) inHook() bool { return o.At == AfterEdit || o.At == AtStop }

func (o Occasion) wants(rule *rules.Rule) bool {
	switch {
	case rule.Script != nil && o.inHook():
		return o.At == AtStop || !rule.Script.AtStop
	case rule.Script != nil:
		return !rule.Script.AgentsOnly && (o.At != InEditor || !o.Judge) // there, judging is a request of its own
	case rule.Prose != nil && o.inHook():
		return o.At == AtStop || rule.Prose.EveryEdit
	}
	return rule.Prose != nil && o.Judge
}

// External is what script and prose rules made of some changes.
type External struct {
	finding.Result
	// Rewritten holds the new text of each file that a script changed.
	Rewritten []*source.File
	// Took is the time that each rule's script or judge was waited for.
	Took map[*rules.Rule]time.Duration
}

// Apply brings changes up to date with what scripts rewrote, for structural rules to judge.
func (x External) Apply(changes []Change) {
	for _, file := range x.Rewritten {
		if index := slices.IndexFunc(changes, func(c Change) bool { return c.After != nil && c.After.Path == file.Path }); index >= 0 {
			changes[index].After = file
		}
	}
}

// HasExternal reports whether the project has a script or prose rule.
func (p *Project) HasExternal() bool {
	return slices.ContainsFunc(p.Rules, func(rule *rules.Rule) bool { return rule.Script != nil || rule.Prose != nil })
}

// CheckExternal runs the script and prose rules, and returns only the findings
// that the changes created. In the editor it returns all that scripts find in
// the files. An After that differs from the disk is checked in a copy.
func (e *Engine) CheckExternal(ctx context.Context, changes []Change, occasion Occasion) External {
	return e.roundOver(changes, occasion).run(ctx)
}

// CheckTextExternal returns all that script and prose rules find in a text, saved or not.
func (e *Engine) CheckTextExternal(ctx context.Context, file *source.File, occasion Occasion) finding.Result {
	r := e.roundOver([]Change{{After: file}}, occasion)
	r.compares = false
	return r.run(ctx).Result
}

// ScanExternal returns all that script and prose rules find in a listing's files.
func (e *Engine) ScanExternal(ctx context.Context, listing *Listing, occasion Occasion) finding.Result {
	return e.roundOverListing(listing, occasion).run(ctx).Result
}

// skipped begins a notice that will be the same until the person acts.
const skipped = "skipped: "

// Standing reports whether a notice is worth giving only once in a conversation.
func Standing(notice finding.Notice) bool { return strings.HasPrefix(notice.Message, skipped) }

// Consent says why a rule may not run what it names, or returns nil.
func (e *Engine) Consent(rule *rules.Rule) error {
	if e.options.Trust || rule.Scripts() == nil {
		return nil
	}
	return trust.Examine(e.Project(rule.Origin.Root).Set, rule).Err()
}

func ruleNotice(rule *rules.Rule, lead string, reason error) finding.Notice {
	return finding.Notice{Place: rule.Origin.Place, RuleID: rule.ID, Message: lead + reason.Error()}
}

func couldNotCheck(rule *rules.Rule, reason error) finding.Notice {
	return ruleNotice(rule, "could not check: ", reason)
}

// A round is one run of the external rules over some files.
type round struct {
	Occasion
	engine *Engine
	// changes are by the path that a file has now, or last had. A scan has none,
	// and reads a file only if something is said of it.
	changes  map[string]Change
	folders  []string // that a scan was given
	compares bool     // only new findings are wanted
	trial    bool     // of a rule on a test's case, with nothing silenced or remembered
	duties   []*duty
}

// A duty is one rule, and the files of a round that it covers.
type duty struct {
	*rules.Rule
	project *Project
	paths   []string
}

func (e *Engine) roundOver(changes []Change, occasion Occasion) *round {
	r := &round{Occasion: occasion, engine: e, changes: map[string]Change{}, compares: occasion.At != InEditor}
	for _, change := range changes {
		if file := cmp.Or(change.After, change.Before); file != nil {
			r.changes[file.Path] = change
		}
	}
	for _, path := range slices.Sorted(maps.Keys(r.changes)) {
		r.assign(e.ProjectOf(path), path, cmp.Or(r.changes[path].After, r.changes[path].Before).Text)
	}
	return r
}

func (e *Engine) roundOverListing(listing *Listing, occasion Occasion) *round {
	r := &round{Occasion: occasion, engine: e, folders: listing.folders}
	if slices.ContainsFunc(e.Projects(listing), (*Project).HasExternal) {
		for _, entry := range listing.Files {
			r.assign(e.Project(entry.Home), entry.Path, nil)
		}
	}
	return r
}

func (r *round) assign(project *Project, path string, text []byte) {
	for _, rule := range project.Rules {
		if !r.wants(rule) || !project.subjects(rule, path, text) || !r.engine.options.Shard.runs(project, rule, path) {
			continue
		}
		index := slices.IndexFunc(r.duties, func(d *duty) bool { return d.Rule == rule })
		if index < 0 {
			index, r.duties = len(r.duties), append(r.duties, &duty{Rule: rule, project: project})
		}
		r.duties[index].paths = append(r.duties[index].paths, path)
	}
}

// subjects reports whether a file is among those that an external rule is for.
// text may be nil, and is needed only for a shebang.
func (p *Project) subjects(rule *rules.Rule, path string, text []byte) bool {
	if !rules.Within(p.Top, path) || !rule.Covers(path) || p.Skips(path) {
		return false
	}
	if len(rule.Languages) == 0 {
		return true
	}
	if text == nil && filepath.Ext(path) == "" {
		text = firstBytes(path)
	}
	language := p.Language(path, text)
	return language != nil && slices.ContainsFunc(rule.Languages, func(name rules.Text) bool {
		named, _ := syntax.Named(name.Value) // the project has the notice for a wrong name
		return named == language
	})
}

// run has the judge read what the scripts leave.
func (r *round) run(ctx context.Context) (x External) {
	if len(r.duties) == 0 {
		return x
	}
	x.Took = map[*rules.Rule]time.Duration{}
	r.runScripts(ctx, &x)
	r.runProse(ctx, &x)
	finding.Sort(x.Findings)
	return x
}
