package setup

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"kelpie/engine/check/script/job"
	"kelpie/engine/syntax"
	"kelpie/engine/walk"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/glob"
	"kelpie/rules/linter"
)

const (
	// slowEdit is the most that an agent is made to wait for a linter after each edit.
	slowEdit = 2 * time.Second
	// tryTimeout allows for a first run, which may build every dependency.
	tryTimeout = 10 * time.Minute
)

// A Linter is one that the project is set up for, as a script rule.
type Linter struct {
	ID     string
	AtStop bool // it was found too slow for every edit

	command  string   // that starts its program, if kelpie cannot find that by itself
	folders  []string // that are set up for it, if the top is not
	installs []string // the shell lines that a GitHub runner needs first
	jobs     []job.Job
}

func (s *Stack) findLinters(layout *job.Layout, entries []walk.Entry) (found []*Linter) {
	replaced := map[string]bool{}
	for _, name := range linter.Names() {
		known := linter.Named(name)
		files := filesOf(known, entries)
		isHinted := layout.Has(s.root, known.Hints...)
		if !isHinted {
			files = layout.Using(known, files)
		}
		l := &Linter{ID: name}
		if l.plan(layout, files); l.jobs == nil {
			continue
		}
		if l.Missing() != nil {
			l.command = s.launcher(known)
			l.plan(layout, files)
		}
		if !isHinted && !layout.Has(s.root, known.Settings...) && (!known.NeedsHome || known.Replaces != "") {
			for _, j := range l.jobs {
				l.folders = append(l.folders, strconv.Quote(glob.Literally(fspath.Relative(s.root, j.Dir))+"/**"))
			}
		}
		l.installs = installs(layout, known, l.jobs)
		found, replaced[known.Replaces] = append(found, l), true
	}
	return slices.DeleteFunc(found, func(l *Linter) bool { return replaced[l.ID] })
}

func filesOf(known *linter.Linter, entries []walk.Entry) (files []string) {
	language, _ := syntax.Named(known.Language) // most have patterns instead
	for _, entry := range entries {
		if known.Files.Match(filepath.Base(entry.Path)) ||
			language != nil && syntax.ForFile(entry.Path, nil) == language {
			files = append(files, entry.Path)
		}
	}
	return files
}

func (l *Linter) plan(layout *job.Layout, files []string) {
	l.jobs = job.Job{
		Script: &rules.Script{Linter: l.ID, Line: l.command}, Layout: layout, Dir: layout.Top, Files: files,
		Timeout: tryTimeout, Slots: make(chan struct{}, runtime.GOMAXPROCS(0)),
	}.Plan(nil)
}

// launcher is for the package managers that may keep programs outside the project.
func (s *Stack) launcher(known *linter.Linter) string {
	switch {
	case known.Ecosystem == linter.Python && s.says(`name = "`+known.Program+`"`, "poetry.lock"):
		return "poetry run " + known.Program
	case known.Ecosystem == linter.Node && s.has(".yarnrc.yml") && !s.says("nodeLinker: node-modules", ".yarnrc.yml"):
		return "yarn run --top-level " + known.Program
	}
	return ""
}

// An installer is the line that installs all that a lock file lists.
type installer struct{ lock, line string }

func installersOf(ecosystem linter.Ecosystem) []installer {
	return map[linter.Ecosystem][]installer{
		linter.Python: {
			{"uv.lock", "pipx install uv && uv sync --frozen --all-extras --all-groups"},
			{"poetry.lock", "pipx install poetry && POETRY_VIRTUALENVS_IN_PROJECT=true poetry install"},
		},
		linter.Node: {
			{"pnpm-lock.yaml", "corepack enable && pnpm install --frozen-lockfile"},
			{"yarn.lock", "corepack enable && yarn install"},
			{"package-lock.json", "npm ci"},
			{"package.json", "npm install"},
		},
	}[ecosystem]
}

// installs returns a line for the lock file nearest to each of a linter's homes.
func installs(layout *job.Layout, known *linter.Linter, jobs []job.Job) []string {
	lines := map[string]bool{}
	for _, j := range jobs {
		line := known.Install
		if known.Ecosystem == linter.Python {
			line = "pipx install " + known.Program
		}
		for _, installer := range installersOf(known.Ecosystem) {
			lock := linter.Marker{File: installer.lock}
			if known.Ecosystem == linter.Python { // it may well come from elsewhere
				lock.Says = `name = "` + known.Program + `"`
			}
			folder := fspath.Relative(layout.Top, layout.Nearest(j.Dir, lock))
			if layout.Nearest(j.Dir, lock) == "" ||
				strings.ContainsAny(folder, "#:${}\n") { // unfit for a plain YAML line
				continue
			}
			if line = installer.line; folder != "" {
				line = "cd " + shellquote.Join("./"+folder) + " && " + line
			}
			break
		}
		lines[line] = true
	}
	delete(lines, "")
	return slices.Sorted(maps.Keys(lines))
}

// Where says how the linter starts and from which folders, if either is worth saying.
func (l *Linter) Where() (text string) {
	const shown = 3
	if l.command != "" {
		text = " as `" + l.command + "`"
	}
	var homes []string
	for _, j := range l.jobs[:min(len(l.jobs), shown)] {
		homes = append(homes, filepath.ToSlash(filepath.Clean(fspath.Relative(j.Layout.Top, j.Dir))))
	}
	if len(l.jobs) > shown {
		homes = append(homes, fmt.Sprintf("and %d more", len(l.jobs)-shown))
	}
	if slices.Equal(homes, []string{"."}) {
		return text
	}
	return text + " in " + strings.Join(homes, ", ")
}

// Missing says why the linter cannot run, or returns nil. It starts nothing.
func (l *Linter) Missing() error { return job.Missing(l.jobs) }

// Try runs the linter, so the person must have chosen it. It returns what an edit costs.
func (l *Linter) Try(ctx context.Context) (took time.Duration, _ error) {
	fired, err := job.Prove(ctx, l.jobs)
	if err == nil {
		took, l.AtStop = job.IsSlower(ctx, l.jobs, fired[0], slowEdit)
	}
	return took, err
}

func (l *Linter) rule() string {
	run := "linter: " + l.ID
	if l.command != "" {
		run += ", command: " + l.command
	}
	if l.AtStop {
		run += ", when: stop"
	}
	text := "id: " + l.ID + "\ntags: [linter]\n"
	if l.folders != nil {
		text += "files: [" + strings.Join(l.folders, ", ") + "]\n"
	}
	return text + "run: {" + run + "}\n"
}
