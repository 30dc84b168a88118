package report

import (
	"fmt"
	"io"
	"strings"
	"time"
)

const (
	progressDelay    = 300 * time.Millisecond // a shorter run shows no bar
	progressInterval = 100 * time.Millisecond
	progressCells    = 30
)

// Progress draws a bar on a terminal while a run is long. It is drawn here
// because the libraries for it do work at start-up, which every hook would pay.
type Progress struct {
	terminal    io.Writer
	total, done int
	due         time.Time
	drawn       bool
}

// NewProgress starts a count of files. With a nil terminal it draws nothing.
func NewProgress(terminal io.Writer, total int) *Progress {
	return &Progress{terminal: terminal, total: total, due: time.Now().Add(progressDelay)}
}

// Step counts one more file.
func (p *Progress) Step() {
	if p.done++; p.terminal == nil || time.Now().Before(p.due) {
		return
	}
	full := progressCells * min(p.done, p.total) / max(p.total, 1)
	fmt.Fprintf(p.terminal, "\r[%-*s] %d/%d files", progressCells, strings.Repeat("=", full), p.done, p.total)
	p.due, p.drawn = time.Now().Add(progressInterval), true
}

// Clear takes the bar off the screen until it is next due.
func (p *Progress) Clear() {
	if p.drawn {
		fmt.Fprint(p.terminal, "\r\x1b[K")
		p.drawn = false
	}
}
