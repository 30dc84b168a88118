package layer

import (
	"reflect"
	"slices"

	"kelpie/rules"
)

// keepSafeguard deals with a safeguard whose id a repository's rule has won.
// That rule stands in for it if it stops the same things, as after a promotion.
// Otherwise both run, and the safeguard is returned under a free id.
func keepSafeguard(own *rules.Rule, winners map[string]*rules.Rule) (renamed *rules.Rule) {
	winner := winners[own.ID]
	if stopsAsMuch(winner, own) {
		winners[own.ID] = new(*winner)
		winners[own.ID].StandsIn = true
		return nil
	}
	for renamed = own; winners[renamed.ID] != nil; {
		renamed = renamed.Prefixed("own/")
	}
	winners[renamed.ID] = renamed
	return renamed
}

// stopsAsMuch is false for a rule with a script, which may be waiting for consent.
func stopsAsMuch(rule, own *rules.Rule) bool {
	subjects := func(r *rules.Rule) reflect.Value {
		return reflect.ValueOf(rules.Rule{
			Languages: r.Languages, Files: r.Files, Ignores: r.Ignores, Origin: rules.Origin{Root: r.Origin.Root},
			Structural: r.Structural, Command: r.Command, Tool: r.Tool,
		})
	}
	return rule.Action >= own.Action && rule.Severity != rules.Off && rule.Scripts() == nil &&
		alike(subjects(rule), subjects(own))
}

// alike compares two parts of the model, wherever each was written.
func alike(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Pointer, reflect.Slice: // an empty "any" is not an absent one
		return a.IsNil() == b.IsNil() && slices.EqualFunc(parts(a), parts(b), alike)
	case reflect.Struct:
		return a.Type() == reflect.TypeFor[rules.Place]() || slices.EqualFunc(parts(a), parts(b), alike)
	}
	return a.Comparable() && a.Equal(b)
}

// parts returns what a value of the model holds.
func parts(value reflect.Value) (held []reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		if !value.IsNil() {
			held = append(held, value.Elem())
		}
	case reflect.Slice:
		for i := range value.Len() {
			held = append(held, value.Index(i))
		}
	case reflect.Struct:
		for _, field := range value.Fields() {
			held = append(held, field)
		}
	}
	return held
}

// KeepLocalSafeguards gives a configuration that inherits nothing the person's
// safeguards from the folders above, with their exceptions and utils.
func (l *Layer) KeepLocalSafeguards(outer *Layer) {
	for _, rule := range outer.Loaded {
		known := slices.ContainsFunc(l.Loaded, func(global *rules.Rule) bool {
			return global.Origin.Place == rule.Origin.Place
		})
		excluded := slices.ContainsFunc(outer.Exclusions, func(e Exclusion) bool { return e.covers(rule) })
		if rule.Origin.Personal() && (rule.Action >= rules.Ask || rule.Action == rules.Allow) && !known && !excluded {
			l.Loaded = append(l.Loaded, rule)
		}
	}
	for _, util := range outer.ownUtils {
		l.addUtil(util, true)
	}
}

// displacesNeeded reports whether a repository's util has the id of one of the
// person's that a safeguard calls. That is a fault unless the two are alike.
func (l *Layer) displacesNeeded(util *rules.Util) bool {
	index := slices.IndexFunc(l.Utils, func(own *rules.Util) bool {
		return own.ID == util.ID && slices.Contains(l.ownUtils, own)
	})
	calls := func(part any) bool { return callsUtil(reflect.ValueOf(part), util.ID) }
	if index < 0 ||
		!calls(l.ownUtils) &&
			!slices.ContainsFunc(l.Loaded, func(rule *rules.Rule) bool { return rule.IsSafeguard() && calls(rule) }) {
		return false
	}
	if own := l.Utils[index]; !alike(reflect.ValueOf(own), reflect.ValueOf(util)) {
		l.Fail(util.Place, "util %q is not loaded, as your own in %s has its id; rename yours", util.ID, own.Place.File)
	}
	return true
}

func callsUtil(value reflect.Value, id string) bool {
	if call, ok := reflect.TypeAssert[rules.Call](value); ok && call.ID.Value == id {
		return true
	}
	return slices.ContainsFunc(parts(value), func(part reflect.Value) bool { return callsUtil(part, id) })
}

// KeepLimits undoes a repository's lowering of the limits past which the
// person's safeguards, or the guard, would stop looking.
func (l *Layer) KeepLimits(place rules.Place) {
	limits, own := &l.Settings.Limits, l.OwnLimits
	set := *limits
	limits.RuleFile, limits.Payload = max(limits.RuleFile, own.RuleFile), max(limits.Payload, own.Payload)
	limits.ShellLine, limits.ShellDepth = max(limits.ShellLine, own.ShellLine), max(limits.ShellDepth, own.ShellDepth)
	for _, rule := range l.Loaded {
		if rule.IsSafeguard() && rule.Structural != nil {
			limits.SourceFile = max(limits.SourceFile, own.SourceFile)
		} else if rule.IsSafeguard() && rule.Scripts() != nil {
			limits.ScriptTimeout = max(limits.ScriptTimeout, own.ScriptTimeout)
		}
	}
	if set != *limits {
		l.Remark(place, "a limit that your safeguards need is lower than your own, so yours holds")
	}
}
