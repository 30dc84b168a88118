// Package suppress reads the comments that silence a finding.
//
// A directive counts only at the start of a real comment, so the same words in
// a string or in the middle of a sentence silence nothing.
package suppress

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// Word begins kelpie's own directive.
const Word = "kelpie-ignore"

const astGrepWord = "ast-grep-ignore"

var words = []string{Word, astGrepWord, bullyWord}

// A Directive is one comment that silences findings.
type Directive struct {
	Span   source.Span
	Word   string
	IDs    []string // nil silences every rule
	Reason string

	lines     []int // on which the findings that it silences begin
	wholeFile bool
	reach     reach
}

// Mentioned reports whether text may hold a directive, and so is worth parsing.
func Mentioned(text []byte) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

// Read returns the directives among the comments of a file's tree.
func Read(file *source.File, tree *syntax.Tree) (directives []Directive) {
	for comment := range tree.Comments() {
		directive, ok := parse(tree.Bytes(comment))
		if !ok {
			continue
		}
		// Some grammars count the line end as part of a line comment.
		directive.Span = tree.Span(comment)
		directive.Span.End = directive.Span.Start + len(bytes.TrimRight(tree.Bytes(comment), "\r\n"))
		var previous source.Span
		if sibling := tree.Previous(comment); sibling != syntax.None {
			previous = tree.Span(sibling)
		}
		directive.place(file, previous)
		directives = append(directives, directive)
	}
	return directives
}

// place works out what a directive covers. Alone on its line, that is the next
// line. After code, it is the line on which that code began.
func (d *Directive) place(file *source.File, previous source.Span) {
	line := file.LineOf(d.Span.Start)
	trails := previous.End > previous.Start && file.LineOf(previous.End-1) == line &&
		len(bytes.TrimSpace(file.Text[file.Line(line).Start:d.Span.Start])) > 0
	if trails && d.Word == Word && string(bytes.TrimSpace(file.Slice(file.Line(line)))) == "{"+string(file.Slice(d.Span))+"}" {
		trails = false // JSX has no other way to put a comment on a line of its own
	}
	switch {
	case d.reach == ownLine:
		d.lines = []int{line}
	case d.reach == nextLine:
		d.lines = []int{file.LineOf(d.Span.End) + 1}
	case trails && d.Word == astGrepWord:
		d.lines = []int{file.LineOf(previous.Start)}
	case trails:
		d.lines = []int{file.LineOf(previous.Start), line}
	case d.Word == astGrepWord:
		d.lines = []int{line + 1}
	default:
		d.lines = []int{file.LineOf(d.Span.End) + 1}
	}
	d.wholeFile = d.Word != bullyWord && !trails && line == 0 && file.LineCount() > 1 && len(bytes.TrimSpace(file.Slice(file.Line(1)))) == 0
}

func parse(comment []byte) (d Directive, ok bool) {
	body := bytes.TrimLeftFunc(comment, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '`' && r != '"' })
	index := slices.IndexFunc(words, func(word string) bool { return bytes.HasPrefix(body, []byte(word)) })
	if index < 0 {
		if body, ok = afterOtherComment(comment); !ok {
			return d, false
		}
		index = slices.Index(words, bullyWord)
	}
	d.Word = words[index]
	rest := strings.TrimSpace(string(body[len(d.Word):]))
	for _, closer := range []string{"*/", "-->", "]]", "-}", "*)"} {
		rest = strings.TrimSuffix(rest, closer)
	}
	if d.Word == bullyWord {
		if rest, ok = d.readBully(string(body[len(d.Word):]), rest); !ok {
			return d, false
		}
	} else if rest, ok = strings.CutPrefix(rest, ":"); ok {
		d.IDs, rest = idList(rest)
	}
	d.Reason = strings.Trim(rest, " \t\r\n-—:*")
	return d, true
}

// idList reads ids as long as commas join them, and returns what follows.
func idList(text string) (ids []string, rest string) {
	ids = []string{}
	for more := true; more; {
		text = strings.TrimSpace(text)
		end := strings.IndexFunc(text+" ", func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		if end > 0 {
			ids = append(ids, text[:end])
		}
		text, more = strings.CutPrefix(strings.TrimSpace(text[end:]), ",")
	}
	return ids, text
}

// names reports whether the directive is for a rule. A bare one of bully's is
// for bully's rules alone.
func (d Directive) names(rule *rules.Rule) bool {
	if d.IDs == nil {
		return d.Word != bullyWord || rule.Origin.Format == rules.Bully
	}
	return slices.Contains(d.IDs, rule.ID)
}

// Apply drops the findings that directives silence, reusing the slice, and
// also returns the directives that silenced nothing.
func Apply(directives []Directive, findings []finding.Finding) (kept []finding.Finding, unused []Directive) {
	const anyLine = -1
	byLine, used := map[int][]int{}, make([]bool, len(directives))
	for i, directive := range directives {
		if directive.wholeFile {
			byLine[anyLine], used[i] = append(byLine[anyLine], i), true
		}
		for _, line := range directive.lines {
			byLine[line] = append(byLine[line], i)
		}
	}
	type question struct {
		line int
		rule *rules.Rule
	}
	answers := map[question]bool{} // one line of a bundle may hold every directive and finding
	silences := func(line int, rule *rules.Rule) bool {
		silenced, known := answers[question{line, rule}]
		if known || byLine[line] == nil {
			return silenced
		}
		for _, i := range byLine[line] {
			if directives[i].names(rule) {
				silenced, used[i] = true, true
			}
		}
		answers[question{line, rule}] = silenced
		return silenced
	}
	kept = slices.DeleteFunc(findings, func(found finding.Finding) bool {
		return silences(anyLine, found.Rule) || !found.Unplaced && silences(found.File.LineOf(found.Span.Start), found.Rule)
	})
	for i, directive := range directives {
		if !used[i] {
			unused = append(unused, directive)
		}
	}
	if all := byLine[anyLine]; len(all) > 0 && directives[all[0]].IDs == nil {
		return kept, nil
	}
	return kept, unused
}
