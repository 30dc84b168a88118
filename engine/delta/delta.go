// Package delta is the verdict: it tells the findings that a change created from
// those that were there before it.
//
// It is the only judge of that, for every door and kind of rule, and it does no
// I/O. Findings pair up by their marks in passes, the surest first, and an earlier
// finding excuses at most one later one.
package delta

import (
	"cmp"
	"slices"
	"sort"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

// A Past is what was found before a change. A finding's File has no text if only
// its mark was kept.
type Past struct {
	Findings []finding.Finding
	Gaps     []Gap
	// Where others had a hand in the change, these are what its own steps and theirs created.
	Own, Others []finding.Finding
}

// A Gap is a part of the earlier texts in which a rule could not see.
type Gap struct {
	Rule string
	Path string      // empty for every file
	Span source.Span // empty for the whole file
	// Failed is set if the check broke down. Otherwise a syntax error was in the way.
	Failed bool
}

// Pair gives each of the marked findings its Verdict. changes say which files
// were renamed; a file that is not among them has the same text as before.
func Pair(past Past, findings []finding.Finding, changes []source.Change) {
	if len(past.Findings)+len(past.Gaps)+len(past.Others) == 0 {
		return
	}
	p := &pairing{changes: map[string]source.Change{}, renamed: map[string]string{}, diffs: map[source.Change]diff{}}
	for _, change := range changes {
		if p.changes[change.Path()] = change; change.Before != nil && change.After != nil {
			p.renamed[change.Before.Path] = change.After.Path
		}
	}
	for i := range past.Findings {
		earlier := &past.Findings[i]
		p.old = append(p.old, party{earlier, cmp.Or(p.renamed[earlier.Path()], earlier.Path())})
	}
	for _, theirs := range past.Others {
		theirs.Verdict = finding.ByOthers
		p.old = append(p.old, party{&theirs, theirs.Path()})
	}
	for i := range findings {
		p.now = append(p.now, party{&findings[i], findings[i].Path()})
	}
	p.outgrown()
	p.unchanged()
	p.pass(finding.Shifted, nil, func(f party) key { return f.key(f.path, f.Mark.Print, f.Mark.Within, f.Mark.Line) })
	p.pass(finding.Shifted, nil, func(f party) key { return f.key(f.path, f.Mark.Print, f.Mark.Within, 0) })
	mayMove := p.notOfTheirFiles()
	p.pass(finding.Moved, mayMove, func(f party) key { return f.key("", f.Mark.Print, f.Mark.Within).given(1) })
	p.pass(finding.Moved, mayMove, func(f party) key { return f.key("", f.Mark.Print, f.Mark.Line).given(1) })
	// Another secret in the same place is a new secret.
	p.old = slices.DeleteFunc(p.old, func(f party) bool { return f.Rule.Action != rules.NoAction })
	p.edited(past.Own)
	textless := func(f *finding.Finding) bool { return !hasText(f) }
	p.pass(finding.Edited, textless, func(f party) key { return f.key(f.path, f.Mark.Line, f.Mark.Within).given(0) })
	p.pass(finding.Edited, textless, func(f party) key { return f.key(f.path, f.Mark.Gist).given(0) })
	p.match(finding.Edited, nil, func(old party) key { return old.key(old.path, old.Mark.Gist) }, party.keyOfFile)
	p.inGaps(past.Gaps)
}

func (f party) keyOfFile() key { return f.key(f.path, gistOfFile(f.Finding)).given(0) }

// notOfTheirFiles rules out the earlier findings that may be about a whole file which still has them.
func (p *pairing) notOfTheirFiles() func(*finding.Finding) bool {
	standing := map[key]bool{}
	for _, now := range p.now {
		standing[now.keyOfFile()] = true
	}
	return func(old *finding.Finding) bool {
		return !standing[party{Finding: old}.key(cmp.Or(p.renamed[old.Path()], old.Path()), old.Mark.Gist)]
	}
}

// MayHaveMoved reports whether Pair could take one mark for the other in another file.
func MayHaveMoved(old, now finding.Mark) bool {
	return old.Print == now.Print &&
		(old.Within != 0 && old.Within == now.Within || old.Line != 0 && old.Line == now.Line)
}

type pairing struct {
	old, now []party // that have no partner yet
	changes  map[string]source.Change
	renamed  map[string]string
	diffs    map[source.Change]diff
}

// A party is a finding, and the path that its file has now.
type party struct {
	*finding.Finding
	path string
}

// A key is what two findings must share in one pass. The zero key pairs with none.
type key struct {
	rule, path string
	hashes     [3]uint32
}

func (f party) key(path string, hashes ...uint32) key {
	k := key{rule: f.Rule.ID, path: path}
	copy(k.hashes[:], hashes)
	return k
}

// given voids a key that lacks one of its hashes.
func (k key) given(index int) key {
	if k.hashes[index] == 0 {
		return key{}
	}
	return k
}

func hasText(f *finding.Finding) bool { return f.File != nil && f.File.Text != nil && !f.Unplaced }

func (f party) line() int { return f.File.LineOf(f.Span.Start) }

func (p *pairing) diff(before, after *source.File) diff {
	change := source.Change{Before: before, After: after}
	d, known := p.diffs[change]
	if !known && before != after {
		d = diffOf(before, after)
		p.diffs[change] = d
	}
	return d
}

// pass pairs the findings that have one key, in their order. eligible may rule out earlier ones.
func (p *pairing) pass(verdict finding.Verdict, eligible func(*finding.Finding) bool, keyOf func(party) key) {
	p.match(verdict, eligible, keyOf, keyOf)
}

func (p *pairing) match(verdict finding.Verdict, eligible func(*finding.Finding) bool, oldKey, newKey func(party) key) {
	if len(p.old) == 0 || len(p.now) == 0 {
		return
	}
	waiting := map[key][]int{}
	for i, old := range p.old {
		if k := oldKey(old); k != (key{}) {
			waiting[k] = append(waiting[k], i)
		}
	}
	for _, now := range p.now {
		for k := newKey(now); len(waiting[k]) > 0 && now.Was == nil; waiting[k] = waiting[k][1:] {
			if old := &p.old[waiting[k][0]]; eligible == nil || eligible(old.Finding) {
				join(old, now, verdict)
			}
		}
	}
	p.dropPaired()
}

func join(old *party, now party, verdict finding.Verdict) {
	if old.Verdict == finding.ByOthers {
		verdict = finding.ByOthers
	}
	now.Verdict, now.Was, old.Finding = verdict, old.Finding, nil
}

func (p *pairing) dropPaired() {
	p.old = slices.DeleteFunc(p.old, func(f party) bool { return f.Finding == nil })
	p.now = slices.DeleteFunc(p.now, func(f party) bool { return f.Was != nil })
}

// unchanged pairs the findings whose line the diff carries over. A file is diffed
// only if it has more findings of some fingerprint and definition than it had.
func (p *pairing) unchanged() {
	spare, unsettled := map[key]int{}, map[string]*source.File{}
	for _, old := range p.old {
		spare[old.key(old.path, old.Mark.Print, old.Mark.Within)]++
	}
	for _, now := range p.now {
		k := now.key(now.path, now.Mark.Print, now.Mark.Within)
		if spare[k]--; spare[k] < 0 && hasText(now.Finding) {
			unsettled[now.path] = now.File
		}
	}
	p.match(finding.Unchanged, nil, func(old party) key {
		if after := unsettled[old.path]; after != nil && hasText(old.Finding) {
			if to, kept := follow(p.diff(old.File, after).exact, forward, old.line()); kept {
				return old.key(old.path, old.Mark.Print, uint32(to.first))
			}
		}
		return key{}
	}, func(now party) key {
		if !hasText(now.Finding) {
			return key{}
		}
		return now.key(now.path, now.Mark.Print, uint32(now.line()))
	})
}

// maxCandidates keeps a rewritten file from costing the square of its findings.
const maxCandidates = 64

// edited pairs a finding with the one that starts where its line went, and keeps half of its words.
// One that a single step is known to have created is no edit, whatever has vanished round it since.
func (p *pairing) edited(created []finding.Finding) {
	waiting, known := map[key][]party{}, map[key]bool{}
	for _, made := range created {
		known[party{Finding: &made}.key(made.Path(), made.Mark.Print)] = true
	}
	for _, now := range p.now {
		if k := now.key(now.path, now.Mark.Scope); hasText(now.Finding) && !known[now.key(now.path, now.Mark.Print)] {
			waiting[k] = append(waiting[k], now)
		}
	}
	for _, candidates := range waiting {
		slices.SortStableFunc(candidates, func(a, b party) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	}
	for i, old := range p.old {
		k := old.key(old.path, old.Mark.Scope)
		candidates := waiting[k]
		if len(candidates) == 0 || !hasText(old.Finding) {
			continue
		}
		to, _ := follow(p.diff(old.File, candidates[0].File).joined, forward, old.line())
		first := sort.Search(len(candidates), func(i int) bool { return candidates[i].line() >= to.first })
		words, count := wordsOf(old.File.Slice(old.Mark.Code))
		best, most := -1, (count+1)/2-1
		for at := first; at < min(len(candidates), first+maxCandidates) && candidates[at].line() < to.end; at++ {
			others, _ := wordsOf(candidates[at].File.Slice(candidates[at].Mark.Code))
			kept := 0
			for word, times := range words {
				kept += min(times, others[word])
			}
			if kept > most {
				best, most = at, kept
			}
		}
		if best >= 0 {
			join(&p.old[i], candidates[best], finding.Edited)
			waiting[k] = slices.Delete(candidates, best, best+1)
		}
	}
	p.dropPaired()
}

// inGaps lets the diff decide where the earlier check could not see.
func (p *pairing) inGaps(gaps []Gap) {
	for _, now := range p.now {
		change, changed := p.changes[now.path]
		if !changed {
			change = source.Change{Before: now.File, After: now.File}
		}
		if changed && change.Before == nil {
			continue
		}
		for _, gap := range gaps {
			if gap.Rule == now.Rule.ID && now.Verdict == finding.New {
				now.Verdict = p.inGap(gap, now, change.Before)
			}
		}
	}
}

func (p *pairing) inGap(gap Gap, now party, before *source.File) finding.Verdict {
	if gap.Path != "" && (before == nil || gap.Path != before.Path) {
		return finding.New
	} else if !hasText(now.Finding) {
		return finding.Undecided
	}
	d := p.diff(before, now.File)
	if gap.Span != (source.Span{}) {
		from, _ := follow(d.exact, backward, now.line())
		if blind := runOf(before, gap.Span); from.first >= blind.end || max(from.end, from.first+1) <= blind.first {
			return finding.New
		}
	}
	switch untouched, allAdded := d.touch(runOf(now.File, now.Span)); {
	case allAdded:
		return finding.New
	case untouched && !gap.Failed:
		return finding.Uncovered
	}
	return finding.Undecided
}
