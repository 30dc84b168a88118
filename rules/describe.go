package rules

import (
	"slices"
	"strings"
)

// Grade says how much a rule matters. One that judges calls has an action, and no severity to speak of.
func (r *Rule) Grade() string {
	if r.Command != nil || r.Tool != nil {
		return "rule"
	}
	return r.Severity.String()
}

// Reach returns every glob by which a rule takes paths in, and every one by which it leaves them out.
func (r *Rule) Reach() (within, except Globs) {
	if r.Tool == nil {
		return r.Files, r.Ignores
	}
	return slices.Concat(r.Files, r.Tool.Paths), slices.Concat(r.Ignores, r.Tool.Except)
}

// BansNames reports whether a rule finds fault with a file for its path.
func (r *Rule) BansNames() bool { return r.Paths != nil }

// Statement is Demand in Markdown, for a file that a team commits. New words here fail their `compile --check`.
func (r *Rule) Statement() string {
	switch {
	case r.Task == nil:
	case r.Task.Run != nil:
		return "`" + r.Task.Run.String() + "` must pass; run it with `kelpie task run`."
	case r.Task.Require != nil && r.Task.When != nil:
		return "A change to " + Quoted(r.Task.When) + " needs one to " + Quoted(r.Task.Require) + "."
	case r.Task.Require != nil:
		return "Any change needs one to " + Quoted(r.Task.Require) + "."
	}
	return r.Demand()
}

// Quoted lists globs in Markdown.
func Quoted(globs Globs) string {
	quoted := make([]string, len(globs))
	for i, glob := range globs {
		quoted[i] = "`" + glob.Pattern + "`"
	}
	return strings.Join(quoted, ", ")
}
