package judge

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"kelpie/engine/source"
	"kelpie/rules"
)

const (
	usualContext = 3
	// maxRow is the most of one line that a row holds; a longer line takes several.
	maxRow = 4 << 10
)

// A piece is as much of one file's diff as fits in a call.
type piece struct {
	*Case
	rules []*rules.Rule // those that are still to be asked
	rows  []row
	text  string
}

// A row is a line of a diff.
type row struct {
	mark byte // '+', '-' or ' '
	line int  // in the new file, from 1; for a removed line, the one now in its place
	text string
}

func (c *Case) file() *source.File { return cmp.Or(c.After, c.Before) }

// cut leaves out the changes that cannot matter, and splits the rest.
func cut(cases []Case) (pieces []*piece) {
	for i := range cases {
		c := &cases[i]
		asked, context := slices.Clone(c.Rules), 0
		if isNotCode(c.Name) {
			asked = slices.DeleteFunc(asked, func(rule *rules.Rule) bool { return len(rule.Files) == 0 })
		}
		for _, rule := range asked {
			context = max(context, rule.Prose.Context)
		}
		if before, after := normal(c.Before), normal(c.After); len(asked) > 0 && !sameButForBlanks(before, after) {
			pieces = append(pieces, split(c, asked, rowsOf(before, after, usualContext+context))...)
		}
	}
	return pieces
}

// isNotCode picks out files that tools write, which only a rule with files of its own can mean.
func isNotCode(name string) bool {
	name = strings.ToLower(path.Base(name))
	return slices.Contains([]string{".lock", ".sum", ".map"}, path.Ext(name)) || strings.Contains(name, ".min.") ||
		name == "package-lock.json" || name == "pnpm-lock.yaml"
}

// normal is a file's text with one kind of line end, on every line.
func normal(file *source.File) []byte {
	if file == nil {
		return nil
	}
	var text []byte
	for line := range bytes.Lines(bytes.TrimPrefix(file.Text, []byte(source.BOM))) {
		text = append(append(text, bytes.TrimRight(line, " \t\r\n")...), '\n')
	}
	return text
}

// sameButForBlanks lets indentation count, since some languages mean something by it.
func sameButForBlanks(before, after []byte) bool {
	isLineEnd := func(r rune) bool { return r == '\n' }
	return slices.EqualFunc(bytes.FieldsFunc(before, isLineEnd), bytes.FieldsFunc(after, isLineEnd), bytes.Equal)
}

// rowsOf returns the changed lines, each run with context lines on either side.
func rowsOf(before, after []byte, context int) (rows []row) {
	line, offset := 1, 0
	add := func(mark byte, text []byte) {
		for next := range bytes.Lines(text) {
			if rows = append(rows, row{mark, line, string(next[:len(next)-1])}); mark != '-' {
				line++
			}
		}
	}
	for _, edit := range source.ChangedLines(before, after) {
		add(' ', before[offset:edit.Start])
		add('-', before[edit.Start:edit.End])
		add('+', []byte(edit.New))
		offset = edit.End
	}
	add(' ', before[offset:])

	near := make([]bool, len(rows))
	for range 2 { // forwards, then backwards
		reach := 0
		for i := range rows {
			if rows[i].mark != ' ' {
				reach = min(context, len(rows)) + 1
			}
			near[i], reach = near[i] || reach > 0, reach-1
		}
		slices.Reverse(rows)
		slices.Reverse(near)
	}
	kept := rows[:0]
	for i, next := range rows {
		if near[i] {
			kept = append(kept, next)
		}
	}
	return kept
}

func split(c *Case, asked []*rules.Rule, rows []row) (pieces []*piece) {
	var held []row
	var text strings.Builder
	flush := func() {
		if slices.ContainsFunc(held, func(r row) bool { return r.mark != ' ' }) {
			pieces = append(pieces, &piece{c, asked, held, text.String()})
		}
		held = nil
		text.Reset()
	}
	for i, whole := range rows {
		if i > 0 && whole.line > rows[i-1].line+1 {
			text.WriteString("...\n")
		}
		for _, part := range whole.parts() {
			if text.Len()+len(part.text) > maxCall-maxRow {
				flush()
			}
			held = append(held, part)
			fmt.Fprintf(&text, "%c%5d | %s\n", part.mark, part.line, part.text)
		}
	}
	flush()
	return pieces
}

func (r row) parts() (parts []row) {
	for len(r.text) > maxRow {
		end := maxRow
		for end > maxRow-utf8.UTFMax && !utf8.RuneStart(r.text[end]) {
			end--
		}
		parts, r.text = append(parts, row{r.mark, r.line, r.text[:end]}), r.text[end:]
	}
	return append(parts, r)
}
