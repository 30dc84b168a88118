package job

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"kelpie/rules/fspath"
	"kelpie/rules/glob"
	"kelpie/rules/linter"
)

// environments are the usual names of a project's Python environment.
const environments = ".venv venv"

// A setting is what a linter's ecosystem adds to a run from one home.
type setting struct {
	program   string // a path, or a name for PATH
	path, env []string
}

// settingOf looks for the program from a home upward, as the ecosystem's own tools do.
func (l *Layout) settingOf(known *linter.Linter, home string) (s setting) {
	switch known.Ecosystem {
	case linter.Python:
		if found := l.environments(home); found != nil { // as if it were activated, so that imports resolve
			s.env = []string{"VIRTUAL_ENV=" + found[0]}
			for _, environment := range found {
				s.path = append(s.path, filepath.Join(environment, pythonPrograms()))
			}
		}
	case linter.Node:
		for _, folder := range l.upward(home) {
			s.path = append(s.path, l.find(folder, "node_modules/.bin")...)
		}
	case linter.Go:
		if l.outsideGoWork(home) {
			s.env = []string{"GOWORK=off"}
		}
	}
	for _, folder := range s.path {
		if path, err := exec.LookPath(filepath.Join(folder, known.Program)); err == nil {
			s.program = path
			break
		}
	}
	s.program = cmp.Or(s.program, known.Program)
	return s
}

func pythonPrograms() string {
	if runtime.GOOS == "windows" {
		return "Scripts"
	}
	return "bin"
}

func (l *Layout) environments(home string) (found []string) {
	for _, folder := range l.upward(home) {
		for name := range strings.FieldsSeq(environments) {
			if path := filepath.Join(folder, name); fspath.IsFolder(filepath.Join(path, pythonPrograms())) {
				found = append(found, path)
			}
		}
	}
	return found
}

// editableInstalls returns the project's folders that its Python environment imports from.
func (l *Layout) editableInstalls(home string) (folders []string) {
	for _, environment := range l.environments(home) {
		for _, pattern := range []string{"lib/*/site-packages/*.pth", "Lib/site-packages/*.pth"} {
			names, _ := fs.Glob(os.DirFS(environment), pattern)
			for _, name := range names {
				for line := range strings.SplitSeq(readText(filepath.Join(environment, name)), "\n") {
					if filepath.IsAbs(line) && fspath.Within(l.Top, fspath.Real(line)) {
						folders = append(folders, fspath.Real(line))
					}
				}
			}
		}
	}
	return folders
}

// outsideGoWork reports whether a go.work above a module leaves it out, which fails every go command in it.
func (l *Layout) outsideGoWork(module string) bool {
	for _, folder := range l.upward(module) {
		if text := readText(filepath.Join(folder, "go.work")); text != "" {
			for line := range strings.Lines(text) {
				line, _, _ = strings.Cut(line, "//")
				used := strings.Trim(strings.TrimPrefix(strings.TrimSpace(line), "use "), " \t\"`()")
				if used != "" && (filepath.Join(folder, used) == module || filepath.Clean(used) == module) {
					return false
				}
			}
			return true
		}
	}
	return false
}

// isOwn reports whether settings in a folder are for the project's own code, and
// not those of a test's input or of an example that nobody has installed.
func (l *Layout) isOwn(known *linter.Linter, home string) bool {
	inputs := linter.Patterns{"testdata", "fixtures", "__fixtures__", "node_modules"}
	if slices.ContainsFunc(strings.Split(fspath.Relative(l.Top, home), "/"), inputs.Match) {
		return false
	}
	if known.Ecosystem != linter.Node {
		return true
	}
	packages := slices.DeleteFunc(l.upward(home), func(folder string) bool {
		return l.find(folder, "package.json") == nil && l.find(folder, "pnpm-workspace.yaml") == nil
	})
	if len(packages) < 2 || l.find(packages[0], "node_modules") != nil {
		return true
	}
	return slices.ContainsFunc(packages[1:], func(root string) bool { return isMember(root, packages[0]) })
}

// isMember reports whether the pnpm, npm or Yarn workspace at root lists a package.
func isMember(root, folder string) (listed bool) {
	var pnpm struct{ Packages []string }
	_ = yaml.Unmarshal([]byte(readText(filepath.Join(root, "pnpm-workspace.yaml"))), &pnpm) // a broken one lists none
	workspaces := gjson.Get(readText(filepath.Join(root, "package.json")), "workspaces")
	if workspaces.IsObject() {
		workspaces = workspaces.Get("packages")
	}
	for _, pattern := range workspaces.Array() {
		pnpm.Packages = append(pnpm.Packages, pattern.Str)
	}
	for _, pattern := range pnpm.Packages {
		pattern, excludes := strings.CutPrefix(pattern, "!")
		members := glob.Glob{Pattern: filepath.ToSlash(filepath.Clean(pattern)), WithinName: true}
		if members.Match(fspath.Relative(root, folder)) {
			if listed = !excludes; excludes {
				return false
			}
		}
	}
	return listed
}

// referredTo adds the TypeScript projects that a build of one builds too.
func referredTo(config string, found map[string]bool) {
	text, err := hujson.Standardize([]byte(readText(config) + "\n"))
	if err != nil {
		return // tsc says what is wrong with it
	}
	for _, reference := range gjson.GetBytes(text, "references.#.path").Array() {
		path := filepath.Join(filepath.Dir(config), reference.Str)
		if filepath.Ext(path) != ".json" {
			path = filepath.Join(path, "tsconfig.json")
		}
		if !found[path] {
			found[path] = true
			referredTo(path, found)
		}
	}
}
