package shell

import (
	"os"
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// positional is the variable that holds $1, $2 and so on.
const positional = "@"

// variables are those that the line itself sets. A value is a list, as an
// array is; nil is unknown. A log of changes makes a subshell cheap to undo.
type variables struct {
	values map[string][]Word
	log    []change
}

type change struct {
	name string
	old  []Word
}

func (v *variables) set(name string, value []Word) {
	if v.values == nil {
		v.values = map[string][]Word{}
	}
	v.log = append(v.log, change{name, v.values[name]})
	v.values[name] = value
}

func (v *variables) mark() int { return len(v.log) }

func (v *variables) undo(mark int) {
	for _, change := range slices.Backward(v.log[mark:]) {
		v.values[change.name] = change.old
	}
	v.log = v.log[:mark]
}

// lookup returns a variable's value, or nil if only running would tell. Of
// kelpie's own environment it trusts just the places that the agent shares.
func (w *walker) lookup(name string) []Word {
	if number, err := strconv.Atoi(name); err == nil && number > 0 {
		return item(w.variables.values[positional], number-1)
	}
	if value := w.variables.values[name]; value != nil {
		return value
	}
	var place string
	switch name {
	case "*":
		return w.variables.values[positional]
	case "PWD":
		place = w.dir
	case "OLDPWD":
		place = w.previousDir
	case "HOME":
		place, _ = os.UserHomeDir()
	case "TMPDIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME":
		place = os.Getenv(name)
	}
	if place == "" {
		return nil
	}
	return []Word{{Text: place}}
}

func item(list []Word, index int) []Word {
	if index < 0 || index >= len(list) {
		return nil
	}
	return list[index : index+1]
}

// assign sets a variable and returns the setting as NAME=value.
func (w *walker) assign(node *syntax.Assign) string {
	if node.Name == nil || node.Index != nil {
		w.substitutions(node)
		return ""
	}
	name, old := node.Name.Value, w.variables.values[node.Name.Value]
	switch {
	case node.Array != nil:
		items := []Word{}
		if node.Append && w.spend(len(old)) {
			items = append(items, old...)
		}
		for _, element := range node.Array.Elems {
			items = append(items, w.expand(element.Value)...)
		}
		w.variables.set(name, items)
	case !node.Naked:
		value := w.expandWhole(node.Value, bare)
		if node.Append && len(old) > 0 && w.spend(len(old[0].Text)) {
			value = Word{Text: old[0].Text + value.Text, Unknown: old[0].Unknown || value.Unknown}
		}
		w.variables.set(name, []Word{value})
		return name + "=" + value.Text
	}
	return ""
}

func (w *walker) declare(node *syntax.DeclClause) {
	for _, assign := range node.Args {
		if setting := w.assign(assign); node.Variant.Value == "export" {
			w.export(setting)
		}
	}
}

func (w *walker) export(setting string) {
	if setting != "" && w.spend(len(w.env)) {
		w.env = append(slices.Clip(w.env), setting)
	}
}
