// Package notebook shows the code cells of a Jupyter notebook as one source
// file, and maps places in that file back to the notebook's own bytes.
package notebook

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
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
	offsets  []int32 // in the notebook, of each byte of the code and of its end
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
	if language := gjson.Get(text, "metadata.kernelspec.language").String(); language == "" || strings.EqualFold(language, "python") {
		for _, cell := range gjson.Get(text, "cells").Array() {
			if cell.Get("cell_type").String() != "code" {
				continue
			}
			end := 0
			for _, part := range cell.Get("source").Array() { // a lone string is a list of one
				if part.Type == gjson.String {
					start := len(notebook.Text) - len(text) + part.Index
					code, offsets = append(code, part.Str...), appendOffsets(offsets, part.Raw, start)
					end = start + len(part.Raw) - 1
				}
			}
			if end > 0 {
				code, offsets = append(code, '\n'), append(offsets, int32(end))
			}
		}
	}
	if len(offsets) != len(code) {
		return nil, errors.New("the notebook has a broken \\u escape")
	}
	if len(offsets) > 0 {
		offsets = append(offsets, offsets[len(offsets)-1])
	}
	return &Code{source.New(notebook.Path, code), notebook, offsets}, nil
}

// appendOffsets adds the place of each byte that a quoted JSON string decodes to.
func appendOffsets(offsets []int32, quoted string, start int) []int32 {
	for i := 1; i < len(quoted)-1; {
		written, decoded := 1, 1
		if quoted[i] == '\\' && quoted[i+1] == 'u' {
			written = len(`\u0000`)
			if top := strings.ToLower(quoted[i+2 : i+4]); "d8" <= top && top <= "db" && strings.HasPrefix(quoted[i+written:], `\u`) {
				written *= 2 // a surrogate pair
			}
			decoded = len(gjson.Parse(`"` + quoted[i:i+written] + `"`).Str)
		} else if quoted[i] == '\\' {
			written = 2
		}
		for range decoded {
			offsets = append(offsets, int32(start+i))
		}
		i += written
	}
	return offsets
}

// Restore points findings in the code at the notebook. They lose their fixes,
// which would be code in the middle of JSON.
func (c *Code) Restore(findings []finding.Finding) {
	for i := range findings {
		found := &findings[i]
		found.File, found.Span, found.Fixes, found.Labels, found.Variables = c.notebook, c.span(found.Span), nil, nil, nil
	}
}

func (c *Code) span(span source.Span) source.Span {
	if len(c.offsets) == 0 {
		return source.Span{}
	}
	return source.Span{Start: int(c.offsets[span.Start]), End: int(c.offsets[span.End])}
}
