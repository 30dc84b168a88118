package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/engine/walk"
	"kelpie/rules/bounded"
)

// A Stack is what a project is built with, as far as its files tell.
type Stack struct {
	Packs   []string // the built-in packs that suit it
	Linters []Linter // those configured at its top

	root      string
	languages map[string]bool
	names     map[string]bool // of all its files
}

// A Linter is a program that the project has configured, as a script rule.
type Linter struct {
	ID      string
	Command string

	languages string // as YAML
	options   []string
	install   string // the shell line that a GitHub runner needs first, if any
}

// Survey looks at the files of the project at root. It runs nothing.
func Survey(root string, files []walk.Entry) *Stack {
	s := &Stack{root: root, languages: map[string]bool{}, names: map[string]bool{}}
	for _, file := range files {
		s.names[filepath.Base(file.Path)] = true
		if language := syntax.ForFile(file.Path, nil); language != nil {
			s.languages[language.Name] = true
		}
	}
	for _, pack := range []struct {
		name  string
		suits bool
	}{
		{"git", true}, {"shell", true}, {"secrets", true}, {"lockfiles", true},
		{"uv", s.names["uv.lock"]},
		{"pnpm", s.names["pnpm-lock.yaml"]},
		{"python", s.languages["Python"]},
		{"typescript", s.languages["TypeScript"] || s.languages["Tsx"] || s.languages["JavaScript"] && s.names["package.json"]},
		{"go", s.languages["Go"]},
		{"rust", s.languages["Rust"]},
	} {
		if pack.suits {
			s.Packs = append(s.Packs, pack.name)
		}
	}
	s.Linters = slices.Concat(s.pythonLinters(), s.nodeLinters(), s.goLinters(), s.otherLinters())
	return s
}

func (s *Stack) pythonLinters() (linters []Linter) {
	if s.has("ruff.toml", ".ruff.toml") || s.says("[tool.ruff", "pyproject.toml") || s.says("id: ruff", preCommitFile) {
		linters = append(linters, s.pythonTool("ruff", "check --force-exclude --output-format concise", "findingCodes: 1"))
	}
	if s.has("mypy.ini", ".mypy.ini") || s.says("[tool.mypy", "pyproject.toml") || s.says("[mypy]", "setup.cfg") {
		// Given files, mypy would check even those that its configuration leaves out.
		targets := " ."
		if s.listsMypyTargets() {
			targets = ""
		}
		linters = append(linters, s.pythonTool("mypy", "--no-error-summary --no-pretty --show-column-numbers"+targets,
			"pass: nothing", "findingCodes: 1", "when: stop", "timeout: 5m"))
	}
	return linters
}

// listsMypyTargets reports whether mypy's own section says what to check.
func (s *Stack) listsMypyTargets() bool {
	section := ""
	for line := range strings.Lines(s.read("mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg")) {
		key, _, _ := strings.Cut(line, "=")
		if key = strings.TrimSpace(key); strings.HasPrefix(key, "[") {
			section = key
		} else if strings.Contains(section, "mypy]") && slices.Contains([]string{"files", "packages", "modules"}, key) {
			return true
		}
	}
	return false
}

// pythonTool takes a program from the project's environment if a lock file has it there.
func (s *Stack) pythonTool(name, arguments string, options ...string) Linter {
	runner, install := "", "pipx install "+name
	if locked := `name = "` + name + `"`; s.says(locked, "uv.lock") {
		runner, install = "uv run --no-sync ", "pipx install uv && uv sync --frozen --all-extras"
	} else if s.says(locked, "poetry.lock") {
		runner, install = "poetry run ", "pipx install poetry && poetry install"
	}
	return Linter{name, runner + name + " " + arguments, "python", options, install}
}

func (s *Stack) nodeLinters() (linters []Linter) {
	// npx would ask a registry, and its failure to find a program would pass for a finding.
	runner, install := "node_modules/.bin/", "npm install"
	switch {
	case s.has("pnpm-lock.yaml"):
		install = "corepack enable && pnpm install --frozen-lockfile"
	case s.has("yarn.lock"):
		install = "corepack enable && yarn install"
		if s.has(".yarnrc.yml") { // its packages need not be in node_modules
			runner = "yarn "
		}
	case s.has("package-lock.json"):
		install = "npm ci"
	}
	if s.has("tsconfig.json") {
		check := "--noEmit"
		if s.says(`"references"`, "tsconfig.json") { // without --build, the projects that it refers to go unchecked
			check = "--build --noEmit"
		}
		linters = append(linters, Linter{"tsc", runner + "tsc " + check + " --pretty false", "[typescript, tsx]",
			[]string{"pass: nothing", "timeout: 60s"}, install})
	}
	flat := s.has("eslint.config.*")
	if flat || s.has(".eslintrc*") || s.says(`"eslintConfig"`, "package.json") {
		command := runner + "eslint --format json"
		if flat {
			command += " --no-warn-ignored"
		}
		linters = append(linters, Linter{"eslint", command, "[javascript, typescript, tsx]", []string{"findingCodes: 1", "timeout: 60s"}, install})
	}
	return linters
}

func (s *Stack) goLinters() []Linter {
	switch {
	case !s.has("go.mod"):
		return nil
	case s.has(".golangci.*"): // which runs go vet's checks too
		module, terse := "golangci-lint", "--print-issued-lines=false"
		// Only its second version has the key.
		if text := s.read(".golangci.*"); strings.Contains("\n"+text, "\nversion") || strings.Contains(text, `"version"`) {
			module, terse = "golangci-lint/v2", "--show-stats=false --output.text.print-issued-lines=false"
		}
		// Its default caps on repeats would hide a new finding behind old ones.
		return []Linter{{
			"golangci-lint", "golangci-lint run --allow-serial-runners --max-issues-per-linter 0 --max-same-issues 0 " + terse, "go",
			[]string{"pass: folders", "findingCodes: 1", "when: stop", "timeout: 5m"},
			"go install github.com/golangci/" + module + `/cmd/golangci-lint@latest && echo "$(go env GOPATH)/bin" >>"$GITHUB_PATH"`,
		}}
	}
	return []Linter{{"go-vet", "go vet", "go", []string{"pass: folders", "timeout: 60s"}, ""}}
}

func (s *Stack) otherLinters() (linters []Linter) {
	if s.has("Cargo.toml") {
		linters = append(linters, Linter{"clippy", "cargo clippy --quiet --message-format short -- -D warnings", "rust",
			[]string{"pass: nothing", "findingCodes: 101", "when: stop", "timeout: 5m"}, ""})
	}
	if s.has(".shellcheckrc", "shellcheckrc") || s.languages["Bash"] && s.says("shellcheck", preCommitFile, "Makefile", ".github/workflows/*") {
		linters = append(linters, Linter{"shellcheck", "shellcheck --format gcc", "bash", []string{"findingCodes: 1"}, ""})
	}
	return linters
}

// find returns the files that match patterns, which are relative to the top.
func (s *Stack) find(patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(s.root), pattern) // the patterns are well formed
		for _, name := range names {
			paths = append(paths, filepath.Join(s.root, name))
		}
	}
	return paths
}

func (s *Stack) has(patterns ...string) bool { return s.find(patterns...) != nil }

// read joins the files' texts. One that cannot be read says nothing.
func (s *Stack) read(patterns ...string) string {
	var all strings.Builder
	for _, path := range s.find(patterns...) {
		text, _ := bounded.ReadFile(path, 64<<20, "")
		all.WriteString(strings.TrimPrefix(string(text), source.BOM) + "\n")
	}
	return all.String()
}

func (s *Stack) says(words string, patterns ...string) bool {
	return strings.Contains(s.read(patterns...), words)
}

func (l Linter) rule() string {
	options := append([]string{"command: " + l.Command}, l.options...)
	return "id: " + l.ID + "\nlanguage: " + l.languages + "\ntags: [linter]\nrun:\n  " + strings.Join(options, "\n  ") + "\n"
}
