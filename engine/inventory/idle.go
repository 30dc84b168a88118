package inventory

import (
	"context"
	"slices"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/git"
	"kelpie/engine/walk"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// KeepTag marks a rule that waits for files to come.
const KeepTag = "keep"

// An Idle rule is for no file of its project.
type Idle struct {
	*rules.Rule
	Project *engine.Project // the outermost that has it
}

// IdleRules returns the project and local rules that have no file to read in a listing of a whole project.
// When in doubt a rule is not idle, since somebody may delete it for that.
func IdleRules(ctx context.Context, e *engine.Engine, listing *engine.Listing) (idle []Idle) {
	projects, filter := e.Projects(listing), walk.NewFilter(ctx)
	// Several configurations may read one rule file.
	busy, unmet := map[rules.Place]bool{}, map[*engine.Project][]*rules.Rule{}
	for _, project := range projects {
		for _, rule := range project.Rules {
			if needsFiles(rule, e.Needs(rule)) && !isForIgnored(filter, project, rule) {
				unmet[project] = append(unmet[project], rule)
			}
		}
	}
	meet := func(project *engine.Project, path string) {
		unmet[project] = slices.DeleteFunc(unmet[project], func(rule *rules.Rule) bool {
			if !busy[rule.Origin.Place] && isFor(project, rule, path) {
				busy[rule.Origin.Place] = true
			}
			return busy[rule.Origin.Place]
		})
	}
	for entry := range listing.Files {
		meet(e.Project(entry.Home), entry.Path)
	}
	if len(projects) > 0 && projects[0].Repo != "" { // hooks check an edit to a file that a listing lacks
		tracked, err := git.Open(projects[0].Repo).Files(ctx)
		if err != nil {
			return nil
		}
		for _, path := range tracked {
			meet(e.ProjectOf(path), path)
		}
	}
	for _, project := range projects {
		for _, rule := range unmet[project] {
			unread := func(notice rules.Problem) bool { return fspath.Within(rule.Origin.Root, notice.Place.File) }
			if !busy[rule.Origin.Place] && ctx.Err() == nil && !slices.ContainsFunc(listing.Notices, unread) {
				idle, busy[rule.Origin.Place] = append(idle, Idle{rule, project}), true
			}
		}
	}
	return idle
}

// needsFiles reports whether a rule is of no use without files. One that stops a write, or judges which files there
// are, has none when all is well. Packs and global rules are not meant for one repository.
func needsFiles(rule *rules.Rule, needs check.Needs) bool {
	return (needs.Reads.Any(check.Text) || needs.Cost == check.Model) && rule.Action == rules.NoAction &&
		!rule.BansNames() && rule.Origin.Scope >= rules.ScopeLocal && !slices.Contains(rule.Tags, KeepTag)
}

// isForIgnored reports whether a rule may be for files that git ignores, which another clone may have.
func isForIgnored(filter *walk.Filter, project *engine.Project, rule *rules.Rule) bool {
	return slices.ContainsFunc(rule.Files, func(glob rules.Glob) bool {
		narrowed := *rule
		narrowed.Files = rules.Globs{glob}
		return filter.Ignores(project.Top, project.Example(&narrowed, rules.Case{}).Files[0].Path())
	})
}
