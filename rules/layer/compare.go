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
			Structural: r.Structural, Plain: r.Plain, Paths: r.Paths, Change: r.Change, Command: r.Command,
			Tool:        r.Tool,
			MissingFrom: r.MissingFrom, Submitted: r.Submitted, Order: r.Order,
		})
	}
	return rule.Action >= own.Action && rule.Severity != rules.Off && rule.Scripts() == nil &&
		rules.Alike(subjects(rule), subjects(own))
}

// callsUtil reports whether any part of a value of the model calls a util.
func callsUtil(value reflect.Value, id string) bool {
	if call, ok := reflect.TypeAssert[rules.Call](value); ok && call.ID.Value == id {
		return true
	}
	return slices.ContainsFunc(rules.Parts(value), func(part reflect.Value) bool { return callsUtil(part, id) })
}
