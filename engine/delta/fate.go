package delta

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"sort"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// An Item is a node or a match of text, as Follow knows it. Its finding is marked.
type Item struct {
	*finding.Finding
	// print stands for all of its tokens, and body for those but the name of a definition.
	print, name, body, within uint32
	// line stands for the line round a comment or a match of text, which mean little without it.
	line   uint32
	isText bool
}

// TextItem describes a match in plain text, where only white space is layout.
func TextItem(found *finding.Finding) Item {
	code := found.File.Slice(found.Span)
	item := Item{Finding: found, isText: true, print: hash(0, withoutSpace(code))}
	item.line = hash(0, appendTokens(nil, found.File.Slice(linesOf(found.File, found.Span))))
	if found.Rule.Plain.EachLine {
		item.print = hash(0, code)
	}
	found.Mark = finding.Mark{Print: item.print, Code: found.Span}
	return item
}

func withoutSpace(text []byte) (kept []byte) {
	for word := range bytes.FieldsSeq(text) {
		if len(kept) > 0 && isWordByte(kept[len(kept)-1]) && isWordByte(word[0]) {
			kept = append(kept, ' ')
		}
		kept = append(kept, word...)
	}
	return kept
}

// Item describes a finding that is a node of the tree, apart from some of its fields.
func (m *Marker) Item(found *finding.Finding, apartFrom []syntax.Field) Item {
	n, file := syntax.Node(found.Node), found.File
	item := Item{Finding: found, within: m.definitionsAround(n)}
	definition, name := m.tree.Unwrap(n)
	switch {
	case m.tree.IsComment(n):
		item.print = hash(0, appendTokens(nil, file.Slice(found.Span)))
		item.line = hash(0, appendTokens(nil, file.Slice(linesOf(file, found.Span))))
	case name == "":
		item.print = m.parts(file, n, n, apartFrom, "")
	default:
		item.print, item.name = m.parts(file, n, definition, apartFrom, ""), hash(0, []byte(name))
		item.body = m.parts(file, n, definition, nil, name)
	}
	found.Mark = finding.Mark{Print: item.print, Code: found.Span}
	return item
}

// parts hashes a node without some fields of its core, and without the core's name if that is given.
func (m *Marker) parts(file *source.File, n, core syntax.Node, apartFrom []syntax.Field, name string) uint32 {
	if apartFrom == nil && name == "" {
		return m.tokens(0, file, m.tree.Span(n), false)
	}
	sum := m.tokens(0, file, source.Span{Start: m.tree.Span(n).Start, End: m.tree.Span(core).Start}, false)
	for child := range m.tree.Children(core) {
		isFree := slices.ContainsFunc(apartFrom, func(field syntax.Field) bool { return m.tree.InField(child, field) })
		isName := m.tree.IsName(child) && bytes.HasSuffix([]byte(name), m.tree.Bytes(child))
		if !isFree && !isName && !m.tree.IsComment(child) {
			sum = m.tokens(sum, file, m.tree.Span(child), false)
		}
	}
	return sum
}

// An Outcome is what became of an item. Old is nil for one that was added, and Now for one that was removed.
type Outcome struct {
	Fate     rules.Fate
	Old, Now *finding.Finding
}

// Follow says what some changes did to the items of one rule, and leaves out those that they kept.
// Items are in the order of each file's text. As in Pair, the surest passes come first.
func Follow(before, after []Item, changes []source.Change) []Outcome {
	f := &following{old: before, now: after, home: map[*source.File]source.Change{}}
	f.diffs = map[source.Change]diff{}
	for _, change := range changes {
		f.home[change.Before], f.home[change.After] = change, change
	}
	f.inOrder()
	here := func(keyOf func(Item) trait) func(Item) trait {
		return func(item Item) trait {
			k := keyOf(item)
			k.change = f.home[item.File]
			return k
		}
	}
	exact := func(item Item) trait { return trait{first: item.print, second: item.line} }
	renamed := func(item Item) trait { return trait{first: item.body} }
	f.pass(here(func(item Item) trait { return trait{first: item.print, second: item.line, third: item.within} }))
	f.pass(here(func(item Item) trait { return trait{first: item.name, second: item.within} }))
	f.pass(here(exact))
	f.inHunks(func(old, now Item) int { return score(old.print == now.print) })
	f.pass(here(func(item Item) trait { return trait{first: item.name} }))
	f.pass(exact)
	f.pass(here(renamed))
	f.pass(renamed)
	f.inHunks(likeness)
	f.namesakes()
	for _, old := range f.old {
		f.outcomes = append(f.outcomes, Outcome{Fate: rules.Removed, Old: old.Finding})
	}
	for _, now := range f.now {
		f.outcomes = append(f.outcomes, Outcome{Fate: rules.Added, Now: now.Finding})
	}
	return f.outcomes
}

type following struct {
	pairing         // for its diffs
	old, now []Item // that have no partner yet
	home     map[*source.File]source.Change
	outcomes []Outcome
}

// A trait is what two items must share in one pass. One without a first hash pairs with none.
type trait struct {
	change               source.Change
	first, second, third uint32
}

func score(good bool) int {
	if good {
		return 1
	}
	return 0
}

// likeness counts the words that two items share, if that is half of the earlier one's.
func likeness(old, now Item) (kept int) {
	words, count := wordsOf(old.Text())
	others, _ := wordsOf(now.Text())
	for word, times := range words {
		kept += min(times, others[word])
	}
	return kept * score(2*kept >= count)
}

// join pairs two items. inPlace says that the diff keeps them in their order, which only text has.
func (f *following) join(old, now *Item, inPlace bool) {
	var fate rules.Fate
	if old.File.Path != now.File.Path || old.isText && !inPlace {
		fate |= rules.Moved
	}
	if old.name != now.name {
		fate |= rules.Renamed
	}
	if old.print != now.print && (old.name == now.name || old.body != now.body) {
		fate |= altered(old.Text(), now.Text())
	}
	if fate != 0 {
		f.outcomes = append(f.outcomes, Outcome{fate, old.Finding, now.Finding})
	}
	old.Finding, now.Finding = nil, nil
}

func (f *following) dropJoined() {
	joined := func(item Item) bool { return item.Finding == nil }
	f.old, f.now = slices.DeleteFunc(f.old, joined), slices.DeleteFunc(f.now, joined)
}

func (f *following) pass(traitOf func(Item) trait) {
	waiting := map[trait][]int{}
	for i, old := range f.old {
		if k := traitOf(old); k.first != 0 {
			waiting[k] = append(waiting[k], i)
		}
	}
	for i, now := range f.now {
		if k := traitOf(now); len(waiting[k]) > 0 {
			f.join(&f.old[waiting[k][0]], &f.now[i], false)
			waiting[k] = waiting[k][1:]
		}
	}
	f.dropJoined()
}

// byChange groups items by their file's change.
func (f *following) byChange(items []Item) map[source.Change][]*Item {
	groups := map[source.Change][]*Item{}
	for i, item := range items {
		groups[f.home[item.File]] = append(groups[f.home[item.File]], &items[i])
	}
	return groups
}

// inOrder pairs the items of a file that a diff of the items alone carries over.
// So of several that are alike, the one that went is the one that is reported.
func (f *following) inOrder() {
	const width = 3*8 + 1
	spell := func(items []*Item) (lines []byte) {
		for _, item := range items {
			lines = append(appendHex(lines, item.print, item.line, item.within), '\n')
		}
		return lines
	}
	later := f.byChange(f.now)
	for change, olds := range f.byChange(f.old) {
		nows := later[change]
		before, after := spell(olds), spell(nows)
		if places := subsequence(before, after, width); places != nil { // a long diff need not be the shortest
			for i, place := range places {
				f.join(olds[i], nows[place], true)
			}
			continue
		}
		done, shift := 0, 0
		carry := func(end int) {
			for ; done < end; done++ {
				f.join(olds[done], nows[done+shift], true)
			}
		}
		for _, edit := range source.ChangedLines(before, after) {
			carry(edit.Start / width)
			done, shift = edit.End/width, shift+(len(edit.New)-(edit.End-edit.Start))/width
		}
		carry(len(olds))
	}
	f.dropJoined()
}

func appendHex(text []byte, hashes ...uint32) []byte {
	for _, sum := range hashes {
		text = hex.AppendEncode(text, binary.BigEndian.AppendUint32(nil, sum))
	}
	return text
}

// subsequence returns where each record of part lies in whole, or nil if they are not all there in order.
func subsequence(part, whole []byte, width int) (places []int) {
	for at := 0; at < len(whole) && len(part) > 0; at += width {
		if bytes.HasPrefix(whole[at:], part[:width]) {
			places, part = append(places, at/width), part[width:]
		}
	}
	if len(part) > 0 {
		return nil
	}
	return places
}

// inHunks pairs each item with the likeliest of those that start where its line went.
func (f *following) inHunks(likelihood func(old, now Item) int) {
	later := f.byChange(f.now)
	for i, old := range f.old {
		change := f.home[old.File]
		candidates := later[change]
		if len(candidates) == 0 {
			continue
		}
		lineOf := func(item *Item) int { return item.File.LineOf(item.Span.Start) }
		to, _ := follow(f.diff(change.Before, change.After).joined, forward, lineOf(&old))
		first := sort.Search(len(candidates), func(i int) bool { return lineOf(candidates[i]) >= to.first })
		best, most := -1, 0
		for at := first; at < min(len(candidates), first+maxCandidates) && lineOf(candidates[at]) < to.end; at++ {
			if likely := likelihood(old, *candidates[at]); likely > most {
				best, most = at, likely
			}
		}
		if best >= 0 {
			f.join(&f.old[i], candidates[best], true)
			later[change] = slices.Delete(candidates, best, best+1)
		}
	}
	f.dropJoined()
}

// namesakes pairs the definitions that were edited on their way to another file.
func (f *following) namesakes() {
	waiting := map[uint32][]*Item{}
	for i, now := range f.now {
		if now.name != 0 && len(waiting[now.name]) < maxCandidates {
			waiting[now.name] = append(waiting[now.name], &f.now[i])
		}
	}
	for i, old := range f.old {
		candidates := waiting[old.name]
		isLike := func(now *Item) bool { return now.Finding != nil && likeness(old, *now) > 0 }
		if at := slices.IndexFunc(candidates, isLike); at >= 0 {
			f.join(&f.old[i], candidates[at], false)
		}
	}
	f.dropJoined()
}

// FateOf says what a change did to its file. For a file, to move is to be renamed.
func FateOf(change source.Change) (fate rules.Fate) {
	switch {
	case change.Before == nil:
		return rules.Added
	case change.After == nil:
		return rules.Removed
	case change.Before.Path != change.After.Path:
		fate = rules.Moved | rules.Renamed
	}
	if !bytes.Equal(change.Before.Plain(), change.After.Plain()) {
		fate |= altered(change.Before.Text, change.After.Text)
	}
	return fate
}

// altered is the fate of a text that differs from what it was.
func altered(old, now []byte) rules.Fate {
	had, _ := wordsOf(old)
	has, _ := wordsOf(now)
	for word := range has {
		if had[word] == 0 {
			return rules.Altered | rules.Extended
		}
	}
	return rules.Altered
}
