package rules

import (
	"fmt"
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

	openMemory func(name string) Memory
	loaded     []*Rule
	exclusions []exclusion
	taken      []string // folders that no ruleDirs may read again
	byor       byorHome
	ownLimits  Limits // as the person's settings alone leave them
	ownUtils   []*Util
	provenance Provenance
	shared     bool              // nothing is read that is one person's alone
	unsaved    map[string][]byte // texts that stand in for files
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

// An exclusion switches off rules up to a scope.
type exclusion struct {
	Exclusions
	upTo Scope
	file string
	only func(*Rule) bool // nil for any rule
	team bool             // it is the repository's, not the person's
}

func (e exclusion) covers(rule *Rule) bool {
	if e.team && rule.IsSafeguard() {
		return false
	}
	id := rule.ID
	if e.only != nil { // another tool's, which knows nothing of kelpie's prefixes
		id = rule.WrittenID()
	}
	return rule.Origin.Scope <= e.upTo && (e.only == nil || e.only(rule)) && e.name(id, rule.Tags)
}

// Blank reports whether no rule, convention or role was written, even a faulty one or one that is off.
func (s *Set) Blank() bool {
	return len(s.Rules)+len(s.Inactive)+len(s.Problems)+len(s.Settings.Conventions) == 0 && s.Settings.Roles == Roles{}
}

// clone returns a set that can be added to without disturbing this one.
func (s *Set) clone() *Set {
	next := *s
	next.Rules, next.Inactive = nil, nil
	next.Utils, next.Tests, next.Problems = slices.Clone(s.Utils), slices.Clip(s.Tests), slices.Clip(s.Problems)
	next.Sources, next.loaded, next.exclusions = slices.Clip(s.Sources), slices.Clip(s.loaded), slices.Clip(s.exclusions)
	next.Settings.Injections, next.Settings.Conventions = slices.Clip(s.Settings.Injections), slices.Clip(s.Settings.Conventions)
	next.Packs, next.Remarks, next.taken = slices.Clip(s.Packs), slices.Clip(s.Remarks), slices.Clip(s.taken)
	next.Settings.Ignores, next.ownUtils = slices.Clip(s.Settings.Ignores), slices.Clip(s.ownUtils)
	return &next
}

// settle sorts the loaded rules into those in force and the rest.
func (s *Set) settle() {
	loaded := keepApart(s.loaded)
	winners, personal := s.strongest(loaded), map[string]*Rule(nil)
	renamed := map[*Rule]*Rule{}
	for _, rule := range loaded {
		if winner := winners[rule.ID]; !rule.IsSafeguard() || winner == nil || winner.Origin.Personal() {
			continue
		}
		if personal == nil {
			personal = s.strongest(slices.DeleteFunc(slices.Clone(loaded), func(rule *Rule) bool { return !rule.Origin.Personal() }))
		}
		if s.whyInactive(rule, personal[rule.ID]).Rule == nil {
			renamed[rule] = keepSafeguard(rule, winners)
		}
	}
	for _, rule := range loaded {
		if kept := renamed[rule]; kept != nil {
			reason := fmt.Sprintf("the rule in %s has its id, so it runs as %s", winners[rule.ID].Origin.File, kept.ID)
			s.Inactive, rule = append(s.Inactive, Inactive{Rule: rule, Reason: reason, ShadowedBy: kept}), kept
		} else if winner := winners[rule.ID]; winner != nil && winner.StandsIn && winner.Origin == rule.Origin {
			rule = winner
		}
		if inactive := s.whyInactive(rule, winners[rule.ID]); inactive.Rule != nil {
			s.Inactive = append(s.Inactive, inactive)
		} else {
			s.Rules = append(s.Rules, rule)
		}
	}
}

// strongest returns, for each id, the rule that shadows the others.
func (s *Set) strongest(loaded []*Rule) map[string]*Rule {
	winners := make(map[string]*Rule, len(loaded))
	for _, rule := range loaded {
		if held := winners[rule.ID]; !s.byorDisabled(rule) && (held == nil || rule.Origin.shadows(held.Origin)) {
			winners[rule.ID] = rule
		}
	}
	return winners
}

// shadows compares with a rule that was read earlier. Within one scope the
// nearer wins, and within one folder kelpie's own beats another tool's.
func (o Origin) shadows(earlier Origin) bool {
	if o.Scope != earlier.Scope {
		return o.Scope > earlier.Scope
	}
	return o.Root != earlier.Root || o.Format == Native || earlier.Format != Native
}

func (s *Set) byorDisabled(rule *Rule) bool {
	return rule.Origin.Format == Byor && fspath.WithinAny(s.byor.disabled, s.Root)
}

func (s *Set) whyInactive(rule, winner *Rule) Inactive {
	if s.byorDisabled(rule) {
		return Inactive{Rule: rule, Reason: "byor's disabled_repos covers this folder"}
	}
	if winner != rule {
		return Inactive{Rule: rule, Reason: fmt.Sprintf("shadowed by the %s rule in %s", winner.Origin.Scope, winner.Origin.File), ShadowedBy: winner}
	}
	if rule.Severity == Off {
		return Inactive{Rule: rule, Reason: "its severity is off"}
	}
	for _, excluded := range s.exclusions {
		if excluded.covers(rule) {
			return Inactive{Rule: rule, Reason: "excluded in " + excluded.file, ExcludedIn: excluded.file}
		}
	}
	return Inactive{}
}

// Excludes reports whether an exclusion names the id.
func (s *Set) Excludes(id string) bool {
	return slices.ContainsFunc(s.exclusions, func(e exclusion) bool { return slices.Contains(e.IDs, id) })
}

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
