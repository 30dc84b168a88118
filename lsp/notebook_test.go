package lsp

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"kelpie/engine"
	"kelpie/engine/inventory"
)

const (
	notebookRules = `-- .kelpie/rules/r.yml --
{id: no-print, language: python, message: Log., rule: {pattern: print($$$A)}, fix: log($$$A)}
---
{id: late-import, language: python, rule: {kind: import_statement, follows: {kind: expression_statement, stopBy: end}}}
`
	syncing = `{"notebookDocument": {"synchronization": {}}, "window": {"showDocument": {"support": true}}}`
)

// A book is an open notebook. Its cells are named by their URIs, as VS Code spells them.
type book struct {
	*editor
	name  string
	cells []string
	made  int
}

func (e *editor) openBook(name string, texts ...string) *book {
	b := &book{editor: e, name: name}
	cells, items := b.newCells(texts)
	b.cells = cells
	notebook := object{"uri": e.uri(name), "notebookType": "jupyter-notebook", "version": 1, "cells": b.describe(cells)}
	e.notify("notebookDocument/didOpen", object{"notebookDocument": notebook, "cellTextDocuments": items})
	return b
}

// newCells takes a text that begins with "# " for Markdown.
func (b *book) newCells(texts []string) (cells []string, items []object) {
	for _, text := range texts {
		b.made++
		_, path, _ := strings.Cut(strings.Replace(b.uri(b.name), "://", ":", 1), ":")
		cell, language := fmt.Sprintf("vscode-notebook-cell:%s#W%dsZmlsZQ%%3D%%3D", path, b.made), "python"
		if strings.HasPrefix(text, "# ") {
			language = "markdown"
		}
		b.texts[cell], b.versions[cell] = text, 1
		cells = append(cells, cell)
		items = append(items, object{"uri": cell, "languageId": language, "version": 1, "text": text})
	}
	return cells, items
}

func (b *book) describe(cells []string) (described []object) {
	for _, cell := range cells {
		kind := map[bool]int{true: 1, false: 2}[strings.HasPrefix(b.texts[cell], "# ")]
		described = append(described, object{"kind": kind, "document": cell})
	}
	return described
}

func (b *book) send(cells object) {
	notebook := object{"uri": b.uri(b.name), "version": 2}
	b.notify("notebookDocument/didChange", object{"notebookDocument": notebook, "change": object{"cells": cells}})
}

// splice puts cells in the place of others. Only those that are new come with their texts.
func (b *book) splice(start, count int, cells []string, opened []object) {
	for _, gone := range b.cells[start : start+count] {
		if !slices.Contains(cells, gone) {
			delete(b.versions, gone)
		}
	}
	b.cells = slices.Replace(slices.Clone(b.cells), start, start+count, cells...)
	array := object{"start": start, "deleteCount": count, "cells": b.describe(cells)}
	b.send(object{"structure": object{"array": array, "didOpen": opened}})
}

func (b *book) typeIn(cell, text string) {
	b.texts[cell] = text
	b.versions[cell]++
	document := object{"uri": cell, "version": b.versions[cell]}
	b.send(object{"textContent": []object{{"document": document, "changes": []object{{"text": text}}}}})
}

// savedNotebook is a notebook as Jupyter writes it.
func savedNotebook(texts ...string) string {
	cells := []object{}
	for _, text := range texts {
		kind := map[bool]string{true: "markdown", false: "code"}[strings.HasPrefix(text, "# ")]
		cells = append(cells, object{"cell_type": kind, "source": slices.AppendSeq([]string{}, strings.Lines(text))})
	}
	data, _ := json.MarshalIndent(object{"cells": cells, "nbformat": 4}, "", " ")
	return string(data)
}

func (b *book) save() {
	var texts []string
	for _, cell := range b.cells {
		texts = append(texts, b.texts[cell])
	}
	b.write(b.name, savedNotebook(texts...))
	b.notify("notebookDocument/didSave", object{"notebookDocument": b.document(b.name)})
}

func (b *book) close() {
	for _, cell := range b.cells {
		delete(b.versions, cell)
	}
	b.notify("notebookDocument/didClose", object{"notebookDocument": b.document(b.name)})
}

func TestCellsHaveFindingsFixesAndActions(t *testing.T) {
	e := startWith(t, notebookRules, syncing, object{"status": true})
	b := e.openBook("n b.ipynb", "print(0)", "# print(1)", "x = '🚀'\r\nx; print(print(x))")
	first, last := b.cells[0], b.cells[2]
	e.expect(first, "no-print 0:0-0:8")
	e.expect(last, "no-print 1:3-1:18", "no-print 1:9-1:17")
	e.equal(e.status("n b.ipynb").Get("state").Str, stateChecked)
	e.contains(e.hover(last, 1, 4), "no-print")

	edited := func(cell, title string) string {
		return e.edited(cell, e.actions(cell, between(0, 0, 9, 0)).Get(fmt.Sprintf("#(title%%%q)", title+"*")))
	}
	e.equal(edited(first, "Fix no-print:"), "log(0)")
	e.equal(edited(last, "Apply all"), "x = '🚀'\r\nx; log(log(x))")
	b.typeIn(first, edited(first, "Suppress"))
	e.equal(e.texts[first], "# kelpie-ignore: no-print - \nprint(0)")
	e.expect(first)
	e.equal(len(e.drain(publishMethod)), 0) // the other cells are as they were

	b.typeIn(first, "exit(0)")
	request := e.requestOf(last, at(1, 4), "Fix no-print with an agent")
	e.contains(e.promptRefusal(request), "save the file first")
	b.save()
	e.contains(e.execute(commandPrompt, request).Get("prompt").Str, "n b.ipynb (code cell 2):2:4")
	e.choose(first, between(0, 0, 0, 7), "Ban code like this")
	e.settles(first, "no-exit 0:0-0:7")
}

func TestCellOrderCounts(t *testing.T) {
	e := start(t, notebookRules, syncing)
	b := e.openBook("a.ipynb", "import os", "run()")
	imports, runs := b.cells[0], b.cells[1]
	e.expect(imports)
	b.splice(0, 2, []string{runs, imports}, nil)
	e.expect(imports, "late-import 0:0-0:9")
	b.splice(0, 1, nil, nil)
	e.expect(imports)
	b.typeIn(imports, "print(1)")
	e.expect(imports, "no-print 0:0-0:8")
	b.splice(0, 1, nil, nil)
	e.expect(imports)
}

func TestAClosedNotebookIsNamedByItsCells(t *testing.T) {
	texts := []string{"# Title", "x = 1", "x\nprint(\"é\")"}
	e := startWith(t, notebookRules+"-- a.ipynb --\n"+savedNotebook(texts...), syncing, object{"openFilesOnly": false})
	closed := e.published("a.ipynb")
	e.equal(summary(closed), []string{"no-print 1:0-1:10"})
	e.equal(closed.Get("0.message").Str, "Code cell 2: Log.")
	b := e.openBook("a.ipynb", texts...)
	e.expect(b.cells[2], "no-print 1:0-1:10")
	e.expect("a.ipynb")
	b.close()
	e.expect(b.cells[2])
	e.expect("a.ipynb", "no-print 1:0-1:10")

	// An editor that knows no notebooks shows the JSON.
	e = startWith(t, notebookRules+"-- a.ipynb --\n"+savedNotebook("print(1)"), `{}`, object{"openFilesOnly": false})
	e.expect("a.ipynb", "no-print 5:5-5:13")
}

func TestCellsKeepToTheBaselineAndShowScriptFindings(t *testing.T) {
	texts := []string{"print(\"old\",\n  2)", "x = 1\ny = 2 # TODO"}
	e := newEditor(t, notebookRules+"-- a.ipynb --\n"+savedNotebook(texts...))
	_, _, err := inventory.Baseline(t.Context(), engine.Options{}, []string{e.root}, false)
	e.must(err)
	e.write("../config/kelpie/rules/todo.yml", `{id: todo, files: ["*.ipynb"], run: '! grep -Hn TODO "$@"'}`)
	e.connect("")
	e.initialize(syncing, nil)
	b := e.openBook("a.ipynb", texts...)
	e.expect(b.cells[0])
	e.settles(b.cells[1], "todo 1:0-1:12")
}

func TestAnUntitledNotebookIsChecked(t *testing.T) {
	e := start(t, notebookRules, syncing)
	b := e.openBook("untitled:Untitled-1.ipynb", "print(1)")
	e.expect(b.cells[0], "no-print 0:0-0:8")
}

func TestRandomCellEditsEndAtTheFindingsOfCheck(t *testing.T) {
	eachClient(t, notebookRules, func(p *panel) {
		random, b, compared := rand.New(rand.NewPCG(15, 1)), p.openBook("a.ipynb"), 0
		texts := []string{"", "print(1)", "import os\n", "if x:\n    print('🚀')\nimport re", "run()", "# print(2)"}
		for range 10 {
			for range 10 {
				text, at := texts[random.IntN(len(texts))], random.IntN(len(b.cells)+1)
				switch roll := random.IntN(5); {
				case at == len(b.cells) || roll == 0:
					cells, items := b.newCells([]string{text})
					b.splice(at, 0, cells, items)
				case roll == 1:
					b.splice(at, 1, nil, nil)
				case roll == 2:
					b.splice(at, len(b.cells)-at, append(slices.Clone(b.cells[at+1:]), b.cells[at]), nil)
				case !strings.HasPrefix(text, "# ") && !strings.HasPrefix(b.texts[b.cells[at]], "# "):
					b.typeIn(b.cells[at], text)
				}
			}
			b.save()
			// The notebook's own text tells the cell of each finding, by the lines that open a cell.
			want := map[string][]string{}
			for _, found := range checkAll(p.editor, p.path("a.ipynb")) {
				cell := b.cells[strings.Count(string(found.File.Text[:found.Span.Start]), `"cell_type"`)-1]
				want[cell], compared = append(want[cell], found.Rule.ID), compared+1
				slices.Sort(want[cell])
			}
			eventually(p.editor, func() map[string][]string {
				got := map[string][]string{}
				for cell, lines := range p.look() {
					for _, line := range lines {
						got[cell] = append(got[cell], strings.Fields(line)[0])
					}
				}
				return got
			}, want)
		}
		p.must(os.Remove(p.path("a.ipynb")))
		p.changed("a.ipynb")
		b.close()
		if p.lists(nothing); compared < 20 {
			p.Errorf("only %d findings were compared", compared)
		}
	})
}
