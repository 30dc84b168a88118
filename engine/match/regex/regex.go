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

	narrow func() *program
	wide   func() *program // for text beyond ASCII; nil if narrow serves for that too
}

// A program is one translation, compiled.
type program struct {
	*automaton
	replacer func() *regexp.Regexp
}

// Compile checks an expression.
func Compile(expression string) (*Regex, error) {
	narrow, tree, err := parse(expression, false)
	if err != nil {
		if fault := new(*syntax.Error); errors.As(err, fault) {
			err = fmt.Errorf("%s: %.40q; put a backslash before a character that stands for itself", (*fault).Code, (*fault).Expr)
		}
		return nil, fmt.Errorf("regex %.60q: %w", expression, err)
	}
	r := &Regex{required: requirement(tree), exactly: wholeTexts(tree)}
	r.narrow = sync.OnceValue(func() *program { return newProgram(narrow.text, tree, false) })
	if narrow.unicode {
		r.wide = sync.OnceValue(func() *program {
			wide, tree, err := parse(expression, true)
			if err != nil { // too large with Unicode classes, as it would be for Rust
				return r.narrow()
			}
			return newProgram(wide.text, tree, wide.boundary)
		})
	}
	return r, nil
}

func parse(expression string, wide bool) (translated translation, tree *syntax.Regexp, err error) {
	if translated, err = translate(expression, wide); err == nil {
		tree, err = syntax.Parse(translated.text, syntax.Perl)
	}
	return translated, tree, err
}

func newProgram(text string, tree *syntax.Regexp, unicodeWords bool) *program {
	compiled, _ := syntax.Compile(tree.Simplify()) // it has no error of its own
	return &program{newAutomaton(compiled, unicodeWords), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })}
}

// Requires returns the literals that any text with a match holds.
func (r *Regex) Requires() Requirement { return r.required }

// Match reports whether text holds a match, and about how many bytes it read to tell.
func (r *Regex) Match(text []byte) (ok bool, read int) {
	if r.exactly != nil {
		return slices.ContainsFunc(r.exactly, func(whole string) bool { return whole == string(text) }), 0
	}
	result, read := r.narrow().run(text, r.wide != nil)
	if result == undecided {
		result, read = r.wide().run(text, false)
	}
	return result == matches, read
}

// ReplaceAll replaces each match. In by, $1 and ${name} stand for groups and $$ for a dollar sign.
func (r *Regex) ReplaceAll(text []byte, by string) (out []byte) {
	p := r.narrow()
	if r.wide != nil && utf8.RuneCount(text) < len(text) {
		p = r.wide()
	}
	if !p.unicodeWords {
		return p.replacer().ReplaceAll(text, []byte(by))
	}
	search, done, last := backtrack(p.program, text), 0, -1
	for from := 0; from <= len(text); {
		groups := search.find(from)
		if groups == nil {
			break
		}
		if groups[1] > last { // an empty match right after another does not count
			out = p.replacer().Expand(append(out, text[done:groups[0]]...), []byte(by), text, groups)
			done, last = groups[1], groups[1]
		}
		if from = groups[1]; groups[0] == groups[1] {
			from++
		}
	}
	return append(out, text[done:]...)
}
