package stats

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"kelpie/rules/seeded"
)

func readAll(t interface{ Fatal(...any) }) (entries []Entry) {
	if err := Read(func(entry Entry) { entries = append(entries, entry) }); err != nil {
		t.Fatal(err)
	}
	return entries
}

func TestAnyRuleIDSurvivesTheLog(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	seeded.Check(t, func(t *rapid.T) {
		tallies := rapid.MapOf(rapid.String(), rapid.Make[Tally]()).Draw(t, "rules")
		entry := Entry{time.Now().Unix(), "v1", Stop, 7, 9, tallies}
		_ = Clear()
		Record(entry)
		if diff := cmp.Diff([]Entry{entry}, readAll(t)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestParallelHooksAndACutLineLoseNothing(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	entry := Entry{Time: time.Now().Unix(), Event: AfterTool}
	Record(entry)
	if err := os.Truncate(fileOf(time.Now()), 20); err != nil {
		t.Fatal(err)
	}
	var hooks sync.WaitGroup
	for range 50 {
		hooks.Go(func() { Record(entry) })
	}
	hooks.Wait()
	if got := len(readAll(t)); got != 50 {
		t.Errorf("read %d entries, want 50", got)
	}
}

// plant makes the file of a past day, of a size.
func plant(t *testing.T, daysAgo int, size int64) string {
	t.Helper()
	when := time.Now().Add(-time.Duration(daysAgo) * day)
	path := fileOf(when)
	for _, err := range []error{
		os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600),
		os.Truncate(path, size), os.Chtimes(path, when, when),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return path
}

func kept(paths ...string) (present []bool) {
	for _, path := range paths {
		_, err := os.Stat(path)
		present = append(present, err == nil)
	}
	return present
}

func TestADaysFirstEntryDropsOldDays(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	old, recent := plant(t, Days, 1), plant(t, Days-1, 1)
	Record(Entry{Time: time.Now().Unix()})
	if diff := cmp.Diff([]bool{false, true}, kept(old, recent)); diff != "" {
		t.Error(diff)
	}
	old = plant(t, Days, 1)
	if Record(Entry{Time: time.Now().Unix()}); !kept(old)[0] {
		t.Error("a later entry of the day went through the folder")
	}
}

func TestGrowthDropsTheOldestDays(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	oldest, recent, today := plant(t, 2, 40e6), plant(t, 1, 40e6), plant(t, 0, 19e6-1)
	Record(Entry{Time: time.Now().Unix()})
	if diff := cmp.Diff([]bool{false, true, true}, kept(oldest, recent, today)); diff != "" {
		t.Error(diff)
	}
}

func TestLatenciesAreByVersionAndEvent(t *testing.T) {
	var summary Summary
	for micros := range int64(100) {
		summary.Add(Entry{Kelpie: "v2", Event: AfterTool, Micros: 100 - micros})
	}
	summary.Add(Entry{Kelpie: "v10", Event: Stop, Micros: 5})
	want := []Latency{{"v2", AfterTool, 100, 50, 95, 100}, {"v10", Stop, 1, 5, 5, 5}}
	if diff := cmp.Diff(want, summary.Latencies()); diff != "" {
		t.Error(diff)
	}
}

func TestFlagsNeedEvidence(t *testing.T) {
	var summary Summary
	start := time.Now().Add(-20 * day)
	for i := range 200 {
		entry := Entry{Time: start.Add(time.Duration(i) * 2 * time.Hour).Unix(), Event: BeforeTool}
		if i%4 == 0 {
			entry.Rules.Add("constant", Tally{Fired: 1})
		}
		if summary.Silent("quiet", start) {
			t.Fatalf("a rule is dead after only %d hooks", i)
		}
		summary.Add(entry)
	}
	summary.Add(Entry{Time: time.Now().Unix(), Event: Stop, Rules: Tallies{
		"ignored": {Fired: 5, Fixed: 2, Suppressed: 2, Left: 1}, "heeded": {Fired: 9, Fixed: 5, Left: 4},
		"new": {Fired: 4, Left: 4},
	}})
	noisy := map[string]bool{"constant": true, "ignored": true, "heeded": false, "new": false, "quiet": false}
	for id, want := range noisy {
		if got := summary.Noise(id); (got != "") != want {
			t.Errorf("Noise(%q) = %q", id, got)
		}
	}
	if !summary.Silent("quiet", start) || summary.Silent("quiet", time.Now().Add(-day)) ||
		summary.Silent("heeded", start) {
		t.Error("only an old rule that never fired is silent")
	}
}

func BenchmarkRecord(b *testing.B) {
	b.Setenv("XDG_STATE_HOME", b.TempDir())
	for b.Loop() {
		Record(Entry{Time: time.Now().Unix(), Kelpie: "v1", Event: AfterTool, Rules: Tallies{"no-print": {Fired: 1}}})
	}
}
