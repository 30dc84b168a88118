package check

import (
	"context"
	"path/filepath"
	"slices"

	"kelpie/engine/git"
	"kelpie/engine/plan"
	"kelpie/engine/shell"
	"kelpie/engine/source"
	"kelpie/engine/state"
	"kelpie/engine/syntax"
	"kelpie/engine/toolcall"
	"kelpie/engine/uncommitted"
	"kelpie/engine/walk"
	"kelpie/rules"
)

// A Subject is what is to be checked: texts, a change or a tool call.
type Subject struct {
	// Files are at hand, saved or not. A plain text has no Before.
	Files []source.Change
	// Listed are on disk, and were found in a scan of Folders.
	Listed  []walk.Entry
	Folders []string
	// Paths gives every path of the change, whether or not a rule reads its text.
	Paths func() []Path
	// Waivers are the person's word that some rules do not fit this change.
	Waivers []rules.Waiver
	// Beside, if set, gives by path the files outside Files whose texts before or after are not those on disk.
	Beside func() map[string]source.Change
	// Selected, where there is a Beside, has the files and folders that were asked about.
	Selected []string
	// Commits gives the change's commits, oldest first. It is nil where there are none to judge.
	Commits func() ([]git.Commit, error)
	// Root is a folder whose rules hold for what has no file, as a commit has none.
	Root string
	// Journal gives what the conversation has done so far. It is nil outside one, and at a subagent's stop.
	Journal func() []state.Record
	// Plan is the agent's own, as it stops.
	Plan *plan.Plan
	// Call has not run yet. The front reads its command into Line.
	Call *toolcall.Call
	Line *shell.Line

	// Compare asks for only what the change created. The next four bear on that.
	Compare bool
	// Steps lead from Before to After, in the files that others changed too.
	Steps []source.Step
	// Baselines are the baseline files as the change altered them.
	Baselines []source.Change
	// Also gives other changes that end in the same texts. What is old in any is old.
	Also func() []Subject
	// About is set on such another change. It picks the files of the first, since
	// the others matter only as places that a finding may have come from.
	About func(path string) bool
	// Whole asks for the findings in the parts of a file that did not change too.
	Whole bool

	// Marked asks for marks. The front sets it where there is something to compare with.
	Marked bool
	// Imaginary is a test's case, which has no work tree or receipts to go by.
	Imaginary bool
	// Nested is set on a run that a checker asked for, which must ask for no other.
	Nested bool
	// InShard, if set, picks this run's part of the work, by a path or a rule's id.
	InShard func(project *Project, name string) bool
	// Buffer, if set, has parsed an earlier version of the one file.
	Buffer *Buffer
	// Conversation is nil outside a hook.
	Conversation Conversation
}

// File is the subject for one text.
func File(file *source.File) Subject { return Subject{Files: []source.Change{{After: file}}} }

// A Path is one changed path. A file that moved is a deletion and a change.
type Path struct {
	Path    string
	From    string // where it moved from, or ""
	Deleted bool
	// Aside marks somebody else's change, which can meet a rule but not invoke it.
	Aside bool
}

// A Conversation is the agent's work that a subject is a part of.
type Conversation interface {
	// Look brings Paths up to date with what others changed in a work tree.
	Look(ctx context.Context, repo string)
	// Rewritten takes what a rule wrote for the conversation's own change.
	Rewritten([]source.Change)
	uncommitted.Conversation
}

// Has reports whether a path, or a rule that cannot be split, falls to this run.
func (s Subject) Has(project *Project, name string) bool {
	return s.InShard == nil || s.InShard(project, name)
}

// Places lists Root and the folder of each changed path, with few repeats.
func (s Subject) Places() (folders []string) {
	if s.Root != "" {
		folders = append(folders, s.Root)
	}
	if s.Paths != nil {
		for _, changed := range s.Paths() {
			folders = append(folders, filepath.Dir(changed.Path))
		}
	}
	return slices.Compact(folders)
}

// An Assignment is one rule, and the files of a subject that it is for.
type Assignment struct {
	*rules.Rule
	Project *Project
	Paths   []string
}

// Assign gives each wanted rule of a kind its files, in order.
func (s Subject) Assign(env *Env, kind rules.Kind, wanted Filter) (all []*Assignment) {
	assign := func(project *Project, path string, text []byte) {
		for _, rule := range project.Of(kind) {
			if !wanted(rule) || !project.IsFor(rule, path, text) ||
				text == nil && rule.Skip != 0 && project.Omits(rule, path, source.Head(path)) {
				continue
			}
			index := slices.IndexFunc(all, func(a *Assignment) bool { return a.Rule == rule })
			if index < 0 {
				index, all = len(all), append(all, &Assignment{Rule: rule, Project: project})
			}
			all[index].Paths = append(all[index].Paths, path)
		}
	}
	for _, change := range s.Files {
		assign(env.Project(filepath.Dir(change.Path())), change.Path(), change.Last().Text)
	}
	for _, entry := range s.Listed {
		assign(env.Project(entry.Home), entry.Path, nil)
	}
	return all
}

// ByPath returns the changes by the path that each file has now, or last had.
func (s Subject) ByPath() map[string]source.Change {
	changes := make(map[string]source.Change, len(s.Files))
	for _, change := range s.Files {
		changes[change.Path()] = change
	}
	return changes
}

// A Buffer parses one version of a text after another, and only what changed.
// Its zero value is ready, and a nil one parses afresh. It is for one goroutine at a time.
type Buffer struct {
	// Language, if set, is used when the file's name and shebang give none.
	Language *syntax.Language

	parser *syntax.Parser
}

// Parse returns the tree of the next version.
func (b *Buffer) Parse(language *syntax.Language, text []byte) (*syntax.Tree, error) {
	if b == nil {
		return syntax.Parse(language, text)
	}
	if b.parser == nil || b.parser.Language() != language {
		b.Close()
		b.parser = syntax.NewParser(language)
	}
	return b.parser.Parse(text)
}

// Close frees the parser's memory.
func (b *Buffer) Close() {
	if b != nil && b.parser != nil {
		b.parser.Close()
		b.parser = nil
	}
}
