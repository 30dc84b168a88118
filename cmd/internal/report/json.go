package report

import (
	"bufio"
	"strconv"
	"unicode/utf8"

	"encoding/json/jsontext"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules/fspath"
)

// lineReach is how much of a line "lines" holds on either side of a match, so
// that a one-line bundle is not written out once per finding.
const lineReach = 1000

// jsonFormat writes the fields of `ast-grep scan --json`, and the prompt. It
// appends bytes, since reflection would cost more than a cached scan does.
type jsonFormat struct {
	dir   string
	array bool
	count int
	file  *source.File
	bytes []byte
}

func (j *jsonFormat) add(out *bufio.Writer, found *finding.Finding) {
	j.bytes, j.file = j.bytes[:0], found.File
	if j.file == nil {
		j.file = source.New("", nil)
	}
	if j.array && j.count == 0 {
		j.raw("[\n")
	} else if j.array {
		j.raw(",\n")
	}
	j.finding(found)
	if j.count++; !j.array {
		j.raw("\n")
	}
	out.Write(j.bytes)
}

func (j *jsonFormat) end(out *bufio.Writer, _ []finding.Notice) {
	if j.array && j.count == 0 {
		out.WriteString("[]\n")
	} else if j.array {
		out.WriteString("\n]\n")
	}
}

func (j *jsonFormat) finding(found *finding.Finding) {
	lines := j.file.Widen(found.Span, lineReach)
	j.node(found.Span)
	j.text(`,"file":`, fspath.Relative(j.dir, found.Path()))
	j.code(`,"lines":`, lines)
	j.number(`,"charCount":{"leading":`, utf8.RuneCount(j.file.Text[lines.Start:found.Span.Start]))
	j.number(`,"trailing":`, utf8.RuneCount(j.file.Text[found.Span.End:lines.End]))
	j.raw("}")
	if len(found.Fixes) > 0 {
		j.text(`,"replacement":`, found.Fixes[0].Text)
		j.offsets(`,"replacementOffsets":`, found.Fixes[0].Span)
	}
	j.text(`,"language":`, found.Language)
	j.variables(found.Variables)
	j.text(`,"ruleId":`, found.Rule.ID)
	j.text(`,"severity":`, found.Rule.Severity.String())
	if found.Rule.Note == "" {
		j.raw(`,"note":null`)
	} else {
		j.text(`,"note":`, found.Rule.Note)
	}
	j.text(`,"message":`, found.Message)
	j.text(`,"prompt":`, found.Prompt)
	if found.Output != "" {
		j.text(`,"output":`, found.Output)
	}
	j.labels(found.Labels)
	j.raw("}")
}

func (j *jsonFormat) variables(variables []finding.Variable) {
	if len(variables) == 0 {
		return
	}
	j.raw(`,"metaVariables":{"single":{`)
	for _, v := range variables {
		if !v.Many && !v.Derived {
			j.key(v.Name)
			j.node(v.Spans[0])
			j.raw("}")
		}
	}
	j.raw(`},"multi":{`)
	for _, v := range variables {
		if v.Many {
			j.key(v.Name)
			j.raw("[")
			for _, span := range v.Spans {
				j.comma()
				j.node(span)
				j.raw("}")
			}
			j.raw("]")
		}
	}
	j.raw(`},"transformed":{`)
	for _, v := range variables {
		if v.Derived {
			j.key(v.Name)
			j.text("", v.Text)
		}
	}
	j.raw("}}")
}

func (j *jsonFormat) labels(labels []finding.Label) {
	j.raw(`,"labels":[`)
	for _, label := range labels {
		j.comma()
		j.node(label.Span)
		if label.Message != "" {
			j.text(`,"message":`, label.Message)
		}
		if label.Primary {
			j.raw(`,"style":"primary"}`)
		} else {
			j.raw(`,"style":"secondary"}`)
		}
	}
	j.raw("]")
}

// node opens an object with a span's text and range, and leaves it open.
func (j *jsonFormat) node(span source.Span) {
	start, end := j.file.Position(span.Start), j.file.Position(span.End)
	j.code(`{"text":`, span)
	j.offsets(`,"range":{"byteOffset":`, span)
	j.number(`,"start":{"line":`, start.Line)
	j.number(`,"column":`, start.Column)
	j.number(`},"end":{"line":`, end.Line)
	j.number(`,"column":`, end.Column)
	j.raw("}}")
}

func (j *jsonFormat) offsets(prefix string, span source.Span) {
	j.raw(prefix)
	j.number(`{"start":`, span.Start)
	j.number(`,"end":`, span.End)
	j.raw("}")
}

func (j *jsonFormat) key(name string) {
	j.comma()
	j.text("", name)
	j.raw(":")
}

// comma separates an item from the one before it, if there is one.
func (j *jsonFormat) comma() {
	if last := j.bytes[len(j.bytes)-1]; last != '{' && last != '[' {
		j.raw(",")
	}
}

func (j *jsonFormat) raw(text string) { j.bytes = append(j.bytes, text...) }

func (j *jsonFormat) number(prefix string, n int) {
	j.bytes = strconv.AppendInt(append(j.bytes, prefix...), int64(n), 10)
}

// text and code drop AppendQuote's error, which only says that it replaced
// bytes that are not UTF-8.
func (j *jsonFormat) text(prefix, text string) {
	j.bytes, _ = jsontext.AppendQuote(append(j.bytes, prefix...), text)
}

func (j *jsonFormat) code(prefix string, span source.Span) {
	j.bytes, _ = jsontext.AppendQuote(append(j.bytes, prefix...), j.file.Slice(span))
}
