package finding

import (
	"strings"
	"testing"

	"kelpie/engine/source"
)

func TestCarryFollowsUnchangedLines(t *testing.T) {
	for _, c := range []struct {
		from, to string
		kept     bool
	}{
		{"a\nx bad\nb\n", "new\na\nx bad\nb\n", true},
		{"a\nx bad\nb\n", "x bad\nchanged\n", true},
		{source.BOM + "x bad\r\nb\r\n", "x bad\nb\n", true},
		{"a\nx bad\nb\n", "a\nx bad!\nb\n", false},
		{"a\nx bad", "a\ny bad", false},
		{"a\nx bad\n", "", false},
	} {
		start, to := strings.Index(c.from, "bad"), source.New("", []byte(c.to))
		got := Carry([]Finding{{File: source.New("", []byte(c.from)), Span: source.Span{Start: start, End: start + 3}}},
			to)
		if c.kept != (len(got) == 1) || c.kept && (got[0].File != to || string(got[0].Text()) != "bad") {
			t.Errorf("%q to %q: got %+v", c.from, c.to, got)
		}
	}
}
