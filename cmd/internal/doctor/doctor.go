// Package doctor finds out why kelpie would not be doing its job here.
//
// Every fault comes with its mend. Of what the repository's files name, only a
// trusted linter is run, and that on texts that are not on disk. Any other program
// is looked for, and a project's hook is tried only if its command is kelpie's own.
package doctor

import (
	"context"
	"fmt"
	"slices"

	"kelpie/engine"
	"kelpie/engine/finding"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Status is how a check came out.
type Status string

// The statuses. A Note is worth knowing, and may be as the person wants it.
const (
	OK    Status = "ok"
	Note  Status = "note"
	Fault Status = "fault"
)

// A Check is one thing that was looked at.
type Check struct {
	Area   string `json:"area"`
	Status Status `json:"status"`
	Text   string `json:"text"`
}

// An Examination is the checks of one repository.
type Examination struct {
	Checks []Check

	engine    *engine.Engine
	project   *engine.Project                 // of dir
	projects  []*engine.Project               // of the whole repository
	rules     []*rules.Rule                   // in force in any of them
	projectOf map[*rules.Rule]*engine.Project // the first that has it
	files     []string
	dir       string
	area      string
}

// Examine checks the repository that holds dir, whose files are in listing.
// config is the -c flag.
func Examine(ctx context.Context, e *engine.Engine, listing *engine.Listing, config, dir string) *Examination {
	x := &Examination{engine: e, project: e.Project(dir), projects: e.Projects(listing), dir: dir}
	if !slices.Contains(x.projects, x.project) {
		x.projects = append(x.projects, x.project)
	}
	x.projectOf = map[*rules.Rule]*engine.Project{}
	for entry := range listing.Files {
		x.files = append(x.files, entry.Path)
	}
	for _, project := range x.projects {
		for _, rule := range project.Rules {
			if x.projectOf[rule] == nil {
				x.rules, x.projectOf[rule] = append(x.rules, rule), project
			}
		}
	}
	x.checkRules(ctx, config)
	x.checkTrust()
	x.checkTools(ctx)
	x.checkJudge(x.checkAgents(ctx))
	x.checkState()
	return x
}

// Faults counts the checks that failed.
func (x *Examination) Faults() (count int) {
	for _, check := range x.Checks {
		if check.Status == Fault {
			count++
		}
	}
	return count
}

func (x *Examination) say(status Status, format string, args ...any) {
	check := Check{x.area, status, finding.Printable(fmt.Sprintf(format, args...))}
	if !slices.Contains(x.Checks, check) {
		x.Checks = append(x.Checks, check)
	}
}

// notice is say for something at a place in a file.
func (x *Examination) notice(status Status, notice finding.Notice) {
	notice.Place.File = x.show(notice.Place.File)
	x.say(status, "%v", notice)
}

func (x *Examination) blame(rule *rules.Rule, err error) {
	x.notice(Fault, finding.Notice{Place: rule.Origin.Place, RuleID: rule.ID, Message: err.Error()})
}

// passed gives an area with no fault a line that says so.
func (x *Examination) passed(format string, args ...any) {
	if !slices.ContainsFunc(x.Checks, func(check Check) bool { return check.Area == x.area && check.Status == Fault }) {
		x.say(OK, format, args...)
	}
}

func (x *Examination) show(path string) string { return finding.OneLine(fspath.Relative(x.dir, path)) }
