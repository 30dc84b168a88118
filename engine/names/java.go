package names

import (
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/syntax"
)

type java struct{}

func (java) role(kind string) role {
	switch kind {
	case "identifier", "type_identifier":
		return Naming | word
	case "field_access", "scoped_identifier", "scoped_type_identifier", "method_reference":
		return Naming
	case "method_invocation": // no smaller node holds both the object and the method
		return Naming | Calling
	case "object_creation_expression":
		return Calling
	case "import_declaration":
		return Importing | binds
	}
	return 0
}

func (java) use(f *File, n syntax.Node) (u use, ok bool) {
	parent, top := f.Parent(n), n
	for f.is(f.Parent(top), "scoped_identifier") {
		top = f.Parent(top)
	}
	switch {
	case f.is(parent, "method_invocation") && f.in(n, "name"):
		n = parent
	case f.is(f.Parent(top), "import_declaration", "package_declaration", "labeled_statement", "break_statement",
		"continue_statement", "constructor_declaration", "switch_label") || f.in(n, "key") || f.declared(n),
		f.is(parent, "field_access", "scoped_identifier", "scoped_type_identifier", "method_reference") &&
			n != f.first(parent):
		return u, false
	}
	u.space = values | types
	if f.is(n, "method_invocation") {
		if f.child(n, "object") == syntax.None {
			return use{root: f.child(n, "name"), space: routines}, f.child(n, "name") != syntax.None
		}
		u.members, n = []string{f.text(f.child(n, "name"))}, f.child(n, "object")
	} else if f.is(n, "type_identifier", "scoped_type_identifier") || f.is(parent, "annotation", "marker_annotation") {
		u.space = types
	}
	for len(u.members) < maxMembers && !f.IsLeaf(n) {
		if f.is(n, "field_access", "scoped_identifier", "scoped_type_identifier", "method_reference") {
			u.members = slices.Insert(u.members, 0, f.text(f.After(n)-1))
		} else if !f.is(n, "generic_type") {
			return u, false
		}
		n++
	}
	u.root = n
	return u, f.is(n, "identifier", "type_identifier")
}

func (java) callee(f *File, n syntax.Node) syntax.Node {
	if f.is(n, "method_invocation") {
		return n
	}
	class := f.child(n, "type")
	if f.is(class, "generic_type") {
		return f.first(class)
	}
	return class
}

func (java) declares(f *File, n syntax.Node) (binding, bool) {
	b, owner := binding{space: values}, f.Parent(n)
	// members returns the body of the class whose member a declaration is, or else its block.
	members := func(declaration syntax.Node) syntax.Node {
		if scope := f.Parent(declaration); !f.is(scope, "enum_body_declarations") {
			return scope
		}
		return f.Parent(f.Parent(declaration))
	}
	if f.is(n, "import_declaration") {
		if b.space = types; f.holds(n, "static") {
			b.space = anySpace
		}
		return b, true
	}
	switch f.kind(owner) {
	case "variable_declarator":
		switch declaration := f.Parent(owner); f.kind(declaration) {
		case "spread_parameter":
			b.scope = f.parent(f.Parent(declaration))
		case "local_variable_declaration":
			b.scope = f.around(declaration, "block", "constructor_body", "for_statement", "switch_block")
			b.from = f.start(n)
		default:
			b.scope = members(declaration)
		}
	case "formal_parameter", "resource":
		b.scope = f.parent(f.Parent(owner))
	case "catch_formal_parameter", "enum_constant":
		b.scope = f.Parent(owner)
	case "enhanced_for_statement":
		b.scope = f.child(owner, "body")
	case "inferred_parameters":
		b.scope = f.Parent(owner)
		return b, true
	case "lambda_expression":
		b.scope = owner
		return b, f.in(n, "parameters")
	case "instanceof_expression", "type_pattern", "record_pattern_component": // it can outlive its statement
		b.scope = f.around(owner, "block", "constructor_body", "switch_rule", "lambda_expression", "field_declaration")
		b.from = f.start(n)
		return b, f.is(n, "identifier") && n != f.first(owner) && b.scope != syntax.Root
	case "method_declaration", "annotation_type_element_declaration":
		b.scope, b.space = members(owner), routines
	case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration",
		"annotation_type_declaration":
		b.scope, b.space = members(owner), types
	case "type_parameter":
		b.scope, b.space = f.parent(f.Parent(owner)), types
		return b, true
	default:
		return b, false
	}
	return b, f.in(n, "name")
}

func (java) clauses(f *File, n syntax.Node) []clause {
	c := clause{module: f.dotted(n), local: wildcard, at: n}
	if !f.holds(n, "asterisk") {
		c.local = c.module[strings.LastIndexByte(c.module, '.')+1:]
	}
	return []clause{c}
}

func (java) ownPackage(f *File) string {
	return f.dotted(f.holding(syntax.Root, "package_declaration"))
}

func (j java) qualify(f *File, u use) (names []string) {
	name, found := f.text(u.root), f.nearest(u)
	add := func(prefix string) { names = append(names, join(".", join(".", prefix, name), u.members...)) }
	for _, b := range found {
		if b.imported != nil {
			names = append(names, join(".", b.imported.module, u.members...))
		} else if owner, ok := j.owner(f, b.scope); ok && names == nil {
			add(owner)
		}
	}
	if len(found) > 0 || name == "var" {
		return names
	}
	isClass := u.space&types != 0 && capitalised(name)
	switch {
	case isClass && f.ask("beside", name) != "":
		add(j.ownPackage(f))
		return names
	case isClass && listed(javaLang, name):
		add("java.lang")
		return names
	case !isClass && u.space&types != 0 && (len(u.members) > 0 || f.in(u.root, "object")): // a package
		if add(""); slices.ContainsFunc(u.members, capitalised) {
			return names
		}
	}
	for _, star := range f.bound(syntax.Root, wildcard) {
		if star.space == anySpace || isClass {
			add(star.imported.module)
		}
	}
	if isClass { // a test's package goes on in another folder
		add(j.ownPackage(f))
	}
	return names
}

// owner returns the qualified name of the package or class whose members a scope holds.
func (j java) owner(f *File, scope syntax.Node) (name string, ok bool) {
	if scope == syntax.Root {
		return j.ownPackage(f), true
	}
	class := f.child(f.Parent(scope), "name")
	if !strings.HasSuffix(f.kind(scope), "_body") || f.is(scope, "constructor_body") || class == syntax.None {
		return "", false
	}
	declared, _ := j.declares(f, class)
	if declared.space != types {
		return "", false
	}
	name, ok = j.owner(f, declared.scope)
	return join(".", name, f.text(class)), ok
}

// follow names the class or member, the classes that hold it, and their package.
func (j java) follow(f *File, c clause) (to Import) {
	for _, name := range prefixes(c.module, ".") {
		if to.Names = append(to.Names, name); name == strings.ToLower(name) {
			to.Names = append(to.Names, name+".") // for a.b.*
			break
		}
	}
	if to.File = f.ask("file", j.ownPackage(f)+" "+c.module); strings.HasSuffix(to.File, "/") { // a whole package
		to.File, to.Names = "", append(to.Names, to.File)
	}
	return to
}

// answer says whether a class is "beside" the file, or gives the "file" of a class, after the folder's package.
func (java) answer(r *Resolver, folder, verb, subject string) answer {
	if verb == "beside" {
		return answer{text: r.firstFile(filepath.Join(folder, subject+".java"))}
	}
	own, class, _ := strings.Cut(subject, " ")
	root := strings.TrimSuffix(filepath.ToSlash(folder), "/"+strings.ReplaceAll(own, ".", "/"))
	for _, root := range []string{root, strings.Replace(root, "/src/test/", "/src/main/", 1)} {
		for _, name := range prefixes(class, ".") {
			if path := filepath.Join(root, strings.ReplaceAll(name, ".", "/")); r.isFile(path + ".java") {
				return answer{text: filepath.ToSlash(path) + ".java"}
			} else if name == class && r.isFolder(path) {
				return answer{text: filepath.ToSlash(path) + "/"}
			}
		}
	}
	return answer{}
}

func (java) spelling(name string) spelling {
	if first, _, _ := strings.Cut(name, "."); listed(javaLang, first) {
		name = "java.lang." + name
	}
	return spelled(name, ".", "java lang")
}

const javaLang = `AbstractMethodError Appendable ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException
	AssertionError AutoCloseable Boolean Byte CharSequence Character Class ClassCastException ClassLoader
	ClassNotFoundException ClassValue CloneNotSupportedException Cloneable Comparable Deprecated Double Enum Error
	Exception ExceptionInInitializerError Float FunctionalInterface IO IllegalAccessError IllegalAccessException
	IllegalArgumentException IllegalCallerException IllegalMonitorStateException IllegalStateException
	IllegalThreadStateException IncompatibleClassChangeError IndexOutOfBoundsException InheritableThreadLocal
	InstantiationException Integer InternalError InterruptedException Iterable LinkageError Long Math Module ModuleLayer
	NegativeArraySizeException NoClassDefFoundError NoSuchFieldError NoSuchFieldException NoSuchMethodError
	NoSuchMethodException NullPointerException Number NumberFormatException Object OutOfMemoryError Override Package
	Process ProcessBuilder ProcessHandle Readable Record ReflectiveOperationException Runnable Runtime RuntimeException
	RuntimePermission SafeVarargs ScopedValue SecurityException SecurityManager Short StackOverflowError
	StackTraceElement StackWalker StrictMath String StringBuffer StringBuilder StringIndexOutOfBoundsException
	SuppressWarnings System Thread ThreadDeath ThreadGroup ThreadLocal Throwable TypeNotPresentException
	UnsatisfiedLinkError UnsupportedOperationException VirtualMachineError Void`
