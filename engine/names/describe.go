package names

import (
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/syntax"
)

// A Meaning is what a rule can say of a node: one of its keys, and the names that it would hold for.
type Meaning struct {
	Key   string // calls, refers or imports; empty if none holds
	Names []string
}

func (m Meaning) String() string { return strings.TrimSpace(m.Key + " " + strings.Join(m.Names, ", ")) }

// Meaning describes a node, with the project's files named from a root.
func (f *File) Meaning(n syntax.Node, root string) (m Meaning) {
	add := func(key string, names ...string) {
		for _, name := range names {
			name = strings.TrimPrefix(name, strings.TrimSuffix(filepath.ToSlash(root), "/")+"/")
			if (m.Key == "" || m.Key == key) && !slices.Contains(m.Names, name) {
				m.Key, m.Names = key, append(m.Names, name)
			}
		}
	}
	for _, to := range f.Imports(n) {
		if to.File != "" {
			add("imports", to.File)
		} else if len(to.Names) > 0 {
			add("imports", to.Names[0])
		}
	}
	add("calls", f.Refers(f.Callee(n))...)
	add("refers", f.Refers(n)...)
	return m
}

// At returns the innermost node round an offset that has a Meaning, or None. It looks no further than
// the name or the import that the offset is in.
func (f *File) At(offset int) syntax.Node {
	leaf := f.NodeAt(offset)
	for n := leaf; n > syntax.Root; n = f.Parent(n) {
		isName := f.IsLeaf(leaf) && f.IsNamed(leaf) && (n == leaf || n == f.Parent(leaf)) && f.Refers(n) != nil
		if isName || f.roles[f.Kind(n)]&Calling == 0 && f.Imports(n) != nil {
			return n
		}
	}
	return syntax.None
}

// Declaration returns the statement that brings in the name with which a node starts, or "".
func (f *File) Declaration(n syntax.Node) string {
	if callee := f.Callee(n); callee != syntax.None {
		n = callee
	}
	u, ok := f.use(n)
	if !ok {
		return ""
	}
	for _, name := range []string{f.text(u.root), wildcard} {
		for scope := n; scope != syntax.None; scope = f.Parent(scope) {
			for _, b := range f.bound(scope, name) {
				switch {
				case b.imported == nil:
				case f.is(b.at, "import_spec"):
					return "import " + f.text(b.at)
				case f.IsLeaf(b.at):
					return f.text(f.around(b.at, "lexical_declaration", "variable_declaration"))
				default:
					return f.text(b.at)
				}
			}
		}
	}
	return ""
}
