package suppress

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// maxStack is how many lines of comments may part a directive from its code.
const maxStack = 50

// A reader finds the directives in a file's comments, and the lines that each is for.
type reader struct {
	file        *source.File
	tree        *syntax.Tree // nil without a grammar
	comments    []comment    // in order
	skipsBlanks bool         // blank lines stand between all blocks, as in Markdown
	code        map[int]source.Span
}

func (r *reader) directives() (directives []Directive) {
	for i, c := range r.comments {
		if !Mentioned(r.file.Slice(c.Span)) {
			continue
		}
		text := string(r.file.Slice(c.Span))
		parts, alone := remarks(text), r.holdsOnlyComments(r.file.LineOf(c.Start))
		first := body(text[:parts[0].End])
		for k, part := range parts {
			said := body(text[part.Start:part.End])
			d, ok := parse(said)
			// A later remark on a line of comment may be part of some code that was commented out.
			if !ok || k > 0 && alone && !instructsATool(first) {
				continue
			}
			d.Span, d.shared = extent(text, parts, k), instructsATool(d.Reason)
			d.Span.Start, d.Span.End = c.Start+d.Span.Start, c.Start+d.Span.End
			if k+1 < len(parts) {
				if next := body(text[part.End:parts[k+1].End]); d.Reason == "" && !instructsATool(next) {
					d.Reason = next
				}
			} else if alone && d.Word == Word {
				r.unwrap(&d, said, i)
			}
			r.place(&d, c)
			directives = append(directives, d)
		}
	}
	return directives
}

// extent is the part of a comment that can go with one of its remarks, and leave the others a comment.
func extent(text string, parts []source.Span, k int) source.Span {
	span := parts[k]
	said := body(text[span.Start:span.End])
	start := span.Start + strings.Index(text[span.Start:], said)
	switch {
	case len(parts) == 1:
	case k == 0 && !strings.HasPrefix(text[span.End:], text[:1]) || k == 0 && strings.HasPrefix(text, "/*"):
		span.Start = start
	case k == len(parts)-1:
		span.End = start + len(said)
	}
	return span
}

// unwrap reads the rest of a directive's ids and reason from the comments below it.
func (r *reader) unwrap(d *Directive, said string, i int) {
	for _, next := range r.comments[i+1 : min(i+maxStack, len(r.comments))] {
		line, text := r.file.LineOf(next.Start), string(r.file.Slice(next.Span))
		more := body(text)
		goesOn := d.Reason != "" || strings.ContainsAny(said[len(said)-1:], ",-:") || strings.Contains(text, " - "+more)
		if !goesOn || more == "" || line != r.file.LineOf(r.comments[i].End)+1 || !r.holdsOnlyComments(line) ||
			wordAt(more) != "" || instructsATool(more) {
			return
		}
		said, i = said+" "+more, i+1
		whole, _ := parse(said)
		if len(whole.IDs) > len(d.IDs) {
			d.Span.End = next.End
		}
		d.IDs, d.Reason = whole.IDs, whole.Reason
	}
}

// codeOn returns the part of a line from its first byte of code to its last.
func (r *reader) codeOn(number int) (code source.Span) {
	code, known := r.code[number]
	if known {
		return code
	}
	line := r.file.Line(number)
	next := sort.Search(len(r.comments), func(i int) bool { return r.comments[i].End > line.Start })
	commented, count := false, 0
	for at := line.Start; at < line.End; at++ {
		if next < len(r.comments) && r.comments[next].Start <= at {
			at, next, commented = max(at, r.comments[next].End-1), next+1, true
		} else if r.file.Text[at] > ' ' {
			if count++; count == 1 {
				code.Start = at
			}
			code.End = at + 1
		}
	}
	// JSX has no other way to put a comment on a line of its own.
	if text := r.file.Slice(
		code,
	); commented && count == 2 && len(text) > 2 && text[0] == '{' &&
		text[len(text)-1] == '}' {
		code = source.Span{}
	}
	if r.code == nil {
		r.code = map[int]source.Span{}
	}
	r.code[number] = code
	return code
}

func (r *reader) isBlank(number int) bool {
	return len(bytes.TrimSpace(r.file.Slice(r.file.Line(number)))) == 0
}

func (r *reader) holdsOnlyComments(number int) bool {
	return r.codeOn(number).End == 0 && !r.isBlank(number)
}

// place works out what a directive covers. Alone on its line, that is the next
// line of code. After code, it is that line and the one on which the code began.
func (r *reader) place(d *Directive, c comment) {
	line, next := r.file.LineOf(c.Start), r.file.LineOf(c.End)+1
	code, began := r.codeOn(line), r.beginnings(c)
	switch {
	case d.reach == ownLine:
		d.lines = []int{line}
	case d.reach == nextLine:
		d.lines = []int{next}
	case d.Word == astGrepWord && c.node != syntax.None: // as in ast-grep, so that both tools agree
		if d.lines = []int{line + 1}; began != nil {
			d.lines = began[:1]
		}
		d.wholeFile = began == nil && line == 0 && r.file.LineCount() > 1 && r.isBlank(1)
	case code.End > 0 && code.Start < c.Start:
		d.lines = slices.Concat(began, []int{line})
	default:
		if code.End > 0 {
			d.lines = append(d.lines, line)
		}
		below := r.pastComments(next)
		d.wholeFile = d.Word != bullyWord && code.End == 0 && below < r.file.LineCount() && r.isBlank(below) &&
			r.opensFile(line)
		for r.skipsBlanks && below < min(next+maxStack, r.file.LineCount()) && r.isBlank(below) {
			below = r.pastComments(below + 1)
		}
		for ; next <= below; next++ {
			d.lines = append(d.lines, next)
		}
	}
}

// beginnings returns the first line of each node beside a comment that ends before it on its line, nearest first.
func (r *reader) beginnings(c comment) (lines []int) {
	if c.node == syntax.None {
		return nil
	}
	line := r.file.LineOf(c.Start)
	for n := r.tree.Previous(c.node); n != syntax.None && len(lines) < maxStack; n = r.tree.Previous(n) {
		span := r.tree.Span(n)
		if span.End == span.Start || r.file.LineOf(span.End-1) != line ||
			len(bytes.TrimSpace(r.file.Text[r.file.Line(line).Start:c.Start])) == 0 {
			break
		}
		lines = append(lines, r.file.LineOf(span.Start))
	}
	return slices.Compact(lines)
}

// pastComments returns the first line, from a number on, that is not only comment.
func (r *reader) pastComments(number int) int {
	for last := number + maxStack; number < last && r.holdsOnlyComments(number); {
		number++
	}
	return number
}

// opensFile reports whether a line is in the file's first run of comments, which
// may come after what has to be first, such as a shebang.
func (r *reader) opensFile(line int) bool {
	if line > maxStack {
		return false
	}
	text := func(number int) string { return strings.TrimSpace(string(r.file.Slice(r.file.Line(number)))) }
	first := 0
	if r.skipsBlanks && text(0) == "---" { // front matter
		for first = 1; first < line && text(first) != "---"; {
			first++
		}
		first++
	}
	for first < line && (isPreamble(text(first)) || text(first) == "") {
		first++
	}
	return first <= line && r.pastComments(first) > line
}

func isPreamble(line string) bool {
	line = strings.ToLower(line)
	starts := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
	return line == "<?php" || line == "---" || starts("# ") && strings.Contains(line, "coding") ||
		slices.ContainsFunc(
			[]string{"#!", "<?xml", "<!doctype", "@echo off", "# syntax=", "# frozen_string", "//go:build"},
			starts,
		)
}
