package fix

import (
	"errors"
	"path/filepath"
	"slices"

	"kelpie/engine/disk"
	"kelpie/engine/finding"
	"kelpie/engine/source"
)

// inFlight is how many files are fixed at once. Most of that time is spent
// waiting for the disk.
const inFlight = 16

// A Batch fixes one file after another, and hands on what is left of each in
// the same order. It is for one goroutine at a time.
type Batch struct {
	Recheck func(fixed *source.File) finding.Result // safe for concurrent use
	Left    func(finding.Result)
	Fixed   int // findings, so far

	pending []chan outcome
}

type outcome struct {
	fixed int
	left  finding.Result
}

// Add starts on one file's findings.
func (b *Batch) Add(findings []finding.Finding) {
	if len(findings) == 0 {
		return
	}
	done := make(chan outcome, 1)
	go func() { done <- b.fix(findings) }()
	b.pending = append(b.pending, done)
	b.settle(inFlight)
}

// Wait returns when every file is done.
func (b *Batch) Wait() { b.settle(0) }

func (b *Batch) settle(keep int) {
	for ; len(b.pending) > keep; b.pending = b.pending[1:] {
		next := <-b.pending[0]
		b.Fixed += next.fixed
		b.Left(next.left)
	}
}

func (b *Batch) fix(findings []finding.Finding) outcome {
	plan, checked := Choose(findings), findings[0].File
	if len(plan.Fixes) == 0 {
		return outcome{left: finding.Result{Findings: findings, Notices: plan.Notices()}}
	}
	fixed := Apply(checked, plan.Fixes)
	err := disk.RootOf(filepath.Dir(checked.Path)).Replace(checked.Path, checked.Text, fixed.Text)
	if errors.Is(err, disk.ErrChanged) {
		err = errors.New("it changed while it was being checked; run the fix again")
	}
	if err != nil {
		notice := finding.Failure("not fixed: " + err.Error())
		notice.Place.File = checked.Path
		return outcome{left: finding.Result{Findings: findings, Notices: []finding.Notice{notice}}}
	}
	left := b.Recheck(fixed)
	left.Notices = slices.Concat(left.Notices, plan.noticesIn(fixed))
	return outcome{len(plan.Fixes), left}
}
