//go:build e2e && unix

package linters

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// A dialect lets one story be told in Python, to Ruff, and in JavaScript, to ESLint.
type dialect struct {
	extension        string
	opening, closing string // of a function, with its signature
	declare          string // goes before a local variable
	settings         string
	checks           map[string]string // the settings' text, by what they forbid
}

const (
	printing  = "printing"
	unused    = "unused"
	functions = "functions" // every function is a finding
	files     = "files"     // and every file
)

func dialects() map[string]dialect {
	eslint := func(rule string) string { return "export default [{ files: ['**/*.js'], rules: { " + rule + " } }];\n" }
	return map[string]dialect{
		"ruff": {".py", "def %s:\n", "", "", "ruff.toml", map[string]string{
			printing: "lint.select = ['T201']", functions: "lint.select = ['D103']", files: "lint.select = ['D100']",
			unused: "lint.select = ['F841']",
		}},
		"eslint": {".js", "function %s {\n", "}\n", "let ", "eslint.config.mjs", map[string]string{
			printing:  eslint(`"no-restricted-globals": [2, "print"]`),
			unused:    eslint(`"no-unused-vars": [2, { varsIgnorePattern: "load|version" }]`),
			functions: eslint(`"func-style": 2`),
			files:     eslint(`"unicode-bom": [2, "always"]`),
		}},
	}
}

// A scene is one conversation, on code that was committed and put in a baseline before it.
type scene struct {
	project
	dialect
	heard string // after the edits that are judged
}

func (s *scene) function(signature string, lines ...string) string {
	return fmt.Sprintf(s.opening, signature) + "    " + strings.Join(lines, "\n    ") + "\n" + s.closing + "\n\n"
}

func (s *scene) sum() string { return s.function("add(a, b)", "return a + b") }

func (s *scene) report() string {
	return s.function("report(total)", "rounded = round(total, 2)", "print('total', rounded)", "return rounded")
}

const baseline = ".kelpie/baseline.json"

// begin takes names, without their extension, and texts. The baseline is put by until it is asked.
func (s *scene) begin(namesAndTexts ...string) {
	for pair := range slices.Chunk(namesAndTexts, 2) {
		s.write(pair[0]+s.extension, pair[1])
	}
	s.kelpie("", "trust")
	s.commit()
	s.kelpie("", "baseline")
	s.move(baseline, ".git/baseline")
	s.hook("SessionStart", nil)
}

func (s *scene) move(from, to string) {
	s.write(to, s.read(from))
	_ = os.Remove(filepath.Join(s.dir, from)) // clean code has no baseline
}

func (s *scene) replaced(name, old, fresh string) string {
	text := s.read(name + s.extension)
	if !strings.Contains(text, old) {
		s.Fatalf("%s lacks %q", name, old)
	}
	return strings.Replace(text, old, fresh, 1)
}

func (s *scene) agentEdits(name, old, fresh string) {
	s.heard += s.agentWrites(name+s.extension, s.replaced(name, old, fresh))
}

func (s *scene) personEdits(name, old, fresh string) {
	s.write(name+s.extension, s.replaced(name, old, fresh))
}

// agentRuns takes effect for what a command would do.
func (s *scene) agentRuns(effect func()) {
	s.heard += s.call("Bash", object{"command": "make tidy"}, object{}, effect)
}

// place is that of the last line that has some text.
func (s *scene) place(name, text string) string {
	before, _, _ := strings.CutLast(s.read(name+s.extension), text)
	return fmt.Sprintf("%s%s:%d", name, s.extension, strings.Count(before, "\n")+1)
}

// agentIsTold asks the hooks after the edits and the stop.
func (s *scene) agentIsTold(places ...string) {
	s.Helper()
	pattern := regexp.MustCompile(`[\w/]+\.\w+:\d+|could not|cannot tell`)
	for door, said := range map[string]string{"edit": s.heard, "stop": s.stop()} {
		got := slices.Compact(slices.Sorted(slices.Values(pattern.FindAllString(said, -1))))
		if !slices.Equal(got, places) && (door == "stop" || s.heard != unjudged) {
			s.Errorf("the %s should name %v, but said:\n%s", door, places, said)
		}
	}
}

// unjudged stands for hooks that rightly spoke of a state which has passed.
const unjudged = "unjudged"

func (s *scene) everyDoorBlames(places ...string) {
	s.Helper()
	s.agentIsTold(places...)
	ask := func(flags ...string) {
		var got []string
		rows := s.kelpie("", append([]string{"check", "--format", "jsonl"}, flags...)...)
		for row := range strings.Lines(rows) {
			got = append(got, fmt.Sprintf("%s:%d", gjson.Get(row, "file"), gjson.Get(row, "range.start.line").Int()+1))
		}
		if slices.Sort(got); !slices.Equal(got, places) {
			s.Errorf("check %v should name %v, but gave %v", flags, places, got)
		}
	}
	ask("--since", "HEAD")
	s.run("", "git", "add", "-A")
	ask("--staged")
	if s.read(".git/baseline") != "" {
		s.move(".git/baseline", baseline)
	}
	s.commit()
	ask()
}

const (
	width   = "WIDTH = 80\n"
	oneLine = "('total', rounded)"
	wrapped = "(\n        \"total\",\n        rounded,\n    )"
)

// stories expect of a linter's findings the verdicts that a structural rule's get.
var stories = map[string]map[string]func(s *scene){
	printing: {
		"cut and then pasted": func(s *scene) {
			s.begin("sums", s.sum()+s.report(), "views", width)
			s.agentEdits("sums", s.report(), "")
			s.agentEdits("views", width, width+s.report())
			s.everyDoorBlames()
		},
		"split in two, pasted first": func(s *scene) {
			greet := s.function("greet(name)", "print('hello', name)")
			s.begin("tools", width+greet+s.report())
			s.agentEdits("greeting", "", greet)
			s.agentEdits("reporting", "", s.report())
			s.agentEdits("tools", greet+s.report(), "")
			s.heard = unjudged
			s.everyDoorBlames()
		},
		"formatted": func(s *scene) {
			s.begin("sums", s.sum()+s.report())
			s.agentRuns(func() { s.personEdits("sums", oneLine, wrapped) })
			s.everyDoorBlames()
		},
		"a variable renamed": func(s *scene) {
			s.begin("sums", s.sum()+s.report())
			s.agentEdits("sums", s.report(), strings.ReplaceAll(s.report(), "rounded", "amount"))
			s.everyDoorBlames()
		},
		"moved and then extended": func(s *scene) {
			s.begin("old/report", s.report())
			s.agentRuns(func() { s.move("old/report"+s.extension, "new/figures"+s.extension) })
			s.agentEdits("new/figures", "", s.sum()+s.function("twice(x)", "return x * 2")+strings.Repeat(width, 20))
			s.everyDoorBlames()
		},
		"copied, in one file and to another": func(s *scene) {
			s.begin("sums", s.sum()+s.report(), "views", width)
			s.agentEdits("sums", s.report(), s.report()+s.function("show(rounded)", "print"+oneLine))
			s.agentEdits("views", width, width+s.report())
			s.everyDoorBlames(s.place("sums", "print"), s.place("views", "print"))
		},
		"one mended and another made": func(s *scene) {
			s.begin("sums", s.sum()+s.report())
			s.agentEdits("sums", s.sum()+s.report(), s.function("add(a, b)", "print('adding', a)", "return a + b")+
				strings.Replace(s.report(), "print", "log", 1))
			s.everyDoorBlames(s.place("sums", "print"))
		},
		"the agent's, wrapped by the person": func(s *scene) {
			s.begin("sums", s.sum())
			s.agentEdits("sums", "return", "print"+oneLine+"\n    return")
			s.personEdits("sums", oneLine, wrapped)
			s.everyDoorBlames(s.place("sums", "print"))
		},
		"the person's": func(s *scene) {
			s.begin("sums", s.sum())
			s.agentEdits("sums", "a + b", "b + a")
			s.personEdits("sums", "", s.report())
			s.agentEdits("sums", "b + a", "a - -b")
			s.agentIsTold()
		},
		"behind a syntax error": func(s *scene) {
			s.begin("sums", "SIZES = [1, (2, 3\n"+s.report())
			s.agentEdits("sums", "(2, 3", "(2, 3)]")
			s.agentIsTold()
		},
		"a syntax error made and mended": func(s *scene) {
			s.begin("sums", s.sum()+s.report())
			s.agentEdits("sums", "a + b", "(a + b")
			s.heard = ""
			s.agentEdits("sums", "(a + b", "(a + b)")
			s.agentIsTold()
		},
	},
	unused: {
		"a syntax error mended, and a use deleted elsewhere": func(s *scene) {
			load := s.function("load(path)", s.declare+"old = 1", s.declare+"file = open(path)", "file.close()")
			s.begin("store", load+s.function("version()", "return (1"))
			s.agentEdits("store", s.read("store"+s.extension),
				strings.Replace(load, "    file.close()\n", "", 1)+s.function("version()", "return 1"))
			s.agentIsTold(s.place("store", "open"))
		},
	},
	functions: {
		"its signature changed, and another added": func(s *scene) {
			s.begin("sums", s.sum())
			s.agentEdits("sums", "(a, b)", "(first, second, exact=0, scale=1, places=2)")
			s.agentEdits("sums", "", s.report())
			s.everyDoorBlames(s.place("sums", "report"))
		},
	},
	files: {
		"its first line changed, and another added": func(s *scene) {
			s.begin("sums", width+s.sum())
			s.agentEdits("sums", "", "load('math')\n")
			s.agentEdits("views", "", width)
			s.everyDoorBlames(s.place("views", width))
		},
	},
}

func TestVerdicts(t *testing.T) {
	for linter, d := range dialects() {
		for forbidden, told := range stories {
			for _, name := range slices.Sorted(maps.Keys(told)) {
				t.Run(linter+"/"+name, func(t *testing.T) {
					t.Parallel()
					told[name](&scene{dialect: d, project: newProject(t, map[string]string{
						".kelpie/rules/lint.yml": "run: {linter: " + linter + "}", d.settings: d.checks[forbidden],
					})})
				})
			}
		}
	}
}
