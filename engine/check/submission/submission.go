// Package submission is the kind of rule that is about a text that is in no file: a commit's message, a pull
// request's title or body, a branch's name.
//
// It judges the text in a command that is about to run, and the messages of the commits of a change.
package submission

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kelpie/engine/check"
	"kelpie/engine/check/finder"
	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/engine/shell"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Checker runs rules on submitted texts.
type Checker struct {
	env     *check.Env
	finders finder.Pool
}

// New returns the checker.
func New(env *check.Env) *Checker {
	return &Checker{env, finder.Pool{Env: env, Kind: rules.KindSubmission}}
}

// Needs leaves `check` the one text that a repository keeps.
func (*Checker) Needs(rule *rules.Rule) check.Needs {
	needs := check.Needs{Reads: check.Submitted, Cost: check.InProcess, Moments: check.BeforeCall}
	if slices.Contains(rule.Submitted, rules.CommitMessage) {
		needs.Moments |= check.InCheck
	}
	return needs
}

// Covers is false, since no file holds these texts.
func (*Checker) Covers(*check.Project, string, check.Filter) bool { return false }

// Verify compiles every regular expression.
func (c *Checker) Verify(project *check.Project) []finding.Notice {
	return c.finders.Of(project).Verify()
}

// Example reads a case as the text itself.
func (*Checker) Example(_ *check.Project, rule *rules.Rule, example rules.Case) check.Subject {
	commits := func() ([]git.Commit, error) { return []git.Commit{{Message: example.Value}}, nil }
	return check.Subject{Commits: commits, Root: rule.Origin.Root, Files: finder.With(rule, example)}
}

// Check judges what a call would submit, or the subject's commits.
func (c *Checker) Check(ctx context.Context, subject check.Subject, on check.Occasion) (result check.Result) {
	if subject.Line != nil {
		return c.checkLine(ctx, subject, on.For(c))
	} else if subject.Commits == nil {
		return result
	}
	var seen []*rules.Rule
	for _, folder := range subject.Places() {
		project := c.env.Project(folder)
		for _, rule := range project.Of(rules.KindSubmission) {
			wanted := on.For(c)(rule) && subject.Has(project, rule.ID) && !project.Disabled(folder)
			if wanted && !slices.Contains(seen, rule) {
				seen = append(seen, rule)
				result.Result.Add(c.checkCommits(project, rule, subject))
			}
		}
	}
	return result
}

const maxSubject = 72

func (c *Checker) checkCommits(project *check.Project, rule *rules.Rule, subject check.Subject) finding.Result {
	var result finding.Result
	commits, err := subject.Commits()
	if err != nil {
		result.Notify(finding.CouldNotCheck(rule, err))
	}
	texts := finder.After(subject)
	for _, commit := range commits {
		message := shell.Tidy(commit.Message)
		first, rest, _ := strings.Cut(message, "\n")
		if !subject.Imaginary && (commit.Merge || isGits(first)) {
			message = shell.Kept + "\n" + rest
		}
		found := c.judge(project, rule, message, texts)
		for i := range found.Findings {
			if commit.ID != "" {
				quoted := finding.OneLine(finding.Clip(first, maxSubject))
				finder.Explain(&found.Findings[i], fmt.Sprintf("It is in commit %s, `%s`.", commit.ID, quoted))
			}
		}
		result.Add(found)
	}
	return result
}

// isGits picks out the first lines that git writes itself.
func isGits(line string) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
	return slices.ContainsFunc([]string{"fixup! ", "squash! ", "amend! ", `Revert "`, `Reapply "`}, starts)
}

// judge gives a text one finding at most, and none that rests on a part that is not known.
func (c *Checker) judge(project *check.Project, rule *rules.Rule, text string, texts *finder.View) finding.Result {
	f := c.finders.Of(project)
	result := f.Search(rule, source.New("", []byte(text)))
	result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool {
		restsOn := found.Text()
		if rule.Plain.Lacks != nil && !found.Unplaced {
			restsOn = found.File.Text
		}
		return strings.ContainsAny(string(restsOn), shell.Computed+shell.Kept)
	})
	f.KeepUnlisted(&result, texts)
	if len(result.Findings) == 0 {
		return result
	}
	found := result.Findings[0]
	result.Findings = []finding.Finding{{Rule: rule, Message: found.Message, Prompt: found.Prompt}}
	if found.Message == "" {
		finder.Explain(&result.Findings[0], fmt.Sprintf("The text matches `%s`.", rule.Plain.Regex.Value))
	}
	return result
}

func (c *Checker) checkLine(ctx context.Context, subject check.Subject, wanted check.Filter) (result check.Result) {
	projectOf := func(command *shell.Command) *check.Project {
		if command.Dir == "" || command.Dir == subject.Call.Dir {
			return c.env.Project(subject.Call.Dir)
		}
		return c.env.Project(fspath.Real(command.Dir))
	}
	if !slices.ContainsFunc(subject.Line.Commands, func(command *shell.Command) bool {
		return shell.MaySubmit(command) && slices.ContainsFunc(projectOf(command).Of(rules.KindSubmission), wanted)
	}) {
		return result
	}
	limits := c.env.Project(subject.Call.Dir).Settings.Limits
	read := func(path string) (string, bool) {
		file, err := source.Read(path, limits.ShellLine)
		if err != nil || c.env.Forbidden(fspath.Real(path)) { // a message could quote it
			return "", false
		}
		return string(file.Plain()), true
	}
	for _, text := range shell.Submissions(*subject.Call, limits, read) {
		project := projectOf(text.Command)
		for _, rule := range project.Of(rules.KindSubmission) {
			if wanted(rule) && slices.Contains(rule.Submitted, text.Kind) && !project.Disabled(text.Command.Dir) {
				result.Add(c.checkText(ctx, project, rule, text))
			}
		}
	}
	return result
}

func (c *Checker) checkText(
	ctx context.Context, project *check.Project, rule *rules.Rule, text shell.Submission,
) (result check.Result) {
	judged := c.judge(project, rule, text.Text, finder.After(check.Subject{}))
	if result.Notify(judged.Notices...); len(judged.Findings) == 0 && strings.Contains(text.Text, shell.Computed) {
		result.Notify(finding.Notice{Cause: rules.Undecided, Message: fmt.Sprintf(
			"a %s was not fully checked, since only running the command would tell all of it", text.Kind)})
	}
	for _, found := range judged.Findings {
		if text.UnlessThere && project.Repo != "" {
			if id, _ := git.Open(project.Repo).Commit(ctx, "refs/heads/"+text.Text); id != "" {
				continue
			}
		}
		found.Rule = rule.Gating()
		result.Hits = append(result.Hits, check.Hit{Finding: found, Subject: text.Command.String()})
	}
	return result
}
