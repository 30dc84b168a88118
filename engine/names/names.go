// Package names tells what a name in a syntax tree refers to, and where an
// import leads, by the file's imports and its language's scopes.
//
// Nothing is worked out until it is asked for, and an answer is the same whether
// the tree is of a whole file or of some of its top-level items. All that an
// answer owes to other files goes through a Resolver, and is listed by Premises.
//
// A qualified name that starts with a file of the project has that file's
// absolute path, with slashes. A Pattern reads it from a root.
package names

import (
	"path/filepath"
	"slices"
	"sync"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// Languages lists the languages whose names are known.
const Languages = "Python, Go, JavaScript, TypeScript, Tsx, Rust and Java"

// A dialect is one language's knowledge of imports and scopes.
type dialect interface {
	// role says what a kind of node can be.
	role(kind string) role
	// use reads a name or a chain of members. It fails where one is declared or imported.
	use(f *File, n syntax.Node) (use, bool)
	// declares returns the binding that an identifier makes.
	declares(f *File, n syntax.Node) (binding, bool)
	// clauses lists what an importing node asks for.
	clauses(f *File, n syntax.Node) []clause
	// callee returns the node that names what a call calls, or None.
	callee(f *File, n syntax.Node) syntax.Node
	// qualify returns the qualified names that a use may have.
	qualify(f *File, u use) []string
	// follow says where a clause leads.
	follow(f *File, c clause) Import
	// answer looks at the disk, for a question that was put from a folder.
	answer(r *Resolver, folder, verb, subject string) answer
	// spelling says what a text must hold to use a qualified name.
	spelling(name string) spelling
}

func dialectOf(language string) dialect {
	switch language {
	case "Python":
		return python{}
	case "Go":
		return golang{}
	case "JavaScript", "TypeScript", "Tsx":
		return javaScript{}
	case "Rust":
		return rust{}
	case "Java":
		return java{}
	}
	return nil
}

// Knows reports whether a language is among Languages.
func Knows(language *syntax.Language) bool { return dialectOf(language.Name) != nil }

// A role is a set of things that a node of some kind can be.
type role uint8

// The roles that a rule can ask about.
const (
	Naming    role = 1 << iota // a name, or a chain of members
	Calling                    // a call
	Importing                  // an import of any form
	word                       // an identifier, which may declare its name
	binds                      // an import whose clauses bind names
)

var roleTables sync.Map // by language, a role for each kind

func rolesOf(language *syntax.Language) []role {
	if known, ok := roleTables.Load(language); ok {
		return known.([]role)
	}
	roles, d := make([]role, language.KindCount()), dialectOf(language.Name)
	for kind := range roles {
		roles[kind] = d.role(language.KindName(syntax.Kind(kind)))
	}
	roleTables.Store(language, roles)
	return roles
}

// Kinds lists the kinds of node that can have a role, in a language that is known.
func Kinds(language *syntax.Language, wanted role) (kinds []syntax.Kind) {
	for kind, has := range rolesOf(language) {
		if has&wanted != 0 {
			kinds = append(kinds, syntax.Kind(kind))
		}
	}
	return kinds
}

// A File answers for one tree. It is for one goroutine at a time.
type File struct {
	// Seeks, if set, reports whether a test holds for any name that is looked for. See Problems.
	Seeks func(func(*Pattern) bool) bool

	nodes
	path     string
	dialect  dialect
	roles    []role
	resolver *Resolver

	scopes
	callees []syntax.Node   // by call, or Root if not yet known
	renames map[string]bool // see Renames

	premises Premises
	answers  map[string]answer
	problems []rules.Problem
}

// Open prepares to answer for a tree of the file at path, in a language that is
// known. If only some top-level items were parsed, parsed gives their spans.
func Open(resolver *Resolver, path string, tree *syntax.Tree, parsed []source.Span) *File {
	return &File{
		nodes: nodes{tree}, path: path, resolver: resolver, scopes: scopes{parsed: parsed},
		dialect: dialectOf(tree.Language.Name), roles: rolesOf(tree.Language),
	}
}

// A use is a name and the members that are taken from it.
type use struct {
	root    syntax.Node
	members []string
	space   space // of the root
}

// maxMembers keeps the work on a long chain of calls in proportion to it.
const maxMembers = 32

func (f *File) use(n syntax.Node) (use, bool) {
	if n == syntax.None || f.roles[f.Kind(n)]&Naming == 0 || f.IsMissing(n) {
		return use{}, false
	}
	return f.dialect.use(f, n)
}

// Refers returns the qualified names of which a node is a use, the usual one
// first. There are several if a name has other spellings, or if it comes from
// one of several imports.
func (f *File) Refers(n syntax.Node) []string {
	if u, ok := f.use(n); ok {
		return f.dialect.qualify(f, u)
	}
	return nil
}

// Callee returns the node that names what a call calls, or None.
func (f *File) Callee(n syntax.Node) syntax.Node {
	if f.roles[f.Kind(n)]&Calling == 0 {
		return syntax.None
	}
	return f.dialect.callee(f, n)
}

// Longer returns the chain of which a name is the start, or None.
func (f *File) Longer(n syntax.Node) syntax.Node {
	longer := f.Parent(n)
	if f.is(longer, "token_tree") && f.is(f.Next(n), "::") { // a macro's arguments have no structure
		return f.Next(f.Next(n))
	}
	own, ok := f.use(n)
	for step := 0; ok && step < 3 && longer != syntax.None; step++ { // past brackets and type arguments
		if u, ok := f.use(longer); ok && u.root == own.root && (len(u.members) > len(own.members) || step == 0) {
			return longer
		}
		longer = f.Parent(longer)
	}
	return syntax.None
}

// A clause is one thing that an import asks for.
type clause struct {
	module   string
	member   string      // empty for the module itself, and * for all that it has
	local    string      // the name that it binds, if any
	bound    string      // what local stands for, if that is less than module
	at       syntax.Node // the import, if where it leads depends on the rest of the tree
	typeOnly bool
	deferred bool // it does not run while the file loads
	guessed  bool // local may not be the module's name
}

// An Import is where one clause of an import leads.
type Import struct {
	File  string   // a file of the project, or ""
	Names []string // of the module, and of the packages that hold it
	// Member is the qualified name of what is taken from the module, or "".
	Member   string
	TypeOnly bool
	Deferred bool // it does not run while the file loads
}

// Imports returns where a node leads, if it is an import.
func (f *File) Imports(n syntax.Node) (imports []Import) {
	if f.roles[f.Kind(n)]&Importing == 0 {
		return nil
	}
	for _, c := range f.dialect.clauses(f, n) {
		leads := f.dialect.follow(f, c)
		leads.TypeOnly, leads.Deferred = c.typeOnly, c.deferred
		imports = append(imports, leads)
	}
	return imports
}

// ask puts a question about other files, and notes that an answer rests on it.
func (f *File) ask(verb, subject string) string {
	question := f.Language.Name + " " + verb + " " + subject
	got, asked := f.answers[question]
	if !asked {
		if f.answers == nil {
			f.answers = map[string]answer{}
		}
		got = f.resolver.answer(f.path, question)
		f.answers[question] = got
		f.premises.Add(Premises{[]string{question}, got.digest(question)})
		if got.problem != nil && !slices.Contains(f.problems, *got.problem) {
			f.problems = append(f.problems, *got.problem)
		}
	}
	return got.text
}

// Premises returns what the answers so far owe to other files.
func (f *File) Premises() Premises { return f.premises }

func (f *File) slashed() string { return filepath.ToSlash(f.path) }
