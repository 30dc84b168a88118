package rules

import (
	"reflect"
	"slices"

	"kelpie/rules/fspath"
)

// A Set is everything in force for the files of one folder.
type Set struct {
	// Root is the nearest folder with a configuration. Failing that it is the
	// repository's top, and failing that the folder that was asked about.
	Root string
	// Top is the outermost folder that counts: the repository's top, if any.
	Top  string
	Repo string // the top of the git work tree, or "" outside one
	// Configured is set if a configuration other than the user's own was found.
	Configured bool

	Rules    []*Rule // in force, in the order that they were read
	Inactive []Inactive
	Utils    []*Util
	Tests    []TestFolder
	Packs    []Pack
	Settings Settings
	Problems []Problem
	// Remarks name what a file says that has no effect, or not the one it seems to.
	// They fail nothing, and are shown only to a person who asks.
	Remarks []Problem

	// Own is the set as the person's files alone make it, with their safeguards for its rules. Nothing of the
	// repository's reaches it. Each of those rules is among Rules too, or has a stand-in there.
	Own *Set

	// Sources are the files and folders that were read.
	Sources []string
	// Digest changes when anything that decides the set does, its problems included.
	Digest uint64

	// ExcludedIDs are the ids that exclusions name, whether or not a rule has them.
	ExcludedIDs []string

	SourceReader
}

// A SourceReader reads, on demand, what lies beside a set's rules.
type SourceReader interface {
	// ReadSource reads a rule, test or configuration file, on disk or built in.
	ReadSource(name string) ([]byte, error)
	// ReadTests reads a folder's tests, less those of a rule that lay beside them and has been shadowed.
	ReadTests(folder TestFolder) ([]Test, []Problem)
}

// Inactive is a rule that was read but is not in force.
type Inactive struct {
	Rule   *Rule
	Reason string

	ShadowedBy *Rule  // or nil
	ExcludedIn string // a file, or ""
}

// A TestFolder holds rule tests.
type TestFolder struct {
	Path, Snapshots string
	Origin          Origin // of the rules beside it
}

// Blank reports whether no rule, convention or role was written, even a faulty one or one that is off.
func (s *Set) Blank() bool {
	return len(s.Rules)+len(s.Inactive)+len(s.Problems)+len(s.Settings.Conventions) == 0 && s.Settings.Roles == Roles{}
}

// Excludes reports whether an exclusion names the id.
func (s *Set) Excludes(id string) bool { return slices.Contains(s.ExcludedIDs, id) }

// Disabled reports whether the user switched kelpie off for an absolute path.
func (s *Set) Disabled(path string) bool {
	return fspath.WithinAny(s.Settings.User.Disabled, path)
}

// Skips reports whether the settings exempt a file from every rule but the person's safeguards.
func (s *Set) Skips(path string) bool {
	return slices.ContainsFunc(s.Settings.Ignores, func(ignored Ignores) bool { return ignored.Match(path) }) ||
		s.Disabled(path)
}

// Safeguards returns the safeguards that are in force as a set to run, under the person's own settings for files. It
// is nil if there are none, or if the repository adds nothing to those settings.
func (s *Set) Safeguards() *Set {
	forFiles := func(s Settings) []any { return []any{s.Ignores, s.Languages, s.Injections} }
	if s.Own == nil || s.Own.Rules == nil || reflect.DeepEqual(forFiles(s.Settings), forFiles(s.Own.Settings)) {
		return nil
	}
	own := *s.Own
	own.Rules = slices.DeleteFunc(slices.Clone(s.Rules), func(rule *Rule) bool { return !rule.IsSafeguard() })
	own.Utils, own.Settings.Limits = s.Utils, s.Settings.Limits
	return &own
}

// For returns the set whose settings reach a rule.
func (s *Set) For(rule *Rule) *Set {
	if rule.IsSafeguard() && s.Own != nil {
		return s.Own
	}
	return s
}

// Counts reports whether a rule is to look at a file, by its own globs and by the settings that reach it.
func (s *Set) Counts(rule *Rule, path string) bool {
	return rule.Covers(path) && !s.For(rule).Skips(path)
}

// HidesForUserAlone reports whether it is only the person's own files that may keep a rule from a file, so that their
// teammates would have findings there that they do not.
func (s *Set) HidesForUserAlone(rule *Rule, path string) bool {
	if s.Own == nil {
		return false
	}
	teams := func(ignored Ignores) bool { return ignored.Scope == ScopeProject && ignored.Match(path) }
	displaced := func(off Inactive) bool {
		return off.ShadowedBy == rule && rule.Origin.Personal() && !off.Rule.Origin.Personal()
	}
	mapped := func(language LanguageGlobs) bool { return language.Match(path) }
	return !slices.ContainsFunc(s.Settings.Ignores, teams) && (s.Own.Skips(path) ||
		slices.ContainsFunc(s.Own.Settings.Languages, mapped) ||
		rule.OwnIgnores.Match(fspath.Relative(rule.Origin.Root, path)) || slices.ContainsFunc(s.Inactive, displaced))
}
