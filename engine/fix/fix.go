// Package fix applies the fixes that findings carry.
//
// Every edit is against the text that was checked. No two that are applied
// overlap, and a file that changed since it was read is left alone.
package fix

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"kelpie/engine/disk"
	"kelpie/engine/finding"
	"kelpie/engine/source"
)

// Merge picks the default fix of each of one file's findings, in the order of
// the text. Of two that overlap it keeps the first, or else the outer.
func Merge(findings []finding.Finding) []finding.Fix {
	var fixes []finding.Fix
	for i := range findings {
		if found := &findings[i]; len(found.Fixes) > 0 && string(found.File.Slice(found.Fixes[0].Span)) != found.Fixes[0].Text {
			fixes = append(fixes, found.Fixes[0])
		}
	}
	slices.SortStableFunc(fixes, func(a, b finding.Fix) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(b.Span.End, a.Span.End))
	})
	last := source.Span{Start: -1}
	return slices.DeleteFunc(fixes, func(fix finding.Fix) bool {
		if fix.Span.Start < last.End || fix.Span.Start == last.Start {
			return true
		}
		last = fix.Span
		return false
	})
}

// Apply returns file with fixes, as Merge gives them, made.
func Apply(file *source.File, fixes []finding.Fix) *source.File {
	text, done := make([]byte, 0, len(file.Text)), 0
	for _, fix := range fixes {
		text = append(append(text, file.Text[done:fix.Span.Start]...), fix.Text...)
		done = fix.Span.End
	}
	return source.New(file.Path, append(text, file.Text[done:]...))
}

// save writes fixed over the file, if that still holds what was checked.
func save(checked, fixed *source.File) error {
	if now, err := source.Read(checked.Path, len(checked.Text)); err != nil || !bytes.Equal(now.Text, checked.Text) {
		return errors.New("it changed while it was being checked; run the fix again")
	}
	return disk.Write(checked.Path, fixed.Text)
}
