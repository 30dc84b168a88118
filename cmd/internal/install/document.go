package install

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"kelpie/engine/source"
	"kelpie/rules"
)

// A document is a JSON file that is changed by splicing its text, so that every
// byte outside a change stays as its owner wrote it. A value found in a
// document is good until the next change.
type document struct {
	file *source.File // as it was read
	text []byte       // as it is now, without a byte order mark
	root hujson.Value

	lineEnd, indent string // both empty for a file on one line
}

const space = " \t\r\n"

// parseDocument reads settings as strictly as their agent does. A blank file
// is an empty object.
func parseDocument(file *source.File, comments bool) (*document, error) {
	d := &document{file: file, text: bytes.TrimPrefix(file.Text, []byte(source.BOM))}
	d.lineEnd, d.indent = file.LineEnd(), "  "
	if err := file.Checkable(anySize); err != nil {
		return nil, rules.Problem{Place: rules.Place{File: file.Path}, Message: err.Error()}
	}
	if len(bytes.Trim(d.text, space)) == 0 {
		d.text = []byte("{}" + d.lineEnd)
	}
	strict := d.text
	if comments {
		var err error
		if strict, err = withoutComments(d.text); err != nil {
			// hujson gives the place only in its message.
			place := rules.Place{File: file.Path}
			_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &place.Line, &place.Column)
			message := fmt.Sprintf("this is not valid JSON: %v", errors.Unwrap(err))
			return nil, rules.Problem{Place: place, Message: message}
		}
	}
	err := json.Unmarshal(strict, new(jsontext.Value), jsontext.AllowDuplicateNames(true))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, d.fault(int(syntax.ByteOffset), "this is not valid JSON: %v", syntax.Err)
	}
	if err := d.splice(0, 0, ""); err != nil {
		return nil, err
	}
	if d.root.Value.Kind() != '{' {
		return nil, d.fault(d.root.StartOffset, "the settings are not a JSON object")
	}
	if members := entries(&d.root); len(members) > 0 {
		d.indent = d.indentAt(members[0].start)
		if !bytes.Contains(d.text[d.root.StartOffset:d.root.EndOffset], []byte("\n")) {
			d.lineEnd, d.indent = "", ""
		}
	}
	return d, nil
}

// withoutComments blanks comments and keeps every offset. Unlike hujson's
// Standardize it keeps a trailing comma, which no agent accepts.
func withoutComments(text []byte) ([]byte, error) {
	blanked := append(slices.Clone(text), '\n')
	root, err := hujson.Parse(blanked) // whose extras are parts of blanked
	if err != nil {
		return nil, err
	}
	blank := func(extra hujson.Extra) { copy(extra, bytes.Repeat([]byte(" "), len(extra))) }
	for value := range root.All() {
		blank(value.BeforeExtra)
		blank(value.AfterExtra)
		switch container := value.Value.(type) {
		case *hujson.Object:
			blank(container.AfterExtra)
		case *hujson.Array:
			blank(container.AfterExtra)
		}
	}
	return blanked, nil
}

// fault names a place in the file as it was read.
func (d *document) fault(offset int, format string, args ...any) error {
	at := d.file.Position(min(d.file.Line(0).Start+max(offset, 0), len(d.file.Text)))
	place := rules.Place{File: d.file.Path, Line: at.Line + 1, Column: at.Column + 1}
	return rules.Problem{Place: place, Message: fmt.Sprintf(format, args...)}
}

// bytes is the file to save.
func (d *document) bytes() []byte {
	return slices.Concat(d.file.Text[:d.file.Line(0).Start], d.text)
}

func (d *document) splice(start, end int, text string) (err error) {
	d.text = slices.Concat(d.text[:start], []byte(text), d.text[end:])
	// hujson wants a line end after a last comment.
	if d.root, err = hujson.Parse(append(slices.Clip(d.text), '\n')); err != nil {
		return fmt.Errorf("%s: %w", d.file.Path, err)
	}
	return nil
}

// An entry is an object's member or an array's element.
type entry struct {
	key   string
	start int
	value *hujson.Value
}

func entries(container *hujson.Value) (all []entry) {
	if container == nil {
		return nil
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i, member := range c.Members {
			all = append(all, entry{textOf(&member.Name), member.Name.StartOffset, &c.Members[i].Value})
		}
	case *hujson.Array:
		for i, element := range c.Elements {
			all = append(all, entry{"", element.StartOffset, &c.Elements[i]})
		}
	}
	return all
}

// find follows keys from a value. Of two equal keys the last counts, as it
// does for the agents.
func find(value *hujson.Value, keys ...string) *hujson.Value {
	for _, key := range keys {
		members := entries(value)
		value = nil
		for _, member := range members {
			if member.key == key {
				value = member.value
			}
		}
	}
	return value
}

func textOf(value *hujson.Value) string {
	if value != nil {
		if literal, ok := value.Value.(hujson.Literal); ok {
			return literal.String()
		}
	}
	return ""
}

func (d *document) raw(value *hujson.Value) string {
	return string(d.text[value.StartOffset:value.EndOffset])
}

func (d *document) indentAt(offset int) string {
	line := d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// format writes JSON in the file's own style, for a line indented by margin.
func (d *document) format(value, margin string) string {
	text := jsontext.Value(value)
	if d.lineEnd != "" {
		_ = text.Indent(jsontext.WithIndentPrefix(margin), jsontext.WithIndent(d.indent)) // each row's is valid
	}
	return strings.ReplaceAll(string(text), "\n", d.lineEnd)
}

// add puts a value last in a container, after any comment there. key is ""
// for an array.
func (d *document) add(container *hujson.Value, key, value string) error {
	siblings, closing := entries(container), container.EndOffset-1
	outer := d.indentAt(container.StartOffset)
	from, comma, margin := container.StartOffset+1, "", outer+d.indent
	if len(siblings) > 0 {
		last := siblings[len(siblings)-1]
		from, comma = last.value.EndOffset, ","
		if own := d.indentAt(last.start); own != outer {
			margin = own
		}
	}
	if d.lineEnd == "" {
		outer, margin = "", ""
	}
	comments := bytes.TrimRight(d.text[from:closing], space)
	end := from + len(comments)
	text := comma + string(comments) + d.lineEnd + margin
	if key != "" {
		text += `"` + key + `": `
	}
	text += d.format(value, margin)
	if len(siblings) == 0 && !bytes.Contains(d.text[end:closing], []byte("\n")) {
		text += d.lineEnd + outer
	}
	return d.splice(from, end, text)
}

func (d *document) replace(old *hujson.Value, text string) error {
	return d.splice(old.StartOffset, old.EndOffset, text)
}

// remove takes a value out of its container, and undoes add to the byte.
func (d *document) remove(container, value *hujson.Value) error {
	siblings := entries(container)
	index := slices.IndexFunc(siblings, func(e entry) bool { return e.value == value })
	start, end := siblings[index].start, value.EndOffset
	if index < len(siblings)-1 {
		rest := d.text[end+len(value.AfterExtra)+len(","):]
		return d.splice(start, len(d.text)-len(bytes.TrimLeft(rest, space)), string(value.AfterExtra))
	}
	comma, gap := container.StartOffset+1, container.StartOffset+1
	if index > 0 {
		previous := siblings[index-1].value
		comma = previous.EndOffset + len(previous.AfterExtra)
		gap = comma + len(",")
	}
	kept := d.text[gap:start]
	// A line comment keeps its line end unless another follows.
	trimmed := bytes.TrimRight(kept, space)
	if hujson.Extra(trimmed).IsValid() || d.text[end] == '\r' || d.text[end] == '\n' {
		kept = trimmed
	}
	return d.splice(comma, end, string(kept))
}
