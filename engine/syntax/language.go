// Package syntax parses source text into trees.
//
// A Tree never changes once Parse returns and holds no C memory, so any
// goroutine may read it and nobody closes it. Positions are byte offsets. No
// grammar is touched until something is parsed with it or asks for its names.
package syntax

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"

	"kelpie/engine/source"
	"kelpie/rules"
)

// A Language is a grammar and the names that it goes by. There is one value
// for each, so pointers compare.
type Language struct {
	Name    string // as ast-grep spells it
	Comment Comment
	// Sigil stands in for the $ of a metavariable while a pattern is parsed.
	// It is zero where $A is already a name.
	Sigil rune

	// Each of these is a list of words.
	aliases, extensions, files, interpreters string

	// loose is set if the spelling of a keyword or operator can vary.
	loose bool

	dialect *dialect // nil if it has no outlines

	// One of these gives the grammar.
	bundled func() *sitter.Language
	module  func() unsafe.Pointer

	once   sync.Once
	loaded *grammar
}

// Comment is how a language writes a comment on a line of its own. Close is
// empty if the line's end closes it, and both are if the language has none.
type Comment struct{ Open, Close string }

// Languages lists every language, by name.
func Languages() []*Language {
	all := make([]*Language, 0, len(languages))
	for i := range languages {
		if languages[i].built() {
			all = append(all, &languages[i])
		}
	}
	return all
}

// built is false for a language that a build tag left out.
func (l *Language) built() bool { return l.bundled != nil || l.module != nil }

// Named returns the language with a name or alias, in any letter case.
func Named(name string) (*Language, error) {
	if found := find(
		func(l *Language) bool { return strings.EqualFold(l.Name, name) || listed(l.aliases, name) },
	); found != nil {
		return found, nil
	}
	if listed("yaml yml", name) {
		return nil, errors.New("YAML is not in this build of kelpie; install a C++ compiler and build it again")
	}
	if listed(withoutGrammar, name) {
		return nil, fmt.Errorf(
			"kelpie has no grammar for %s; switch the rule off with `kelpie rule exclude ID --scope project`",
			name,
		)
	}
	var names []string
	for _, language := range Languages() {
		names = append(names, language.Name)
	}
	// A short name is near some language's by chance, as Perl is near Hcl.
	if rules.IsSlip(name, names) || isTransposed(name, names) {
		return nil, rules.Unknown("language", name, names)
	}
	return nil, fmt.Errorf("unknown language %q; kelpie has grammars for %s", name, strings.Join(names, ", "))
}

// isTransposed reports whether a name has the letters of a known one in another order.
func isTransposed(name string, known []string) bool {
	letters := func(text string) string { return string(slices.Sorted(slices.Values([]rune(strings.ToLower(text))))) }
	return slices.ContainsFunc(known, func(other string) bool { return letters(other) == letters(name) })
}

// Extension returns the shortest ending of the language's files, such as ".py", or "".
func (l *Language) Extension() string {
	if l.extensions == "" {
		return ""
	}
	return "." + slices.MinFunc(strings.Fields(l.extensions), func(a, b string) int { return len(a) - len(b) })
}

// ForFile returns a file's language, or nil. It goes by the name and then, for
// a name with no extension, by the shebang of text, which may be nil.
func ForFile(path string, text []byte) *Language {
	name := filepath.Base(path)
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	if stem != "" && extension != "" {
		if found := find(func(l *Language) bool { return listed(l.extensions, extension[1:]) }); found != nil {
			return found
		}
	}
	if found := find(func(l *Language) bool { return listed(l.files, stem) }); found != nil || stem != name {
		return found
	}
	program := interpreter(text)
	return find(func(l *Language) bool { return listed(l.interpreters, program) })
}

// interpreter returns the program that a shebang runs, without its version.
func interpreter(text []byte) string {
	line, ok := bytes.CutPrefix(bytes.TrimPrefix(text, []byte(source.BOM)), []byte("#!"))
	if !ok {
		return ""
	}
	line, _, _ = bytes.Cut(line, []byte("\n"))
	for word := range bytes.FieldsSeq(line) {
		program := path.Base(string(word))
		if program != "env" && word[0] != '-' && !bytes.ContainsRune(word, '=') {
			return strings.TrimRight(program, "0123456789.")
		}
	}
	return ""
}

func find(wanted func(*Language) bool) *Language {
	for i := range languages {
		if wanted(&languages[i]) && languages[i].built() {
			return &languages[i]
		}
	}
	return nil
}

// listed reports whether word is in a list of words, in any letter case.
func listed(list, word string) bool {
	for list != "" {
		var first string
		if first, list, _ = strings.Cut(list, " "); len(first) == len(word) && strings.EqualFold(first, word) {
			return true
		}
	}
	return false
}

// Verbatim reports whether code must hold the name of a keyword or operator
// for its tree to have a token of that name. It need not if the language
// ignores letter case, or gives one name to several spellings, as with quotes,
// or if the parser may make the token up, as with a closing bracket.
func (l *Language) Verbatim(token string) bool {
	const letters, operators = "abcdefghijklmnopqrstuvwxyz_", "=!<&|+-*?.@~^"
	return !l.loose && !listed("end fi done esac", token) &&
		(strings.Trim(token, letters) == "" || strings.Trim(token, operators) == "")
}
