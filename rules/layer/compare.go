package layer

import (
	"reflect"
	"slices"

	"kelpie/rules"
)

// stopsAsMuch is false for a rule with a script, which may be waiting for consent.
func stopsAsMuch(rule, own *rules.Rule) bool {
	subjects := func(r *rules.Rule) reflect.Value {
		return reflect.ValueOf(rules.Rule{
			Languages: r.Languages, Files: r.Files, Ignores: r.Ignores, Skip: r.Skip,
			Origin:     rules.Origin{Root: r.Origin.Root},
			Structural: r.Structural, Plain: r.Plain, Paths: r.Paths, Change: r.Change, Command: r.Command, Tool: r.Tool,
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

// callsUtil reports whether any part of a value of the model calls a util.
func callsUtil(value reflect.Value, id string) bool {
	if call, ok := reflect.TypeAssert[rules.Call](value); ok && call.ID.Value == id {
		return true
	}
	return slices.ContainsFunc(parts(value), func(part reflect.Value) bool { return callsUtil(part, id) })
}
