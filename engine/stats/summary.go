package stats

import (
	"cmp"
	"slices"
	"time"
)

// Totals are what one log, or a whole team's, adds up to.
type Totals struct {
	Hooks, ToolCalls int
	First, Last      int64 // Unix seconds; zero if they are not known
	Rules            Tallies
	Interruptions    map[string]int // by rule, the hooks round a tool in which it fired
}

// Include adds other totals to these.
func (t *Totals) Include(more Totals) {
	t.Hooks, t.ToolCalls = t.Hooks+more.Hooks, t.ToolCalls+more.ToolCalls
	t.First, t.Last = min(cmp.Or(t.First, more.First), cmp.Or(more.First, t.First)), max(t.Last, more.Last)
	for id, tally := range more.Rules {
		t.Rules.Add(id, tally)
	}
	for id, count := range more.Interruptions {
		t.interrupt(id, count)
	}
}

func (t *Totals) interrupt(id string, count int) {
	if t.Interruptions == nil {
		t.Interruptions = map[string]int{}
	}
	t.Interruptions[id] += count
}

// A Summary is the log, added up. It holds nothing about any one hook.
type Summary struct {
	Totals
	timings  map[release][]int64
	releases []string // in the order that they were first seen
}

type release struct {
	version string
	event   Event
}

// Add takes in an entry.
func (s *Summary) Add(entry Entry) {
	s.Include(Totals{Hooks: 1, First: entry.Time, Last: entry.Time, Rules: entry.Rules})
	if entry.Event == BeforeTool {
		s.ToolCalls++
	}
	for id, tally := range entry.Rules {
		if tally.Fired > 0 && (entry.Event == BeforeTool || entry.Event == AfterTool) {
			s.interrupt(id, 1)
		}
	}
	if !slices.Contains(s.releases, entry.Kelpie) {
		s.releases = append(s.releases, entry.Kelpie)
	}
	if s.timings == nil {
		s.timings = map[release][]int64{}
	}
	key := release{entry.Kelpie, entry.Event}
	s.timings[key] = append(s.timings[key], entry.Micros)
}

// Days returns how many days lie between the first entry and the last, counting both.
func (t *Totals) Days() int {
	if t.First == 0 {
		return 0
	}
	const seconds = int64(day / time.Second)
	return int(t.Last/seconds-t.First/seconds) + 1
}

// A Latency is how long one version took to answer one event.
type Latency struct {
	Version string `json:"version"`
	Event   Event  `json:"event"`
	Hooks   int    `json:"hooks"`
	Median  int64  `json:"medianMicros"`
	P95     int64  `json:"p95Micros"`
	Max     int64  `json:"maxMicros"`
}

// Latencies lists the versions in the order that they were used.
func (s *Summary) Latencies() []Latency {
	latencies := []Latency{}
	for _, version := range s.releases {
		for _, event := range []Event{Start, BeforeTool, AfterTool, Stop} {
			if times := s.timings[release{version, event}]; len(times) > 0 {
				slices.Sort(times)
				rank := func(percent int) int64 { return times[(len(times)*percent+99)/100-1] }
				latencies = append(latencies, Latency{version, event, len(times), rank(50), rank(95), rank(100)})
			}
		}
	}
	return latencies
}

// Below these, the log says too little to hold anything against a rule.
const (
	fewestOutcomes      = 5
	fewestInterruptions = 20
	fewestHooks         = 200
	fewestDays          = 14
)

// Noise says why a rule is noisy, or is empty if it is not.
func (t *Totals) Noise(id string) string {
	tally := t.Rules[id]
	switch unfixed := tally.Suppressed + tally.Left; {
	case unfixed > tally.Fixed && unfixed+tally.Fixed >= fewestOutcomes:
		return "its findings are more often suppressed or left than fixed"
	case t.Interruptions[id] >= fewestInterruptions && t.Interruptions[id]*4 >= cmp.Or(t.ToolCalls, t.Hooks):
		return "it fires on at least one tool call in four"
	}
	return ""
}

// Silent reports whether a rule that was last changed at a time has had every
// chance to fire since, and has not.
func (t *Totals) Silent(id string, changed time.Time) bool {
	return t.Rules[id].Fired == 0 && t.Hooks >= fewestHooks &&
		t.Last-max(t.First, changed.Unix()) >= int64(fewestDays*day/time.Second)
}
