//go:build unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

const (
	lintedFiles = 1000
	perFolder   = 20
)

// A linted project is made of modules that each call the one before it in their
// folder. The edited one has an old finding, and places for three kinds of edit.
type linted struct {
	settings map[string]string
	name     string // of a module, with its folder's number and its own
	module   func(folder, n int) string
	edited   string    // text for the end of the edited module, with "KEY = 0" in it
	fresh    [2]string // an edit that has a finding on its own line, and the finding's words
	remote   [3]string // one that causes a finding on another line
	byHand   string
}

func body(function string) (text string) {
	for n := range 8 {
		text += strings.ReplaceAll(function, "#", strconv.Itoa(n))
	}
	return text
}

func python(settings map[string]string, byHand string) linted {
	return linted{
		settings: settings, byHand: byHand, name: "pkg%d/mod%d.py",
		module: func(folder, n int) (text string) {
			if text = "base = len\n"; n > 0 {
				text = fmt.Sprintf("from pkg%d.mod%d import step0 as base\n", folder, n-1)
			}
			return text + body("\n\ndef step#(words: list[str]) -> int:\n"+
				"    kept = [word.strip() for word in words if word]\n    return base(kept) + #\n")
		},
		edited: "\n\nOLD: int = gone\nKEY = 0\nsize = 1\ntwice: int = size * 2\n",
		fresh:  [2]string{"new%d: int = unknown\n", "unknown"}, remote: [3]string{"size = 1", "width = 1", "size"},
	}
}

func lintedProjects() map[string]linted {
	script := func(extension, typed string) linted {
		return linted{
			name: "pkg%d/mod%d." + extension,
			module: func(_, n int) (text string) {
				if text = "const base = (words" + typed + ") => words.length;\n"; n > 0 {
					text = fmt.Sprintf("import { step0 as base } from \"./mod%d.js\";\n", n-1)
				}
				return text + body("\nexport function step#(words"+typed+") {\n"+
					"  const kept = words.filter(Boolean).map((word) => word.trim());\n  return base(kept) + #;\n}\n")
			},
			edited: "\nexport const old = gone;\nexport const KEY = 0;\n" +
				"const size = 1;\nexport const twice = size * 2;\n",
			fresh: [2]string{
				"export const new%d = unknown_;\n",
				"unknown_",
			},
			remote: [3]string{"size = 1", "width = 1", "size"},
		}
	}
	eslint, tsc := script("js", ""), script("ts", ": string[]")
	eslint.settings = map[string]string{"eslint.config.mjs": `export default [{ rules: { "no-undef": "error" } }];`}
	tsc.settings = map[string]string{"tsconfig.json": `{"compilerOptions": {"strict": true, "module": "nodenext"}}`}
	eslint.byHand, tsc.byHand = "eslint pkg0/mod10.js", "tsc --noEmit"
	return map[string]linted{
		"ruff": python(map[string]string{"ruff.toml": "lint.select = ['F']\n"}, "ruff check pkg0/mod10.py"),
		"mypy": python(
			map[string]string{"mypy.ini": "[mypy]\nstrict = True\nexplicit_package_bases = True\n"},
			"mypy .",
		),
		"eslint": eslint,
		"tsc":    tsc,
		"go-vet": {
			settings: map[string]string{
				"go.mod": "module m\n\ngo 1.27\n",
			},
			byHand: "go vet ./pkg0",
			name:   "pkg%d/mod%d.go",
			module: func(_, n int) string {
				return "package p\n\nimport \"fmt\"\n" +
					body(
						"\nfunc Step"+strconv.Itoa(
							n,
						)+"x#(words []string) string {\n\treturn fmt.Sprint(len(words) + #)\n}\n",
					)
			},
			edited: "\nvar old = fmt.Sprintf(\"%s\")\nvar KEY = 0\nvar size = 1\n" +
				"var twice = fmt.Sprintf(\"%d\", size)\n",
			fresh:  [2]string{"var new%d = fmt.Sprintf(\"%%z\", 1)\n", "unknown verb"},
			remote: [3]string{"size = 1", `size = "1"`, "wrong type"},
		},
	}
}

// BenchmarkLinterEdit compares both hooks of an edit with one run of the linter by hand after a like edit.
func BenchmarkLinterEdit(b *testing.B) {
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		b.Fatal(err)
	}
	tools := filepath.Join(os.Getenv("KELPIE_TOOLS"), "linters", "bin")
	b.Setenv("PATH", tools+string(os.PathListSeparator)+os.Getenv("PATH"))
	for name, project := range lintedProjects() {
		b.Run(name, func(b *testing.B) {
			w := newWorkbench(b, 0)
			w.time("", "", "go", "env", "-w", "GOCACHE="+strings.TrimSpace(string(goCache)))
			w.write(".kelpie/rules/lint.yml", "run: {linter: "+name+"}\n")
			for name, text := range project.settings {
				w.write(name, text)
			}
			for n := range lintedFiles {
				w.write(fmt.Sprintf(project.name, n/perFolder, n%perFolder), project.module(n/perFolder, n%perFolder))
			}
			w.timeEdits(project)
		})
	}
}

func (w *workbench) timeEdits(project linted) {
	name, byHand := fmt.Sprintf(project.name, 0, perFolder/2), strings.Fields(project.byHand)
	start, key := w.read(name)+project.edited, 0
	w.write(name, start)
	w.commit()
	w.time("", "", w.kelpie, "trust")
	w.time("", "", byHand[0], byHand[1:]...)
	// Each text is one that no cache has seen, in this run or an earlier one.
	next := func(text string) string {
		before, after, _ := strings.Cut(text, "KEY = ")
		key++
		return before + fmt.Sprintf("KEY = %d%d", os.Getpid(), key) + strings.TrimLeft(after, "0123456789")
	}
	for round := 0; w.Loop(); round++ {
		w.write(name, next(start))
		w.time("by-hand", "", byHand[0], byHand[1:]...)
		session := strings.Repeat("s", round+1)
		w.hook("", "SessionStart", map[string]any{"session_id": session})
		edit := func(label, text, heard string) {
			before := w.read(name)
			call := map[string]any{"session_id": session, "tool_name": "Write", "tool_input": map[string]any{
				"file_path": filepath.Join(w.dir, name), "content": text,
			}}
			w.hook(label, "PreToolUse", call)
			w.write(name, text)
			call["tool_response"] = map[string]any{"type": "update", "originalFile": before}
			said := w.hook(label, "PostToolUse", call)
			if w.want(said, heard); heard == "" && said != "" || strings.Contains(said, "gone") {
				w.Fatalf("the %s edit was told of an old finding:\n%s", label, said)
			}
			runs := w.runs[label]
			w.runs[label] = append(runs[:len(runs)-2], runs[len(runs)-2]+runs[len(runs)-1])
		}
		edit("first", next(start), "")
		edit("usual", next(start), "")
		edit("new-finding", next(start)+fmt.Sprintf(project.fresh[0], round), project.fresh[1])
		edit(
			"elsewhere",
			strings.Replace(next(w.read(name)), project.remote[0], project.remote[1], 1),
			project.remote[2],
		)
	}
	w.report()
}
