// Package finder finds what a rule is about in one text: nodes, matches of a regular
// expression, or the file as a whole.
//
// It is no kind of rule. It is the tool of the kinds that put such things to a further
// test, so that each of them takes `rule`, `text` and `path` alike.
package finder

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"sync"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/match"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Finder has some of a project's rules. It compiles each when it is first needed, and is safe for concurrent use.
type Finder struct {
	*check.Project
	Rules []*rules.Rule

	env *check.Env
	// lister finds the names that the rules' own must be among. listings has its rule for each of theirs.
	lister   *Finder
	listings map[*rules.Rule]*rules.Rule

	plain map[*rules.Rule]func() (*plain, []finding.Notice)
	nodes map[*syntax.Language]func() (*match.Set, []finding.Notice)
}

// New returns a finder for some rules.
func New(env *check.Env, project *check.Project, all []*rules.Rule) *Finder {
	f := &Finder{
		Project: project, Rules: all, env: env, plain: map[*rules.Rule]func() (*plain, []finding.Notice){},
		nodes: map[*syntax.Language]func() (*match.Set, []finding.Notice){},
	}
	byLanguage := map[*syntax.Language][]*rules.Rule{}
	for _, rule := range all {
		if rule.Plain != nil {
			f.plain[rule] = sync.OnceValues(func() (*plain, []finding.Notice) { return compilePlain(rule) })
		} else if rule.Structural != nil {
			for _, language := range project.LanguagesOf(rule) {
				byLanguage[language] = append(byLanguage[language], rule)
			}
		}
	}
	for language, group := range byLanguage {
		f.nodes[language] = sync.OnceValues(func() (*match.Set, []finding.Notice) {
			return match.Compile(language, group, project.Utils)
		})
	}
	f.addLister()
	return f
}

// A Pool has a finder for each project's rules of one kind.
type Pool struct {
	Env     *check.Env
	Kind    rules.Kind
	finders sync.Map // by *check.Project
}

// Of returns a project's finder.
func (p *Pool) Of(project *check.Project) *Finder {
	known, ok := p.finders.Load(project)
	if !ok {
		known, _ = p.finders.LoadOrStore(project, New(p.Env, project, project.Of(p.Kind)))
	}
	f, _ := known.(*Finder)
	return f
}

// Verify compiles every rule.
func (f *Finder) Verify() (notices []finding.Notice) {
	for _, rule := range f.Rules {
		if rule.Plain != nil {
			_, faults := f.plain[rule]()
			notices = append(notices, faults...)
		}
	}
	for _, language := range syntax.Languages() {
		if compile := f.nodes[language]; compile != nil {
			_, faults := compile()
			notices = append(notices, faults...)
		}
	}
	if f.lister != nil {
		notices = slices.Concat(notices, f.lister.Notices, f.lister.Verify())
	}
	return notices
}

// IsFor reports whether a rule looks at a file. text is as for check.Project.Language.
func (f *Finder) IsFor(rule *rules.Rule, path string, text []byte) bool {
	if _, named := Capture(rule.Paths, rule.Origin.Root, path); !named && rule.Paths != nil {
		return false
	}
	// A rule's own file and its tests spell out the very words that it forbids.
	isTest := func(folder rules.TestFolder) bool { return fspath.Within(folder.Path, path) }
	if rule.Plain != nil && (path == rule.Origin.File || len(rule.Files) == 0 && slices.ContainsFunc(f.Tests, isTest)) {
		return false
	} else if rule.Structural != nil {
		return f.hasNodes(rule, path, text)
	}
	return f.Project.IsFor(rule, path, text)
}

// Covers reports whether a wanted rule needs the text of a file.
func (f *Finder) Covers(path string, wanted check.Filter) bool {
	needsIt := func(rule *rules.Rule) bool { return wanted(rule) && f.IsFor(rule, path, nil) }
	return slices.ContainsFunc(f.Rules, needsIt) && !f.isLargeBinary(path)
}

// isLargeBinary picks out the pictures and archives that would be reported as too large to check.
func (f *Finder) isLargeBinary(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() <= int64(f.Settings.Limits.SourceFile) {
		return false
	}
	return source.New(path, source.Head(path)).IsBinary()
}

// Capture matches an absolute path against patterns from a root, and returns what they captured.
func Capture(patterns []rules.PathPattern, root, path string) (captured []finding.Variable, ok bool) {
	for _, pattern := range patterns {
		if value, ok := pattern.Capture(fspath.Relative(root, path)); ok && pattern.Variable != "" {
			return []finding.Variable{{Name: pattern.Variable, Derived: true, Text: value}}, true
		} else if ok {
			return nil, true
		}
	}
	return nil, false
}

// OnText returns the needs of a rule whose findings in a text are compared with those in its earlier self.
func OnText(rule *rules.Rule) check.Needs {
	needs := check.Needs{Reads: check.Text, Cost: check.InProcess, Moments: check.OnFiles}
	if rule.Action > rules.Allow {
		needs.Moments |= check.BeforeCall
	}
	return needs
}

// IsWhole reports whether what a rule finds is a file, and not a part of one.
func IsWhole(rule *rules.Rule) bool {
	return rule.Structural == nil && (rule.Plain == nil || rule.Plain.Regex == nil)
}

// Find runs the wanted rules that are for a file, which may be nil.
func (f *Finder) Find(file *source.File, wanted check.Filter) Found {
	found, _ := f.findIn(file, wanted, nil)
	return found
}

// findIn is Find that looks for nodes only as far as a change bears on them, unless part is nil.
// It reports false if the rules or the text need the whole file.
func (f *Finder) findIn(file *source.File, wanted check.Filter, part *syntax.Change) (found Found, ok bool) {
	if file == nil {
		return found, true
	}
	var onNodes []*rules.Rule
	var text *plainText
	for _, rule := range f.Rules {
		switch {
		case !wanted(rule) || !f.IsFor(rule, file.Path, file.Text):
		case rule.Structural != nil:
			onNodes = append(onNodes, rule)
		case rule.Plain == nil:
			whole := finding.Finding{Rule: rule, File: file, Unplaced: true}
			whole.Variables, _ = Capture(rule.Paths, rule.Origin.Root, file.Path)
			found.Findings = append(found.Findings, worded(whole))
		case !file.IsBinary():
			if text == nil {
				text = readPlain(file, f.Settings.Limits.SourceFile)
			}
			found.Add(f.search(rule, text))
		}
	}
	return found, onNodes == nil || f.findNodes(&found, file, onNodes, part)
}

// Search runs a rule on plain text that is no file.
func (f *Finder) Search(rule *rules.Rule, text *source.File) finding.Result {
	return f.search(rule, readPlain(text, f.Settings.Limits.SourceFile))
}

func (f *Finder) search(rule *rules.Rule, text *plainText) finding.Result {
	compiled, faults := f.plain[rule]()
	if faults != nil {
		return finding.Result{Notices: faults}
	} else if text.err != nil {
		return finding.Result{Notices: []finding.Notice{finding.NotChecked(text.file.Path, text.err)}}
	}
	return finding.Result{Findings: compiled.find(text)}
}

// Value returns what a metavariable of a finding stands for.
func Value(found *finding.Finding, name string) (string, bool) {
	for _, variable := range found.Variables {
		if variable.Name != name {
			continue
		} else if len(variable.Spans) == 0 {
			return variable.Text, true
		}
		whole := source.Span{Start: variable.Spans[0].Start, End: variable.Spans[len(variable.Spans)-1].End}
		return string(found.File.Slice(whole)), true
	}
	return "", false
}

func fill(text string, found *finding.Finding) string {
	return rules.Fill(text, func(name string) (string, bool) { return Value(found, name) })
}

func worded(found finding.Finding) finding.Finding {
	found.Message, found.Prompt = fill(found.Rule.Message, &found), fill(found.Rule.Instruction(), &found)
	return found
}

// Explain adds a sentence to a finding's message.
func Explain(found *finding.Finding, sentence string) {
	message := strings.TrimSpace(found.Message)
	rest, repeats := strings.CutPrefix(strings.TrimSpace(found.Prompt), message)
	if found.Message = strings.TrimSpace(message + " " + sentence); repeats && (rest == "" || rest[0] == '\n') {
		found.Prompt = found.Message + rest
	}
	found.Prompt = cmp.Or(found.Prompt, found.Message)
}
