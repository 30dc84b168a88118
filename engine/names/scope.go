package names

import (
	"cmp"
	"slices"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// A space is a set of the namespaces in which a name is bound or looked up.
type space uint8

const (
	values space = 1 << iota
	types
	routines // Java's methods and Rust's macros
	anySpace = values | types | routines
)

// A binding gives a name a meaning within a node.
type binding struct {
	scope syntax.Node // None if nothing can see it, as with the parameter of a signature
	from  int         // the offset at which it takes effect
	until int         // where it ends, if that is before its scope does
	space space
	// imported is nil for a name that the file defines.
	imported *clause
	at       syntax.Node // the identifier or the import
	start    int         // of at, which orders the bindings of several trees
	// branch is the innermost part of the scope that holds it and may not run. It is empty if there is none.
	branch source.Span
	// passes is set for Python's global and nonlocal, which send a name to another scope.
	passes    string
	elsewhere bool // it is in an item that was not parsed
}

// wildcard is the name under which the imports of all of a module's names are bound.
const wildcard = "*"

// A scopeKey names a scope in any tree of the same text.
type scopeKey struct {
	start int
	kind  syntax.Kind
}

func (f *File) keyOf(scope syntax.Node) scopeKey {
	if scope == syntax.Root {
		return scopeKey{}
	}
	return scopeKey{f.start(scope), f.Kind(scope)}
}

// scopes holds the bindings of the names that have been looked up.
type scopes struct {
	// firstWord and nextWord chain the identifiers whose texts hash alike. Zero ends a chain.
	firstWord *[512]syntax.Node
	nextWord  []syntax.Node
	imported  map[string][]binding
	byName    map[string]*bindings

	parsed  []source.Span // nil for the whole file
	outline *syntax.Outline
	whole   *File
}

// bindings are those of one name, in the order of the text within each scope.
type bindings struct {
	byScope  map[scopeKey][]binding
	complete bool // those in the items that were not parsed are here too
}

func hashWord[T string | []byte](text T) int {
	last := len(text) - 1
	return (len(text)*131 + int(text[0])*31 + int(text[last/2])*7 + int(text[last])) & 511
}

func (f *File) index() {
	if f.firstWord != nil {
		return
	}
	f.firstWord, f.nextWord = new([512]syntax.Node), make([]syntax.Node, f.Len())
	f.imported, f.byName = map[string][]binding{}, map[string]*bindings{}
	for n := syntax.Node(f.Len() - 1); n > syntax.Root; n-- {
		switch role := f.roles[f.Kind(n)]; {
		case role&word != 0:
			if text := f.Bytes(n); len(text) > 0 {
				first := &f.firstWord[hashWord(text)]
				f.nextWord[n], *first = *first, n
			}
		case role&binds != 0:
			f.bindImport(n)
		}
	}
}

// bindImport asks the dialect for the scope of the import as a whole.
func (f *File) bindImport(n syntax.Node) {
	for _, c := range f.dialect.clauses(f, n) {
		if b, ok := f.dialect.declares(f, n); ok && c.local != "" {
			b.imported, b.at, b.start = &c, n, f.start(n)
			f.imported[c.local] = slices.Insert(f.imported[c.local], 0, b) // the index runs backwards
		}
	}
}

func (f *File) bindingsOf(name string) *bindings {
	f.index()
	if known := f.byName[name]; known != nil {
		return known
	}
	all := slices.Clone(f.imported[name])
	for n := f.firstWord[hashWord(name)]; n != 0; n = f.nextWord[n] {
		if string(f.Bytes(n)) == name {
			if b, ok := f.dialect.declares(f, n); ok && b.scope != syntax.None {
				b.at, b.start = n, f.start(n)
				all = append(all, b)
			}
		}
	}
	slices.SortStableFunc(all, inOrder)
	all = f.hoistGlobals(all)
	found := &bindings{byScope: map[scopeKey][]binding{}, complete: f.parsed == nil}
	for _, b := range all {
		found.byScope[f.keyOf(b.scope)] = append(found.byScope[f.keyOf(b.scope)], b)
	}
	f.byName[name] = found
	return found
}

// hoistGlobals gives the root what a function binds to a name that it calls global.
func (f *File) hoistGlobals(all []binding) []binding {
	global := map[syntax.Node]bool{}
	for i, b := range all {
		if b.passes == "global_statement" {
			global[b.scope] = true
		} else if global[b.scope] {
			all[i].scope, all[i].branch = syntax.Root, f.Span(b.scope)
		}
	}
	return all
}

func inOrder(a, b binding) int { return cmp.Or(a.from-b.from, a.start-b.start) }

// bound returns the bindings that a scope has for a name. Of those in the root
// or a class, scope and at may be nodes of another tree.
func (f *File) bound(scope syntax.Node, name string) []binding {
	if name == "" {
		return nil
	}
	return f.within(f.bindingsOf(name), scope, name)
}

func (f *File) within(of *bindings, scope syntax.Node, name string) []binding {
	// A partial tree lacks items of the root, and members of Python's classes.
	if !of.complete && (scope == syntax.Root || f.is(f.Parent(scope), "class_definition")) {
		f.complete(of, name)
	}
	if len(of.byScope) == 0 {
		return nil
	}
	return of.byScope[f.keyOf(scope)]
}

// nearest returns the bindings in effect at a use, in the innermost scope that has any.
func (f *File) nearest(u use) (found []binding) {
	name := f.text(u.root)
	if name == "" {
		return nil
	}
	of := f.bindingsOf(name)
	for scope := u.root; scope != syntax.None && found == nil; scope = f.Parent(scope) {
		found = f.inEffect(f.within(of, scope, name), u)
	}
	return found
}

// maxMeanings bounds how many bindings of one name in one scope are looked at.
const maxMeanings = 16

// inEffect picks the bindings that have taken effect at a use.
func (f *File) inEffect(all []binding, u use) (found []binding) {
	for _, b := range all {
		if b.from > f.start(u.root) || len(found) == maxMeanings {
			break
		}
		if b.space&u.space != 0 && (b.until == 0 || f.start(u.root) < b.until) {
			found = append(found, b)
		}
	}
	return found
}

// declared reports whether a node is an identifier that declares its name.
func (f *File) declared(n syntax.Node) bool {
	if f.roles[f.Kind(n)]&word == 0 {
		return false
	}
	_, ok := f.dialect.declares(f, n)
	return ok
}
