package engine

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"kelpie/engine/check/task"
	"kelpie/engine/notebook"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/engine/syntax"
	"kelpie/engine/toolcall"
	"kelpie/engine/walk"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// RulesFor returns the rules that reading or editing a file could meet, the
// strictest first. The file need not exist, and may be named through a link.
func (e *Engine) RulesFor(ctx context.Context, dir, name string) (found []*rules.Rule) {
	path := fspath.Real(name)
	for _, call := range []toolcall.Call{
		{Tool: toolcall.Read, Dir: dir, Reads: []string{name}},
		{Tool: toolcall.Edit, Dir: dir, Writes: []toolcall.Write{{Path: name}}},
	} {
		for _, hit := range e.Gate(ctx, call).Hits {
			if hit.LiftedBy == nil && hit.Rule.Action > rules.Allow && !slices.Contains(found, hit.Rule) {
				found = append(found, hit.Rule)
			}
		}
	}
	project := e.ProjectOf(path)
	for _, rule := range project.Rules {
		if project.isFor(rule, path) || rule.Task != nil && !project.Skips(path) && task.Triggers(rule, []task.Change{{Path: path}}) != nil {
			found = append(found, rule)
		}
	}
	slices.SortStableFunc(found, func(a, b *rules.Rule) int {
		return cmp.Or(cmp.Compare(b.Action, a.Action), cmp.Compare(b.Severity, a.Severity))
	})
	return found
}

// isFor reports whether a rule reads a file's text.
func (p *Project) isFor(rule *rules.Rule, path string) bool {
	if rule.Structural == nil && rule.Script == nil && rule.Prose == nil {
		return false
	}
	if p.Subjects(rule, path, nil) {
		return true
	}
	host := p.languages[p.Language(path, nil)]
	embedded := func(guest *syntax.Language) bool { return slices.Contains(p.languages[guest].rules, rule) }
	return host != nil && slices.ContainsFunc(host.guests, embedded) && rule.Covers(path) && !p.Skips(path)
}

// A Suppression is a comment that silences findings.
type Suppression struct {
	Path   string
	Line   int      // from 1
	IDs    []string // nil for every rule
	Reason string
}

// Suppressions lists those in a listing's files, in order.
func (e *Engine) Suppressions(ctx context.Context, listing *Listing) (all []Suppression) {
	inOrder(ctx, slices.Collect(listing.Files), func(entry walk.Entry) (found []Suppression) {
		project := e.Project(entry.Home)
		if !slices.ContainsFunc(project.Rules, func(rule *rules.Rule) bool { return project.isFor(rule, entry.Path) }) {
			return nil
		}
		file, err := source.Read(entry.Path, project.Settings.Limits.SourceFile)
		if err != nil || !suppress.Mentioned(file.Text) { // what cannot be read is not checked, so silences nothing
			return nil
		}
		for _, directive := range project.Directives(file) {
			found = append(found, Suppression{file.Path, file.LineOf(directive.Span.Start) + 1, directive.IDs, directive.Reason})
		}
		return found
	}, func(found []Suppression) { all = append(all, found...) })
	return all
}

// A Reach is how a rule that reads files fares on a project's.
type Reach struct {
	Any bool // file is among those that it is for
	// A structural rule, by itself, Took this long to search Timed files.
	Timed int
	Took  time.Duration
}

// sampleSize is how many files of each language rules are timed on.
const sampleSize = 40

// Reach measures the rules on a listing's files, by id. A hook matches all its
// rules in one walk, so it cannot say what each costs; here each goes alone, on a
// tree that is already parsed.
func (e *Engine) Reach(ctx context.Context, listing *Listing) map[string]Reach {
	reach, unmet, byExtension := map[string]Reach{}, map[*Project][]*rules.Rule{}, map[string][]walk.Entry{}
	for _, project := range e.Projects(listing) {
		unmet[project] = slices.Clone(project.Rules)
	}
	for entry := range listing.Files {
		project, extension := e.Project(entry.Home), filepath.Ext(entry.Path)
		byExtension[extension] = append(byExtension[extension], entry)
		unmet[project] = slices.DeleteFunc(unmet[project], func(rule *rules.Rule) bool {
			met := project.isFor(rule, entry.Path)
			if met {
				reach[rule.ID] = Reach{Any: true}
			}
			return met
		})
	}
	for entries := range maps.Values(byExtension) {
		for i := 0; i < len(entries) && ctx.Err() == nil; i += (len(entries) + sampleSize - 1) / sampleSize {
			e.Project(entries[i].Home).timeRules(entries[i].Path, reach)
		}
	}
	return reach
}

func (p *Project) timeRules(path string, reach map[string]Reach) {
	file, _ := p.Read(path)
	if file == nil || notebook.Is(path) {
		return
	}
	language := p.Language(path, file.Text)
	tree, err := syntax.Parse(language, file.Text)
	if err != nil {
		return
	}
	defer tree.Recycle()
	set := p.languages[language].compile().set
	for _, rule := range p.languages[language].rules {
		if !rule.Covers(path) {
			continue
		}
		began := time.Now()
		if selection := set.Select(file.Text, func(other *rules.Rule) bool { return other == rule }); !selection.Empty() {
			set.Locate(file, tree, selection)
		}
		reach[rule.ID] = Reach{true, reach[rule.ID].Timed + 1, reach[rule.ID].Took + time.Since(began)}
	}
}
