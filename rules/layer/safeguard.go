package layer

import (
	"reflect"
	"slices"

	"kelpie/rules"
)

// personal is what the person's own files have said, with nothing of the repository's. It becomes Set.Own.
type personal struct {
	settings   rules.Settings
	exclusions []Exclusion
	utils      []*rules.Util
	lowered    rules.Place // where the repository last set limits
}

func (p personal) clone() personal {
	return personal{settings: clipped(p.settings), exclusions: slices.Clip(p.exclusions), utils: slices.Clone(p.utils)}
}

// Configure applies a scope's setting: to the set and, unless it is the repository's, to the person's own.
func (l *Layer) Configure(scope rules.Scope, apply func(*rules.Settings)) {
	if apply(&l.Settings); scope != rules.ScopeProject {
		apply(&l.own.settings)
	}
}

// Exclude is Configure for an exclusion.
func (l *Layer) Exclude(scope rules.Scope, exclusion Exclusion) {
	if l.exclusions = append(l.exclusions, exclusion); scope != rules.ScopeProject {
		l.own.exclusions = append(l.own.exclusions, exclusion)
	}
}

// Limit is Configure for limits. A repository may not lower those that the guard and the loader itself go by.
func (l *Layer) Limit(scope rules.Scope, place rules.Place, apply func(*rules.Limits)) {
	l.Configure(scope, func(settings *rules.Settings) { apply(&settings.Limits) })
	limits, own := &l.Settings.Limits, l.own.settings.Limits
	l.own.lowered = place
	keepLimit(l, &limits.RuleFile, own.RuleFile)
	keepLimit(l, &limits.Payload, own.Payload)
	keepLimit(l, &limits.ShellLine, own.ShellLine)
	keepLimit(l, &limits.ShellDepth, own.ShellDepth)
}

func keepLimit[T ~int | ~int64](l *Layer, limit *T, own T) {
	if *limit < own {
		*limit = own
		l.Remark(l.own.lowered, "a limit that your safeguards need is lower than your own, so yours holds")
	}
}

// InheritOwn gives a configuration that inherits nothing else the person's safeguards from the folders above, with
// their exceptions and settings.
func (l *Layer) InheritOwn(outer *Layer) {
	l.own = outer.own.clone()
	for _, util := range l.own.utils {
		l.Utils = withUtil(l.Utils, util)
	}
	for _, rule := range outer.Loaded {
		isException := rule.Action == rules.Allow && rule.Origin.Personal() && slices.Contains(outer.Rules, rule)
		known := func(global *rules.Rule) bool { return global.Origin.Place == rule.Origin.Place }
		if (rule.IsSafeguard() || isException) && !slices.ContainsFunc(l.Loaded, known) {
			l.Loaded = append(l.Loaded, rule)
		}
	}
}

// ownSet settles the person's safeguards as if the repository had no configuration.
func (l *Layer) ownSet(loaded []*rules.Rule) *rules.Set {
	own := &rules.Set{Root: l.Root, Top: l.Top, Repo: l.Repo, Settings: l.own.settings, Utils: l.own.utils}
	own.Settings.User = l.Settings.User
	loaded = slices.DeleteFunc(slices.Clone(loaded), func(rule *rules.Rule) bool { return !rule.Origin.Personal() })
	winners := l.strongest(loaded)
	for _, rule := range loaded {
		if rule.IsSafeguard() && l.whyInactive(rule, winners[rule.ID]).Rule == nil {
			own.Rules = append(own.Rules, rule)
		}
	}
	return own
}

// keepSafeguards makes room in the set for each safeguard, with the utils and limits that it needs. If a rule of the
// repository's has won its id and stops the same things, as after a promotion, that one stands in for it. Otherwise
// both run, the safeguard under a free id. The result gives the rule to run in the place of each that was changed.
func (l *Layer) keepSafeguards(winners map[string]*rules.Rule) map[*rules.Rule]*rules.Rule {
	runsAs := map[*rules.Rule]*rules.Rule{}
	for _, own := range l.Own.Rules {
		if own.Scripts() != nil {
			keepLimit(l, &l.Settings.Limits.ScriptTimeout, l.Own.Settings.Limits.ScriptTimeout)
		}
		if own.Command == nil && own.Tool == nil {
			keepLimit(l, &l.Settings.Limits.SourceFile, l.Own.Settings.Limits.SourceFile)
		}
		switch winner := winners[own.ID]; {
		case winner == own:
		case stopsAsMuch(winner, own):
			standIn := *winner
			standIn.StandsIn = true
			runsAs[winner], winners[own.ID] = &standIn, &standIn
		default:
			renamed := own
			for winners[renamed.ID] != nil {
				renamed = renamed.Prefixed("own/")
			}
			runsAs[own], winners[renamed.ID] = renamed, renamed
		}
	}
	l.keepUtils()
	return runsAs
}

// keepUtils brings back each util of the person's that a safeguard may call and that the repository replaced. That is
// a fault unless the two are alike.
func (l *Layer) keepUtils() {
	for _, own := range l.Own.Utils {
		index := slices.IndexFunc(l.Utils, func(util *rules.Util) bool { return util.ID == own.ID })
		if teams := l.Utils[index]; teams != own && callsUtil(reflect.ValueOf(l.Own), own.ID) {
			if l.Utils[index] = own; !rules.Alike(reflect.ValueOf(own), reflect.ValueOf(teams)) {
				l.Fail(teams.Place, "util %q is not loaded, as your own in %s has its id; rename yours",
					own.ID, own.Place.File)
			}
		}
	}
}
