package instructions

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/seeded"
)

func TestTextOutsideTheBlockNeverChanges(t *testing.T) {
	pieces := []string{"a", "é", " ", "\n", "\r\n", source.BOM, "<!--", "-->", "kelpie:end"}
	prose := rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(parts []string) string {
		return "." + strings.Join(parts, "")
	})
	outside := prose.Filter(func(text string) bool { return !strings.Contains(text, endWord) })
	seeded.Check(t, func(t *rapid.T) {
		before, after := outside.Draw(t, "before"), outside.Draw(t, "after")
		convention := prose.Draw(t, "convention") + "\n" + endLine + "\n"
		body := block(&rules.Set{Settings: rules.Settings{Conventions: []string{convention}}})
		first, _, err := splice("f", before, body)
		if err != nil || !strings.HasPrefix(first, before) {
			t.Fatalf("adding a block gave %q, %v", first, err)
		}
		emptied, hadBlock, err := splice("f", first+after, "")
		if err != nil || !hadBlock || !strings.HasPrefix(emptied, before) || !strings.HasSuffix(emptied, after) {
			t.Fatalf("changing the block gave %q, %v", emptied, err)
		}
		if again, _, _ := splice("f", emptied, body); again != first+after {
			t.Fatalf("changing it back gave %q", again)
		}
	})
}

func FuzzSpliceSettles(f *testing.F) {
	f.Add("notes\r\n" + beginLine + "\nold\n" + endLine + " \nmore")
	f.Add(source.BOM + beginLine)
	f.Fuzz(func(t *testing.T, text string) {
		once, _, err := splice("f", text, "body\n")
		if twice, _, again := splice("f", once, "body\n"); err == nil && (again != nil || twice != once) {
			t.Errorf("%q became %q, %v", once, twice, again)
		}
	})
}
