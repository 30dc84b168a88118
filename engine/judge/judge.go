// Package judge has a model read diffs against rules in plain words.
//
// The diff is data, and so is the answer: a violation counts only if it names
// a rule that was asked about and quotes a line that the change made. Every
// changed line is either judged or reported as not judged.
package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"kelpie/engine/finding"
	"kelpie/engine/memo"
	"kelpie/engine/source"
	"kelpie/rules"
)

const (
	// maxCall is how many bytes of diff go into one call: about 12,000 tokens,
	// which local models can take too.
	maxCall = 48 << 10
	// parallelCalls stays within the rate limits of ordinary accounts.
	parallelCalls = 4
)

// A Case is one file's change, and the prose rules that cover the file.
type Case struct {
	Name          string       // as the model sees it
	Before, After *source.File // nil for a new or a deleted file
	Rules         []*rules.Rule
}

// A Call is one question for the model.
type Call struct{ pieces []*piece }

// Plan returns the calls that judging the cases takes, if nothing is remembered.
func Plan(cases []Case) []Call { return pack(cut(cases)) }

// pack fills each call in turn.
func pack(pieces []*piece) (calls []Call) {
	size := 0
	for _, next := range pieces {
		if size += len(next.text); calls == nil || size > maxCall {
			calls, size = append(calls, Call{}), len(next.text)
		}
		calls[len(calls)-1].pieces = append(calls[len(calls)-1].pieces, next)
	}
	return calls
}

// Judge returns the violations in the cases. It makes at most maxCalls calls,
// unless that is zero. Verdicts are remembered by content, unless fresh is set.
func (m *Model) Judge(ctx context.Context, cases []Case, maxCalls int, fresh bool) (result finding.Result) {
	var open []*piece
	for _, next := range cut(cases) {
		next.rules = slices.DeleteFunc(slices.Clone(next.rules), func(rule *rules.Rule) bool {
			remembered, ok := memo.Get[[]violation](m.key(next, rule))
			if ok = ok && !fresh; ok {
				result.Findings = append(result.Findings, next.findings(rule, remembered)...)
			}
			return ok
		})
		if len(next.rules) > 0 {
			open = append(open, next)
		}
	}
	calls := pack(open)
	if maxCalls > 0 && len(calls) > maxCalls {
		tooLarge := errors.New("the change is too large to judge in one hook; run `kelpie check --judge --since REF`")
		for _, call := range calls[maxCalls:] {
			result.Notify(call.notJudged(tooLarge))
		}
		calls = calls[:maxCalls]
	}
	results := make([]finding.Result, len(calls))
	group, ctx := errgroup.WithContext(ctx) // a model that is down is not asked again
	group.SetLimit(parallelCalls)
	for i, call := range calls {
		group.Go(func() (err error) {
			results[i], err = m.decide(ctx, call)
			return err
		})
	}
	_ = group.Wait() // each call has its own notice
	for _, next := range results {
		result.Add(next)
	}
	return result
}

// decide makes one call. Its error means that the model could not be reached.
func (m *Model) decide(ctx context.Context, call Call) (result finding.Result, err error) {
	var answer string
	if err = context.Cause(ctx); err == nil {
		answer, err = m.ask(ctx, call.Prompt())
	}
	if err != nil && !errors.Is(err, errTruncated) {
		result.Notify(call.notJudged(err))
		return result, err
	}
	verdicts, invalid := call.validate(answer)
	invalid = cmp.Or(err, invalid) // what it found in the part that it read still counts
	for _, next := range call.pieces {
		for _, rule := range next.rules {
			violations := verdicts[question{next, rule}]
			result.Findings = append(result.Findings, next.findings(rule, violations)...)
			if invalid == nil {
				memo.Put(m.key(next, rule), violations)
			}
		}
	}
	if invalid != nil {
		result.Notify(call.notJudged(invalid))
	}
	return result, nil
}

func (m *Model) key(of *piece, rule *rules.Rule) memo.Key {
	return memo.KeyOf("verdict", m.identity, instructions, rule.Prose.Text, of.Name, of.text)
}

func (c Call) notJudged(reason error) finding.Notice {
	var ids []string
	for _, rule := range c.rules() {
		ids = append(ids, rule.ID)
	}
	others := ""
	sameFile := func(a, b *piece) bool { return a.Case == b.Case }
	if files := len(slices.CompactFunc(slices.Clone(c.pieces), sameFile)); files > 1 {
		others = " here and in " + finding.Plural(files-1, "other file")
	}
	return finding.Notice{
		Cause:   rules.Failed,
		Place:   rules.Place{File: c.pieces[0].file().Path},
		Message: fmt.Sprintf("could not check %s%s: %v", strings.Join(ids, ", "), others, reason),
	}
}

// rules returns those that any of the call's pieces is to be judged by.
func (c Call) rules() (all []*rules.Rule) {
	for _, next := range c.pieces {
		for _, rule := range next.rules {
			if !slices.Contains(all, rule) {
				all = append(all, rule)
			}
		}
	}
	return all
}
