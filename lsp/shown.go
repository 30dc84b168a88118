package lsp

import (
	"go.lsp.dev/uri"
)

// resends is how many workspace reports in a row give a file in full after it is closed. VS Code drops what
// it hears of a file that it is still closing, yet keeps the report's id.
const resends = 3

// shown is what the client may be showing for texts that are not open. Only the server can know: a client that
// pulls names no file whose last report came while it was open. The server's mutex guards it.
type shown struct {
	pulls bool
	ids   map[uri.URI]string // of the last report, unless that was empty
	owed  map[uri.URI]int    // how many more reports must be full ones
}

func newShown(pulls bool) *shown {
	return &shown{pulls: pulls, ids: map[uri.URI]string{}, owed: map[uri.URI]int{}}
}

func (s *shown) opened(parts ...*part) {
	for _, p := range parts {
		delete(s.ids, p.key)
		delete(s.ids, p.uri)
		delete(s.owed, p.key)
	}
}

func (s *shown) closed(parts ...*part) {
	for _, p := range parts {
		if s.pulls {
			s.owed[p.key] = resends
		} else {
			s.ids[p.uri] = "whatever it showed while open"
		}
	}
}

// fill adds an empty report for each text that may show something, and has nothing to show.
func (s *shown) fill(reports map[uri.URI]report) {
	empty := func(location uri.URI) {
		if _, ok := reports[location]; !ok {
			reports[location] = newReport(none)
		}
	}
	for location := range s.ids {
		empty(location)
	}
	for location := range s.owed {
		empty(location)
	}
}

// send notes a report, and says whether the client needs it in full, given the id that it is known to hold.
func (s *shown) send(location uri.URI, now report, held string) (full bool) {
	full = now.id != held || s.owed[location] > 0
	if s.ids[location] = now.id; now.isEmpty() {
		delete(s.ids, location)
	}
	if s.owed[location]--; s.owed[location] <= 0 {
		delete(s.owed, location)
	}
	return full
}
