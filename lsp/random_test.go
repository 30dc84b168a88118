package lsp

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"kelpie/engine"
	"kelpie/engine/finding"
)

var typed = []string{
	"console.log(1);", "console.log('🚀', é);", "debugger;", "\n", "\n", "\r\n", "\r\n", "\r", " ", "", "",
	"x", "'👩‍👩‍👧';", "/* 漢字 */",
	"f(a);", "// kelpie-ignore: no-log why\n", "(", ")", "{", "}", "if (a) { console.log(a) }\n",
}

// randomEdit changes the editor's copy of a text, and returns the change to send.
func (e *editor) randomEdit(random *rand.Rand, name string) object {
	text, stops := e.texts[name], positions(e.texts[name], e.encoding)
	offsets, reach := slices.Sorted(maps.Keys(stops)), 4
	if len(text) > 600 {
		reach = 80
	}
	first := random.IntN(len(offsets))
	start, end := offsets[first], offsets[min(first+random.IntN(reach), len(offsets)-1)]
	insert := typed[random.IntN(len(typed))]
	if e.texts[name] = text[:start] + insert + text[end:]; random.IntN(100) == 0 {
		return object{"text": e.texts[name]}
	}
	return object{"range": protocol.Range{Start: stops[start], End: stops[end]}, "text": insert}
}

// checked is what kelpie check finds in a file, by the same calls, in the editor's positions.
func (e *editor) checked(name string) (lines []string) {
	e.write(name, e.texts[name])
	checker, stops := engine.New(engine.Options{}), positions(e.texts[name], e.encoding)
	place := func(offset int) protocol.Position {
		if position, ok := stops[offset]; ok {
			return position
		}
		return stops[offset-1] // between "\r" and "\n"
	}
	listing := checker.List(e.Context(), []string{e.path(name)})
	notices := checker.Scan(e.Context(), listing, func(findings []finding.Finding) {
		for _, found := range findings {
			start, end := place(found.Span.Start), place(found.Span.End)
			lines = append(lines,
				fmt.Sprintf("%s %d:%d-%d:%d", found.Rule.ID, start.Line, start.Character, end.Line, end.Character))
		}
	})
	e.equal(len(notices), 0)
	return lines
}

func TestRandomEditsEndAtTheFindingsOfCheck(t *testing.T) {
	for seed, encoding := range encodings {
		t.Run(string(encoding), func(t *testing.T) {
			e := start(t, noLog+"-- .kelpie/rules/r.yml --\n"+noDebugger,
				`{"general": {"positionEncodings": ["`+string(encoding)+`"]}}`)
			random, names, compared := rand.New(rand.NewPCG(5, uint64(seed))), []string{"a.js", "b.js"}, 0
			for _, name := range names {
				e.open(name, "")
			}
			for range 20 {
				var asked []int64
				for range 100 {
					name := names[random.IntN(len(names))]
					changes := []object{e.randomEdit(random, name)}
					for random.IntN(5) == 0 {
						changes = append(changes, e.randomEdit(random, name))
					}
					e.change(name, changes...)
					asked = append(asked, e.interfere(random, name)...)
				}
				for _, id := range asked {
					err := e.answer(id).err
					refused, _ := errors.AsType[*jsonrpc2.Error](err)
					if err != nil && refused.Code != protocol.CodeContentModified &&
						refused.Code != protocol.CodeRequestCancelled {
						t.Fatal(err)
					}
				}
				for _, name := range names {
					want := e.checked(name)
					e.expect(name, want...)
					compared += len(want)
				}
				e.drain(publishMethod)
			}
			if compared < 50 {
				t.Errorf("only %d findings were compared", compared)
			}
			e.equal(len(e.drain("window/showMessage")), 0)
		})
	}
}

// interfere sometimes sends a request, cancels it, or has the rules reloaded.
func (e *editor) interfere(random *rand.Rand, name string) (asked []int64) {
	where := at(random.Uint32N(10), random.Uint32N(40))
	switch roll := random.IntN(100); {
	case roll < 15:
		asked = append(asked, e.ask("textDocument/hover",
			object{"textDocument": e.document(name), "position": where.Start}))
	case roll < 30:
		asked = append(asked, e.ask("textDocument/codeAction",
			object{"textDocument": e.document(name), "range": where, "context": object{}}))
	case roll == 30:
		e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri(logRule), "type": 2}}})
	}
	if len(asked) > 0 && random.IntN(2) == 0 {
		e.notify("$/cancelRequest", object{"id": asked[0]})
	}
	return asked
}

func TestMemoryIsFlatOverTenThousandEdits(t *testing.T) {
	e := start(t, noLog, `{}`)
	e.open("a.js", strings.Repeat("f(a, b);\n", 100)+"console.log(1)\n")
	measure := func(edits int) (heap, resident uint64, goroutines int) {
		for i := range edits {
			e.change("a.js", object{"range": between(uint32(i%100), 0, uint32(i%100), 1),
				"text": string(rune('a' + i%26))})
			e.published("a.js")
		}
		var stats runtime.MemStats
		debug.FreeOSMemory()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc, residentBytes(), runtime.NumGoroutine()
	}
	heap, resident, goroutines := measure(1000)
	heapAfter, residentAfter, goroutinesAfter := measure(10_000)
	// A text kept from each edit would be 9 MB, and a parser's tree far more.
	if heapAfter > heap+256<<10 || residentAfter > resident+8<<20 || goroutinesAfter > goroutines+5 {
		t.Errorf("the heap went from %d to %d bytes, resident memory from %d to %d, and goroutines from %d to %d",
			heap, heapAfter, resident, residentAfter, goroutines, goroutinesAfter)
	}
}

// residentBytes counts the parser's C memory too. It is 0 where the system has no /proc.
func residentBytes() uint64 {
	var size, pages uint64
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &size, &pages)
	return pages * uint64(os.Getpagesize())
}
