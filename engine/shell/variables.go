package shell

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// positional is the variable that holds $1, $2 and so on.
const positional = "@"

// variableOf returns the variable behind a parameter.
func variableOf(parameter string) string {
	if parameter == "*" || parameter != "" && '1' <= parameter[0] && parameter[0] <= '9' {
		return positional
	}
	return parameter
}

func functionName(name string) string { return name + "()" }

// variables are the variables and functions that the line itself sets. A log of
// changes makes a subshell or a branch cheap to undo.
type variables struct {
	// values has several bindings for a name that branches set differently.
	values   map[string][]binding
	branched bool // some name has had several
	log      []change
}

// A binding is a list of words, as an array is, or a function. The zero binding
// is unknown.
type binding struct {
	words    []Word
	function *function
}

func (b binding) equal(other binding) bool {
	return b.function == other.function && (b.words == nil) == (other.words == nil) &&
		slices.Equal(b.words, other.words)
}

// starts reports whether other is b with words or text added at the end.
func (b binding) starts(other binding) bool {
	last := len(b.words) - 1
	return last >= 0 && last < len(other.words) && slices.Equal(b.words[:last], other.words[:last]) &&
		strings.HasPrefix(other.words[last].Text, b.words[last].Text)
}

type change struct {
	name string
	old  []binding
}

func (v *variables) set(name string, value []Word) { v.bind(name, []binding{{words: value}}) }

func (v *variables) bind(name string, ways []binding) {
	v.log = append(v.log, change{name, v.ways(name)})
	v.values[name], v.branched = ways, v.branched || len(ways) > 1
}

// ways returns every binding that a name may have, the newest last.
func (v *variables) ways(name string) []binding {
	if ways := v.values[name]; ways != nil {
		return ways
	}
	return []binding{{}}
}

func (v *variables) get(name string) binding {
	if ways := v.values[name]; ways != nil {
		return ways[len(ways)-1]
	}
	return binding{}
}

// before returns what each name that has changed since mark was then.
func (v *variables) before(mark int) map[string][]binding {
	if mark == len(v.log) {
		return nil
	}
	old := map[string][]binding{}
	for _, change := range slices.Backward(v.log[mark:]) {
		old[change.name] = change.old
	}
	return old
}

// restore takes back some changes, and leaves those that were made after them.
func (v *variables) restore(changes []change) {
	for _, change := range slices.Backward(changes) {
		v.bind(change.name, change.old)
	}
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
	value := w.variables.get(variableOf(name)).words
	if number, err := strconv.Atoi(name); err == nil && number > 0 {
		return item(value, number-1)
	}
	if value != nil {
		return value
	}
	var place string
	switch name {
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
	if !w.spend(wordCost) || node.Name == nil || node.Index != nil {
		w.substitutions(node)
		return ""
	}
	name, old := node.Name.Value, w.variables.get(node.Name.Value).words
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
		if node.Variant.Value == "local" && assign.Name != nil {
			w.locals = append(w.locals, change{assign.Name.Value, w.variables.ways(assign.Name.Value)})
		}
		if setting := w.assign(assign); node.Variant.Value == "export" {
			w.export(setting)
		}
	}
}

func (w *walker) export(setting string) {
	if setting != "" && w.spend(wordCost*len(w.env)) {
		w.env = append(slices.Clip(w.env), setting)
	}
}
