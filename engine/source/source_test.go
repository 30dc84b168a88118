package source

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

func FuzzPositions(f *testing.F) {
	f.Add(BOM + "é🚀 x\r\n\ny")
	f.Add("a\n" + strings.Repeat("é🚀x", 700) + "\nb")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		file, want := New("", []byte(text)), Position{}
		for offset, r := range text {
			if offset == 0 && r == '\ufeff' {
				continue
			}
			if got := file.Position(offset); got != want {
				t.Fatalf("offset %d is at %v, want %v", offset, got, want)
			}
			if back := file.Offset(want); back != offset && r != '\n' {
				t.Fatalf("%v is offset %d, want %d", want, back, offset)
			}
			if want.Column++; r == '\n' {
				want = Position{Line: want.Line + 1}
			}
		}
	})
}

func FuzzChangedLines(f *testing.F) {
	f.Add("a\nb\nc", "a\nc\nb\nc")
	f.Add("a\na\n", "a\n")
	f.Add("ab\n", "b\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		if got, err := udiff.Apply(before, ChangedLines([]byte(before), []byte(after))); err != nil || got != after {
			t.Fatalf("the edits give %q, %v", got, err)
		}
	})
}
