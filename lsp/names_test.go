package lsp

import (
	"strings"
	"testing"
)

func TestHoverSaysWhatANameRefersTo(t *testing.T) {
	e := start(t, noLog+"-- src/db.ts --\n", `{}`)
	for _, c := range []struct{ name, text, want string }{
		{"a.py", "import os.path as p\np.jo‸in(1)", "refers: os.path.join"},
		{"a.py", "from os import getenv\r\n'🚀'; get‸env('A')", "refers: os.getenv"},
		{"a.py", "import os\ndef f(os): os.get‸env()", ""},
		{"a.go", "package a\nimport h \"net/http\"\nvar _ = h.G‸et", "refers: net/http.Get"},
		{"src/a.ts", "import { q } from './d‸b'", "imports: src/db.ts"},
		{"a.ts", "import { q } from '@x/y'\n‸q()", "refers: '@x/y.q'"},
		{"a.vue", "<p>é</p>\n<script>import fs from 'node:fs'\nfs.r‸m()</script>", "refers: fs.rm"},
		{"a.vue", "<p>f‸s</p>\n<script>import fs from 'node:fs'</script>", ""},
		{"a.rb", "pu‸ts 1", ""},
		{"a.txt", "‸", ""},
	} {
		before, after, _ := strings.Cut(c.text, "‸")
		e.open(c.name, before+after)
		cursor := positions(before, e.encoding)[len(before)]
		got := strings.TrimPrefix(e.hover(c.name, cursor.Line, cursor.Character), "# in a kelpie rule\n")
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestHoverFollowsAnImportInAnotherCell(t *testing.T) {
	e := start(t, noLog, `{}`)
	b := e.openBook("a.ipynb", "import numpy as np", "# Notes", "np.load(1)")
	hover := e.call("textDocument/hover", object{"textDocument": e.document(b.cells[2]), "position": at(0, 4).Start})
	e.contains(hover.Get("contents.value").Str, "refers: numpy.load")
	e.equal(rangeIn(hover.Get("range")), between(0, 0, 0, 7))
}

func TestFindingsFollowTheFilesThatTheyRestOn(t *testing.T) {
	const (
		archive = "-- .kelpie/rules/r.yml --\n{id: layer, language: ts, rule: {imports: db/**}}\n-- db/client.ts --\n"
		code    = "import '@db/client'"
	)
	eachClient(t, archive, func(p *panel) {
		p.write("closed.ts", code)
		p.openSaved("open.ts", code)
		p.lists(nothing)
		p.writeBehind("tsconfig.json", `{"compilerOptions": {"paths": {"@db/*": ["./db/*"]}}}`)
		p.lists(map[string][]string{"open.ts": {"layer 0:0-0:19"}, "closed.ts": {"layer 0:0-0:19"}})
		p.writeBehind("tsconfig.json", `{}`)
		p.lists(nothing)
	})
}

func TestARuleThatCanNeverMatchIsOnlyAWarning(t *testing.T) {
	e := start(t, noLog, `{}`)
	e.open(logRule, "{id: r, language: go, rule: {pattern: os.Exit($CODE)}}")
	e.equal(e.published(logRule).Get("#.severity").Raw, "[2]")
}

func TestAFindingGoesWhenItsNameIsListedElsewhere(t *testing.T) {
	const archive = `
-- .kelpie/rules/r.yml --
id: listed
language: js
rule: {pattern: process.env.$NAME}
missingFrom: {files: env.txt, text: '^(?<NAME>\w+)='}
-- env.txt --
-- closed.js --
process.env.B
`
	eachClient(t, archive, func(p *panel) {
		p.openSaved("open.js", "process.env.A")
		p.lists(map[string][]string{"open.js": {"listed 0:0-0:13"}, "closed.js": {"listed 0:0-0:13"}})
		p.writeBehind("env.txt", "A=1\nB=2\n")
		p.lists(nothing)
	})
}
