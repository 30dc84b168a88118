package review

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"time"

	"kelpie/engine/source"
	"kelpie/engine/stats"
	"kelpie/rules"
	"kelpie/rules/bounded"
)

const (
	exportVersion = 1
	maxExport     = 64 << 20
	perRun        = "run"
)

// Usage is what hooks did in one repository: the person's own, and those of any teammates.
type Usage struct {
	stats.Totals
	latencies []stats.Latency
	logs      int
	days      int // the most of any one log, since an old export does not say which they were
}

// ReadUsage adds up the person's log and some exports. Of those that come from one log, only the latest counts.
func ReadUsage(top *rules.Set, exports []string) (*Usage, error) {
	var here, everywhere stats.Summary
	project := stats.ProjectOf(top)
	err := stats.Read(func(entry stats.Entry) {
		if entry.Project == project {
			here.Add(entry)
		}
		entry.Rules = nil
		everywhere.Add(entry)
	})
	if err != nil {
		return nil, err
	}
	var others []*Review
	for _, path := range exports {
		export, err := readExport(path)
		if err != nil {
			return nil, err
		}
		others = append(others, export)
	}
	slices.SortStableFunc(others, func(a, b *Review) int {
		return cmp.Or(cmp.Compare(b.Until, a.Until), cmp.Compare(b.Hooks, a.Hooks))
	})
	usage, counted := &Usage{latencies: []stats.Latency{}}, map[string]bool{stats.Name(): here.Hooks > 0}
	usage.add(here.Totals, here.Days(), everywhere.Latencies())
	for _, export := range others {
		if !counted[export.Log] {
			usage.add(export.totals(), export.Days, export.Latencies)
		}
		counted[export.Log] = true
	}
	return usage, nil
}

// add keeps the worst of each latency, since percentiles cannot be added up.
func (u *Usage) add(totals stats.Totals, days int, latencies []stats.Latency) {
	u.Include(totals)
	u.logs, u.days = u.logs+min(totals.Hooks, 1), max(u.days, days)
	for _, more := range latencies {
		index := slices.IndexFunc(u.latencies, func(l stats.Latency) bool {
			return l.Version == more.Version && l.Event == more.Event
		})
		if index < 0 {
			u.latencies = append(u.latencies, more)
			continue
		}
		l := &u.latencies[index]
		l.Hooks += more.Hooks
		l.Median, l.P95, l.Max = max(l.Median, more.Median), max(l.P95, more.P95), max(l.Max, more.Max)
	}
}

func (u *Usage) review() *Review {
	review := &Review{
		Version: exportVersion, Log: stats.Name(), Days: max(u.Days(), u.days), Hooks: u.Hooks, ToolCalls: u.ToolCalls,
		Rules: []Rule{}, Latencies: u.latencies, logs: u.logs,
	}
	if u.Last > 0 {
		review.Until = time.Unix(u.Last, 0).UTC().Format(time.DateOnly)
	}
	return review
}

func (u *Usage) row(id string) Rule {
	tally := u.Rules[id]
	row := Rule{
		ID: id, Fired: tally.Fired, Fixed: tally.Fixed, Suppressed: tally.Suppressed, Left: tally.Left,
		Interruptions: u.Interruptions[id], Runs: tally.Runs,
	}
	if tally.Runs > 0 {
		row.Cost, row.Per = tally.Micros/int64(tally.Runs), perRun
	}
	return row
}

// totals undoes review and row.
func (r *Review) totals() stats.Totals {
	totals := stats.Totals{Hooks: r.Hooks, ToolCalls: r.ToolCalls, Interruptions: map[string]int{}}
	if last, err := time.Parse(time.DateOnly, r.Until); err == nil {
		totals.First, totals.Last = last.AddDate(0, 0, 1-r.Days).Unix(), last.Unix()
	}
	for _, row := range r.Rules {
		tally := stats.Tally{Fired: row.Fired, Fixed: row.Fixed, Suppressed: row.Suppressed, Left: row.Left}
		if row.Per == perRun {
			tally.Runs = max(row.Runs, 1)
			tally.Micros = row.Cost * int64(tally.Runs)
		}
		if tally != (stats.Tally{}) {
			totals.Rules.Add(row.ID, tally)
			totals.Interruptions[row.ID] += row.Interruptions
		}
	}
	return totals
}

func readExport(path string) (*Review, error) {
	text, err := bounded.ReadFile(path, maxExport, "nothing")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	export, err := decodeExport(text)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + bytes.Count(text[:min(int(syntax.ByteOffset), len(text))], []byte("\n"))
		path, err = fmt.Sprintf("%s:%d", path, line), errors.New("it is not valid JSON")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; give what `kelpie stats export` prints", path, err)
	}
	return export, nil
}

// count is a number that no sum of logs can make overflow or negative.
func count(from *jsontext.Decoder, n *int) error {
	var read uint32
	err := json.UnmarshalDecode(from, &read)
	*n = int(read)
	return err
}

func decodeExport(text []byte) (*Review, error) {
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is UTF-16 or not text, and must be UTF-8")
	}
	var export Review
	text = bytes.TrimPrefix(text, []byte(source.BOM))
	err := json.Unmarshal(text, &export, json.WithUnmarshalers(json.UnmarshalFromFunc(count)))
	_, malformed := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case malformed:
		return nil, err
	case export.Version > exportVersion:
		return nil, fmt.Errorf("it has version %d, which needs a newer kelpie", export.Version)
	case err != nil || export.Version == 0 || export.Rules == nil:
		return nil, errors.New("it is no export")
	}
	if export.Log == "" {
		export.Log = fmt.Sprint(export)
	}
	return &export, nil
}
