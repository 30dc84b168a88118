// Package notebook shows the code cells of a Jupyter notebook as one source
// file, and maps places in that file back to the notebook's own bytes.
package notebook

import (
	"errors"
	"path/filepath"
	"strings"

	"encoding/json/jsontext"

	"github.com/tidwall/gjson"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// Language is the language that is read from notebooks.
func Language() *syntax.Language { return syntax.ForFile("cells.py", nil) }

// Is reports whether a path names a notebook.
func Is(path string) bool { return strings.EqualFold(filepath.Ext(path), ".ipynb") }

// Code is a notebook's code cells, one after another.
type Code struct {
	*source.File
	notebook *source.File
	offsets  []int32       // in the notebook, of each byte of the code and of its end
	cells    []source.Span // in the code, of each cell of any type
}

// Read extracts the code of a Python notebook. Any other has none.
func Read(notebook *source.File) (*Code, error) {
	text := strings.TrimPrefix(string(notebook.Text), source.BOM)
	// Unlike gjson's own check, this one bounds the depth.
	if strings.TrimSpace(text) != "" && !jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		return nil, errors.New("the notebook is not valid JSON")
	}
	var code []byte
	var offsets []int32
	var cells []source.Span
	if language := gjson.Get(text, "metadata.kernelspec.language").String(); language == "" || strings.EqualFold(language, "python") {
		for _, cell := range gjson.Get(text, "cells").Array() {
			cells = append(cells, source.Span{Start: len(code), End: len(code)})
			if cell.Get("cell_type").String() != "code" {
				continue
			}
			end := 0
			for _, part := range cell.Get("source").Array() { // a lone string is a list of one
				if part.Type == gjson.String {
					start := len(notebook.Text) - len(text) + part.Index
					code, offsets = appendString(code, offsets, part.Raw, start)
					end = start + len(part.Raw) - 1
				}
			}
			if cells[len(cells)-1].End = len(code); end > 0 {
				code, offsets = append(code, '\n'), append(offsets, int32(end))
			}
		}
	}
	if len(offsets) > 0 {
		offsets = append(offsets, offsets[len(offsets)-1])
	}
	return &Code{source.New(notebook.Path, code), notebook, offsets, cells}, nil
}

// Line returns the number of one of a cell's lines in the code, or 0 if it has no such line. All count from 1.
func (c *Code) Line(cell, line int) int {
	if cell < 1 || cell > len(c.cells) || line < 1 {
		return 0
	}
	span := c.cells[cell-1]
	if line += c.LineOf(span.Start); span.Start == span.End || line > c.LineOf(span.End)+1 {
		return 0
	}
	return line
}

// appendString adds the bytes that a quoted JSON string decodes to, and the place of each.
func appendString(code []byte, offsets []int32, quoted string, start int) ([]byte, []int32) {
	for i := 1; i < len(quoted)-1; {
		written := quoted[i : i+1]
		decoded := written
		if written == `\` {
			written = quoted[i : i+escapeLength(quoted[i:])]
			decoded = gjson.Parse(`"` + written + `"`).Str
		}
		for range len(decoded) {
			offsets = append(offsets, int32(start+i))
		}
		code, i = append(code, decoded...), i+len(written)
	}
	return code, offsets
}

// escapeLength takes a surrogate pair for one escape.
func escapeLength(text string) int {
	const unit = len(`\u0000`)
	if text[1] != 'u' {
		return 2
	}
	if len(text) > 2*unit {
		if high, low := strings.ToLower(text[:4]), strings.ToLower(text[unit:unit+4]); `\ud8` <= high && high <= `\udb` && `\udc` <= low && low <= `\udf` {
			return 2 * unit
		}
	}
	return unit
}

// Restore points findings in the code at the notebook. They lose their fixes,
// which would be code in the middle of JSON.
func (c *Code) Restore(findings []finding.Finding) {
	for i := range findings {
		if found := &findings[i]; found.File == c.File {
			found.File, found.Span, found.Mark.Code = c.notebook, c.span(found.Span), c.span(found.Mark.Code)
			found.Fixes, found.Labels, found.Variables = nil, nil, nil
		}
	}
}

func (c *Code) span(span source.Span) source.Span {
	if len(c.offsets) == 0 {
		return source.Span{}
	}
	return source.Span{Start: int(c.offsets[span.Start]), End: int(c.offsets[span.End])}
}
