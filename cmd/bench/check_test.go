//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// sizes runs a benchmark once for each size.
func sizes(b *testing.B, unit string, counts []int, body func(b *testing.B, count int)) {
	for _, count := range counts {
		b.Run(fmt.Sprintf("%s=%d", unit, count), func(b *testing.B) { body(b, count) })
	}
}

// scan times a scan with no cache, with a cache and one file changed, and by ast-grep.
func (w *workbench) scan() {
	w.time("", "", w.kelpie, "check", "--format", "jsonl", "code")
	for round := 0; w.Loop(); round++ {
		w.write("code/0/changed.go", "package p\n"+violation(round))
		w.time("ast-grep", "", w.astGrep, "scan", "--json=stream", "code")
		w.want(w.time("cold", "", w.kelpie, "check", "--no-cache", "--format", "jsonl", "code"), `"ruleId"`)
		w.want(w.time("warm", "", w.kelpie, "check", "--format", "jsonl", "code"), `"ruleId"`)
	}
	w.memory("ast-grep", w.astGrep, "scan", "--json=stream", "code")
	w.memory("cold", w.kelpie, "check", "--no-cache", "--format", "jsonl", "code")
	w.memory("warm", w.kelpie, "check", "--format", "jsonl", "code")
	w.report()
}

func BenchmarkScanByRules(b *testing.B) {
	sizes(b, "rules", []int{20, 200, 2000}, func(b *testing.B, count int) {
		w := newWorkbench(b, count)
		w.writeFiles(1000)
		w.scan()
	})
}

// BenchmarkScanForNames leaves out the rules that name nothing rare.
func BenchmarkScanForNames(b *testing.B) {
	w := newWorkbench(b, 20)
	for i := namingShapes; i < len(shapes); i++ {
		w.check(os.Remove(filepath.Join(w.dir, "rules", fmt.Sprintf("r%d.yml", i))))
	}
	w.writeFiles(1000)
	w.scan()
}

func BenchmarkScanByFiles(b *testing.B) {
	sizes(b, "files", []int{5000, 50_000}, func(b *testing.B, count int) {
		w := newWorkbench(b, 20)
		w.writeFiles(count)
		w.scan()
	})
}

func BenchmarkScanOneFile(b *testing.B) {
	sizes(b, "lines", []int{10_000, 100_000}, func(b *testing.B, count int) {
		w := newWorkbench(b, 20)
		text := w.library("net/http/server.go")
		body := text[strings.Index(text, "\n)\n")+3:]
		w.write("code/long.go", text+strings.Repeat(body, count/strings.Count(body, "\n")))
		w.scan()
	})
}

func (w *workbench) writeFindings(count int) {
	for file := range count / 100 {
		text := "package p\n"
		for line := range 100 {
			text += violation(file*100 + line)
		}
		w.write(fileName(file), text)
	}
}

func BenchmarkScanByFindings(b *testing.B) {
	sizes(b, "findings", []int{10_000, 100_000}, func(b *testing.B, count int) {
		w := newWorkbench(b, 20)
		w.writeFindings(count)
		w.scan()
	})
}

func BenchmarkBaseline(b *testing.B) {
	sizes(b, "findings", []int{10_000, 100_000}, func(b *testing.B, count int) {
		w := newWorkbench(b, 20)
		w.writeFindings(count)
		w.commit()
		w.hook("", "SessionStart", nil)
		for round := 0; w.Loop(); round++ {
			w.time("record", "", w.kelpie, "baseline")
			w.write("code/new.go", "package p\n"+violation(round))
			w.want(w.time("check", "", w.kelpie, "check", "--format", "agent"), "kelpie: 1 finding.")
			w.edit(fileName(count/200), count+round)
			w.time("", "", "git", "checkout", "-q", "code")
		}
		w.report()
	})
}

func BenchmarkFix(b *testing.B) {
	sizes(b, "findings", []int{10_000, 100_000}, func(b *testing.B, count int) {
		w := newWorkbench(b, 20)
		for w.Loop() {
			w.writeFindings(count)
			w.time("ast-grep", "", w.astGrep, "scan", "--update-all", "code")
			w.writeFindings(count)
			w.want(w.time("kelpie", "", w.kelpie, "check", "--fix", "code"), fmt.Sprint("fixed ", count))
		}
		w.report()
	})
}

func BenchmarkSince(b *testing.B) {
	sizes(b, "files", []int{5000, 50_000}, func(b *testing.B, count int) {
		w := newWorkbench(b, 20)
		w.writeFiles(count)
		w.commit()
		for i := range count / 100 {
			w.write(fileName(i*100), w.read(fileName(i*100))+violation(i))
		}
		for w.Loop() {
			w.time("git-status", "", "git", "status", "--porcelain")
			w.want(w.time("kelpie", "", w.kelpie, "check", "--since", "HEAD", "--format", "agent"),
				fmt.Sprint("kelpie: ", count/100, " findings"))
		}
		w.report()
	})
}

func BenchmarkTest(b *testing.B) {
	sizes(b, "rules", []int{200, 2000}, func(b *testing.B, count int) {
		w := newWorkbench(b, count)
		for w.Loop() {
			w.time("ast-grep", "", w.astGrep, "test", "--skip-snapshot-tests")
			if out := w.time("kelpie", "", w.kelpie, "test", "--skip-snapshot-tests"); strings.Contains(out, "FAIL") {
				w.Fatal(out)
			}
		}
		w.report()
	})
}
