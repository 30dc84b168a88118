package lsp

import (
	"cmp"
	"context"
	"sync"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/engine/walk"
	"kelpie/rules"
)

// A checker is the engine as the editor asks it. Rules run by their cost: those in process
// on every key, programs on saved files, and a model on request.
type checker struct {
	*engine.Engine
	crash crash

	ignoring sync.Mutex // guards filter
	filter   *walk.Filter
	ignored  sync.Map // bool, by path
}

func (s *server) newChecker() *checker {
	options := engine.Options{Config: s.Config, Cache: true}
	return &checker{Engine: engine.New(options), crash: s.crash, filter: walk.NewFilter(s.ctx)}
}

func inEditor(cost check.Cost) check.Occasion { return check.Occasion{At: check.InEditor, Costs: cost} }

// ignores reports whether a check of the project would pass over a file.
func (c *checker) ignores(path string) bool {
	return c.isIgnored(path) && !c.ProjectOf(path).Guards(path)
}

// isIgnored reports whether an ignore file lists a file, which then concerns only the person's safeguards.
func (c *checker) isIgnored(path string) bool {
	if known, ok := c.ignored.Load(path); ok {
		return known.(bool)
	}
	top := c.ProjectOf(path).Top
	c.ignoring.Lock()
	defer c.ignoring.Unlock()
	ignored := c.filter.Ignores(top, path)
	c.ignored.Store(path, ignored)
	return ignored
}

func (c *checker) subjectOf(file *source.File) check.Subject {
	return check.Subject{Files: []source.Change{{After: file, Ignored: c.isIgnored(file.Path)}}}
}

// checkText is never cut short, since its result is kept. tree may be nil.
func (c *checker) checkText(file *source.File, tree *check.Buffer) finding.Result {
	subject := c.subjectOf(file)
	subject.Buffer = tree
	found := c.Run(context.Background(), subject, inEditor(check.InProcess)).Result
	c.crash.note(found.Notices)
	return found
}

// runPrograms leaves out formatters unless they may rewrite, since looking at a file must not change it.
func (c *checker) runPrograms(ctx context.Context, paths []string, mayRewrite bool) finding.Result {
	on := inEditor(check.Program)
	on.Only = func(rule *rules.Rule) bool { return mayRewrite || !c.Needs(rule).Writes }
	listing := c.List(ctx, paths)
	c.Heed(ctx, listing)
	return c.Run(ctx, listing.Subject(), on).Result
}

func (c *checker) askModel(ctx context.Context, file *source.File) finding.Result {
	return c.Run(ctx, c.subjectOf(file), inEditor(check.Model)).Result
}

// covers reports whether a file has a rule of some cost.
func (c *checker) covers(path string, cost check.Cost) bool {
	return c.ProjectOf(path).Covers(path, c.costing(cost))
}

// coversText is covers for the rules in process, and for a text whose language its name may not tell.
func (c *checker) coversText(file *source.File, otherwise *syntax.Language) bool {
	project, wanted := c.ProjectOf(file.Path), c.costing(check.InProcess)
	language := cmp.Or(project.Language(file.Path, file.Text), otherwise)
	if language == nil || language == project.Language(file.Path, nil) {
		return project.Covers(file.Path, wanted)
	}
	return project.Covers(file.Path+language.Extension(), func(rule *rules.Rule) bool {
		return wanted(rule) && rule.Covers(file.Path)
	})
}

func (c *checker) costing(cost check.Cost) check.Filter {
	return func(rule *rules.Rule) bool { return inEditor(cost).Wants(rule, c.Needs(rule)) }
}
