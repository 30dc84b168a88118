package rules

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"kelpie/rules/fspath"
)

// WeakerThan says how a rule lets more pass than an earlier version of it, or returns "".
// A change that cannot be shown to keep every finding counts.
func (r *Rule) WeakerThan(old *Rule) string {
	switch {
	case r.Severity < old.Severity:
		return fmt.Sprintf("went from %s to %s", old.Severity, r.Severity)
	case old.Action == Allow && r.Action == Allow:
		if !findsAsMuch(reflect.ValueOf(r.subject()), reflect.ValueOf(old.subject())) {
			return "may now allow more"
		}
	case old.Action == Allow:
	case r.Action < old.Action:
		return fmt.Sprintf("went from the action %s to %s", old.Action, r.Action)
	case !fspath.Within(r.Origin.Root, old.Origin.Root) ||
		!findsAsMuch(reflect.ValueOf(old.reach()), reflect.ValueOf(r.reach())):
		return "is for fewer files"
	case r.Kind() != old.Kind() || !findsAsMuch(reflect.ValueOf(old.subject()), reflect.ValueOf(r.subject())):
		return "was changed, and may find less"
	}
	return ""
}

func (r *Rule) reach() Rule { return Rule{Languages: r.Languages, Files: r.Files, Ignores: r.Ignores} }

func (r *Rule) subject() Rule {
	subject := *r
	subject.ID, subject.Written, subject.Origin, subject.Severity, subject.Action = "", "", Origin{}, 0, 0
	return subject
}

// The fields of the model, by what more of them means. In any other list, more finds more.
const (
	wordingFields    = "Message Prompt Note URL Tags Fixes Labels Transforms Rewriters Timeout OwnIgnores StandsIn"
	exceptionFields  = "Not Except Ignores Lacks Require"
	conjunctionField = "All Constraints"
)

func among(names, name string) bool { return slices.Contains(strings.Fields(names), name) }

// findsAsMuch reports whether a part of the model surely matches all that an earlier version of it did.
func findsAsMuch(old, now reflect.Value) bool {
	switch was := old.Interface().(type) {
	case Glob:
		wide, _ := reflect.TypeAssert[Glob](now)
		return wide == was || wide.Match(was.Pattern)
	case Fate:
		return Fate(now.Uint())&was == was
	case Categories: // those that a rule leaves out
		return Categories(now.Uint())&^was == 0
	case Phrase, []string, Text, Place:
		return Alike(old, now)
	}
	switch old.Kind() {
	case reflect.Pointer: // a condition that is dropped holds everywhere
		return now.IsNil() || !old.IsNil() && findsAsMuch(old.Elem(), now.Elem())
	case reflect.Slice:
		return now.IsNil() || !old.IsNil() && eachHas(old, now, findsAsMuch)
	case reflect.Struct:
		for field, value := range old.Fields() {
			if field.IsExported() && !fieldFindsAsMuch(field.Name, value, now.FieldByIndex(field.Index)) {
				return false
			}
		}
		return true
	}
	return Alike(old, now)
}

func fieldFindsAsMuch(name string, old, now reflect.Value) bool {
	switch {
	case among(wordingFields, name):
		return true
	case among(exceptionFields, name) && old.Kind() == reflect.Pointer:
		return now.IsNil() || !old.IsNil() && findsAsMuch(now, old)
	case among(exceptionFields, name) && old.Kind() == reflect.Slice:
		return eachHas(now, old, findsAsMuch)
	case among(conjunctionField, name) && old.Kind() == reflect.Slice:
		return eachHas(now, old, func(kept, had reflect.Value) bool { return findsAsMuch(had, kept) })
	case strings.HasPrefix(name, "Max") && old.CanInt():
		return now.Int() <= old.Int()
	}
	return findsAsMuch(old, now)
}

// eachHas reports whether each item of one list has a partner in another.
func eachHas(items, partners reflect.Value, fits func(item, partner reflect.Value) bool) bool {
	return !slices.ContainsFunc(Parts(items), func(item reflect.Value) bool {
		return !slices.ContainsFunc(Parts(partners), func(partner reflect.Value) bool { return fits(item, partner) })
	})
}

// Alike compares two parts of the model, wherever each was written.
func Alike(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Pointer, reflect.Slice: // an empty "any" is not an absent one
		return a.IsNil() == b.IsNil() && slices.EqualFunc(Parts(a), Parts(b), Alike)
	case reflect.Struct:
		return a.Type() == reflect.TypeFor[Place]() || slices.EqualFunc(Parts(a), Parts(b), Alike)
	}
	return a.Comparable() && a.Equal(b)
}

// Parts returns what a value of the model holds.
func Parts(value reflect.Value) (held []reflect.Value) {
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
