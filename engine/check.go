package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"kelpie/engine/check"
	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/shell"
	"kelpie/engine/source"
	"kelpie/rules"
)

// A Result is what the rules say of a subject. Its Findings are the new ones.
type Result struct {
	finding.Result
	// The other findings. Those of Old have the reason in their Verdict.
	Old, Undecided, Silenced []finding.Finding
	// Rewritten and Took are as in check.Result.
	Rewritten []*source.File
	Took      map[*rules.Rule]time.Duration

	// The rest is about a call. Action is Deny, Ask, Warn or NoAction. It is never
	// Allow, since kelpie approves nothing on the person's behalf.
	Action rules.Action
	Line   *shell.Line // nil unless it has a command
	Hits   []check.Hit
	Parts  func() []string
}

// Run runs the rules that an occasion wants on a subject.
func (e *Engine) Run(ctx context.Context, subject check.Subject, on check.Occasion) Result {
	e.env.Refresh()
	var faults finding.Result
	on = e.withoutWaived(on, subject.Waivers)
	if subject.Call != nil {
		e.readCall(&subject, on, &faults)
	}
	if subject.Also != nil { // a checker may look ahead to them
		subject.Also = sync.OnceValue(subject.Also)
	}
	if subject.Compare {
		subject.Files = delta.Rejoin(subject.Files)
	}
	if subject.Marked = subject.Marked || subject.Compare; subject.Listed != nil {
		subject.InShard = e.options.Shard.has
	}
	subject.Whole = subject.Whole || subject.Baselines != nil // entries are spent on a whole file's findings
	for _, change := range subject.Files {
		if project := e.ProjectOf(change.Path()); change.After != nil && !project.Exempts(change.Path()) {
			project.Classifier.Refresh()
			faults.Notify(project.Notices...)
			subject.Marked = subject.Marked || project.accepts()
		}
	}
	found, silenced := e.find(ctx, &subject, on)
	result := Result{Result: faults, Silenced: silenced, Rewritten: found.Rewritten, Took: found.Took}
	result.Findings, result.Hits, result.Parts = found.Findings, found.Hits, found.Parts
	if result.Notify(found.Notices...); len(result.Findings) > 0 {
		e.judge(ctx, subject, on, found.Earlier, &result)
	}
	for _, finish := range found.Finish {
		finish(&result.Result)
	}
	result.Findings = append(withoutParts(result.Findings), e.listWaivers(subject, on)...)
	if finding.Sort(result.Findings); subject.Call != nil {
		e.decide(subject, &result)
	}
	if ctx.Err() != nil && !on.InHook() { // a hook has its own words for it
		result.Notify(finding.Failure("the check was cut short"))
	}
	return result
}

// Check is Run for the in-process rules on one text.
func (e *Engine) Check(file *source.File) finding.Result {
	return e.Run(context.Background(), check.File(file), inScan).Result
}

// find returns all that the rules find and no comment silences. It brings the
// subject up to date with what they rewrite.
func (e *Engine) find(
	ctx context.Context, subject *check.Subject, on check.Occasion,
) (result check.Result, silenced []finding.Finding) {
	for _, checker := range e.checkers {
		found := e.checkHeeding(ctx, checker, *subject, on)
		if result.Add(found); found.Rewritten != nil {
			takeRewrites(subject, found.Rewritten)
		}
	}
	silenced = e.silence(&result, *subject, on, func(change source.Change) *source.File { return change.After })
	return result, silenced
}

func takeRewrites(subject *check.Subject, rewritten []*source.File) {
	var rewrites []source.Change
	subject.Files = slices.Clone(subject.Files)
	for i, change := range subject.Files {
		for _, file := range rewritten {
			if change.After != nil && change.After.Path == file.Path {
				subject.Files[i].After, rewrites = file,
					append(rewrites, source.Change{Before: change.After, After: file})
			}
		}
	}
	if subject.Conversation != nil {
		subject.Conversation.Rewritten(rewrites)
	}
}
