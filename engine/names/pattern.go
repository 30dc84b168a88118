package names

import (
	"bytes"
	"slices"
	"strings"

	"kelpie/engine/syntax"
	"kelpie/rules/glob"
)

// wildcards are the characters that make a name a glob.
const wildcards = `*?[{\`

// A Pattern picks qualified names or files. It never changes.
type Pattern struct {
	language string
	isGlob   bool
	spelling
}

// A spelling is what a text must hold to use a name.
type spelling struct {
	name string // as qualify gives it
	// last is a word of every use, unless an import renames it. It may be empty.
	last string
	// fixed is set if no import can rename last.
	fixed bool
	// qualifiers are words that the text or its path holds.
	qualifiers []string
}

// NewPatterns reads a name or a well-formed glob, in a language that is known. A choice
// of plain names, as in os.{getenv,environ}, gives one for each, so that it is as fast as a list.
func NewPatterns(language *syntax.Language, text string) (patterns []*Pattern) {
	before, rest, _ := strings.Cut(text, "{")
	choices, after, closed := strings.Cut(rest, "}")
	if !closed || strings.ContainsAny(before+choices+after, wildcards) {
		before, choices, after = text, "", ""
	}
	for choice := range strings.SplitSeq(choices, ",") {
		s := dialectOf(language.Name).spelling(before + choice + after)
		patterns = append(patterns, &Pattern{language.Name, strings.ContainsAny(s.name, wildcards), s})
	}
	return patterns
}

// Flaw says why no name of a language can be text, or returns "".
func Flaw(language *syntax.Language, text string) string {
	switch {
	case strings.ContainsAny(text, "(") && !strings.Contains(text, "/") ||
		strings.HasPrefix(text, "$") && capitalised(text[1:]):
		return "it is code; give only the name, with * for any part"
	case strings.HasPrefix(text, "!"):
		return "a list has no exceptions; put this name under not"
	case strings.HasPrefix(text, "../") ||
		strings.HasPrefix(text, ".") && language.Name == "Python" && !strings.Contains(text, "/"):
		return "it is relative; write it from the project's root"
	case strings.HasSuffix(text, "/"):
		return "it names no file; end it with **"
	case language.Name != "Rust" && strings.Contains(text, "::"):
		return language.Name + " has dots between the parts of a name"
	case language.Name == "Rust" && strings.Contains(text, ".") && !strings.Contains(text, "/") &&
		!strings.HasSuffix(text, ".rs"):
		return "Rust has :: between the parts of a name"
	}
	return ""
}

// spelled splits a name whose every part a use or its import must spell, but for those that are implied.
func spelled(name, separator, implied string) spelling {
	s := spelling{name: name}
	var plain string
	if star := strings.IndexAny(name, wildcards); star >= 0 {
		plain = name[:max(strings.LastIndex(name[:star], separator), 0)]
	} else {
		cut := strings.LastIndex(name, separator)
		if plain, s.last = name[:max(cut, 0)], name; cut >= 0 {
			s.last = name[cut+len(separator):]
		}
	}
	for part := range strings.SplitSeq(plain, separator) {
		if part != "" && !listed(implied, part) {
			s.qualifiers = append(s.qualifiers, part)
		}
	}
	return s
}

// Last returns a word that each use holds unless Renamed, or "".
func (p *Pattern) Last() string { return p.last }

// Renamed reports whether an import in text may give the name's last part another.
func (p *Pattern) Renamed(text []byte) bool {
	return p.last == "" || !p.fixed && renamed(p.language, text, p.last)
}

// MayBeUsed reports whether a file spells all that a use needs besides Last.
func (p *Pattern) MayBeUsed(path string, text []byte) bool {
	for _, qualifier := range slices.Backward(p.qualifiers) {
		if !strings.Contains(path, qualifier) && !holdsWord(text, qualifier) {
			return false
		}
	}
	return true
}

// MayBeImported reports whether a file spells enough to import what the pattern picks.
func (p *Pattern) MayBeImported(path string, text []byte) bool {
	// Only a plain name of one part cannot be a file of the project, which is reached by any spelling.
	if p.isGlob || strings.ContainsAny(p.name, "/.:") || p.language == "Rust" {
		return true
	}
	return holdsWord(text, p.name) || strings.Contains(path, p.name) || p.language == "Go"
}

// picks takes the root, with slashes and a last one, from which files are named.
func (p *Pattern) picks(root, name string) bool {
	if name = strings.TrimPrefix(name, root); !p.isGlob {
		return name == p.name
	}
	plain := p.name[:strings.IndexAny(p.name, wildcards)]
	return name != "" && strings.HasPrefix(name, plain) && glob.Glob{Pattern: p.name}.Match(name)
}

// Leads reports whether the pattern picks the file, module or member that an import leads to.
func (p *Pattern) Leads(root string, to Import) bool {
	return p.picks(root, to.File) || !p.isGlob && p.picks(root, to.Member) ||
		slices.ContainsFunc(to.Names, func(name string) bool { return p.picks(root, name) })
}

// Calls is Uses for the node that names what a call calls.
func (f *File) Calls(n syntax.Node, root string, patterns []*Pattern) bool {
	if f.roles[f.Kind(n)]&Calling == 0 {
		return false
	}
	if f.callees == nil { // each rule asks about every call
		f.callees = make([]syntax.Node, f.Len())
	}
	if f.callees[n] == syntax.Root {
		f.callees[n] = f.Callee(n)
	}
	return f.Uses(f.callees[n], root, patterns)
}

// Uses reports whether a node is a use of a name that one of the patterns picks.
// root has slashes, and ends with one.
func (f *File) Uses(n syntax.Node, root string, patterns []*Pattern) bool {
	if n == syntax.None || !slices.ContainsFunc(patterns, func(p *Pattern) bool { return f.mayEnd(n, p) }) {
		return false
	}
	u, ok := f.use(n)
	if !ok {
		return false
	}
	if last := len(u.members) - 1; last >= 0 && !slices.ContainsFunc(patterns, func(p *Pattern) bool {
		return p.last == "" || p.last == u.members[last] || f.mayBeAlias([]byte(u.members[last])) && f.renamed(p)
	}) {
		return false
	}
	for _, name := range f.dialect.qualify(f, u) {
		if slices.ContainsFunc(patterns, func(p *Pattern) bool { return p.picks(root, name) }) {
			return true
		}
	}
	return false
}

// mayEnd is the cheap test that spares most nodes a look at their scopes.
func (f *File) mayEnd(n syntax.Node, p *Pattern) bool {
	text := f.Bytes(n)
	if len(text) == 0 {
		return false
	}
	if end := text[len(text)-1]; end == ')' || end == ']' || bytes.HasSuffix(text, []byte(p.last)) {
		return true
	}
	return !p.fixed && (f.IsLeaf(n) || f.mayBeAlias(text)) && f.renamed(p)
}

// mayBeAlias reports whether a chain that ends with text could have a name that
// ends otherwise, as a.default and Rust's super::alias do.
func (f *File) mayBeAlias(text []byte) bool {
	return f.dialect == (rust{}) || bytes.HasSuffix(text, []byte("default"))
}

func (f *File) renamed(p *Pattern) bool {
	is, known := f.renames[p.last]
	if !known {
		if f.renames == nil {
			f.renames = map[string]bool{}
		}
		is = p.Renamed(f.Text)
		f.renames[p.last] = is
	}
	return is
}

// ImportWords lists words of which each import of a language holds one.
func ImportWords(language *syntax.Language) []string {
	switch dialectOf(language.Name).(type) {
	case python:
		return []string{"import", "import_module", "__import__"}
	case javaScript:
		return []string{"import", "require", "from"}
	case rust:
		return []string{"use", "crate"}
	}
	return []string{"import"}
}
