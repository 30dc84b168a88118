package rules

import (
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

	// Sources are the files and folders that were read.
	Sources []string
	// Digest changes when any of them does.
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

// Skips reports whether the settings exempt a file from every rule.
func (s *Set) Skips(path string) bool {
	for _, ignored := range s.Settings.Ignores {
		if ignored.Match(path) {
			return true
		}
	}
	return s.Disabled(path)
}
