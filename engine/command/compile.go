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

// Verify compiles the ast-grep rules inside a set's command and tool rules,
// which judging does only when it must, and returns their faults.
func Verify(set *rules.Set) (problems []rules.Problem) {
	var visit func(rule *rules.Rule, command *rules.Command)
	visit = func(rule *rules.Rule, command *rules.Command) {
		if command == nil {
			return
		}
		if command.Bash != nil {
			_, faults := compile(rule, command.Bash, set.Utils)
			problems = append(problems, faults...)
		}
		for _, inner := range slices.Concat(command.PipedFrom, command.Via, command.Any, command.Except) {
			visit(rule, inner)
		}
	}
	for _, rule := range set.Rules {
		if visit(rule, rule.Command); rule.Tool != nil {
			visit(rule, rule.Tool.Command)
		}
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
			return finding.Result{Notices: []finding.Notice{{Place: rule.Origin.Place, RuleID: rule.ID, Message: "not checked: " + err.Error()}}}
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
