// Package task judges a piece of work as a whole: whether the paths that must
// change together did, and whether a check has passed on the code as it is.
//
// Only a run that kelpie itself made counts as evidence, and only for the very
// content that it ran on.
package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Change is one changed path.
type Change = check.Path

// Covers reports whether a file is among those that a task rule is about.
func Covers(rule *rules.Rule, path string) bool {
	return fspath.Within(rule.Origin.Root, path) && rule.Covers(path)
}

// Triggers returns the changes that make a rule apply.
func Triggers(rule *rules.Rule, changes []Change) (triggers []Change) {
	if rule.Task.Plan != "" {
		return nil
	}
	for _, change := range changes {
		_, required := match(rule, rule.Task.Require, change.Path)
		_, wanted := match(rule, rule.Task.When, change.Path)
		if !change.Aside && Covers(rule, change.Path) && !required && (wanted || rule.Task.When == nil) {
			triggers = append(triggers, change)
		}
	}
	return triggers
}

// Unaccompanied returns the findings of a rule that requires changes to paths.
func Unaccompanied(rule *rules.Rule, changes []Change) (findings []finding.Finding) {
	// Deleting a test is no test of new code, but it does go with deleting the code.
	written, deleted := map[string]bool{}, map[string]bool{}
	for _, change := range changes {
		if name, ok := match(rule, rule.Task.Require, change.Path); ok && change.Deleted {
			deleted[name] = true
		} else if ok {
			written[name] = true
		}
	}
	var names []string
	alone := map[string][]string{}
	for _, change := range Triggers(rule, changes) {
		name, _ := match(rule, rule.Task.When, change.Path)
		if written[name] || change.Deleted && deleted[name] {
			continue
		}
		if alone[name] = append(alone[name], change.Path); len(alone[name]) == 1 {
			names = append(names, name)
		}
	}
	for _, name := range names {
		findings = append(findings, unaccompanied(rule, name, alone[name]))
	}
	return findings
}

func unaccompanied(rule *rules.Rule, name string, paths []string) finding.Finding {
	fill := strings.NewReplacer(rules.NameMark, cmp.Or(name, rules.NameMark)).Replace
	subject, wanted := fspath.Relative(rule.Origin.Root, paths[0]), fill(spell(rule.Task.Require))
	if len(paths) > 1 {
		subject += " and " + finding.Plural(len(paths)-1, "other file")
	}
	return finding.Finding{
		Rule: rule, File: source.New(paths[0], nil), Unplaced: true,
		Message: sentences(fill(rule.Message), fmt.Sprintf("%s changed, but %s did not.", subject, wanted)),
		Prompt: cmp.Or(fill(cmp.Or(rule.Prompt, rule.Note)),
			fmt.Sprintf("Make the change to %s that goes with it.", wanted)),
	}
}

func spell(globs rules.Globs) string {
	texts := make([]string, len(globs))
	for i, glob := range globs {
		texts[i] = glob.Pattern
	}
	return strings.Join(texts, " or ")
}

func sentences(parts ...string) string {
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// match tries globs on a path, and returns what $NAME stood for, if they have it.
func match(rule *rules.Rule, globs rules.Globs, path string) (name string, ok bool) {
	if !fspath.Within(rule.Origin.Root, path) {
		return "", false
	}
	path = fspath.Relative(rule.Origin.Root, path)
	if !rule.Task.Paired() {
		return "", globs.Match(path)
	}
	for _, glob := range globs {
		if name = glob.Capture(rules.NameMark, path); name != "" {
			return name, true
		}
	}
	return "", false
}
