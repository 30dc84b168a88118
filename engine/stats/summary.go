package stats

import (
	"cmp"
	"slices"
	"time"
)

// A Summary is the log, added up. It holds nothing about any one hook.
type Summary struct {
	Hooks int
	Rules Tallies

	first, last int64
	toolCalls   int
	interrupted map[string]int // by rule, the hooks round a tool in which it fired
	timings     map[release][]int64
	releases    []string // in the order that they were first seen
}

type release struct {
	version string
	event   Event
}

// Add takes in an entry.
func (s *Summary) Add(entry Entry) {
	if s.Hooks++; s.Hooks == 1 {
		s.first, s.interrupted, s.timings = entry.Time, map[string]int{}, map[release][]int64{}
	}
	s.last = entry.Time
	if entry.Event == BeforeTool {
		s.toolCalls++
	}
	for id, tally := range entry.Rules {
		s.Rules.Add(id, tally)
		if tally.Fired > 0 && (entry.Event == BeforeTool || entry.Event == AfterTool) {
			s.interrupted[id]++
		}
	}
	if !slices.Contains(s.releases, entry.Kelpie) {
		s.releases = append(s.releases, entry.Kelpie)
	}
	key := release{entry.Kelpie, entry.Event}
	s.timings[key] = append(s.timings[key], entry.Micros)
}

// Days returns how many days lie between the first entry and the last, counting both.
func (s *Summary) Days() int {
	if s.Hooks == 0 {
		return 0
	}
	const seconds = int64(day / time.Second)
	return int(s.last/seconds-s.first/seconds) + 1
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
func (s *Summary) Noise(id string) string {
	tally := s.Rules[id]
	switch unfixed := tally.Suppressed + tally.Left; {
	case unfixed > tally.Fixed && unfixed+tally.Fixed >= fewestOutcomes:
		return "its findings are more often suppressed or left than fixed"
	case s.interrupted[id] >= fewestInterruptions && s.interrupted[id]*4 >= cmp.Or(s.toolCalls, s.Hooks):
		return "it fires on at least one tool call in four"
	}
	return ""
}

// Silent reports whether a rule that was last changed at a time has had every
// chance to fire since, and has not.
func (s *Summary) Silent(id string, changed time.Time) bool {
	return s.Rules[id].Fired == 0 && s.Hooks >= fewestHooks && s.last-max(s.first, changed.Unix()) >= int64(fewestDays*day/time.Second)
}
