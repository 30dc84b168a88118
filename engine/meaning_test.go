package engine

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kelpie/engine/check"
	"kelpie/engine/source"
)

// An edit to one item can change what the names in the others mean, so no shortcut may miss it.
func TestShortcutsKeepWhatNamesMean(t *testing.T) {
	const banned = `{id: py, language: py, message: m, rule: {calls: [os.getenv, open]}}
---
{id: go, language: go, message: m, rule: {calls: [os.Getenv, println]}}
---
{id: ts, language: ts, message: m, rule: {calls: [fs.rm, fetch]}}`
	root, random := projectWith(t, banned), rand.New(rand.NewPCG(3, 4))
	e := New(Options{})
	for name, items := range map[string][]string{
		"a.py": {
			"import os", "import os as o", "import sys as os", "from os import getenv", "from os import getenv as g",
			"from os import *", "from io import open", "from os import (\n    getenv as  # short\n    g,\n)",
			"os = None", "open, g = 1, 2", "def open(): pass", "class o: pass", "for g in x: pass",
			"def init():\n    global g\n    from os import getenv as g", "if x:\n    import os as o",
			"try:\n    from os import getenv\nexcept E:\n    getenv = None", "with x as open: pass",
			"class C:\n    open = 1\n    def m(self):\n        return open(1)\n    y = open(2)",
			"def f():\n    os.getenv(1), o.getenv(2), getenv(3), g(4), open(5)", "g(6)", "def h(): return g(7)",
		},
		"a.go": {
			`import "os"`, `import o "os"`, `import . "os"`, `import os "sys"`, "import (\n\t\"io\"\n\to \"os\"\n)",
			"func println() {}", "var a, o = 1, 2", "const (\n\tprintln = 1\n)", "type Getenv string",
			"func (t T) println() {}", "func f() {\n\tos.Getenv(1)\n\to.Getenv(2)\n\tGetenv(3)\n\tprintln(4)\n}",
			"var v = o.Getenv(5)",
		},
		"a.ts": {
			`import fs from "fs";`, `import * as fs from "node:fs";`, `import {rm as r} from "fs";`,
			`import fs from "./fs";`, `const {rm: r} = require("fs");`, `const r = require("fs").rm;`,
			`import fetch from "got";`, "function fetch() {}", "export const a = 1,\n  fetch = 2;", "let r;",
			"if (x) {\n  var fetch;\n}", "async function* fetch() {}", "declare const fetch: F;", "enum fs {}",
			"function f() {\n  fs.rm(1), r(2), fetch(3);\n}", "r(4);", "export default () => fetch(5);",
		},
	} {
		filler := map[string]string{"a.py": "x = 1\n", "a.go": "var x = 1\n", "a.ts": "x = 1;\n"}[name]
		padding := strings.Repeat(filler, 40)
		version := func(chosen []string) *source.File {
			return source.New(filepath.Join(root, name), []byte(strings.Join(chosen, "\n")+"\n"+padding))
		}
		created := 0
		for range 400 {
			chosen := make([]string, 5)
			for i := range chosen {
				chosen[i] = items[random.IntN(len(items))]
			}
			before, at := version(chosen), random.IntN(len(chosen))
			chosen[at] = append(items, "", "")[random.IntN(len(items)+2)]
			after := version(chosen)

			typed := check.File(after) // the editor parses all of a text
			typed.Buffer = &check.Buffer{}
			got, want := places(e.Check(after).Findings), places(e.Run(t.Context(), typed, inScan).Findings)
			if typed.Buffer.Close(); !slices.Equal(got, want) {
				t.Fatalf("%s\nhas %v in a scan and %v in the editor", strings.Join(chosen, "\n"), got, want)
			}

			subject := check.Subject{Files: []source.Change{{Before: before, After: after}}, Compare: true}
			got = places(e.Run(t.Context(), subject, inScan).Findings)
			subject.Whole = true
			if want = places(e.Run(t.Context(), subject, inScan).Findings); !slices.Equal(got, want) {
				t.Fatalf("from\n%.300s\nto\n%.300s\ngave %v, want %v", before.Text, after.Text, got, want)
			}
			created += len(got)
		}
		if created == 0 {
			t.Errorf("no edit of %s created a finding", name)
		}
	}
}
