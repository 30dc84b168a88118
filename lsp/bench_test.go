package lsp

import (
	"fmt"
	"strings"
	"testing"
)

// pythonRules are twenty rules, of which the first two fire in module.
func pythonRules() string {
	archive := `
-- .kelpie/rules/rules.yml --
{id: no-print, language: python, message: Log instead., prompt: Pass $$$A to the logger., rule: {pattern: print($$$A)}}
---
id: no-bare-except
language: python
message: Name the exception.
rule: {kind: except_clause, not: {has: {kind: identifier}}, inside: {kind: function_definition, stopBy: end}}
`
	for i := range 18 {
		archive += fmt.Sprintf(
			"---\n{id: rule-%d, language: python, rule: {pattern: 'client.call%[1]d($A, $$$B)'}}\n", i)
	}
	return archive
}

// module is Python of about so many lines, with one finding in every twenty.
func module(lines int) string {
	return strings.Repeat(`def total(client, orders):
    """Add up the orders."""
    amount = 0
    for order in orders:
        if order.state in ("paid", "sent") and order.lines:
            amount += sum(line.price * line.count for line in order.lines)
    try:
        client.report(amount, retries=3)
    except:
        pass
    return amount


class Ledger:
    def add(self, name, amount):
        self.entries.setdefault(name, []).append({"amount": amount})
        self.count += 1
        return self


`, lines/20)
}

// BenchmarkChange runs from sending an edit to holding its diagnostics.
func BenchmarkChange(b *testing.B) {
	for _, lines := range []int{300, 3000, 100_000} {
		b.Run(fmt.Sprint(lines, "-lines"), func(b *testing.B) {
			e := start(b, pythonRules(), `{}`)
			e.open("a.py", module(lines))
			e.equal(len(summary(e.published("a.py"))), lines/20)
			middle := uint32(lines / 40 * 20)
			edits := []object{
				{"range": at(middle, 0), "text": "print(1)\n"},
				{"range": between(middle, 0, middle+1, 0), "text": ""},
			}
			for _, edit := range edits { // the second builds the tree that later edits reuse
				e.change("a.py", edit)
				e.await(publishMethod)
			}
			for i := 0; b.Loop(); i++ {
				e.change("a.py", edits[i%2])
				e.await(publishMethod)
			}
		})
	}
}

// BenchmarkStart runs from connecting to holding the first diagnostics.
func BenchmarkStart(b *testing.B) {
	e, text := newEditor(b, pythonRules()), module(300)
	for b.Loop() {
		e.connect("")
		e.initialize(`{}`, nil)
		e.open("a.py", text)
		e.published("a.py")
		b.StopTimer()
		e.call("shutdown", nil)
		e.notify("exit", nil)
		e.must(<-e.served)
		b.StartTimer()
	}
}

// BenchmarkWorkspaceDiagnostics is a full report from a warm cache.
func BenchmarkWorkspaceDiagnostics(b *testing.B) {
	for _, files := range []int{500, 5000} {
		b.Run(fmt.Sprint(files, "-files"), func(b *testing.B) {
			e := newEditor(b, pythonRules())
			for i := range files {
				e.write(fmt.Sprintf("p%d/m%d.py", i/50, i), fmt.Sprintln("#", i)+module(100))
			}
			e.connect("")
			e.initialize(pulling, nil)
			e.call("workspace/diagnostic", object{"previousResultIds": []any{}}) // fills the cache
			for b.Loop() {
				report := e.call("workspace/diagnostic", object{"previousResultIds": []any{}})
				e.equal(report.Get("items.#").Int(), int64(files))
			}
		})
	}
}
