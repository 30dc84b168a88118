package rules

import (
	"slices"
	"strings"

	"kelpie/rules/fspath"
)

// Loosened is the body of a rule that watches kelpie's own hold on a project.
type Loosened int

// What a change may loosen.
const (
	LoosenedRules Loosened = iota + 1
	LoosenedReach
	LoosenedRequirement
)

// LoosenedNames are in the order of the constants.
var LoosenedNames = []string{"rules", "reach", "requirement"}

// LooseningTag marks the rules whose findings make up the account of what a change loosened.
const LooseningTag = "loosening"

// InAccount reports whether the rule's findings belong in that account.
func (r *Rule) InAccount() bool { return slices.Contains(r.Tags, LooseningTag) }

// Requires reports whether a change to a file could meet the rule.
func (r *Rule) Requires(path string) bool {
	return r.Task != nil && slices.ContainsFunc(r.Task.Require, func(required Glob) bool {
		required.Pattern = strings.ReplaceAll(required.Pattern, NameMark, "*")
		return required.Match(fspath.Relative(r.Origin.Root, path))
	})
}

// A Waiver is the person's word that a rule does not fit one change.
type Waiver struct {
	Rule, Reason string
	// Where says where it was given, such as in a commit.
	Where string
}

// WaiverTrailer is the key under which a commit's message gives a rule's id and a reason.
const WaiverTrailer = "Kelpie-Waive"
