package names

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kelpie/engine/syntax"
)

type golang struct{}

func (golang) role(kind string) role {
	switch kind {
	case "identifier", "type_identifier":
		return Naming | word
	case "package_identifier", "selector_expression", "qualified_type":
		return Naming
	case "call_expression", "type_conversion_expression":
		return Calling
	case "import_spec":
		return Importing | binds
	}
	return 0
}

func (golang) use(f *File, n syntax.Node) (u use, ok bool) {
	if parent := f.Parent(n); f.IsLeaf(n) {
		// The key of a struct's literal is a field.
		isKey := f.is(parent, "literal_element") && f.in(parent, "key") &&
			!f.is(f.child(f.around(n, "composite_literal"), "type"), "map_type", "array_type", "slice_type")
		return use{root: n, space: anySpace}, !isKey && !f.is(parent, "import_spec", "package_clause") &&
			!(f.is(parent, "qualified_type") && f.in(n, "name")) && !f.declared(n)
	}
	for len(u.members) < maxMembers && f.is(n, "selector_expression", "qualified_type") {
		parts := f.parts(n)
		u.members, n = slices.Insert(u.members, 0, f.text(parts[len(parts)-1])), parts[0]
	}
	u.root, u.space = n, anySpace
	return u, f.is(n, "identifier", "package_identifier")
}

// callee looks through type arguments, with which the grammar may read a call as a conversion.
func (golang) callee(f *File, n syntax.Node) syntax.Node {
	callee := f.first(n)
	for f.is(callee, "parenthesized_expression", "generic_type", "index_expression", "type_instantiation_expression") {
		callee = f.first(callee)
	}
	return callee
}

func (golang) declares(f *File, n syntax.Node) (binding, bool) {
	b, owner := binding{space: anySpace}, f.Parent(n)
	local := func(statement syntax.Node, from int) {
		b.scope = f.around(statement, "statement_list", "block", "if_statement", "for_statement",
			"expression_switch_statement", "type_switch_statement", "communication_case")
		if b.scope != syntax.Root {
			b.from = from
		}
	}
	if f.is(n, "import_spec") {
		return b, true
	}
	switch f.kind(owner) {
	case "parameter_declaration", "variadic_parameter_declaration":
		b.scope = f.child(f.parent(f.Parent(owner)), "body")
	case "type_parameter_declaration":
		b.scope = f.parent(f.Parent(owner))
	case "var_spec", "const_spec":
		local(owner, f.end(owner))
	case "type_spec", "type_alias":
		local(owner, f.start(owner))
	case "function_declaration":
	case "expression_list":
		statement := f.Parent(owner)
		if f.is(statement, "type_switch_statement") {
			b.scope, b.from = statement, f.end(f.child(statement, "value"))
			return b, f.in(owner, "alias")
		}
		if !f.in(owner, "left") || !f.holds(statement, ":=") {
			return b, false
		}
		local(statement, f.end(statement))
		return b, true
	default:
		return b, false
	}
	return b, f.in(n, "name")
}

// clauses gives an import without a name a clause for each name that its package may have.
func (golang) clauses(f *File, n syntax.Node) []clause {
	c := clause{module: strings.Trim(f.text(f.child(n, "path")), "\"`"), local: f.text(f.child(n, "name"))}
	if c.local == "." {
		c.local = wildcard
	}
	if c.local != "" {
		return []clause{c}
	}
	c.local = path.Base(c.module)
	if usual := packageName(c.module); usual != c.local {
		return []clause{c, {module: c.module, local: usual, guessed: true}}
	}
	return []clause{c}
}

// packageName is the name that the package at an import path has by convention.
func packageName(importPath string) string {
	name := path.Base(importPath)
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" && name != importPath {
		name = path.Base(path.Dir(importPath))
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, "go-"), "go.")
	if end := strings.IndexAny(name, ".-"); end > 0 {
		return name[:end]
	}
	return name
}

func (golang) qualify(f *File, u use) (names []string) {
	name, found := f.text(u.root), f.nearest(u)
	if name == "_" {
		return nil
	} else if len(found) > 0 {
		isSure := func(b binding) bool { return b.imported == nil || !b.imported.guessed }
		b := found[max(slices.IndexFunc(found, isSure), 0)]
		if b.imported != nil {
			return []string{join(".", b.imported.module, u.members...)}
		}
		if b.scope != syntax.Root {
			return nil
		}
	} else if listed(goBuiltins, name) {
		return []string{join(".", "builtin."+name, u.members...)}
	} else if first, _ := utf8.DecodeRuneInString(name); unicode.IsUpper(first) {
		for _, dot := range f.bound(syntax.Root, wildcard) {
			names = append(names, join(".", dot.imported.module+"."+name, u.members...))
		}
	}
	// What no import explains is in another file of the package.
	if own := f.ask("package", ""); own != "" {
		names = append(names, join(".", own+"."+name, u.members...))
	}
	return names
}

// follow names a package with a last slash too, so that a/** takes in a itself.
func (golang) follow(f *File, c clause) Import {
	to := Import{Names: []string{c.module, c.module + "/"}}
	if folder := f.ask("folder", c.module); folder != "" {
		to.Names = append(to.Names, folder+"/")
		// Without a slash the folder's name could be taken for a package of the standard library.
		if strings.Contains(strings.TrimPrefix(folder, filepath.ToSlash(f.resolver.top)+"/"), "/") {
			to.Names = append(to.Names, folder)
		}
	}
	return to
}

// answer gives the import path of a folder's "package", or the "folder" of an import path in the same module.
func (golang) answer(r *Resolver, folder, verb, subject string) answer {
	module, root, problem := r.declaredName(folder, "go.mod", modulePath)
	if module == "" {
		return answer{problem: problem}
	}
	if module == "std" {
		module = ""
	}
	if verb == "package" {
		return answer{text: join("/", module, below(root, folder)...)}
	}
	if rest, ok := strings.CutPrefix(subject+"/", module+"/"); ok {
		return answer{text: path.Join(filepath.ToSlash(root), rest)}
	}
	return answer{}
}

func modulePath(text string) (string, error) {
	inBlock := false
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "//")
		switch words := strings.Fields(line); {
		case inBlock && len(words) == 1, len(words) == 2 && words[0] == "module" && words[1] != "(":
			return strings.Trim(words[len(words)-1], "\"`"), nil
		case len(words) == 2 && words[0] == "module":
			inBlock = true
		}
	}
	if strings.TrimSpace(text) == "" { // an empty go.mod only cuts a folder out of a module
		return "", nil
	}
	return "", errors.New("it has no module line")
}

func (golang) spelling(name string) spelling {
	if listed(goBuiltins, name) {
		name = "builtin." + name
	}
	folder, rest := path.Split(name)
	if strings.ContainsAny(folder, wildcards) {
		return spelling{name: name}
	}
	s := spelled(rest, ".", "builtin")
	// A name of the file's own package is not qualified, and its folder can have any name.
	s.name, s.qualifiers = name, s.qualifiers[:min(len(s.qualifiers), 1)]
	if !listed(goStandard, strings.FieldsFunc(name+".x", isGoSeparator)[0]) {
		s.qualifiers = nil
	}
	if !isWord(s.last) {
		s.last = ""
	}
	s.fixed = s.last != "" && (strings.HasPrefix(name, "builtin.") || s.last != rest && capitalised(s.last))
	return s
}

func isGoSeparator(c rune) bool { return c == '/' || c == '.' }

const (
	goBuiltins = `any append bool byte cap clear close comparable complex complex64 complex128 copy delete error float32
		float64 imag int int8 int16 int32 int64 len make max min new panic print println real recover rune string uint
		uint8 uint16 uint32 uint64 uintptr`
	// goStandard starts the import paths of the standard library.
	goStandard = `archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar
		flag fmt hash html image index io iter log maps math mime net os path plugin reflect regexp runtime slices sort
		strconv strings sync syscall testing text time unicode unique unsafe weak`
)
