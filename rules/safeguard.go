package rules

import (
	"reflect"
	"slices"
)

// This file keeps a repository from loosening what the person chose for themselves.

// Personal reports whether the person put the rule there, and not a repository.
func (o Origin) Personal() bool { return o.Own() || o.Scope == ScopeLocal }

// IsSafeguard reports whether the rule denies or asks by the person's choice. A
// repository's exclusions, allows and rules of the same id do not reach such a rule.
func (r *Rule) IsSafeguard() bool { return r.Action >= Ask && (r.Origin.Personal() || r.StandsIn) }

// keepSafeguard deals with a safeguard whose id a repository's rule has won.
// That rule stands in for it if it stops the same things, as after a promotion.
// Otherwise both run, and the safeguard is returned under a free id.
func keepSafeguard(own *Rule, winners map[string]*Rule) (renamed *Rule) {
	winner := winners[own.ID]
	if stopsAsMuch(winner, own) {
		winners[own.ID] = new(*winner)
		winners[own.ID].StandsIn = true
		return nil
	}
	for renamed = own; winners[renamed.ID] != nil; {
		renamed = renamed.prefixed("own/")
	}
	winners[renamed.ID] = renamed
	return renamed
}

// stopsAsMuch is false for a rule with a script, which may be waiting for consent.
func stopsAsMuch(rule, own *Rule) bool {
	subjects := func(r *Rule) reflect.Value {
		return reflect.ValueOf(Rule{
			Languages: r.Languages, Files: r.Files, Ignores: r.Ignores, Origin: Origin{Root: r.Origin.Root},
			Structural: r.Structural, Command: r.Command, Tool: r.Tool,
		})
	}
	return rule.Action >= own.Action && rule.Severity != Off && rule.Scripts() == nil && alike(subjects(rule), subjects(own))
}

// alike compares two parts of the model, wherever each was written.
func alike(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Pointer, reflect.Slice: // an empty "any" is not an absent one
		return a.IsNil() == b.IsNil() && slices.EqualFunc(parts(a), parts(b), alike)
	case reflect.Struct:
		return a.Type() == reflect.TypeFor[Place]() || slices.EqualFunc(parts(a), parts(b), alike)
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

// keepLocalSafeguards gives a configuration that inherits nothing the person's
// safeguards from the folders above, with their exceptions and utils.
func (l *layer) keepLocalSafeguards(outer *Set) {
	for _, rule := range outer.loaded {
		known := slices.ContainsFunc(l.loaded, func(global *Rule) bool { return global.Origin.Place == rule.Origin.Place })
		excluded := slices.ContainsFunc(outer.exclusions, func(e exclusion) bool { return e.covers(rule) })
		if rule.Origin.Personal() && (rule.Action >= Ask || rule.Action == Allow) && !known && !excluded {
			l.loaded = append(l.loaded, rule)
		}
	}
	for _, util := range outer.ownUtils {
		l.addUtil(util, true)
	}
}

// displacesNeeded reports whether a repository's util has the id of one of the
// person's that a safeguard calls. That is a fault unless the two are alike.
func (l *layer) displacesNeeded(util *Util) bool {
	index := slices.IndexFunc(l.Utils, func(own *Util) bool { return own.ID == util.ID && slices.Contains(l.ownUtils, own) })
	calls := func(part any) bool { return callsUtil(reflect.ValueOf(part), util.ID) }
	if index < 0 || !calls(l.ownUtils) && !slices.ContainsFunc(l.loaded, func(rule *Rule) bool { return rule.IsSafeguard() && calls(rule) }) {
		return false
	}
	if own := l.Utils[index]; !alike(reflect.ValueOf(own), reflect.ValueOf(util)) {
		l.fail(util.Place, "util %q is not loaded, as your own in %s has its id; rename yours", util.ID, own.Place.File)
	}
	return true
}

func callsUtil(value reflect.Value, id string) bool {
	if call, ok := reflect.TypeAssert[Call](value); ok && call.ID.Value == id {
		return true
	}
	return slices.ContainsFunc(parts(value), func(part reflect.Value) bool { return callsUtil(part, id) })
}

// keepLimits undoes a repository's lowering of the limits past which the
// person's safeguards, or the guard, would stop looking.
func (l *layer) keepLimits(place Place) {
	limits, own := &l.Settings.Limits, l.ownLimits
	set := *limits
	limits.RuleFile, limits.Payload = max(limits.RuleFile, own.RuleFile), max(limits.Payload, own.Payload)
	limits.ShellLine, limits.ShellDepth = max(limits.ShellLine, own.ShellLine), max(limits.ShellDepth, own.ShellDepth)
	for _, rule := range l.loaded {
		if rule.IsSafeguard() && rule.Structural != nil {
			limits.SourceFile = max(limits.SourceFile, own.SourceFile)
		} else if rule.IsSafeguard() && rule.Scripts() != nil {
			limits.ScriptTimeout = max(limits.ScriptTimeout, own.ScriptTimeout)
		}
	}
	if set != *limits {
		l.remark(place, "a limit that your safeguards need is lower than your own, so yours holds")
	}
}
