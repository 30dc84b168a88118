package layer

import (
	"fmt"
	"slices"

	"kelpie/rules"
)

// An Exclusion switches off rules up to a scope.
type Exclusion struct {
	rules.Exclusions
	UpTo rules.Scope
	File string
	Only func(*rules.Rule) bool // nil for any rule
	Team bool                   // it is the repository's, not the person's
}

func (e Exclusion) covers(rule *rules.Rule) bool {
	if e.Team && rule.IsSafeguard() {
		return false
	}
	id := rule.ID
	if e.Only != nil { // another tool's, which knows nothing of kelpie's prefixes
		id = rule.WrittenID()
	}
	return rule.Origin.Scope <= e.UpTo && (e.Only == nil || e.Only(rule)) && e.Name(id, rule.Tags)
}

// settle sorts the loaded rules into those in force and the rest.
func (l *Layer) settle() {
	loaded := keepApart(l.Loaded)
	winners, personal := l.strongest(loaded), map[string]*rules.Rule(nil)
	renamed := map[*rules.Rule]*rules.Rule{}
	for _, rule := range loaded {
		if winner := winners[rule.ID]; !rule.IsSafeguard() || winner == nil || winner.Origin.Personal() {
			continue
		}
		if personal == nil {
			personal = l.strongest(slices.DeleteFunc(slices.Clone(loaded), func(rule *rules.Rule) bool {
				return !rule.Origin.Personal()
			}))
		}
		if l.whyInactive(rule, personal[rule.ID]).Rule == nil {
			renamed[rule] = keepSafeguard(rule, winners)
		}
	}
	for _, rule := range loaded {
		if kept := renamed[rule]; kept != nil {
			reason := fmt.Sprintf("the rule in %s has its id, so it runs as %s", winners[rule.ID].Origin.File, kept.ID)
			l.Inactive, rule = append(l.Inactive, rules.Inactive{Rule: rule, Reason: reason, ShadowedBy: kept}), kept
		} else if winner := winners[rule.ID]; winner != nil && winner.StandsIn && winner.Origin == rule.Origin {
			rule = winner
		}
		if inactive := l.whyInactive(rule, winners[rule.ID]); inactive.Rule != nil {
			l.Inactive = append(l.Inactive, inactive)
		} else {
			l.Rules = append(l.Rules, rule)
		}
	}
}

// strongest returns, for each id, the rule that shadows the others.
func (l *Layer) strongest(loaded []*rules.Rule) map[string]*rules.Rule {
	winners := make(map[string]*rules.Rule, len(loaded))
	for _, rule := range loaded {
		if held := winners[rule.ID]; l.Withheld(rule, l.Root) == "" &&
			(held == nil || shadows(rule.Origin, held.Origin)) {
			winners[rule.ID] = rule
		}
	}
	return winners
}

// shadows compares with a rule that was read earlier. Within one scope the
// nearer wins, and within one folder kelpie's own beats another tool'l.
func shadows(o, earlier rules.Origin) bool {
	if o.Scope != earlier.Scope {
		return o.Scope > earlier.Scope
	}
	return o.Root != earlier.Root || o.Format == rules.Native || earlier.Format != rules.Native
}

func (l *Layer) whyInactive(rule, winner *rules.Rule) rules.Inactive {
	if reason := l.Withheld(rule, l.Root); reason != "" {
		return rules.Inactive{Rule: rule, Reason: reason}
	}
	if winner != rule {
		return rules.Inactive{
			Rule:       rule,
			Reason:     fmt.Sprintf("shadowed by the %s rule in %s", winner.Origin.Scope, winner.Origin.File),
			ShadowedBy: winner,
		}
	}
	if rule.Severity == rules.Off {
		return rules.Inactive{Rule: rule, Reason: "its severity is off"}
	}
	for _, excluded := range l.Exclusions {
		if excluded.covers(rule) {
			return rules.Inactive{Rule: rule, Reason: "excluded in " + excluded.File, ExcludedIn: excluded.File}
		}
	}
	return rules.Inactive{}
}
