package names

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/syntax"
)

type rust struct{}

func (rust) role(kind string) role {
	switch kind {
	case "identifier":
		return Naming | word | Calling // among a macro's arguments
	case "type_identifier", "shorthand_field_identifier":
		return Naming | word
	case "scoped_identifier", "scoped_type_identifier":
		return Naming
	case "call_expression", "macro_invocation":
		return Calling
	case "use_declaration", "extern_crate_declaration":
		return Importing | binds
	}
	return 0
}

func (r rust) use(f *File, n syntax.Node) (u use, ok bool) {
	parent := f.Parent(n)
	if f.is(parent, "token_tree") {
		return r.tokens(f, n)
	}
	top := n
	for f.is(f.Parent(top), "scoped_identifier", "scoped_type_identifier") {
		top = f.Parent(top)
	}
	if f.is(f.Parent(top), "use_declaration", "use_list", "scoped_use_list", "use_as_clause", "use_wildcard",
		"extern_crate_declaration", "lifetime", "label", "visibility_modifier", "enum_variant", "type_binding") ||
		top != n && f.in(n, "name") || f.declared(n) {
		return u, false
	}
	switch u.space = values; {
	case top != n || !f.is(n, "identifier"):
		u.space = types
	case f.is(parent, "macro_invocation", "attribute"):
		u.space = routines
	}
	for len(u.members) < maxMembers && !f.IsLeaf(n) {
		switch f.kind(n) {
		case "scoped_identifier", "scoped_type_identifier":
			if f.child(n, "path") == syntax.None { // ::a
				n, u.space = f.child(n, "name"), 0
			} else {
				u.members, n = slices.Insert(u.members, 0, f.text(f.child(n, "name"))), f.child(n, "path")
			}
		case "generic_type", "generic_type_with_turbofish":
			n = f.first(n)
		default:
			return u, false
		}
		if n == syntax.None {
			return u, false
		}
	}
	u.root = n
	return u, f.IsLeaf(n)
}

// tokens reads the path that ends at an identifier among a macro's arguments.
func (rust) tokens(f *File, n syntax.Node) (u use, ok bool) {
	switch u.space = values; f.kind(f.Next(n)) {
	case "::":
		u.space = types
	case "!":
		u.space = routines
	case ":", "=": // a field, or a named argument
		return u, false
	}
	for len(u.members) < maxMembers && f.is(n-1, "::") && f.is(n-2, "identifier", "crate", "self", "super") &&
		f.Parent(n-2) == f.Parent(n) {
		u.members, n, u.space = slices.Insert(u.members, 0, f.text(n)), n-2, types
	}
	u.root = n
	return u, !f.is(n-1, ".", "'", "fn", "let", "mut", "$")
}

func (rust) callee(f *File, n syntax.Node) syntax.Node {
	if f.is(n, "identifier") {
		next := f.Next(n)
		if f.is(f.Parent(n), "token_tree") && (f.is(next, "!") || f.is(next, "token_tree") && f.is(next+1, "(")) {
			return n
		}
		return syntax.None
	}
	callee := f.first(n)
	for f.is(callee, "generic_function", "parenthesized_expression") {
		callee = f.first(callee)
	}
	return callee
}

func (rust) declares(f *File, n syntax.Node) (binding, bool) {
	b, owner := binding{space: values}, f.Parent(n)
	item := func(of syntax.Node, in space) (binding, bool) {
		b.scope, b.space = f.Parent(of), in
		if f.is(f.parent(b.scope), "impl_item", "trait_item") {
			b.scope = syntax.None
		} else if f.is(f.parent(b.scope), "foreign_mod_item") {
			b.scope = f.Parent(f.Parent(b.scope))
		}
		return b, of == n || f.in(n, "name")
	}
	if f.is(n, "use_declaration", "extern_crate_declaration") {
		return item(n, anySpace)
	}
	switch f.kind(owner) {
	case "function_item", "function_signature_item", "const_item", "static_item":
		return item(owner, values)
	case "struct_item":
		return item(owner, values|types)
	case "mod_item", "enum_item", "union_item", "trait_item", "type_item", "associated_type":
		return item(owner, types)
	case "macro_definition":
		return item(owner, routines)
	case "type_parameter", "const_parameter":
		b.scope, b.space = f.parent(f.Parent(owner)), values|types
		return b, f.in(n, "name")
	}
	// A capital starts a constant or a variant, which a pattern uses and does not bind.
	if f.is(n, "type_identifier") || capitalised(f.text(n)) {
		return b, false
	}
	target := n
	for ; strings.HasSuffix(f.kind(f.Parent(target)), "_pattern"); target = f.Parent(target) {
		if f.in(target, "type") || f.in(target, "condition") {
			return b, false
		}
	}
	switch owner = f.Parent(target); f.kind(owner) {
	case "let_declaration":
		b.scope, b.from = f.Parent(owner), f.end(owner)
	case "parameter":
		b.scope = f.child(f.parent(f.Parent(owner)), "body")
	case "closure_parameters":
		b.scope = f.child(f.Parent(owner), "body")
		return b, true
	case "for_expression":
		b.scope = f.child(owner, "body")
	case "match_arm":
		b.scope = owner
	case "let_condition":
		statement := f.around(owner, "if_expression", "while_expression", "match_arm")
		b.scope, b.from, b.until = statement, f.end(owner), f.end(f.child(statement, "consequence"))
		return b, f.in(target, "pattern") && statement != syntax.Root
	default:
		return b, false
	}
	return b, f.in(target, "pattern")
}

// clauses leaves paths as they are written.
func (r rust) clauses(f *File, n syntax.Node) []clause {
	if f.is(n, "extern_crate_declaration") {
		name := f.text(f.child(n, "name"))
		return []clause{{module: "::" + name, local: cmp.Or(f.text(f.child(n, "alias")), name)}}
	}
	clauses := r.tree(f, f.child(n, "argument"), "")
	for i := range clauses {
		clauses[i].at = n
	}
	return clauses
}

func (r rust) tree(f *File, n syntax.Node, prefix string) (clauses []clause) {
	path := func(n syntax.Node) string {
		return strings.TrimSuffix(join("::", prefix, strings.Join(strings.Fields(f.text(n)), "")), "::self")
	}
	switch f.kind(n) {
	case "":
	case "use_list":
		for _, part := range f.parts(n) {
			clauses = append(clauses, r.tree(f, part, prefix)...)
		}
	case "scoped_use_list":
		return r.tree(f, f.child(n, "list"), path(f.child(n, "path")))
	case "use_as_clause":
		return []clause{{module: path(f.child(n, "path")), local: f.text(f.child(n, "alias"))}}
	case "use_wildcard":
		return []clause{{module: path(f.first(n)), local: wildcard}}
	default:
		module := path(n)
		return []clause{{module: module, local: module[strings.LastIndexByte(module, ':')+1:]}}
	}
	return clauses
}

func (r rust) qualify(f *File, u use) []string {
	path := join("::", f.text(u.root), u.members...)
	if u.space == 0 {
		return []string{path}
	}
	return r.withCrateName(f, r.resolve(f, u, path, nil))
}

// resolve gives the full paths that a path may have, where u is. It passes over the imports that it is following.
func (r rust) resolve(f *File, u use, path string, following []*clause) (names []string) {
	first, rest, _ := strings.Cut(path, "::")
	if rest != "" {
		u.space = types
	}
	switch first {
	case "":
		return []string{rest}
	case "crate":
		return []string{path}
	case "Self":
		return nil
	case "self", "super":
		return r.relative(f, u, path, following)
	}
	through := func(b binding, rest string) []string {
		if len(following) == maxMeanings/4 {
			return nil
		}
		from := use{root: b.at, space: types}
		return r.resolve(f, from, join("::", b.imported.module, rest), append(slices.Clip(following), b.imported))
	}
	followed := func(b binding) bool { return slices.Contains(following, b.imported) }
	for scope := u.root; scope != syntax.None; scope = f.Parent(scope) {
		if found := slices.DeleteFunc(f.inEffect(f.bound(scope, first), u), followed); len(found) > 0 {
			// A local hides an import, and any of several imports may be the one that cfg leaves.
			if slices.ContainsFunc(found, func(b binding) bool { return b.imported == nil }) {
				if r.isModule(f, scope) {
					return []string{r.moduleOf(f, scope) + "::" + path}
				}
				return nil
			}
			names = nil
			for _, b := range found {
				names = append(names, through(b, rest)...)
			}
			return names
		}
		seesParent := u.space == routines
		for _, glob := range f.bound(scope, wildcard) {
			if glob.imported.module == "super" && scope != syntax.Root {
				seesParent = true
			} else if following == nil {
				names = append(names, through(glob, path)...)
			}
		}
		if r.isModule(f, scope) && !seesParent {
			break
		}
	}
	if full := preludePath(first, u.space); full != "" {
		return append([]string{join("::", full, rest)}, names...)
	}
	if u.space == types && !capitalised(first) || u.space == routines { // a crate, or a macro that one gives to all
		return append([]string{path}, names...)
	}
	return names
}

// relative resolves a path that starts with self or super.
func (r rust) relative(f *File, u use, path string, following []*clause) []string {
	scope, outside := r.moduleAround(f, u.root), 0
	path = strings.TrimPrefix(path+"::", "self::")
	for ; strings.HasPrefix(path, "super::"); path = strings.TrimPrefix(path, "super::") {
		if scope == syntax.Root {
			outside++
		}
		scope = r.moduleAround(f, scope)
	}
	path = strings.TrimSuffix(path, "::")
	if first, _, _ := strings.Cut(path, "::"); outside == 0 && len(f.bound(scope, first)) > 0 {
		return r.resolve(f, use{root: scope, space: anySpace}, path, following)
	}
	modules := prefixes(r.moduleOf(f, scope), "::")
	return []string{join("::", modules[min(outside, len(modules)-1)], path)}
}

func (rust) isModule(f *File, n syntax.Node) bool {
	return n == syntax.Root || f.is(n, "declaration_list") && f.is(f.Parent(n), "mod_item")
}

// moduleAround returns the root or the body of the module that holds n.
func (r rust) moduleAround(f *File, n syntax.Node) syntax.Node {
	for n != syntax.Root {
		if n = f.Parent(n); r.isModule(f, n) {
			break
		}
	}
	return n
}

func (r rust) moduleOf(f *File, body syntax.Node) string {
	if body != syntax.Root {
		return r.moduleOf(f, r.moduleAround(f, body)) + "::" + f.text(f.child(f.Parent(body), "name"))
	}
	return f.ask("module", filepath.Base(f.path))
}

// withCrateName adds each path of this crate as other crates write it.
func (rust) withCrateName(f *File, names []string) []string {
	for _, name := range names {
		if rest, ok := strings.CutPrefix(name, "crate::"); ok && f.ask("crate", "") != "" {
			names = append(names, f.ask("crate", "")+"::"+rest)
		}
	}
	return names
}

func (r rust) follow(f *File, c clause) (to Import) {
	paths := []string{strings.TrimPrefix(c.module, "::")}
	if c.at != syntax.Root {
		var own []*clause // an import does not go through itself
		for _, b := range f.bound(f.Parent(c.at), c.local) {
			if b.at == c.at {
				own = append(own, b.imported)
			}
		}
		paths = r.resolve(f, use{root: c.at, space: types}, c.module, own[:min(len(own), 1)])
	}
	for _, path := range r.withCrateName(f, paths) {
		if to.Names = append(to.Names, prefixes(path, "::")...); strings.HasPrefix(path, "crate::") {
			to.File = f.ask("file", path)
		}
	}
	return to
}

// answer gives the name of the "crate", the path of the "module" in a file of the folder, or a path's "file".
func (rust) answer(r *Resolver, folder, verb, subject string) answer {
	name, root, problem := r.declaredName(folder, "Cargo.toml", crateName)
	root = cmp.Or(root, r.top)
	switch verb {
	case "crate":
		return answer{name, problem}
	case "module":
		// The first folder is src, tests, examples or benches. Outside src, and in src/bin, each file is a crate.
		parts := append(below(root, folder), strings.TrimSuffix(subject, ".rs"))
		if len(parts) > 2 && parts[1] == "bin" {
			parts = parts[2:]
		} else if parts[0] != "src" && len(parts) == 2 {
			parts = parts[1:]
		}
		if parts = parts[1:]; len(parts) > 0 &&
			(subject == "mod.rs" || len(parts) == 1 && listed("lib.rs main.rs", subject)) {
			parts = parts[:len(parts)-1]
		}
		return answer{text: join("::", "crate", parts...)}
	}
	for _, module := range prefixes(strings.TrimPrefix(subject, "crate::"), "::") {
		path := filepath.Join(root, "src", strings.ReplaceAll(module, "::", "/"))
		if file := r.firstFile(path+".rs", filepath.Join(path, "mod.rs")); file != "" {
			return answer{text: filepath.ToSlash(file)}
		}
	}
	return answer{}
}

// crateName reads the name of the library in a Cargo.toml, which is the package's unless it has its own.
func crateName(text string) (name string, _ error) {
	table := ""
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, "=")
		if key = strings.TrimSpace(key); strings.HasPrefix(key, "[") {
			table = key
		} else if key == "name" && (table == "[lib]" || table == "[package]" && name == "") {
			name = strings.Trim(strings.TrimSpace(value), `"'`)
		}
	}
	return strings.ReplaceAll(name, "-", "_"), nil
}

func (rust) spelling(name string) spelling {
	name = strings.TrimSuffix(strings.TrimPrefix(name, "::"), "!")
	first, rest, _ := strings.Cut(name, "::")
	if full := cmp.Or(preludePath(first, types), preludePath(name, routines)); full != "" &&
		!listed("env file line", name) {
		name = join("::", full, rest)
	}
	s := spelled(name, "::", "")
	// A crate's own name is not spelled within it, nor the way to the prelude.
	if len(s.qualifiers) > 0 {
		s.qualifiers = slices.DeleteFunc(s.qualifiers[1:], func(part string) bool {
			return strings.Contains(rustPrelude, part+"::")
		})
	}
	return s
}

// preludePath returns the full path of a name that needs no import, or "".
func preludePath(name string, in space) string {
	if in == routines && listed(rustMacros, name) {
		return "std::" + name
	}
	for path := range strings.FieldsSeq(rustPrelude) {
		if in != routines && strings.HasSuffix(path, "::"+name) {
			return "std::" + path
		}
	}
	return ""
}

const (
	rustPrelude = `boxed::Box string::String string::ToString vec::Vec option::Option option::Option::Some
		option::Option::None result::Result result::Result::Ok result::Result::Err mem::drop mem::size_of
		mem::size_of_val mem::align_of mem::align_of_val clone::Clone default::Default convert::From convert::Into
		convert::TryFrom convert::TryInto convert::AsRef convert::AsMut iter::Iterator iter::IntoIterator
		iter::FromIterator iter::Extend borrow::ToOwned ops::Drop ops::Fn ops::FnMut ops::FnOnce marker::Copy
		marker::Send marker::Sized marker::Sync marker::Unpin cmp::Eq cmp::Ord cmp::PartialEq cmp::PartialOrd`
	rustMacros = `assert assert_eq assert_ne cfg column compile_error concat dbg debug_assert debug_assert_eq
		debug_assert_ne env eprint eprintln file format format_args include include_bytes include_str line matches
		module_path option_env panic print println stringify thread_local todo unimplemented unreachable vec write
		writeln`
)
