package report

import (
	"encoding/json/v2"
	"regexp"
	"strings"
	"testing"
)

func FuzzInert(f *testing.F) {
	const harmless = "std::vector, #[derive] and ## [heading]\n: :"
	for _, text := range []string{
		"::error::a", "a\n  ::stop-commands::b", "a\r\t::group::b", "\u00a0\u200b::error::a", ":::a", "a ##[error]b",
		"###[a]", "#\u200b#[a]", harmless,
	} {
		f.Add(text, 1)
	}
	command := regexp.MustCompile(`(?:\A|[\r\n])[\s\pZ\p{Cf}]*::|#\p{Cf}*#\[`)
	f.Fuzz(func(t *testing.T, text string, cut int) {
		text = strings.ToValidUTF8(text, "")
		cut = min(max(cut, 0), len(text))
		var plain, encoded strings.Builder
		out := Inert(&plain)
		_, _ = out.Write([]byte(text[:cut]))
		_, _ = out.Write([]byte(text[cut:]))
		got := plain.String()
		if command.MatchString(got) || strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(text, " ", "") {
			t.Errorf("%q became %q", text, got)
		}
		if text == harmless && got != text {
			t.Errorf("harmless text became %q", got)
		}

		var decoded string
		if err := json.MarshalWrite(&inertJSON{out: &encoded}, text); err != nil {
			t.Fatal(err)
		}
		err := json.Unmarshal([]byte(encoded.String()), &decoded)
		if err != nil || decoded != text || strings.Contains(encoded.String(), "##[") {
			t.Errorf("%q became the JSON %s", text, &encoded)
		}
	})
}
