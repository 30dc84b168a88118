//go:build unix

package bench

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// bannedCalls are common and rare ones. The first is what violation calls.
var bannedCalls = []string{
	"println", "os.Exit", "os.Getenv", "fmt.Println", "fmt.Printf", "time.Sleep", "time.Now", "log.Fatal",
	"errors.New", "strings.Title", "net/http.Get", "math/rand.Intn", "path/filepath.Walk", "context.TODO",
}

// twins returns two projects with the same bans, by spelling and by meaning.
func twins(b *testing.B) (spelling, meaning *workbench) {
	spelling, meaning = newWorkbench(b, 0), newWorkbench(b, 0)
	for i, name := range bannedCalls {
		file := fmt.Sprintf("rules/r%d.yml", i)
		head := fmt.Sprintf("id: r%d\nlanguage: go\nseverity: error\nmessage: Do not call this.\n", i)
		call := fmt.Sprintf("{context: 'func f() { %s($$$A) }', selector: call_expression}", path.Base(name))
		spelling.write(file, head+"rule: {pattern: "+call+"}\n")
		meaning.write(file, head+"rule: {calls: "+name+"}\n")
	}
	return spelling, meaning
}

func (w *workbench) median(label string) time.Duration {
	return slices.Sorted(slices.Values(w.runs[label]))[len(w.runs[label])/2]
}

// compare reports what was timed under a label in both projects. The goal for the ratio is 1.2.
func compare(spelling, meaning *workbench, label string) {
	spelled, meant := spelling.median(label).Seconds(), meaning.median(label).Seconds()
	meaning.ReportMetric(0, "ns/op")
	meaning.ReportMetric(spelled*1e3, label+"-spelling-ms")
	meaning.ReportMetric(meant*1e3, label+"-meaning-ms")
	meaning.ReportMetric(meant/spelled, label+"-ratio")
}

func BenchmarkMeaningScan(b *testing.B) {
	spelling, meaning := twins(b)
	for _, w := range []*workbench{spelling, meaning} {
		w.writeFiles(1000)
		w.time("", "", w.kelpie, "check", "--format", "jsonl", "code")
	}
	for round := 0; round%4 != 0 || b.Loop(); round++ {
		for _, w := range []*workbench{spelling, meaning} {
			w.write("code/0/changed.go", "package p\n"+violation(round))
			w.want(w.time("cold", "", w.kelpie, "check", "--no-cache", "--format", "jsonl", "code"), `"ruleId"`)
			w.want(w.time("warm", "", w.kelpie, "check", "--format", "jsonl", "code"), `"ruleId"`)
		}
	}
	compare(spelling, meaning, "cold")
	compare(spelling, meaning, "warm")
}

func BenchmarkMeaningHook(b *testing.B) {
	for _, name := range []string{"cookie.go", "server.go"} {
		b.Run(name, func(b *testing.B) {
			spelling, meaning := twins(b)
			for _, w := range []*workbench{spelling, meaning} {
				w.write("a.go", w.library("net/http/"+name))
				w.commit()
				w.hook("", "SessionStart", nil)
			}
			for round := 0; round%10 != 0 || b.Loop(); round++ {
				spelling.edit("a.go", round)
				meaning.edit("a.go", round)
			}
			compare(spelling, meaning, "after-edit")
		})
	}
}

func BenchmarkMeaningServer(b *testing.B) {
	for _, name := range []string{"cookie.go", "server.go"} {
		b.Run(name, func(b *testing.B) {
			spelling, meaning := twins(b)
			for b.Loop() {
				for _, w := range []*workbench{spelling, meaning} {
					w.write(name, w.library("net/http/"+name))
					w.typeInto(name, "change", w.kelpie)
				}
			}
			compare(spelling, meaning, "change")
		})
	}
}

// copyCode copies the files with an extension, and returns how many there were.
func (w *workbench) copyCode(from, extension, to string) (count int) {
	w.check(fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == "site-packages" || strings.HasPrefix(entry.Name(), "test")) {
			return fs.SkipDir
		}
		if err == nil && path.Ext(name) == extension {
			var text []byte
			text, err = os.ReadFile(filepath.Join(from, name))
			w.write(path.Join(to, name), string(text))
			count++
		}
		return err
	}))
	return count
}

// lines runs a program, and counts the lines of its output that hold a word.
func (w *workbench) lines(word, program string, args ...string) int {
	output, _ := w.command(program, args...).Output() // it fails because it has findings
	return strings.Count(string(output), word)
}

// BenchmarkLayers holds four copies of RxJS to two layer rules, and then to a ban on cycles.
// The goal is to be 10 times as fast as dependency-cruiser.
func BenchmarkLayers(b *testing.B) {
	modules := filepath.Join(os.Getenv("KELPIE_TOOLS"), "imports", "node_modules")
	cruiser := filepath.Join(modules, ".bin", "depcruise")
	for _, c := range []struct{ name, ours, theirs string }{
		{"layers", `{id: banned-1, language: ts, files: ['**/util/**'],
  rule: {imports: ['**/observable/**', '**/operators/**']}}
---
{id: banned-2, language: ts, ignores: ['**/scheduler/**'], rule: {imports: '**/scheduler/**'}}`,
			`{"name": "banned-1", "from": {"path": "/util/"}, "to": {"path": "/(observable|operators)/"}},
			{"name": "banned-2", "from": {"pathNot": "/scheduler/"}, "to": {"path": "/scheduler/"}}`},
		{"cycles", `{id: banned-1, language: ts, rule: {imports: {cycle: true}}}`,
			`{"name": "banned-1", "from": {},
			"to": {"circular": true, "viaOnly": {"dependencyTypesNot": ["type-only"]}}}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			w := newWorkbench(b, 0)
			for copies, files := 0, 0; files < 1000; copies++ {
				files += w.copyCode(filepath.Join(modules, "rxjs", "src"), ".ts", fmt.Sprint("src/", copies))
			}
			w.write("rules/layers.yml", c.ours)
			w.write("tsconfig.json", "{}")
			w.write(".dependency-cruiser.json",
				`{"forbidden": [`+c.theirs+`], "options": {"tsPreCompilationDeps": true}}`)
			ours := w.lines(`"ruleId"`, w.kelpie, "check", "--format", "jsonl", "src")
			theirs := w.lines(" banned-", cruiser, "src")
			for w.Loop() {
				w.want(w.time("dependency-cruiser", "", cruiser, "src"), "banned-1")
				w.want(w.time("cold", "", w.kelpie, "check", "--no-cache", "--format", "jsonl", "src"), "banned-")
				w.want(w.time("warm", "", w.kelpie, "check", "--format", "jsonl", "src"), "banned-")
			}
			w.report()
			w.ReportMetric(w.median("dependency-cruiser").Seconds()/w.median("cold").Seconds(), "times-as-fast")
			w.ReportMetric(float64(ours), "findings")
			w.ReportMetric(float64(theirs), "dependency-cruiser-findings")
		})
	}
}

// BenchmarkBannedAPI bans the same names in Python's library as Ruff's banned-api does.
func BenchmarkBannedAPI(b *testing.B) {
	linters := filepath.Join(os.Getenv("KELPIE_TOOLS"), "linters")
	libraries, _ := filepath.Glob(filepath.Join(linters, "lib", "python3.??"))
	if libraries == nil {
		b.Fatal("run the benchmarks with `make bench`")
	}
	w, ruff := newWorkbench(b, 0), filepath.Join(linters, "bin", "ruff")
	files := w.copyCode(libraries[0], ".py", "code")
	settings := "lint.select = ['TID251']\n[lint.flake8-tidy-imports.banned-api]\n"
	for i, name := range []string{
		"os.getenv", "os.system", "os.path.exists", "time.sleep", "subprocess.call", "pickle.loads", "tempfile.mktemp",
		"collections.namedtuple", "datetime.datetime.utcnow", "sys.exit",
	} {
		settings += fmt.Sprintf("%q.msg = 'No.'\n", name)
		w.write(fmt.Sprintf("rules/r%d.yml", i), fmt.Sprintf("{language: python, rule: {refers: %s}}", name))
	}
	w.write("ruff.toml", settings)
	for w.Loop() {
		w.want(w.time("ruff", "", ruff, "check", "--no-cache", "--output-format", "json-lines", "code"), "TID251")
		w.want(w.time("kelpie", "", w.kelpie, "check", "--no-cache", "--format", "jsonl", "code"), `"ruleId"`)
	}
	w.report()
	w.ReportMetric(float64(files), "files")
}
