// Package author helps someone who is writing rules in an editor: it finds the
// faults of a rule file as it is typed, completes it, and drafts a rule from code.
//
// Nothing here starts a program or asks a model, since it runs on every key.
package author

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/ruletest"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/yamltext"
)

// A role is what a file is to a project.
type role int

const (
	unrelated role = iota
	ruleFile       // or a file of utils
	testFile
	configFile
	astGrepFile
	foreignFile // another tool's configuration
)

// Owns reports whether a project reads rules, tests or settings from a file, or will once it is saved.
func Owns(project *engine.Project, path string) bool { return roleOf(project, path) != unrelated }

func roleOf(project *engine.Project, path string) role {
	name, folder := filepath.Base(path), filepath.Dir(path)
	if !yamltext.IsYAML(name) {
		return unrelated
	}
	if _, ok := testFolder(project, path); ok {
		return testFile
	}
	beside := slices.Contains(project.Sources, folder)
	switch {
	case name == "config.yml" && beside &&
		slices.Contains([]string{".kelpie", "local", "kelpie"}, filepath.Base(folder)):
		return configFile
	case strings.HasPrefix(name, "sgconfig."):
		return astGrepFile
	case beside:
		return ruleFile
	case slices.Contains(project.Sources, path):
		return foreignFile
	}
	return unrelated
}

func testFolder(project *engine.Project, path string) (rules.TestFolder, bool) {
	for _, folder := range project.Tests {
		if fspath.Within(folder.Path, path) && !fspath.Within(folder.Snapshots, path) {
			return folder, true
		}
	}
	return rules.TestFolder{}, false
}

// Review returns what is wrong in the unsaved text of a file that project owns,
// failing tests included. Every notice is placed in that file.
func Review(ctx context.Context, e *engine.Engine, project *engine.Project, file *source.File) []finding.Notice {
	var notices []finding.Notice
	if folder, ok := testFolder(project, file.Path); ok {
		notices = reviewTests(ctx, e, project, folder, file)
	} else {
		edited := e.WithUnsaved(file)
		notices = reviewRules(ctx, edited, edited.Project(project.Root), file.Path)
	}
	return slices.DeleteFunc(notices, func(notice finding.Notice) bool { return notice.Place.File != file.Path })
}

// TestFaults returns the saved tests that cannot be read, or whose rule is gone. It runs none.
func TestFaults(ctx context.Context, e *engine.Engine, project *engine.Project) []finding.Notice {
	_, notices := ruletest.RunAll(ctx, e, project, ruletest.Options{Wanted: func(*rules.Rule) bool { return false }})
	return notices
}

// runsNothing reports whether a rule's tests are safe and quick enough for every key.
func runsNothing(e *engine.Engine, rule *rules.Rule) bool {
	return e.Needs(rule).Cost == check.InProcess
}

func reviewTests(
	ctx context.Context, e *engine.Engine, project *engine.Project, folder rules.TestFolder, file *source.File,
) []finding.Notice {
	tests, problems := decode.Tests(file.Path, file.Text, folder.Snapshots)
	quick := func(rule *rules.Rule) bool { return runsNothing(e, rule) }
	outcomes, notices := ruletest.Run(ctx, e, project, tests, ruletest.Options{Wanted: quick})
	for _, outcome := range outcomes {
		for _, failure := range outcome.Failures {
			notice := finding.Notice{Place: failure.Case.Place, RuleID: outcome.Rule.ID, Message: failure.Reason}
			notices = append(notices, notice)
		}
	}
	return append(problems, notices...)
}

func reviewRules(ctx context.Context, e *engine.Engine, project *engine.Project, path string) []finding.Notice {
	notices := project.Verify()
	here := func(rule *rules.Rule) bool { return rule.Origin.File == path && runsNothing(e, rule) }
	outcomes, _ := ruletest.RunAll(ctx, e, project, ruletest.Options{Wanted: here}) // Verify has the rules' faults
	for _, outcome := range outcomes {
		for _, failure := range outcome.Failures {
			where := failure.Case.Place
			where.File = fspath.Relative(project.Root, where.File)
			message := fmt.Sprintf("the test at %s fails: %s", where, failure.Reason)
			notice := finding.Notice{Place: outcome.Rule.Origin.Place, RuleID: outcome.Rule.ID, Message: message}
			notices = append(notices, notice)
		}
	}
	return notices
}
