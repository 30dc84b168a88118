package fix

import (
	"fmt"
	"strings"
	"testing"

	"kelpie/engine/finding"
	"kelpie/engine/match"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/decode"
)

// find runs a rule on code. A rule that starts with a brace is YAML, and any other is a pattern.
func find(t *testing.T, name, rule, template, code string) (*source.File, []finding.Finding) {
	t.Helper()
	language, err := syntax.Named(name)
	if err != nil {
		t.Skip(err)
	}
	if !strings.HasPrefix(rule, "{") {
		rule = fmt.Sprintf("{pattern: %q}", rule)
	}
	text := fmt.Sprintf("id: r\nlanguage: %s\nrule: %s\nfix: %q", name, rule, template)
	written, problems := decode.Rules([]byte(text), rules.Origin{})
	set, more := match.Compile(language, written, nil)
	file := source.New("a"+language.Extension(), []byte(code))
	tree, err := syntax.Parse(language, file.Text)
	if err != nil || len(problems)+len(more) > 0 {
		t.Fatal(err, problems, more)
	}
	found := set.Find(file, tree, set.Select(file, nil)).Findings
	if len(found) == 0 {
		t.Fatalf("%s finds nothing in %q", rule, code)
	}
	return file, found
}

func TestAHarmfulFixIsWithheld(t *testing.T) {
	const slip, call = "it would drop code", "{kind: call, regex: ^send}"
	for _, c := range [][5]string{
		{"js", "send($A)", "post($A)", "function f() {\n    send(`a\nb\n  c`);\n}\n", reindented},
		{"js", "send($A)", "post($A)", "function f() {\n    send('a\\\nb');\n}\n", reindented},
		{"js", "send($$$A)", "post($$$A)", "function f() {\n    send(x /* a\nb */, y);\n}\n", reindented},
		{"js", "send($A)", "post($A)", "a;\r\nsend(`a\nb`);\r\n", reindented},
		{"ts", "send($A)", "post($A)", "{\n  send(`a ${b}\nc ${d}`);\n}\n", reindented},
		{"py", "send($A)", "post($A)", "def f():\n    send('''a\n\n    b\n    ''')\n", reindented},
		{"py", "send($A)", "post($A)", "def f():\n    send(f'''{a}\\n\nb''')\n", reindented},
		{"py", "x = $A", "if y:\n  x = $A", "x = '''\na'''\n", reindented},
		{"go", "x := send($A)", "x := post($A)", "package p\nfunc f() {\n    x := send(`a\nb`)\n}\n", reindented},
		{"rs", "send($A)", "post($A)", "fn f() {\n    send(r#\"a\nb\"#);\n}\n", reindented},
		{"rs", "send($A)", "post($A)", "fn f() {\n    send(\"a\nb\");\n}\n", reindented},
		{"cpp", "x = $A", "y = $A", "void f() {\n    x = R\"(a\nb)\";\n}\n", reindented},
		{"cs", "Send($A)", "Post($A)", "class C { void F() {\n    Send(@\"a\nb\");\n} }\n", reindented},
		{"cs", "Send($A)", "Post($A)", "class C { void F() {\n    Send($@\"a{x}\nb\");\n} }\n", reindented},
		{"java", "send($A)", "post($A)",
			"class C { void f() {\n    send(\"\"\"\n  a\n      b\"\"\");\n} }\n", reindented},
		{"kt", "send($A)", "post($A)", "fun f() {\n    send(\"\"\"a\nb\"\"\")\n}\n", reindented},
		{"scala", "send($A)", "post($A)", "def f() = {\n    send(s\"\"\"a\nb\"\"\")\n}\n", reindented},
		{"swift", "send($A)", "post($A)", "func f() {\n    send(\"\"\"\n      a\n\"\"\")\n}\n", reindented},
		{"lua", "send($A)", "post($A)", "do\n    send([[a\nb]])\nend\n", reindented},
		{"php", "send($A)", "post($A)", "<?php\nif (1) {\n    send(<<<E\n      a\nE);\n}\n", reindented},
		{"ex", "send($A)", "post($A)", "def f do\n    send(~s(a\nb))\nend\n", reindented},
		{"rb", "send($A)", "post($A)", "def f\n    send(%q(a\nb))\nend\n", reindented},
		{"sh", "send $A", "post $A", "f() {\n    send 'a\nb'\n}\n", reindented},
		{"sh", "{kind: redirected_statement, pattern: $A}", "time $A", "f() {\n    cat <<E\na\nE\n}\n", ""},
		{"hcl", "{kind: attribute, pattern: $A}", "y = 1\n$A", "b {\n    x = <<E\na\nE\n}\n", reindented},
		{"sql", "{kind: literal, pattern: $A}", "lower($A)", "SELECT\n    'a\nb';\n", reindented},
		{"toml", "{kind: string, pattern: $A}", "[$A]", "  a = '''x\ny'''\n", reindented},
		{"html", "{kind: element, regex: ^<pre, pattern: $A}", "<b>$A</b>",
			"<p>\n  <pre>a\nb</pre>\n</p>\n", reindented},

		{"py", "connect($$$A)", "link($$$A, timeout=5)", "connect()\n", unparsed},
		{"py", "connect($$$A)", "link($$$A, timeout=5)", "connect(timeout=1)\n", unparsed},
		{"py", "connect($$$A)", "link($$$A, timeout=5)", "x = (\ndef f(): connect()\n", unparsed},
		{"py", "connect($$$A)", "link($$$A, 5)", "connect(a=1)\n", unparsed},
		{"py", "connect($$$A)", "link($$$A,)", "connect()\n", unparsed},
		{"py", "def f($$$A): $$$B", "def f($$$A, x): $$$B", "def f(a=1): pass\n", unparsed},
		{"py", "send($A)", "$A", "x = send(*a)\n", unparsed},
		{"py", call, "", "if a:\n    send(1)\nb = 2\n", unparsed},
		{"py", call, "", "a = send(1)\nb = 2\n", unparsed},
		{"py", call, "a\n  b", "send(1)\n", unparsed},
		{"py", call, "a\nb", "if a:\n\tsend(1)\n\tc\n", unparsed},
		{"py", "send($A)", "$A", "x = send(a +\n  b)\n", unparsed},
		{"js", "connect($$$A)", "link($$$A, 5)", "connect();\n", unparsed},
		{"js", "var $A = $B;", "let $A = $B;", "if (a) var b = 1;\n", unparsed},
		{"js", "connect($$$A)", "link({$$$A, b})", "connect();\n", unparsed},
		{"go", "x := f($$$A)", "x := g($$$A, 1)", "package p\nfunc f() { x := f(a...) }\n", unparsed},
		{"sh", "echo $A", "", "if a; then\n  echo b\nfi\n", unparsed},
		{"json", "{kind: pair, regex: b}", "", `{"a": 1, "b": 2}`, unparsed},

		{"js", "send($A);", "post($A); // was send", "send(1); other();\n", absorbed},
		{"js", "send($A);", "", "if (a) send(1);\nother();\n", absorbed},
		{"js", "{kind: parenthesized_expression, has: {pattern: $A}}", "$A", "function f() { return(a) }\n", absorbed},
		{"rb", "send($A)", "log\npost($A)\nlog", "send(<<E)\ntext\nE\n", absorbed},
		{"py", "send($$$A)", "post($$$A,\n'b')", "send('a' # why\n)\n", commented},

		{"py", "print($$$A)", "log($A)", "print(a, b)\n", slip},
		{"py", "print($A)", "log($$$A)", "print(a)\n", slip},
		{"py", "assert $A", "check($A)", "assert a, 'why'\n", slip},
		{"py", "{any: [{pattern: $A != None}, {pattern: $A == None}]}", "f($A)", "a == None == b\n", slip},
		{"js", "var $A = $B", "const $A = $B", "var a = 1, b = 2;\n", slip},
		{"js", "{matches: u}\nutils: {u: {pattern: if ($A) $B}}", "$A && $B", "if (a) b(); else c();\n", slip},
		{"py", "{pattern: print($$$A)}\ntransform: {T: 'substring($A, startChar=1)'}", "log($T)", "print(ab)\n", slip},
		{"py", "{pattern: print($A)}\ntransform: {T: 'substring($A, startChar=1)'}", "log($$$T)", "print(ab)\n", slip},
	} {
		t.Run(c[0], func(t *testing.T) {
			file, found := find(t, c[0], c[1], c[2], c[3])
			if plan := Choose(found); len(plan.Fixes) > 0 || !strings.HasPrefix(plan.Withheld[0].Harm, c[4]) {
				t.Errorf("%q became %q, with %v; want %q", c[3], Apply(file, plan.Fixes).Text, plan.Notices(), c[4])
			}
		})
	}
}

func TestASoundFixIsMade(t *testing.T) {
	for _, c := range [][5]string{
		{"py", "f($$$A)", "g($$$A, t=5)", "if a:\n    f(a,\n      b)\n", "if a:\n    g(a,\n      b, t=5)\n"},
		{"py", "f($A)", "g($A)", "if a:\n    f('''a\n    b''')\n", "if a:\n    g('''a\n    b''')\n"},
		{"py", "f($A)", "with a:\n  g($A)", "f(('a'\n'b'))\n", "with a:\n  g(('a'\n  'b'))\n"},
		{"py", "f($A)", "", "if a:\n  f(1)\n  b\n", "if a:\n  \n  b\n"},
		{"py", "f($A)", "g($A)", "a = = 1\nb\nf(1)\n", "a = = 1\nb\ng(1)\n"},
		{"py", "print($$$A)", "log($A)", "print()\n", "log()\n"},
		{"js", "var $A = $B", "let $A = $B;", "var a = 1 /* b */;\n", "let a = 1;\n"},
		{"py", "{pattern: assert $A, has: {kind: string, pattern: $B}}", "f($A, $B)", "assert a, 'b'\n", "f(a, 'b')\n"},
		{"py", "{kind: comment}", "# new", "x  # old\r\ny\r\n", "x  # new\r\ny\r\n"},
		{"py", "{kind: comment, pattern: $C}", "$C (new)", "x  # old\r\ny\r\n", "x  # old (new)\r\ny\r\n"},
		{"rs", "{kind: line_comment}", "/// new", "/// old\nfn f() {}\n", "/// new\nfn f() {}\n"},
		{"c", "{kind: preproc_include}", "#include <b>", "#include <a>\r\nint x;\r\n", "#include <b>\r\nint x;\r\n"},
		{"c", "{kind: preproc_include}", "", "#include <a>\nint x;\n", "int x;\n"},
		{"md", "{kind: atx_heading}", "## b", "# a\ntext\n", "## b\ntext\n"},
		{"js", "{kind: statement_block, pattern: $B}", "{\n  $B\n}", "{\n/* a\n * b */\n}",
			"{\n  {\n  /* a\n   * b */\n  }\n}"},
		{"js", "f($A)", "g($A)", "{\n  f(`${\nx}`);\n}", "{\n  g(`${\n  x}`);\n}"},
		{"js", "{kind: template_substitution}", "b", "`a${x}c`", "`abc`"},
		{"tsx", "<br/>", "", "<p>a <br/> b</p>", "<p>a  b</p>"},
		// What a harmful fix overlaps, and what lies beside it, is still fixed.
		{"js", "f($$$A)", "g($$$A, 1)", "f(1); f(); f(2);\n", "g(1, 1); f(); g(2, 1);\n"},
		{"js", "f($$$A)", "g($$$A)", "{\n  f(f(1), `\n`);\n}\n", "{\n  f(g(1), `\n`);\n}\n"},
	} {
		t.Run(c[0], func(t *testing.T) {
			file, found := find(t, c[0], c[1], c[2], c[3])
			plan := Choose(found)
			if got := string(Apply(file, plan.Fixes).Text); got != c[4] {
				t.Errorf("%q became %q, with %v; want %q", c[3], got, plan.Notices(), c[4])
			}
		})
	}
}

func TestWithheldFixesAreNamedByTheirNewLines(t *testing.T) {
	file, found := find(t, "js", "f($$$A)", "g($$$A,\n1)", "f(1);\nf();\nf();\n")
	plan := Choose(found)
	want := `[a.js:3:1: rule "r": not fixed: the code would no longer parse (also on line 4)]`
	if got := fmt.Sprint(plan.noticesIn(Apply(file, plan.Fixes))); got != want {
		t.Errorf("got %s", got)
	}
}
