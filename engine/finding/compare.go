package finding

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"kelpie/engine/source"
)

// A Key identifies a finding within its file, wherever its lines move to.
type Key struct {
	Rule string
	Text string // the first line of the match, with white space folded
}

// maxKey keeps keys short when a match is one very long line.
const maxKey = 240

// Key returns what two findings of one file share if they are the same finding.
// One script or model has many things to say of a line, so its words count too,
// apart from the digits, which are often line numbers.
func (f *Finding) Key() Key {
	text := keyText(f.Text())
	if f.Rule.Script != nil || f.Rule.Prose != nil {
		said := f.Message
		if !f.Unplaced { // further lines often quote the code round it
			said, _, _ = strings.Cut(said, "\n")
		}
		words := strings.FieldsFunc(said, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsDigit(r) })
		text = strings.TrimSpace(text + " | " + strings.Join(words, " "))
	}
	return Key{f.Rule.ID, text}
}

func keyText(text []byte) string {
	text = bytes.TrimLeftFunc(bytes.TrimPrefix(text, []byte(source.BOM)), unicode.IsSpace)
	line, _, _ := bytes.Cut(text[:min(len(text), 4*maxKey)], []byte{'\n'})
	folded := Fold(string(line))
	return strings.ToValidUTF8(folded[:min(len(folded), maxKey)], "")
}

// Count tallies findings by key.
func Count(findings []Finding) map[Key]int {
	counts := make(map[Key]int, len(findings))
	for i := range findings {
		counts[findings[i].Key()]++
	}
	return counts
}

// Created returns the findings that a change to one file created: those of after
// that before, as a multiset of keys, does not account for.
func Created(before, after []Finding) []Finding { return Beyond(Count(before), before, after) }

// Beyond returns the findings of after, in their order, that exceed the known
// count for their key. Among equals it blames the likeliest: before, which may
// be nil, tells which of them were there already, and otherwise the last are new.
func Beyond(known map[Key]int, before, after []Finding) []Finding {
	if len(known) == 0 {
		return after
	}
	equals := map[Key][]int{}
	for i := range after {
		key := after[i].Key()
		equals[key] = append(equals[key], i)
	}
	var fresh []int
	var ages []int
	for key, indexes := range equals {
		old := known[key]
		if old >= len(indexes) {
			continue
		}
		if old > 0 && len(before) > 0 {
			if ages == nil {
				ages = age(before, after)
			}
			slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(ages[b], ages[a]) })
		}
		fresh = append(fresh, indexes[old:]...)
	}
	slices.Sort(fresh)
	created := make([]Finding, len(fresh))
	for i, index := range fresh {
		created[i] = after[index]
	}
	return created
}

// age scores how surely each finding of after is one of before: by whether the
// diff carries one to the same place, and by whether its line reads the same.
func age(before, after []Finding) []int {
	const samePlace, sameLine = 2, 1
	ages := make([]int, len(after))
	if before[0].File == nil || after[0].File == nil {
		return ages
	}
	type mark struct {
		rule   string
		offset int
		line   string
	}
	line := func(f *Finding) mark {
		text := f.File.Slice(f.File.Line(f.File.LineOf(f.Span.Start)))
		return mark{rule: f.Rule.ID, line: keyText(text[:min(len(text), 4*maxKey)])} // its indentation may be of any length
	}
	carry, marks := carrier(before[0].File.Text, after[0].File.Text), map[mark]bool{}
	for i := range before {
		marks[line(&before[i])] = true
		if offset, kept := carry(before[i].Span.Start); kept {
			marks[mark{rule: before[i].Rule.ID, offset: offset + 1}] = true
		}
	}
	for i := range after {
		if marks[mark{rule: after[i].Rule.ID, offset: after[i].Span.Start + 1}] {
			ages[i] += samePlace
		}
		if marks[line(&after[i])] {
			ages[i] += sameLine
		}
	}
	return ages
}

// carrier maps an offset in an unchanged line of before to its offset in after.
func carrier(before, after []byte) func(offset int) (moved int, kept bool) {
	edits := source.ChangedLines(before, after)
	growth := make([]int, len(edits)+1)
	for i, edit := range edits {
		growth[i+1] = growth[i] + len(edit.New) - (edit.End - edit.Start)
	}
	return func(offset int) (int, bool) {
		passed := sort.Search(len(edits), func(i int) bool { return edits[i].End > offset })
		return offset + growth[passed], passed == len(edits) || edits[passed].Start > offset
	}
}
