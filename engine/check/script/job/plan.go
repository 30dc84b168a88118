package job

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"kelpie/engine/process"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/linter"
)

// Plan turns a rule's work into the jobs that do it: one for each home of a named
// linter, and otherwise the one given, kept from writing if kelpie knows how.
// others, if set, picks the project's files that a change to these could break.
func (j Job) Plan(others func(path string) bool) (jobs []Job) {
	if j.Script.Linter == "" {
		return []Job{j.guarded()}
	}
	j.Linter = linter.Named(j.Script.Linter)
	byHome := map[string][]string{}
	add := func(file string) {
		if j.Layout.Checks(j.Linter, file) {
			home := cmp.Or(j.Layout.Home(j.Linter, filepath.Dir(file)), j.Dir)
			byHome[home] = append(byHome[home], file)
		}
	}
	for _, file := range j.Files {
		add(file)
	}
	widens := others != nil && j.Linter.Unit != linter.File && len(byHome) > 0
	if widens {
		clear(byHome)
		for _, file := range slices.Concat(j.Files, slices.DeleteFunc(slices.Clone(j.Layout.Files()), not(others))) {
			add(file)
		}
	}
	homes := j.unbuilt(slices.Sorted(maps.Keys(byHome)))
	for _, home := range homes {
		next := j.from(home)
		next.Files, next.whole, next.siblings = byHome[home], widens, homes
		jobs = append(jobs, next)
	}
	return jobs
}

func not(test func(string) bool) func(string) bool { return func(s string) bool { return !test(s) } }

// unbuilt leaves out the homes that the build of another takes in.
func (j Job) unbuilt(homes []string) []string {
	const config = "tsconfig.json"
	if len(homes) < 2 || j.Linter.Settings[0].File != config {
		return homes
	}
	built := map[string]bool{}
	for _, home := range homes {
		if path := filepath.Join(home, config); !built[path] {
			referredTo(path, built)
			delete(built, path) // in a cycle, one must be run for tsc to say so
		}
	}
	return slices.DeleteFunc(homes, func(home string) bool { return built[filepath.Join(home, config)] })
}

// from readies a named linter's job for one home.
func (j Job) from(home string) Job {
	j.Dir, j.call, j.named = home, j.Linter.Call, true
	settings := cmp.Or(j.Layout.Nearest(home, j.Linter.Settings...), home) // golangci-lint's may lie above
	for _, variant := range j.Linter.Variants {
		if j.Layout.Has(home, variant.When...) || j.Layout.Has(settings, variant.When...) {
			j.call = variant.Call
			break
		}
	}
	if j.call.Args == nil {
		j.call.Args = j.Linter.Args
	}
	j.call.Args = slices.Concat(j.call.Args, j.Script.Args)
	found, script := j.Layout.settingOf(j.Linter, home), *j.Script
	if script.Line == "" && script.Words == nil {
		script.Words = []string{found.program}
	}
	if j.call.Unit == linter.Package {
		script.Pass = rules.PassFolders
	}
	j.Script, j.path, j.Env = &script, found.path, slices.Concat(j.Env, found.env)
	return j
}

// guarded recognises the linters in a command that the user wrote. Settings
// such as Ruff's "fix" would have them write, so they are told not to.
func (j Job) guarded() Job {
	script := *j.Script
	if j.Script = &script; script.Words != nil {
		var at int
		var add []string
		j.Linter, at, add = j.guard(script.Words)
		script.Words = slices.Insert(slices.Clone(script.Words), at, add...)
		return j
	}
	parsed, err := process.Parse(script.Line)
	if err != nil {
		return j // running it says so
	}
	var calls []*syntax.CallExpr
	for node := range syntax.Preorder(parsed) {
		if call, ok := node.(*syntax.CallExpr); ok {
			calls = append(calls, call)
		}
	}
	slices.SortFunc(calls, func(a, b *syntax.CallExpr) int { return cmp.Compare(b.Pos().Offset(), a.Pos().Offset()) })
	for _, call := range calls { // from the end, so that offsets hold
		words := make([]string, len(call.Args))
		for i, word := range call.Args {
			words[i] = word.Lit()
		}
		known, at, add := j.guard(words)
		if len(calls) == 1 && !parsed.Stmts[0].Negated {
			j.Linter = known // the exit code and the output are its own
		}
		if add != nil {
			end := call.Args[at-1].End().Offset()
			script.Line = script.Line[:end] + " " + (&rules.Script{Words: add}).String() + script.Line[end:]
		}
	}
	return j
}

// guard returns the linter that some words run, and the words to put in at an index.
func (j *Job) guard(words []string) (known *linter.Linter, at int, add []string) {
	if known, at = linter.Among(words); known == nil || j.Script.Rewrites {
		return nil, 0, nil
	}
	has := func(flag string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word+"=", flag+"=") })
	}
	for _, guard := range known.Guards {
		after := at
		if guard.After != "" {
			if after = slices.Index(words, guard.After); after < 0 {
				return nil, 0, nil // another of the program's commands
			}
		}
		if !slices.ContainsFunc(guard.With, not(has)) && !slices.ContainsFunc(guard.Without, has) &&
			(guard.When == nil || j.Layout.Has(j.Dir, guard.When...)) {
			j.call.Writes = j.call.Writes || guard.Writes
			return known, after + 1, fill(guard.Add, "{cache}", j.cache(j.Script.String()))
		}
	}
	return known, 0, nil
}

// fill puts values in the place of names, in each of some words.
func fill(words []string, namesAndValues ...string) (filled []string) {
	replacer := strings.NewReplacer(namesAndValues...)
	for _, word := range words {
		filled = append(filled, replacer.Replace(word))
	}
	return filled
}

// Missing says why one of the jobs cannot run, or returns nil. It starts nothing.
func Missing(jobs []Job) error {
	for _, j := range jobs {
		if err := process.Available(j.Dir, j.Script); err != nil {
			return j.locate(err)
		}
	}
	return nil
}

// locate says in which of a linter's homes something went wrong.
func (j Job) locate(err error) error {
	if err == nil || !j.named || j.Dir == j.Layout.Top {
		return err
	}
	return fmt.Errorf("in %s: %w", fspath.Relative(j.Layout.Top, j.Dir), err)
}
