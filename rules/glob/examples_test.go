package glob

import (
	"strings"
	"testing"
)

func TestExamples(t *testing.T) {
	for pattern, want := range map[string]string{
		"push": "push", ".env*": ".env_", "*.{pem,k{ey,db}}": "_.pem _.key _.pem _.kdb", "v[0-9]?": "v0x",
		"[!a]b": "!b", `a\*`: "", "a]": "",
	} {
		if got := strings.Join(Glob{Pattern: pattern}.Examples("_"), " "); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}
