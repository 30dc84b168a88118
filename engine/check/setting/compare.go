package setting

import (
	"bytes"
	"slices"
	"strings"

	"kelpie/engine/source"
	"kelpie/rules"
)

// An item is an entry that a rule is about, or a match within one.
type item struct {
	entry
	file *source.File
	// home is the path that its file has after the change, or last had.
	home string
}

func (i item) name() string  { return strings.Join(i.key[1:], ".") }
func (i item) place() string { return i.home + "\x00" + i.name() }

// part narrows an item to some bytes of its value, and finds them in the file if they are spelled so there.
func (i item) part(start, end int) item {
	i.value = strings.TrimSpace(i.value[start:end])
	if at := bytes.Index(i.file.Text[i.span.Start:], []byte(i.value)); at >= 0 {
		i.span = source.Span{Start: i.span.Start + at, End: i.span.Start + at + len(i.value)}
	}
	return i
}

// withoutKept takes from both sides the items that are still there: under the same key
// or, failing that, under one with the same last name in any file of the change.
func withoutKept(old, now []item) (gone, came []item) {
	lastName := func(i item) string { return rules.SettingKey(i.key[len(i.key)-1]) }
	for _, where := range []func(item) string{item.place, lastName} {
		except := func(items, others []item) []item {
			counts := map[[2]string]int{}
			for _, other := range others {
				counts[[2]string{where(other), strings.ToLower(other.value)}]++
			}
			return slices.DeleteFunc(slices.Clone(items), func(i item) bool {
				k := [2]string{where(i), strings.ToLower(i.value)}
				counts[k]--
				return counts[k] >= 0
			})
		}
		old, now = except(old, now), except(now, old)
	}
	return old, now
}

// A difference is what a change did to one item, in words.
type difference struct {
	item
	gone  bool
	words string
}

// compare returns the differences that a rule asks for.
func compare(is rules.SettingChange, old, now []item) (found []difference) {
	gone, came := withoutKept(old, now)
	switch is {
	case rules.SettingAdded:
		for _, i := range withoutCovered(came, old) {
			found = append(found, difference{i, false, "now has"})
		}
	case rules.SettingRemoved:
		for _, i := range withoutCovered(gone, now) {
			found = append(found, difference{i, true, "no longer has"})
		}
	default:
		found = shifts(gone, came, is == rules.SettingRaised)
	}
	return found
}

// withoutCovered drops the items that a broader one on the other side takes in, as E does E501.
func withoutCovered(items, others []item) []item {
	values := map[string][]string{}
	for _, other := range others {
		values[other.place()] = append(values[other.place()], other.value)
	}
	return slices.DeleteFunc(items, func(i item) bool {
		return slices.ContainsFunc(values[i.place()], func(broad string) bool {
			return broad != i.value && (strings.EqualFold(broad, "all") || takesIn(broad, i.value))
		})
	})
}

// takesIn reports whether a value is a group of codes, or a folder, that holds another.
func takesIn(broad, narrow string) bool {
	rest, ok := strings.CutPrefix(narrow, strings.TrimRight(broad, "/*"))
	return ok && rest != narrow && (strings.Trim(rest, "0123456789") == "" || rest[0] == '/')
}

// shifts finds the levels that went down, or up. A limit that is dropped has gone
// as far as it can either way, and one that is brought in has not moved.
func shifts(gone, came []item, up bool) (found []difference) {
	isWanted := func(from, to float64) bool { return up && to > from || !up && to < from }
	former := map[string][]item{}
	for _, i := range gone {
		if _, _, ok := levelOf(i.value); ok {
			former[i.place()] = append(former[i.place()], i)
		}
	}
	for _, i := range came {
		to, isNumber, ok := levelOf(i.value)
		if !ok {
			continue
		}
		if was := former[i.place()]; len(was) > 0 {
			if from, _, _ := levelOf(was[0].value); isWanted(from, to) {
				found = append(found, difference{i, false, "went from " + was[0].value + " to"})
			}
			former[i.place()] = was[1:]
		} else if isWanted(0, to) && !(up && isNumber) {
			found = append(found, difference{i, false, "is now"})
		}
	}
	for _, i := range gone {
		if left := former[i.place()]; len(left) > 0 && left[0].span == i.span {
			if from, isNumber, _ := levelOf(i.value); !up && from > 0 || up && isNumber {
				found = append(found, difference{i, true, "is no longer"})
			}
			former[i.place()] = left[1:]
		}
	}
	return found
}
