package names

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/syntax"
)

// javaScript takes in TypeScript and JSX.
type javaScript struct{}

func (javaScript) role(kind string) role {
	switch kind {
	case "identifier", "type_identifier", "shorthand_property_identifier_pattern":
		return Naming | word
	case "shorthand_property_identifier", "member_expression", "subscript_expression", "nested_identifier",
		"nested_type_identifier", "meta_property":
		return Naming
	case "call_expression":
		return Calling | Importing
	case "new_expression":
		return Calling
	case "import_statement":
		return Importing | binds
	case "export_statement":
		return Importing
	}
	return 0
}

func (j javaScript) use(f *File, n syntax.Node) (u use, ok bool) {
	parent := f.Parent(n)
	switch f.kind(parent) {
	case "import_clause", "import_specifier", "namespace_import", "import_require_clause", "namespace_export",
		"jsx_closing_element", "jsx_namespace_name", "index_signature":
		return u, false
	case "export_specifier":
		ok = f.in(n, "name") && f.child(f.parent(f.Parent(parent)), "source") == syntax.None
		return use{root: n, space: anySpace}, ok
	case "nested_type_identifier", "nested_identifier", "member_expression":
		if n != f.first(parent) || f.is(f.Parent(parent), "jsx_closing_element") {
			return u, false
		}
	case "jsx_opening_element", "jsx_self_closing_element":
		if f.IsLeaf(n) && !capitalised(f.text(n)) { // an element of HTML
			return u, false
		}
	}
	if f.declared(n) {
		return u, false
	}
	if u = j.chain(f, n); f.is(n, "type_identifier") {
		u.space = types
	} else if f.is(n, "nested_type_identifier") || f.is(parent, "nested_type_identifier") {
		u.space = anySpace
	}
	return u, u.root != syntax.None &&
		(f.roles[f.Kind(u.root)]&Naming != 0 || f.is(u.root, "import") || j.loads(f, u.root) != "")
}

// chain takes the members off an expression.
func (j javaScript) chain(f *File, n syntax.Node) use {
	u := use{space: values}
	for n = j.unwrapped(f, n); f.is(n, "member_expression", "nested_identifier", "nested_type_identifier",
		"subscript_expression"); n = j.unwrapped(f, f.first(n)) {
		parts := f.parts(n)
		member := f.text(parts[len(parts)-1])
		if f.is(n, "subscript_expression") {
			member = j.literal(f, f.child(n, "index"))
		}
		if member == "" || len(u.members) == maxMembers {
			n = syntax.None
			break
		}
		u.members = slices.Insert(u.members, 0, member)
	}
	u.root = n
	return u
}

// unwrapped looks through what leaves a value as it is.
func (javaScript) unwrapped(f *File, n syntax.Node) syntax.Node {
	for f.is(n, "parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression") {
		n = f.first(n)
	}
	return n
}

// literal returns the text of a string that has nothing put into it, or "".
func (javaScript) literal(f *File, n syntax.Node) string {
	if text := f.text(n); f.is(n, "string", "template_string") && len(text) > 2 &&
		!f.holds(n, "template_substitution") {
		return text[1 : len(text)-1]
	}
	return ""
}

// loads returns the module that is the value of a require or an awaited import, or "".
func (j javaScript) loads(f *File, n syntax.Node) string {
	awaited := f.is(n, "await_expression")
	if awaited {
		n = f.first(n)
	}
	if !f.is(n, "call_expression") {
		return ""
	}
	callee := f.first(n)
	if f.is(callee, "import") && (awaited || j.inType(f, n)) || string(f.Bytes(callee)) == "require" {
		return j.literal(f, f.first(f.child(n, "arguments")))
	}
	return ""
}

func (javaScript) inType(f *File, n syntax.Node) bool {
	for n = f.Parent(n); f.is(n, "member_expression"); {
		n = f.Parent(n)
	}
	kind := f.kind(n)
	return strings.HasSuffix(kind, "_type") || strings.HasPrefix(kind, "type_") && kind != "type_assertion"
}

func (j javaScript) callee(f *File, n syntax.Node) syntax.Node {
	callee := j.unwrapped(f, f.first(n))
	if f.is(callee, "await_expression", "unary_expression") { // the grammar reads await f<T>() as (await f)<T>()
		return f.first(callee)
	}
	return callee
}

func (j javaScript) declares(f *File, n syntax.Node) (binding, bool) {
	b := binding{space: values}
	if f.is(n, "import_statement") {
		return binding{scope: f.around(n, "statement_block"), space: anySpace}, true
	}
	target, members, plain := j.pattern(f, n)
	switch owner := f.Parent(target); f.kind(owner) {
	case "variable_declarator":
		if !f.in(target, "name") {
			return b, false
		}
		b.scope = j.scopeOf(f, f.Parent(owner), f.is(f.Parent(owner), "variable_declaration"))
		if value := j.chain(f, f.child(owner, "value")); plain && j.loads(f, value.root) != "" {
			member := strings.Join(append(value.members, members...), ".")
			b.imported = &clause{module: j.loads(f, value.root), member: member}
			b.space = anySpace
		}
	case "for_in_statement":
		if b.scope = owner; f.holds(owner, "var") {
			b.scope = j.scopeOf(f, owner, true)
		}
		return b, f.in(target, "left") && f.holds(owner, "var", "let", "const")
	case "required_parameter", "optional_parameter":
		b.scope = f.parent(f.Parent(owner))
		return b, f.in(target, "pattern") || f.in(target, "name")
	case "formal_parameters":
		b.scope = f.Parent(owner)
	case "arrow_function", "catch_clause":
		b.scope = owner
		return b, f.in(target, "parameter")
	case "function_expression", "function", "generator_function", "class":
		b.scope, b.space = owner, anySpace
		return b, f.in(target, "name")
	case "function_declaration", "generator_function_declaration", "function_signature":
		b.scope = j.scopeOf(f, owner, false)
		return b, f.in(target, "name")
	case "class_declaration", "abstract_class_declaration", "enum_declaration", "internal_module", "module",
		"import_alias":
		b.scope, b.space = j.scopeOf(f, owner, false), anySpace
		return b, f.in(target, "name") || f.is(owner, "import_alias") && target == f.first(owner)
	case "interface_declaration", "type_alias_declaration":
		b.scope, b.space = j.scopeOf(f, owner, false), types
		return b, f.in(target, "name")
	case "type_parameter", "mapped_type_clause":
		b.scope, b.space = f.parent(f.Parent(owner)), types
		return b, f.in(target, "name")
	case "infer_type":
		b.scope, b.space = f.around(owner, "conditional_type"), types
		return b, target == f.first(owner) && b.scope != syntax.Root
	default:
		return b, false
	}
	return b, true
}

// pattern returns the outermost pattern of which n is a target. If plain, n takes these members of its value.
func (j javaScript) pattern(f *File, n syntax.Node) (target syntax.Node, members []string, plain bool) {
	if f.is(n, "shorthand_property_identifier_pattern") {
		members = []string{f.text(n)}
	}
	for plain = true; ; n = f.Parent(n) {
		switch parent := f.Parent(n); f.kind(parent) {
		case "object_pattern":
		case "array_pattern", "rest_pattern":
			plain = false
		case "assignment_pattern", "object_assignment_pattern":
			if !f.in(n, "left") {
				return n, nil, false
			}
		case "pair_pattern":
			key := f.child(parent, "key")
			if !f.in(n, "value") {
				return n, nil, false
			}
			members = slices.Insert(members, 0, strings.Trim(f.text(key), `"'`))
		default:
			return n, members, plain
		}
	}
}

// scopeOf returns the scope of a declaration, which is None for one that describes a global.
func (javaScript) scopeOf(f *File, declaration syntax.Node, hoisted bool) syntax.Node {
	scope := f.around(declaration, "statement_block", "for_statement", "switch_body")
	if parent := f.Parent(declaration); f.is(parent, "ambient_declaration") && f.Parent(parent) == syntax.Root ||
		f.is(f.parent(scope), "ambient_declaration") {
		return syntax.None
	}
	for hoisted && scope != syntax.Root &&
		!(f.is(scope, "statement_block") && f.in(scope, "body") && !isLoop(f.kind(f.Parent(scope)))) {
		scope = f.around(scope, "statement_block")
	}
	return scope
}

// isLoop takes in the other statements whose block is called a body.
func isLoop(kind string) bool {
	return strings.HasSuffix(kind, "_statement") || strings.HasSuffix(kind, "_clause")
}

func (j javaScript) clauses(f *File, n syntax.Node) (clauses []clause) {
	if f.is(n, "call_expression") {
		callee := f.first(n)
		if callee == syntax.None || !f.is(callee, "import") && string(f.Bytes(callee)) != "require" {
			return nil
		}
		c := clause{module: j.literal(f, f.first(f.child(n, "arguments"))), typeOnly: j.inType(f, n)}
		c.deferred = f.is(callee, "import") || f.around(n, "function_declaration", "function_expression", "function",
			"arrow_function", "method_definition", "generator_function",
			"generator_function_declaration") != syntax.Root
		return slices.DeleteFunc([]clause{c}, func(c clause) bool { return c.module == "" })
	}
	base := clause{module: j.literal(f, f.child(n, "source"))}
	if required := f.holding(n, "import_require_clause"); required != syntax.None {
		base.module, base.local = j.literal(f, f.child(required, "source")), f.text(f.first(required))
	}
	if base.module == "" {
		return nil
	}
	// The grammar does not know export type *.
	base.typeOnly = f.holds(n, "type", "typeof") || f.text(f.holding(n, "ERROR")) == "type"
	for part := n + 1; part < f.After(n); part++ {
		c := base
		switch parent := f.Parent(part); {
		case f.is(part, "import_specifier", "export_specifier"):
			names := f.parts(part)
			if len(names) == 0 {
				continue
			}
			c.member, c.local = strings.Trim(f.text(f.child(part, "name")), `"'`), f.text(names[len(names)-1])
			c.typeOnly = c.typeOnly || f.holds(part, "type", "typeof")
		case f.is(part, "identifier") && f.is(parent, "import_clause"):
			c.member, c.local = "default", f.text(part)
		case f.is(part, "identifier") && f.is(parent, "namespace_import"):
			c.local = f.text(part)
		default:
			continue
		}
		clauses = append(clauses, c)
	}
	if clauses == nil {
		return []clause{base}
	}
	return clauses
}

func (j javaScript) qualify(f *File, u use) (names []string) {
	if module := j.loads(f, u.root); module != "" {
		return j.exported(f, module, join(".", "", u.members...))
	}
	name, found := f.text(u.root), f.nearest(u)
	for _, b := range found {
		if c := b.imported; c != nil {
			return j.exported(f, c.module, join(".", c.member, u.members...))
		}
	}
	if len(found) > 0 && found[0].scope != syntax.Root {
		return nil
	}
	if len(found) > 0 {
		for _, own := range moduleNames(f.slashed()) {
			names = append(names, join(".", own+"."+name, u.members...))
		}
		return names
	}
	if listed(globalObjects, name) && len(u.members) > 0 {
		names = append(names, strings.Join(u.members, "."))
	}
	return append(names, join(".", name, u.members...))
}

const globalObjects = "globalThis window self global"

// exported names the members of a module. A default export is the module itself
// too, as it is for CommonJS, unless the module is TypeScript of the project.
func (j javaScript) exported(f *File, specifier, members string) (names []string) {
	file, modules := j.locate(f, specifier)
	rest, isDefault := strings.CutPrefix(members+".", "default.")
	for _, module := range modules {
		if isDefault && (rest == "" || !strings.Contains(path.Ext(file), "ts")) {
			names = append(names, join(".", module, strings.TrimSuffix(rest, ".")))
		}
		names = append(names, join(".", module, members))
	}
	return names
}

// locate returns the file that a specifier leads to, if any, and the names of the module.
func (javaScript) locate(f *File, specifier string) (file string, modules []string) {
	specifier, _, _ = strings.Cut(specifier, "?") // a bundler's query
	if builtin, ok := strings.CutPrefix(specifier, "node:"); ok {
		return "", []string{builtin}
	}
	how, found, _ := strings.Cut(f.ask("module", specifier), " ")
	if found != "" {
		modules = moduleNames(found)
	}
	if how != missingFile {
		file = found
	}
	// An alias such as "utils" is not the package of that name.
	if !isRelative(specifier) && (found == "" || how == inWorkspace || !isWordByte(specifier[0])) {
		modules = append(modules, specifier)
	}
	return file, modules
}

// moduleNames takes the extension and /index off a path.
func moduleNames(file string) (names []string) {
	if listed(scriptExtensions, path.Ext(file)) {
		file = strings.TrimSuffix(file, path.Ext(file))
	} else if listed(".vue .svelte .astro .json", path.Ext(file)) {
		names = []string{strings.TrimSuffix(file, path.Ext(file))}
	}
	if stem, ok := strings.CutSuffix(file, ".d"); ok {
		names = []string{strings.TrimSuffix(stem, "/index")}
	}
	return append(names, strings.TrimSuffix(file, "/index"))
}

func (j javaScript) follow(f *File, c clause) (to Import) {
	var modules []string
	to.File, modules = j.locate(f, c.module)
	for _, module := range modules {
		local, inProject := strings.CutPrefix(module, strings.TrimSuffix(filepath.ToSlash(f.resolver.top), "/")+"/")
		switch {
		case !inProject:
			to.Names = append(to.Names, module, module+"/", packageOf(module))
		case strings.Contains(local, "/") || to.File == "": // a bare name is a package's
			to.Names = append(to.Names, module)
		}
	}
	if c.member != "" && len(modules) > 0 {
		to.Member = modules[0] + "." + c.member
	}
	return to
}

// packageOf takes the subpath off a specifier.
func packageOf(specifier string) string {
	parts, length := strings.SplitN(specifier, "/", 3), 1
	if strings.HasPrefix(specifier, "@") {
		length = 2
	}
	return strings.Join(parts[:min(length, len(parts))], "/")
}

func (javaScript) spelling(name string) spelling {
	name = strings.TrimPrefix(name, "node:")
	if first, rest, ok := strings.Cut(name, "."); ok && listed(globalObjects, first) &&
		!strings.ContainsAny(rest, wildcards) {
		name = rest
	}
	folder, rest := path.Split(name)
	s := spelled(rest, ".", "")
	// A module of the project can be reached through an alias, and its default export by any name.
	if s.last == "default" || folder != "" && len(s.qualifiers) == 0 || !isWord(strings.ReplaceAll(s.last, "$", "")) ||
		strings.ContainsAny(folder, wildcards) {
		s.last = ""
	}
	if s.name = name; folder != "" || len(s.qualifiers) == 0 || !listed(wellKnownObjects, s.qualifiers[0]) {
		s.qualifiers = nil
	}
	return s
}

// wellKnownObjects are globals and modules of Node.js, which code can reach only by spelling them.
const wellKnownObjects = `Array Date JSON Math Number Object Promise Reflect String console document localStorage
	location navigator process sessionStorage Buffer assert child_process crypto fs https net os path vm`
