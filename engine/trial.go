package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Trial is Run for one rule on a test's case, with no baseline in the way.
type Trial func(context.Context, rules.Case) finding.Result

// Trial prepares a rule, which need not be in force, for its tests. A case that
// names a file gets that file's verdict; any other is tried whatever the rule's
// files, ignores and skip say.
func (e *Engine) Trial(project *Project, rule *rules.Rule) Trial {
	asWritten := sync.OnceValue(func() *Engine { return e.alone(*project.Set, rule) })
	anywhere := sync.OnceValue(func() *Engine {
		set, unbound := *project.Set, *rule
		set.Settings.Ignores, set.Settings.Languages, unbound.Files, unbound.Ignores = nil, nil, nil, nil
		unbound.Skip = 0
		return e.alone(set, &unbound)
	})
	return func(ctx context.Context, example rules.Case) (result finding.Result) {
		tried := asWritten
		if example.File == "" && e.readsFiles(rule) {
			tried = anywhere
		}
		alone := tried()
		subject := alone.byKind[rule.Kind()].Example(alone.only.Project, rule, example)
		for _, change := range subject.Files {
			if example.File != "" && !fspath.Within(project.Top, change.Path()) {
				message := fmt.Sprintf("the file %q is outside the project", example.File)
				return finding.Result{Notices: []finding.Notice{{Place: example.Place, Message: message}}}
			}
		}
		subject.Imaginary = true
		checked := alone.Run(ctx, subject, check.Occasion{At: check.InTest})
		if result.Findings = checked.Findings; subject.Call != nil { // an allow fires too
			result.Findings, checked.Notices = nil, append(alone.only.Verify(), checked.Notices...)
			for _, hit := range checked.Hits {
				result.Findings = append(result.Findings, hit.Finding)
			}
		}
		for _, notice := range slices.DeleteFunc(checked.Notices, func(n finding.Notice) bool { return !n.Fails() }) {
			notice.Place = cmp.Or(notice.Place, example.Place)
			result.Notify(notice)
		}
		return result
	}
}

// alone returns an engine that has one rule, in every folder.
func (e *Engine) alone(set rules.Set, rule *rules.Rule) *Engine {
	options := e.options
	options.IgnoreBaseline = true
	set.Rules, set.Problems = []*rules.Rule{rule}, nil
	set.Settings.Guard, set.Settings.User = false, rules.UserSettings{Judge: set.Settings.User.Judge}
	alone := New(options)
	alone.only = alone.newProject(&set)
	return alone
}
