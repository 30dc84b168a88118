//go:build unix

package bench

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	lintedFiles = 1000
	perFolder   = 20
	editedFiles = 7 // in one conversation, each in a folder of its own
)

// A linted project is made of modules that each call the one before it in their
// folder. An edited one has places for three kinds of edit, and every other one an old finding.
type linted struct {
	settings map[string]string
	name     string // of a module, with its folder's number and its own
	module   func(folder, n int) string
	old      string    // a line with a finding, which names "gone"
	edited   string    // text for the end of an edited module, with "KEY = 0" in it
	fresh    [2]string // an edit that has a finding on its own line, and the finding's words
	remote   [3]string // one that causes a finding on another line
	byHand   string
}

func functions(template string) (text string) {
	for n := range 8 {
		text += strings.ReplaceAll(template, "#", strconv.Itoa(n))
	}
	return text
}

func pythonProject(settings, text, byHand string) linted {
	return linted{
		settings: map[string]string{settings: text}, byHand: byHand, name: "pkg%d/mod%d.py",
		module: func(folder, n int) (text string) {
			if text = "base = len\n"; n > 0 {
				text = fmt.Sprintf("from pkg%d.mod%d import step0 as base\n", folder, n-1)
			}
			return text + functions("\n\ndef step#(words: list[str]) -> int:\n"+
				"    kept = [word.strip() for word in words if word]\n    return base(kept) + #\n")
		},
		old: "OLD: int = gone\n", edited: "KEY = 0\nsize = 1\ntwice: int = size * 2\n",
		fresh: [2]string{"new%d: int = unknown\n", "unknown"}, remote: [3]string{"size = 1", "width = 1", "size"},
	}
}

func scriptProject(extension, typed, settings, text, byHand string) linted {
	return linted{
		settings: map[string]string{settings: text}, byHand: byHand, name: "pkg%d/mod%d." + extension,
		module: func(_, n int) (text string) {
			if text = "const base = (words" + typed + ") => words.length;\n"; n > 0 {
				text = fmt.Sprintf("import { step0 as base } from \"./mod%d.js\";\n", n-1)
			}
			return text + functions("\nexport function step#(words"+typed+") {\n"+
				"  const kept = words.filter(Boolean).map((word) => word.trim());\n  return base(kept) + #;\n}\n")
		},
		old:    "export const old = gone;\n",
		edited: "export const KEY = 0;\nconst size = 1;\nexport const twice = size * 2;\n",
		fresh:  [2]string{"export const fresh%d = unknown_;\n", "unknown_"},
		remote: [3]string{"size = 1", "width = 1", "size"},
	}
}

func goProject() linted {
	return linted{
		settings: map[string]string{"go.mod": "module m\n\ngo 1.27\n"}, byHand: "go vet ./pkg0", name: "pkg%d/mod%d.go",
		module: func(_, n int) string {
			const template = "\nfunc Step%dx#(words []string) string {\n\treturn fmt.Sprint(len(words) + #)\n}\n"
			return "package p\n\nimport \"fmt\"\n" + functions(fmt.Sprintf(template, n))
		},
		old:    "var gone = 1\nvar old = fmt.Sprintf(\"%s\", gone)\n",
		edited: "var KEY = 0\nvar size = 1\nvar twice = fmt.Sprintf(\"%d\", size)\n",
		fresh:  [2]string{"var fresh%d = fmt.Sprintf(\"%%z\", 1)\n", "unknown verb"},
		remote: [3]string{"size = 1", `size = "1"`, "wrong type"},
	}
}

func lintedProjects() map[string]linted {
	return map[string]linted{
		"ruff": pythonProject("ruff.toml", "lint.select = ['F']\n", "ruff check pkg0/mod10.py"),
		"mypy": pythonProject("mypy.ini", "[mypy]\nstrict = True\nexplicit_package_bases = True\n", "mypy ."),
		"eslint": scriptProject("js", "", "eslint.config.mjs", `export default [{ rules: { "no-undef": "error" } }];`,
			"eslint pkg0/mod10.js"),
		"tsc": scriptProject("ts", ": string[]", "tsconfig.json",
			`{"compilerOptions": {"strict": true, "module": "nodenext"}}`, "tsc --noEmit"),
		"go-vet": goProject(),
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
	projects := lintedProjects()
	for _, name := range slices.Sorted(maps.Keys(projects)) {
		b.Run(name, func(b *testing.B) {
			c := &lintedWork{workbench: newWorkbench(b, 0), linted: projects[name]}
			c.time("", "", "go", "env", "-w", "GOCACHE="+strings.TrimSpace(string(goCache)))
			c.write(".kelpie/rules/lint.yml", "run: {linter: "+name+"}\n")
			c.setUp()
			for c.Loop() {
				c.converse()
			}
			c.report()
		})
	}
}

// lintedWork is an agent's conversations in a linted project.
type lintedWork struct {
	*workbench
	linted
	session string
	edits   int
}

func (c *lintedWork) setUp() {
	for name, text := range c.settings {
		c.write(name, text)
	}
	for n := range lintedFiles {
		c.write(fmt.Sprintf(c.name, n/perFolder, n%perFolder), c.module(n/perFolder, n%perFolder))
	}
	c.commit()
	c.time("", "", c.kelpie, "trust")
}

func (c *lintedWork) file(folder int) string { return fmt.Sprintf(c.name, folder, perFolder/2) }

// harmless returns a text for a folder's edited module that no cache has seen, in this run or an earlier one.
func (c *lintedWork) harmless(folder int) string {
	c.edits++
	key := fmt.Sprintf("KEY = %d%d", os.Getpid(), c.edits)
	text := c.module(folder, perFolder/2)
	if folder%2 == 0 {
		text += c.old
	}
	return text + strings.Replace(c.edited, "KEY = 0", key, 1)
}

func (c *lintedWork) runByHand(label string) {
	c.write(c.file(0), c.harmless(0))
	words := strings.Fields(c.byHand)
	started := time.Now()
	said, _ := c.command(words[0], words[1:]...).CombinedOutput() // each has its own exit code for a finding
	c.runs[label] = append(c.runs[label], time.Since(started))
	c.want(string(said), "gone")
}

func (c *lintedWork) converse() {
	for folder := range editedFiles {
		c.write(c.file(folder), c.harmless(folder))
	}
	c.runByHand("")
	c.runByHand("by-hand")
	c.session += "s"
	c.hook("", "SessionStart", map[string]any{"session_id": c.session})
	c.edit("first", 0, c.harmless(0), "")
	c.edit("usual", 0, c.harmless(0), "")
	for folder := 1; folder < editedFiles; folder += 2 {
		c.edit("", folder, c.harmless(folder), "")
		c.edit("next-file", folder+1, c.harmless(folder+1), "")
	}
	c.edit("usual-later", 0, c.harmless(0), "")
	c.edit("new-finding", 0, c.harmless(0)+fmt.Sprintf(c.fresh[0], c.edits), c.fresh[1])
	c.edit("elsewhere", 3, strings.Replace(c.harmless(3), c.remote[0], c.remote[1], 1), c.remote[2])
}

// edit times the hooks before and after it as one, and expects some words, or silence.
func (c *lintedWork) edit(label string, folder int, text, heard string) {
	name := c.file(folder)
	input := map[string]any{"file_path": filepath.Join(c.dir, name), "content": text}
	call := map[string]any{"session_id": c.session, "tool_name": "Write", "tool_input": input}
	c.hook(label, "PreToolUse", call)
	call["tool_response"] = map[string]any{"type": "update", "originalFile": c.read(name)}
	c.write(name, text)
	said := c.hook(label, "PostToolUse", call)
	if c.want(said, heard); heard == "" && said != "" || strings.Contains(said, "gone") {
		c.Fatalf("the %s edit was told of an old finding:\n%s", label, said)
	}
	runs := c.runs[label]
	c.runs[label] = append(runs[:len(runs)-2], runs[len(runs)-2]+runs[len(runs)-1])
}
