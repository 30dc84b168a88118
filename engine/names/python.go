package names

import (
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/syntax"
)

type python struct{}

func (python) role(kind string) role {
	switch kind {
	case "identifier":
		return Naming | word
	case "attribute", "dotted_name":
		return Naming
	case "call":
		return Calling | Importing
	case "import_statement", "import_from_statement", "future_import_statement":
		return Importing | binds
	}
	return 0
}

func (p python) use(f *File, n syntax.Node) (u use, ok bool) {
	parent := f.Parent(n)
	switch f.kind(n) {
	case "dotted_name":
		parts := f.parts(n)
		if !f.is(parent, "class_pattern") &&
			(len(parts) == 1 || !f.is(f.around(n, "case_clause", "block"), "case_clause")) {
			return u, false
		}
		for _, part := range parts[1:] {
			u.members = append(u.members, f.text(part))
		}
		u.root = parts[0]
		return u, true
	case "identifier":
		switch f.kind(parent) {
		case "dotted_name", "aliased_import", "keyword_pattern", "member_type":
			return u, false
		case "attribute", "keyword_argument":
			return use{root: n}, f.in(n, "object") || f.in(n, "value")
		}
		return use{root: n}, !f.declared(n)
	}
	for len(u.members) < maxMembers && !f.is(n, "identifier") {
		switch f.kind(n) {
		case "attribute":
			u.members, n = slices.Insert(u.members, 0, f.text(f.child(n, "attribute"))), f.child(n, "object")
		case "parenthesized_expression", "list_splat": // the grammar can read *a.b as (*a).b
			n = f.first(n)
		default:
			return u, false
		}
	}
	u.root = n
	return u, f.is(n, "identifier")
}

func (python) callee(f *File, n syntax.Node) syntax.Node {
	callee := f.child(n, "function")
	for f.is(callee, "parenthesized_expression", "list_splat") {
		callee = f.first(callee)
	}
	return callee
}

func (p python) declares(f *File, n syntax.Node) (binding, bool) {
	if !f.is(n, "identifier") {
		return p.statement(f, n, f.end(n)), true
	}
	target := n
	for f.is(f.Parent(target), "pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "tuple", "list",
		"dictionary_splat_pattern", "list_splat", "parenthesized_expression") {
		target = f.Parent(target)
	}
	switch owner := f.Parent(target); f.kind(owner) {
	case "assignment", "augmented_assignment":
		if f.in(target, "left") {
			return p.statement(f, owner, f.end(owner)), true
		}
	case "for_statement":
		if f.in(target, "left") {
			return p.statement(f, target, f.end(f.child(owner, "right"))), true
		}
	case "for_in_clause":
		return binding{scope: f.Parent(owner), space: anySpace}, f.in(target, "left")
	case "named_expression", "function_definition", "class_definition":
		if f.in(target, "name") {
			return p.statement(f, owner, f.end(owner)), true
		}
	case "as_pattern_target", "splat_pattern":
		return p.statement(f, target, f.end(target)), true
	case "as_pattern":
		return p.statement(f, target, f.end(target)), target != f.first(owner)
	case "dotted_name": // a pattern captures with a bare name
		captures := f.Next(n) == syntax.None && n == owner+1
		if captures && f.is(f.Parent(owner), "case_pattern", "keyword_pattern", "union_pattern") {
			return p.statement(f, n, f.end(n)), true
		}
	case "global_statement", "nonlocal_statement":
		scope := p.scopeOf(f, n)
		if scope == syntax.Root {
			scope = syntax.None
		}
		return binding{scope: scope, space: anySpace, passes: f.kind(owner)}, true
	case "parameters", "lambda_parameters":
		return binding{scope: f.child(f.Parent(owner), "body"), space: anySpace}, true
	case "typed_parameter", "default_parameter", "typed_default_parameter":
		return binding{scope: f.child(f.parent(f.Parent(owner)), "body"), space: anySpace}, target == f.first(owner)
	case "type":
		if holder := f.Parent(owner); f.in(holder, "type_parameters") {
			return binding{scope: f.Parent(holder), space: anySpace}, true
		} else if f.is(holder, "type_alias_statement") && f.in(owner, "left") {
			return p.statement(f, holder, f.start(holder)), true
		}
	}
	return binding{}, false
}

// scopeOf returns the root, or the body of the function or class whose code holds n.
func (python) scopeOf(f *File, n syntax.Node) syntax.Node {
	for n != syntax.Root &&
		!(f.is(f.Parent(n), "function_definition", "class_definition", "lambda") && f.in(n, "body")) {
		n = f.Parent(n)
	}
	return n
}

// statement is the binding that code at n makes in its function, class or module.
func (p python) statement(f *File, n syntax.Node, from int) binding {
	b := binding{scope: p.scopeOf(f, n), from: from, space: anySpace}
	if block := f.around(n, "block"); block > b.scope {
		b.branch = f.Span(block)
	}
	return b
}

func (p python) clauses(f *File, n syntax.Node) (clauses []clause) {
	base := clause{}
	if f.is(n, "call") {
		argument := f.first(f.child(n, "arguments"))
		parts := f.parts(argument)
		if !f.is(argument, "string") || len(parts) != 3 || !p.importsByName(f, f.child(n, "function")) {
			return nil
		}
		base.module = f.text(parts[1])
		clauses = []clause{base}
	} else if f.is(n, "future_import_statement") {
		base.module = "__future__"
	} else if from := f.child(n, "module_name"); from != syntax.None {
		base.module = strings.Repeat(".", strings.Count(f.text(f.holding(from, "import_prefix")), ".")) + f.dotted(from)
	}
	for _, part := range f.parts(n) {
		c, name, alias := base, f.dotted(part), f.text(f.child(part, "alias"))
		if alias != "" {
			name = f.dotted(f.child(part, "name"))
		}
		switch {
		case f.is(part, "wildcard_import"):
			c.member, c.local = wildcard, wildcard
		case !f.in(part, "name"):
			continue
		case base.module != "":
			c.member, c.local = name, name
		case alias == "": // import a.b binds a
			c.module = name
			c.local, _, _ = strings.Cut(name, ".")
			c.bound = c.local
		default:
			c.module = name
		}
		if alias != "" {
			c.local = alias
		}
		clauses = append(clauses, c)
	}
	for inner := n; inner != syntax.Root; inner = f.Parent(inner) {
		condition := f.text(f.child(f.Parent(inner), "condition"))
		checking := f.in(inner, "consequence") &&
			(condition == "TYPE_CHECKING" || strings.HasSuffix(condition, ".TYPE_CHECKING"))
		for i := range clauses {
			clauses[i].typeOnly = clauses[i].typeOnly || checking
			clauses[i].deferred = clauses[i].deferred || f.is(inner, "function_definition", "lambda")
		}
	}
	return clauses
}

func (python) importsByName(f *File, callee syntax.Node) bool {
	text := f.text(callee)
	return (strings.HasSuffix(text, "import_module") || strings.HasSuffix(text, "__import__")) &&
		slices.ContainsFunc(f.Refers(callee), func(name string) bool {
			return name == "importlib.import_module" || name == "builtins.__import__"
		})
}

// lookup returns the bindings that a use may see, and whether they are the module's.
func (p python) lookup(f *File, n syntax.Node) (found []binding, global bool) {
	name, at := f.text(n), f.start(n)
	of, later, nested, iterable := f.bindingsOf(name), false, false, syntax.None
	for scope := n; scope != syntax.Root; scope = f.Parent(scope) {
		owner := f.Parent(scope)
		isClass := f.is(owner, "class_definition") && f.in(scope, "body")
		isFunction := f.is(owner, "function_definition", "lambda") && f.in(scope, "body")
		// The first iterable of a comprehension is evaluated outside it, and only a class's own code sees its names.
		if f.is(owner, "for_in_clause") && f.in(scope, "right") &&
			f.holding(f.Parent(owner), "for_in_clause") == owner {
			iterable = f.Parent(owner)
		}
		if scope != iterable && (!isClass || !nested) {
			all := f.within(of, scope, name)
			if len(all) > 0 && all[0].passes == "global_statement" {
				later = true
				break
			}
			if len(all) > 0 && all[0].passes == "" {
				// A name that a function binds anywhere is local throughout.
				if found, _ = reaching(all, at, later); len(found) > 0 || !isClass {
					return found, false
				}
			}
		}
		later = later || isFunction
		nested = nested || isClass || isFunction || scope != iterable && f.holds(scope, "for_in_clause")
	}
	found, sure := reaching(f.within(of, syntax.Root, name), at, later)
	if !sure {
		found = append(found, binding{scope: syntax.None})
	}
	return found, true
}

// reaching picks the bindings that may be the last to have run at an offset, or at
// the end of their scope if later is set. sure says that one of them has run.
func reaching(all []binding, at int, later bool) (found []binding, sure bool) {
	end := len(all)
	if !later {
		end, _ = slices.BinarySearchFunc(all, at+1, func(b binding, at int) int { return b.from - at })
	}
	for _, b := range slices.Backward(all[max(end-maxMeanings, 0):end]) {
		if found = append(found, b); b.branch.End == 0 || b.branch.Start <= at && at < b.branch.End {
			return found, true
		}
	}
	// A name that each branch binds is taken for bound.
	return found, len(found) > 0 && !slices.ContainsFunc(found, func(b binding) bool { return b.imported == nil }) ||
		len(found) > 1
}

func (p python) qualify(f *File, u use) (names []string) {
	name := f.text(u.root)
	if name == "" {
		return nil
	}
	add := func(module, member string) {
		if full := join(".", join(".", module, member), u.members...); !slices.Contains(names, full) {
			names = append(names, full)
		}
	}
	found, global := p.lookup(f, u.root)
	for _, b := range found {
		switch c := b.imported; {
		case c != nil && c.bound != "":
			add(c.bound, "")
		case c != nil:
			add(p.absolute(f, c.module), c.member)
		case b.scope == syntax.None: // unbound
			if listed(pythonBuiltins, name) {
				add("builtins", name)
			}
			for _, star := range f.bound(syntax.Root, wildcard) {
				add(p.absolute(f, star.imported.module), name)
			}
		case global:
			add(p.ownModule(f), name)
		}
	}
	return names
}

func (python) ownModule(f *File) string {
	stem := strings.TrimSuffix(filepath.Base(f.path), filepath.Ext(f.path))
	if stem == "__init__" {
		stem = ""
	}
	return join(".", f.ask("package", ""), stem)
}

// absolute spells a relative module from the top of its package.
func (python) absolute(f *File, module string) string {
	rest := strings.TrimLeft(module, ".")
	if rest == module {
		return module
	}
	return join(".", f.ask("package", module[:len(module)-len(rest)-1]), rest)
}

func (p python) follow(f *File, c clause) (to Import) {
	module := p.absolute(f, c.module)
	if c.member != "" && c.member != wildcard {
		to.Member = join(".", module, c.member)
		separator := "."
		if strings.HasSuffix(c.module, ".") {
			separator = ""
		}
		if to.File = f.ask("file", c.module+separator+c.member); to.File != "" {
			module = to.Member
		}
	}
	if to.File == "" {
		to.File = f.ask("file", c.module)
	}
	to.Names = prefixes(module, ".")
	return to
}

func (python) spelling(name string) spelling {
	if first, _, _ := strings.Cut(name, "."); listed(pythonBuiltins, first) {
		name = "builtins." + name
	}
	return spelled(name, ".", "builtins")
}

const pythonBuiltins = `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod
	compile complex delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals
	hasattr hash help hex id input int isinstance issubclass iter len list locals map max memoryview min next object
	oct open ord pow print property quit range repr reversed round set setattr slice sorted staticmethod str sum super
	tuple type vars zip __import__ Ellipsis NotImplemented ArithmeticError AssertionError AttributeError BaseException
	BaseExceptionGroup BlockingIOError BrokenPipeError BufferError BytesWarning ChildProcessError
	ConnectionAbortedError ConnectionError ConnectionRefusedError ConnectionResetError DeprecationWarning EOFError
	EncodingWarning EnvironmentError Exception ExceptionGroup FileExistsError FileNotFoundError FloatingPointError
	FutureWarning GeneratorExit IOError ImportError ImportWarning IndentationError IndexError InterruptedError
	IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError
	NotADirectoryError NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError
	ProcessLookupError PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError
	RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError
	TimeoutError TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError
	UnicodeWarning UserWarning ValueError Warning ZeroDivisionError`
