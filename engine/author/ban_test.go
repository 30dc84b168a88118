package author

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kelpie/engine"
	"kelpie/engine/disk"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules/hometest"
)

// marked returns a file of a new project, and the span that «» mark in it.
func marked(t *testing.T, name, text string) (*source.File, source.Span) {
	root := filepath.Join(hometest.New(t), "work")
	if err := os.MkdirAll(filepath.Join(root, ".git"), 0o755); err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(text, "«")
	selected, after, _ := strings.Cut(rest, "»")
	span := source.Span{Start: len(before), End: len(before) + len(selected)}
	return source.New(filepath.Join(root, name), []byte(before+selected+after)), span
}

func ban(t *testing.T, file *source.File, selected source.Span) error {
	_, err := Ban(t.Context(), engine.New(engine.Options{}), syntax.ForFile(file.Path, nil), file, selected)
	return err
}

func TestBanMatchesOnlyCodeLikeTheSelection(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       []string // the messages
	}{
		{"a.sh", "«rm -rf $HOME»\nrm -rf build\nrm -rf $TMP\n", []string{"Avoid `rm -rf $HOME`."}},
		{"a.sh", "cd «$HOME»\ncd $PWD\ncd build\n", []string{"Avoid `$HOME`."}},
		{"a.sh", "«eval $1»\neval $2\n", []string{"Avoid `eval $1`."}},
		{"a.php", "<?php\necho «$_GET»['a'];\necho $row['a'];\n", []string{"Avoid `$_GET`."}},
		{"a.php", "<?php\necho «$_GET['a']»;\necho $row['a'];\n", []string{"Avoid `$_GET['a']`."}},
		{"a.php", "<?php\n«$DB->query(1)»;\n$DB->query(2);\n$other->query(1);\n",
			[]string{"Avoid `$DB->query(1)`.", "Avoid `$DB->query(2)`."}},
		{"a.php", "<?php\n«system($_GET['a']);»\nsystem(1);\n", []string{"Avoid `system`.", "Avoid `system`."}},
		{"a.py", "def f():\n    «# why\n    exit(1)»\n    g()\nexit(2)\n",
			[]string{"Do not call `builtins.exit`.", "Do not call `builtins.exit`."}},
		{"a.py", "import os as o\nfrom os import getenv\n«o.getenv('A')»\ngetenv('B')\ndef f(o): o.getenv()\n",
			[]string{"Do not call `os.getenv`.", "Do not call `os.getenv`."}},
		{"a.go", "package a\nimport \"os\"\nfunc f() { «os.Exit(1)»; g(os.Exit) }\n",
			[]string{"Do not call `os.Exit`."}},
		{"a.ts", "import { q as r } from './db'\nlet a = «r», q\n", []string{"Do not use `db.q`."}},
		{"a.js", "«import 'pg'»\nrequire('pg/native')\n", []string{"Do not import `pg`.", "Do not import `pg`."}},
		{"a.py", "def f(db):\n    «db.run(1)»\n", []string{"Avoid `db.run`."}},
		{"a.py", "«@cache\ndef f(): pass»\ng()\n", []string{"Avoid `@cache def f(): pass`."}},
		{"a.js", "«if (a) {\n}\nelse {\n}»\ng()\n", []string{"Avoid `if (a) { } else { }`."}},
		{"a.py", "a = «'''x\n'''»\n", []string{"Avoid `'''x '''`."}},
	} {
		t.Run(c.text, func(t *testing.T) {
			file, selected := marked(t, c.name, c.text)
			if err := ban(t, file, selected); err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, found := range engine.New(engine.Options{}).Check(file).Findings {
				got = append(got, found.Message)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestBanRefusesSeveralStatements(t *testing.T) {
	for _, c := range [][2]string{
		{"a.py", "def f():\n    a()\n    «b()\n    c()»\n"},
		{"a.py", "def f():\n    «b()\n    c()»\n"},
		{"a.py", "«a(); b()»\n"},
		{"a.js", "function f() {\n  a();\n«  b();\n  c();\n»}\n"},
		{"a.js", "function f() {\n  a();\n  «b();\n  c();\n}»\n"},
		{"a.js", "function f() { «b(); c();» }\n"},
		{"a.go", "package a\nfunc f() {\n\t«b()\n\tc()»\n\td()\n}\n"},
		{"a.sh", "if a; then\n  «b\n  c»\nfi\n"},
		{"a.rb", "def f\n  «b(1)\n  c(2)»\nend\n"},
		{"a.rs", "fn f() {\n    «b();\n    c()»\n}\n"},
	} {
		file, selected := marked(t, c[0], c[1])
		if err := ban(t, file, selected); err == nil || !strings.Contains(err.Error(), "select one") {
			t.Errorf("%q gave %v", c[1], err)
		}
	}
}

func TestBanNamesARuleThatFiresThereAlready(t *testing.T) {
	const rule = "{id: no-alert, language: js, rule: {pattern: alert($A)}}"
	for text, taken := range map[string]bool{
		"«alert(1);»": true,
		"// kelpie-ignore: no-alert - a demo\n«alert(1)»": true,
		"alert(«prompt(1)»)":                              false,
		"«alert(1).close()»":                              false,
	} {
		file, selected := marked(t, "a.js", text)
		if err := disk.Write(filepath.Join(filepath.Dir(file.Path), ".kelpie/rules/r.yml"), []byte(rule)); err != nil {
			t.Fatal(err)
		}
		err := ban(t, file, selected)
		banned, ok := errors.AsType[Banned](err)
		if ok != taken || ok && banned.Rule.ID != "no-alert" || !ok && err != nil {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
