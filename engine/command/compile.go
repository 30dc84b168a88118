package command

import (
	"slices"
	"strings"
	"sync"

	"kelpie/engine/finding"
	"kelpie/engine/match"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// Verify returns the faults of a set's command and tool rules that judging would pass over or find too late.
func Verify(set *rules.Set) (problems []rules.Problem) {
	for _, rule := range set.Rules {
		if problems = append(problems, Faults(rule, rule.Command, set.Utils)...); rule.Tool != nil {
			problems = append(problems, Faults(rule, rule.Tool.Command, set.Utils)...)
		}
	}
	return problems
}

// Faults compiles the ast-grep rules within a rule's condition, and tries its short forms on their own text.
func Faults(rule *rules.Rule, c *rules.Command, utils []*rules.Util) (problems []rules.Problem) {
	if c == nil {
		return nil
	}
	if c.Bash != nil {
		_, problems = compile(rule, c.Bash, utils)
	}
	problems = append(problems, doubt(rule, c)...)
	for _, inner := range slices.Concat(c.PipedFrom, c.PipedTo, c.Via, c.Any, c.Except) {
		problems = append(problems, Faults(rule, inner, utils)...)
	}
	return problems
}

func bash() *syntax.Language { return syntax.ForFile("line.sh", nil) }

func compile(rule *rules.Rule, body *rules.Structural, utils []*rules.Util) (*match.Set, []rules.Problem) {
	structural := *rule
	structural.Command, structural.Tool, structural.Structural = nil, nil, body
	return match.Compile(bash(), []*rules.Rule{&structural}, utils)
}

// finder returns a search for an ast-grep rule. It leaves the grammar alone
// until a text could match.
func finder(rule *rules.Rule, body *rules.Structural, utils []*rules.Util) func(text string) finding.Result {
	compiled := sync.OnceValues(func() (*match.Set, []rules.Problem) { return compile(rule, body, utils) })
	return func(text string) finding.Result {
		if !mayMatch(body.Matcher, text) {
			return finding.Result{}
		}
		set, problems := compiled()
		file := source.New("", []byte(text))
		selection := set.Select(file, nil)
		if selection.Empty() {
			return finding.Result{Notices: problems}
		}
		tree, err := syntax.Parse(bash(), file.Text)
		if err != nil {
			return finding.Result{Notices: []finding.Notice{finding.CouldNotCheck(rule, err)}}
		}
		defer tree.Recycle()
		return set.Find(file, tree, selection)
	}
}

// mayMatch reports whether text has the program names that patterns start with.
// The compiled rule has a finer test, but compiling needs the grammar.
func mayMatch(m *rules.Matcher, text string) bool {
	may := func(inner *rules.Matcher) bool { return mayMatch(inner, text) }
	if p := m.Pattern; p != nil && p.Selector.Value == "" && p.Strictness.Value == "" {
		first, _, _ := strings.Cut(p.Context.Value, " ")
		if strings.Trim(first, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" && !strings.Contains(text, first) {
			return false
		}
	}
	return anyOrNone(m.Any, may) && !slices.ContainsFunc(m.All, func(inner *rules.Matcher) bool { return !may(inner) })
}
