package layer

import (
	"fmt"

	"kelpie/rules"
)

// An Exclusion switches off rules up to a scope.
type Exclusion struct {
	rules.Exclusions
	UpTo rules.Scope
	File string
	Only func(*rules.Rule) bool // nil for any rule
}

func (e Exclusion) covers(rule *rules.Rule) bool {
	id := rule.ID
	if e.Only != nil { // another tool's, which knows nothing of kelpie's prefixes
		id = rule.WrittenID()
	}
	return rule.Origin.Scope <= e.UpTo && (e.Only == nil || e.Only(rule)) && e.Name(id, rule.Tags)
}

// settle sorts the loaded rules into those in force and the rest.
func (l *Layer) settle() {
	loaded := keepApart(l.Loaded)
	l.Own = l.ownSet(loaded)
	winners := l.strongest(loaded)
	runsAs := l.keepSafeguards(winners)
	for _, rule := range loaded {
		if kept := runsAs[rule]; kept != nil {
			if !kept.StandsIn {
				taker := winners[rule.ID].Origin.File
				reason := fmt.Sprintf("the rule in %s has its id, so it runs as %s", taker, kept.ID)
				l.Inactive = append(l.Inactive, rules.Inactive{Rule: rule, Reason: reason, ShadowedBy: kept})
			}
			rule = kept
		}
		if inactive := l.whyInactive(rule, winners[rule.ID]); inactive.Rule != nil {
			l.Inactive = append(l.Inactive, inactive)
		} else {
			l.Rules = append(l.Rules, l.asRaised(rule))
		}
	}
}

// Raise makes errors of some rules, here and in the folders below.
func (l *Layer) Raise(named rules.Exclusions) { l.raised = append(l.raised, named) }

func (l *Layer) asRaised(rule *rules.Rule) *rules.Rule {
	for _, named := range l.raised {
		if rule.Severity < rules.Error && !rule.IsSafeguard() && named.Name(rule.ID, rule.Tags) {
			rule = new(*rule)
			rule.Severity = rules.Error
		}
	}
	return rule
}

// strongest returns, for each id, the rule that shadows the others.
func (l *Layer) strongest(loaded []*rules.Rule) map[string]*rules.Rule {
	winners := make(map[string]*rules.Rule, len(loaded))
	for _, rule := range loaded {
		if held := winners[rule.ID]; l.whyWithheld(rule) == "" && (held == nil || shadows(rule.Origin, held.Origin)) {
			winners[rule.ID] = rule
		}
	}
	return winners
}

// shadows compares a rule's origin with that of one that was read earlier. Within one scope the nearer wins, and
// within one folder kelpie's own beats another tool's.
func shadows(later, earlier rules.Origin) bool {
	if later.Scope != earlier.Scope {
		return later.Scope > earlier.Scope
	}
	return later.Root != earlier.Root || later.Format == rules.Native || earlier.Format != rules.Native
}

func (l *Layer) whyWithheld(rule *rules.Rule) (reason string) {
	if l.Withheld == nil {
		return ""
	}
	return l.Withheld(rule, l.Root)
}

// whyInactive is the zero value for a rule that is in force.
func (l *Layer) whyInactive(rule, winner *rules.Rule) rules.Inactive {
	if reason := l.whyWithheld(rule); reason != "" {
		return rules.Inactive{Rule: rule, Reason: reason}
	}
	if winner != rule {
		reason := fmt.Sprintf("shadowed by the %s rule in %s", winner.Origin.Scope, winner.Origin.File)
		return rules.Inactive{Rule: rule, Reason: reason, ShadowedBy: winner}
	}
	if rule.Severity == rules.Off {
		return rules.Inactive{Rule: rule, Reason: "its severity is off"}
	}
	exclusions := l.exclusions
	if rule.IsSafeguard() {
		exclusions = l.own.exclusions
	}
	for _, excluded := range exclusions {
		if excluded.covers(rule) {
			return rules.Inactive{Rule: rule, Reason: "excluded in " + excluded.File, ExcludedIn: excluded.File}
		}
	}
	return rules.Inactive{}
}
