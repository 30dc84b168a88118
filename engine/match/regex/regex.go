// Package regex runs regular expressions that were written for Rust's engine.
//
// An expression either means what it means there, where \w, \d, \s and \b are
// Unicode, or is refused by name. Compile only checks and parses; programs are
// built on first use, and the large Unicode one only for text that needs it.
package regex

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
	"unicode/utf8"
)

// A Regex is safe for concurrent use.
type Regex struct {
	required Requirement
	// exactly is all that the expression matches, if that is a few whole texts.
	exactly []string
	// anchored is set if a match can only start at the start of the text.
	anchored bool

	ascii   func() *regexp.Regexp
	unicode func() *wide // nil if the same program serves all text
}

// wide is the program for text beyond ASCII.
type wide struct {
	*regexp.Regexp
	// program is set if the expression has a word boundary, which Go's engine
	// knows only for ASCII.
	program *syntax.Prog
}

// Compile checks an expression.
func Compile(expression string) (*Regex, error) {
	narrow, err := translate(expression, false)
	var tree *syntax.Regexp
	if err == nil {
		tree, err = syntax.Parse(narrow.text, syntax.Perl)
	}
	if err != nil {
		if fault := new(*syntax.Error); errors.As(err, fault) {
			err = fmt.Errorf(
				"%s: %.40q; put a backslash before a character that stands for itself",
				(*fault).Code,
				(*fault).Expr,
			)
		}
		return nil, fmt.Errorf("regex %.60q: %w", expression, err)
	}
	r := &Regex{ascii: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(narrow.text) })}
	r.required, r.exactly = requirement(tree), wholeTexts(tree)
	r.anchored = tree.Op == syntax.OpConcat && tree.Sub[0].Op == syntax.OpBeginText
	if narrow.unicode {
		r.unicode = sync.OnceValue(func() *wide { return r.widen(expression) })
	}
	return r, nil
}

func (r *Regex) widen(expression string) *wide {
	full, _ := translate(expression, true) // it has passed once
	compiled, err := regexp.Compile(full.text)
	if err != nil { // too large with Unicode classes, as it would be for Rust
		return &wide{Regexp: r.ascii()}
	}
	w := &wide{Regexp: compiled}
	if full.boundary {
		tree, _ := syntax.Parse(full.text, syntax.Perl)
		w.program, _ = syntax.Compile(tree.Simplify())
	}
	return w
}

// Requires returns the literals that any text with a match holds.
func (r *Regex) Requires() Requirement { return r.required }

// Exactly lists all that the expression matches, if that is a few whole texts.
func (r *Regex) Exactly() []string { return r.exactly }

// Match reports whether text holds a match, and about how many bytes it read to tell.
func (r *Regex) Match(text []byte) (ok bool, read int) {
	if r.exactly != nil {
		if slices.Contains(r.exactly, string(text)) {
			return true, 0
		}
		return false, 0
	}
	if !r.anchored && !r.required.metBy(text) {
		return false, len(text) / searchSpeed
	}
	if read = len(text); r.anchored { // such a program mostly stops at once
		read /= searchSpeed
	}
	w := r.programFor(text)
	if w.program != nil {
		return backtrack(w.program, text).find(0) != nil, len(text)
	}
	return w.Match(text), read
}

// searchSpeed is about how much faster a search for a literal is than a program.
const searchSpeed = 50

// ReplaceAll replaces each match. In by, $1 and ${name} stand for groups and $$ for a dollar sign.
func (r *Regex) ReplaceAll(text []byte, by string) (out []byte) {
	w := r.programFor(text)
	if w.program == nil {
		return w.ReplaceAll(text, []byte(by))
	}
	search, done, last := backtrack(w.program, text), 0, -1
	for from := 0; from <= len(text); {
		groups := search.find(from)
		if groups == nil {
			break
		}
		if groups[1] > last { // an empty match right after another does not count
			out = w.Expand(append(out, text[done:groups[0]]...), []byte(by), text, groups)
			done, last = groups[1], groups[1]
		}
		if from = groups[1]; groups[0] == groups[1] {
			_, size := utf8.DecodeRune(text[from:])
			from += max(size, 1)
		}
	}
	return append(out, text[done:]...)
}

func (r *Regex) programFor(text []byte) wide {
	if r.unicode != nil && utf8.RuneCount(text) < len(text) {
		return *r.unicode()
	}
	return wide{Regexp: r.ascii()}
}
