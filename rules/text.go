package rules

import "strings"

// Plain is the body of a rule on plain text. It holds when each part that is set does.
type Plain struct {
	// Regex makes each of its matches a finding. Without it the text as a whole is one.
	Regex *Text
	// EachLine says that Regex stands for every line, in which even a space counts.
	EachLine bool
	// Except spares the matches that lie within one of its own.
	Except *Text
	// Lacks holds for a text that has no match of it.
	Lacks *Text
	// MaxLines, if not zero, holds for a text that has more.
	MaxLines int

	// These narrow the text to some of its lines. Until's line is left out.
	From, Until *Text
	FirstLines  int

	Fixes []Fix // alternatives for a match of Regex; the first is the default
}

// A PathPattern is a glob that may capture a part of a path.
type PathPattern struct {
	Glob
	Variable string // without its dollar sign; empty if it captures nothing
}

// Capture matches a path from the rule's root, and returns what the variable stands for.
// One that takes the place of a folder's name stands for one folder.
func (p PathPattern) Capture(path string) (value string, ok bool) {
	if p.Variable == "" {
		return "", p.Match(path)
	}
	value = p.Glob.Capture("$"+p.Variable, path)
	isFolder := strings.Contains("/"+p.Pattern, "/$"+p.Variable+"/")
	return value, value != "" && !(isFolder && strings.Contains(value, "/"))
}

// Fill puts values in place of the metavariables of a text, and leaves those that have none.
func Fill(text string, value func(name string) (string, bool)) string {
	var filled strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		if filled.WriteString(before); !found {
			return filled.String()
		}
		text = strings.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")
		name := rest[:len(rest)-len(text)]
		if name == "" || name[0] <= '9' {
			filled.WriteString("$" + name)
		} else if known, ok := value(name); ok {
			filled.WriteString(known)
		} else {
			filled.WriteString("$" + name)
		}
	}
}

// Variables lists the metavariables of a text, without their dollar signs.
func Variables(text string) (names []string) {
	Fill(text, func(name string) (string, bool) {
		names = append(names, name)
		return "", false
	})
	return names
}

// FixedPart returns the folder or file that holds all that a glob can match.
func FixedPart(glob Glob) string {
	wild := strings.IndexAny(glob.Pattern, `*?[{$\`)
	if glob.FoldCase {
		return ""
	} else if wild < 0 {
		return glob.Pattern
	}
	return glob.Pattern[:max(0, strings.LastIndexByte(glob.Pattern[:wild], '/'))]
}
