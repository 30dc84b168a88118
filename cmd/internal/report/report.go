// Package report writes findings in the formats of `kelpie check`.
//
// A format only lays out what the engine found. In every one, users' text
// stays text: it cannot steer a terminal, end a JSON string or begin a command.
package report

import (
	"bufio"
	"io"

	"kelpie/engine/finding"
	"kelpie/rules"
)

// Formats are the names that New takes.
var Formats = []string{"text", "agent", "github", "sarif", "json", "jsonl"}

// Options say where and how a Report writes.
type Options struct {
	Dir     string // paths are shown from here
	Top     string // the repository's top, from which CI services expect paths
	Color   bool
	Version string
}

// A format writes findings as they come, so that memory does not grow with them.
type format interface {
	add(out *bufio.Writer, found *finding.Finding)
	end(out *bufio.Writer, notices []finding.Notice)
}

// A Report is one run's output.
type Report struct {
	out    *bufio.Writer
	format format
}

// New starts a report in the named format.
func New(name string, out io.Writer, options Options) (*Report, error) {
	r := &Report{}
	switch name {
	case "text":
		r.format, out = &text{Options: options}, Inert(out)
	case "agent":
		r.format, out = &agent{dir: options.Dir}, Inert(out)
	case "github":
		r.format = github{options.Top}
	case "sarif":
		r.format, out = &sarif{Options: options, index: map[string]int{}}, &inertJSON{out: out}
	case "json", "jsonl":
		r.format, out = &jsonFormat{dir: options.Dir, array: name == "json"}, &inertJSON{out: out}
	default:
		return nil, rules.Unknown("format", name, Formats)
	}
	r.out = bufio.NewWriterSize(out, 64<<10)
	return r, nil
}

// Add writes findings.
func (r *Report) Add(findings []finding.Finding) {
	for i := range findings {
		r.format.add(r.out, &findings[i])
	}
}

// Flush shows what was added so far.
func (r *Report) Flush() error { return r.out.Flush() }

// Close ends the report. Formats that CI services read also carry the notices.
func (r *Report) Close(notices []finding.Notice) error {
	r.format.end(r.out, notices)
	return r.Flush()
}

// agent is the correction that a hook would send.
type agent struct {
	dir      string
	findings []finding.Finding
}

func (a *agent) add(_ *bufio.Writer, found *finding.Finding) { a.findings = append(a.findings, *found) }

func (a *agent) end(out *bufio.Writer, _ []finding.Notice) {
	if len(a.findings) > 0 {
		lead := "kelpie: " + finding.Plural(len(a.findings), "finding") + ". Errors must be fixed; the rest is advice."
		out.WriteString(finding.Feedback(lead, a.findings, a.dir) + "\n")
	}
}
