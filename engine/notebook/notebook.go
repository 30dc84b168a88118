// Package notebook shows the code cells of a Jupyter notebook as one source
// file, and maps places in that file back to the notebook's own bytes.
package notebook

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"path/filepath"
	"strings"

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
	Cells []source.Span // each without the line end that parts it from the next

	notebook *source.File  // nil if the cells came from an editor
	offsets  []int32       // in the notebook, of each byte of the code and of its end
	numbered []source.Span // as Cells, with an empty span for each cell of another type
}

// Read extracts the code of a Python notebook. Any other has none. What Join made is its own code.
func Read(notebook *source.File) (*Code, error) {
	if bytes.HasPrefix(notebook.Text, []byte(joined)) {
		return &Code{File: notebook}, nil
	}
	text := strings.TrimPrefix(string(notebook.Text), source.BOM)
	// Unlike gjson's own check, this one bounds the depth.
	valid := jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if !valid && strings.TrimSpace(text) != "" {
		return nil, errors.New("the notebook is not valid JSON")
	}
	c, code := &Code{notebook: notebook}, []byte(nil)
	language := gjson.Get(text, "metadata.kernelspec.language").String()
	for _, cell := range gjson.Get(text, "cells").Array() {
		c.numbered = append(c.numbered, source.Span{})
		if cell.Get("cell_type").String() != "code" || language != "" && !strings.EqualFold(language, "python") {
			continue
		}
		first, end := len(code), 0
		for _, part := range cell.Get("source").Array() { // a lone string is a list of one
			if part.Type == gjson.String {
				start := len(notebook.Text) - len(text) + part.Index
				code, c.offsets = appendString(code, c.offsets, part.Raw, start)
				end = start + len(part.Raw) - 1
			}
		}
		span := source.Span{Start: first, End: len(code)}
		if c.Cells, c.numbered[len(c.numbered)-1] = append(c.Cells, span), span; len(code) > first {
			code, c.offsets = append(code, '\n'), append(c.offsets, int32(end))
		}
	}
	if len(c.offsets) > 0 {
		c.offsets = append(c.offsets, c.offsets[len(c.offsets)-1])
	}
	c.File = source.New(notebook.Path, code)
	return c, nil
}

// Line returns the number of one of a cell's lines in the code, or 0 if it has no such line. All count from 1.
func (c *Code) Line(cell, line int) int {
	if cell < 1 || cell > len(c.numbered) || line < 1 {
		return 0
	}
	span := c.numbered[cell-1]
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
		high, low := strings.ToLower(text[:4]), strings.ToLower(text[unit:unit+4])
		if `\ud8` <= high && high <= `\udb` && `\udc` <= low && low <= `\udf` {
			return 2 * unit
		}
	}
	return unit
}

// Restore points findings in the code at the notebook. They lose their fixes,
// which would be code in the middle of JSON.
func (c *Code) Restore(findings []finding.Finding) {
	if c.notebook == nil {
		return
	}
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
