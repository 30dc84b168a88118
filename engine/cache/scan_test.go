package cache

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"kelpie/engine/finding"
	"kelpie/engine/names"
	"kelpie/engine/source"
	"kelpie/rules"
)

// checker finds one fully furnished finding in any file that says "bad".
type checker struct {
	rule   *rules.Rule
	checks int
}

func (c *checker) Fingerprint(string) uint64         { return 1 }
func (c *checker) Holds(string, names.Premises) bool { return true }
func (c *checker) Rule(string) *rules.Rule           { return c.rule }

func (c *checker) Read(path string) (*source.File, error) {
	return source.Read(path, 100)
}

func (c *checker) Check(file *source.File) (_ finding.Result, none names.Premises) {
	if c.checks++; string(file.Text) != "bad" {
		return finding.Result{}, none
	}
	span := source.Span{Start: 1, End: 2}
	return finding.Result{Findings: []finding.Finding{
		{
			Rule:     c.rule,
			File:     file,
			Span:     span,
			Language: "Go",
			Message:  c.rule.Message,
			Prompt:   "its own",
			Fixes:    []finding.Fix{{Title: "t", Span: span, Text: "x"}},
			Labels:   []finding.Label{{Span: span, Primary: true, Message: "l"}},
			Variables: []finding.Variable{
				{Name: "A", Spans: []source.Span{span}, Many: true},
				{Name: "B", Derived: true, Text: "b"},
			},
		},
	}}, none
}

func setUp(t *testing.T) (c *checker, write func(string), scan func() []finding.Finding) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	c, path := &checker{rule: &rules.Rule{ID: "r", Message: "m"}}, filepath.Join(t.TempDir(), "a")
	write = func(text string) {
		long := time.Unix(1e9, 1)
		if os.WriteFile(path, []byte(text), 0o644) != nil || os.Chtimes(path, long, long) != nil {
			t.Fatal("cannot write", path)
		}
	}
	return c, write, func() []finding.Finding {
		store := OpenScan(nil)
		defer store.Save()
		return store.Check(c, path).Findings
	}
}

func TestFindingsComeBackWhole(t *testing.T) {
	c, write, scan := setUp(t)
	write("bad")
	if diff := cmp.Diff(scan(), scan(), cmpopts.IgnoreUnexported(source.File{})); diff != "" || c.checks != 1 {
		t.Errorf("%d checks, and a difference of:\n%s", c.checks, diff)
	}
}

func TestAnEditOfTheSameSizeAndTimeIsSeen(t *testing.T) {
	_, write, scan := setUp(t)
	for round := range 50 {
		write([]string{"ok!", "bad"}[round%2])
		if got := len(scan()); got != round%2 {
			t.Fatalf("round %d: %d findings", round, got)
		}
	}
}

func TestACorruptCacheIsIgnored(t *testing.T) {
	_, write, scan := setUp(t)
	write("bad")
	scan()
	path := OpenScan(nil).path
	whole, _ := os.ReadFile(path)
	for cut := range whole {
		flipped := append([]byte{}, whole...)
		flipped[cut] ^= 0x81
		for _, damaged := range [][]byte{whole[:cut], flipped} {
			if err := os.WriteFile(path, damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			if found := scan(); len(found) != 1 || found[0].Prompt != "its own" {
				t.Fatalf("damage at %d gave %v", cut, found)
			}
		}
	}
}
