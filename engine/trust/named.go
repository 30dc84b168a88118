package trust

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"kelpie/engine/memo"
	"kelpie/engine/process"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

// maxNesting bounds the shell lines inside a line, as after sh -c.
const maxNesting = 4

// A search collects the repository's scripts that a command names. It errs
// towards taking a file in: that costs a question, and leaving one out costs
// the guarantee.
type search struct {
	top     string
	digests map[string]string // by name

	folders []string // where the command may be by now; the first is where it starts
	nesting int
}

func (s *search) script(dir string, of *rules.Script) {
	s.folders = []string{dir}
	if of.Words != nil {
		s.command(of.Words)
	} else {
		s.line(of.Line)
	}
	if of.Args != nil {
		s.command(append([]string{"-"}, of.Args...))
	}
}

func (s *search) line(text string) {
	parsed, err := process.Parse(text)
	if err != nil || s.nesting == maxNesting {
		return
	}
	s.nesting++
	syntax.Walk(parsed, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			s.command(tails(node.Args))
		case *syntax.Assign:
			if node.Value != nil {
				s.operand(tail(node.Value.Parts), false)
			}
		case *syntax.WordIter:
			for _, item := range tails(node.Items) {
				s.operand(item, false)
			}
		case *syntax.Redirect:
			if node.Op == syntax.RdrIn {
				s.operand(tail(node.Word.Parts), false)
			}
		}
		return true
	})
	s.nesting--
}

func tails(words []*syntax.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = tail(word.Parts)
	}
	return texts
}

// tail is a word's literal end. What comes before it, as in "$PWD/lint.sh", is
// taken to be one of the repository's folders.
func tail(parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += strings.ReplaceAll(part.Value, `\`, "")
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += tail(part.Parts)
		default:
			text = "./"
		}
	}
	return text
}

// Programs that run the file named after them, whatever it is called.
const interpreters = " . source sh bash dash zsh ksh python python2 python3" +
	" node deno bun tsx ruby perl php lua pwsh awk run "

func (s *search) command(words []string) {
	runs := true
	for i, word := range words {
		before := ""
		if i > 0 {
			before = filepath.Base(words[i-1])
		}
		switch {
		case before == "cd" || before == "pushd" || before == "-C" || before == "--prefix":
			s.folders = append(s.folders, filepath.Join(s.folders[len(s.folders)-1], word))
		case strings.HasPrefix(before, "-") && strings.HasSuffix(before, "c") &&
			slices.ContainsFunc(words[:i], isShell),
			before == "eval":
			s.line(word)
		case before == "-m":
			module := strings.ReplaceAll(word, ".", "/")
			s.operand(module+".py", true)
			s.operand(module+"/__*__.py", true)
		case strings.HasPrefix(word, "-"):
			_, value, _ := strings.Cut(word, "=")
			s.operand(value, false)
			continue
		}
		if i == 0 && filepath.Base(word) == word {
			s.program(word)
		} else if s.operand(word, runs); runs && i > 0 { // go run ./tools/lint, node tools/lint
			s.operand(word+".js", true)
			s.operand(word+"/*.go", true)
		}
		runs = strings.Contains(interpreters, " "+filepath.Base(word)+" ")
	}
	for _, word := range words { // a wrapper such as env or timeout may come first
		s.recipes(word)
	}
}

func isShell(word string) bool { return strings.HasSuffix(word, "sh") }

// program takes in a program that PATH finds inside the repository.
func (s *search) program(name string) {
	if path, err := process.Locate("", name); err == nil {
		s.add(filepath.Join(fspath.Real(filepath.Dir(path)), filepath.Base(path)), true)
	}
}

// recipes takes in the file that says what "make lint" or "npm test" really runs.
func (s *search) recipes(program string) {
	var names []string
	switch filepath.Base(program) {
	case "make":
		names = []string{"GNUmakefile", "[Mm]akefile"}
	case "just":
		names = []string{"[Jj]ustfile", ".justfile"}
	case "npm", "pnpm", "yarn", "bun":
		for _, folder := range s.folders {
			s.packageScripts(filepath.Join(folder, "package.json"))
		}
	}
	for _, name := range names {
		s.operand(name, true)
	}
}

// scriptsOnly follows the name of a package.json.
const scriptsOnly = " (scripts)"

// packageScripts takes in only the scripts, so a new dependency lapses nothing.
func (s *search) packageScripts(path string) {
	var manifest struct{ Scripts map[string]string }
	data, err := bounded.ReadFile(path, maxRecord, "")
	if err != nil || !fspath.Within(s.top, path) {
		return
	}
	if json.Unmarshal(data, &manifest) == nil {
		data, _ = json.Marshal(manifest.Scripts)
	}
	s.digests[fspath.Relative(s.top, path)+scriptsOnly] = memo.KeyOf(string(data)).String()
}

// operand takes in the files that a word may name, from any folder.
func (s *search) operand(word string, runs bool) {
	if word = filepath.FromSlash(fspath.ExpandHome(word)); word == "" {
		return
	}
	if filepath.IsAbs(word) {
		s.add(fspath.Real(word), runs)
		return
	}
	for _, folder := range append(slices.Clip(s.folders), s.top) {
		s.add(filepath.Join(folder, word), runs)
		if strings.ContainsAny(word, "*?[") {
			for _, path := range glob(folder, word) {
				s.add(path, runs)
			}
		}
	}
}

// glob keeps a bracket in the folder's own name from being read as a pattern.
func glob(folder, pattern string) []string {
	matches, _ := filepath.Glob(filepath.Join(strings.ReplaceAll(folder, "[", "[[]"), pattern))
	return matches
}

// Files with these endings are what a command reads, unless it runs them.
const dataEndings = " .json .jsonc .yaml .yml .toml .ini .cfg .xml .csv .md .rst .txt .log .lock .mod .sum "

func (s *search) add(path string, runs bool) {
	name := fspath.Relative(s.top, path)
	if _, known := s.digests[name]; known || !fspath.Within(s.top, path) || fspath.Within(fspath.ConfigHome(), path) {
		return
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() ||
		!runs && strings.Contains(dataEndings, " "+strings.ToLower(filepath.Ext(path))+" ") {
		return
	}
	hash := sha256.New()
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		_, _ = io.Copy(hash, io.LimitReader(file, info.Size())) // what cannot be read cannot be run either
	}
	s.digests[name] = hex.EncodeToString(hash.Sum(nil))
}
