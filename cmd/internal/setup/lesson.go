package setup

import (
	"cmp"
	"errors"
	"strings"
	"unicode"

	"kelpie/cmd/internal/manage"
	"kelpie/rules"
)

// A Lesson is a correction in a person's words, and what it is about.
type Lesson struct {
	Text, ID               string
	Commands, Paths, Tools []string
	Meaning                manage.Meaning
	Languages              []string
	Prose                  bool
	Action                 rules.Action // NoAction is the kind's default
}

// IsConvention reports whether the lesson names nothing that could be enforced.
func (l Lesson) IsConvention() bool {
	return !l.Prose && !l.Meaning.Given() && len(l.Commands)+len(l.Paths)+len(l.Tools) == 0
}

// Rule returns the lesson's rule.
func (l Lesson) Rule() (*manage.Spec, error) {
	rule := &manage.Spec{ID: cmp.Or(l.ID, idFrom(l.Text))}
	switch {
	case rule.ID == "":
		return nil, errors.New("the text has no word to name the rule by; pass --id")
	case l.Meaning.Given() != (l.Languages != nil):
		return nil, errors.New("--calls, --refers and --imports go together with --lang, which names the code's " +
			"language")
	case l.Meaning.Given():
		rule.Message, rule.Languages, rule.Files, rule.Rule.Meaning = l.Text, l.Languages, l.Paths, l.Meaning
		if l.Action == rules.Warn {
			rule.Severity = rules.Warning.String()
		} else if l.Action != rules.NoAction {
			rule.Action = l.Action.String()
		}
	case l.Prose && l.Action > rules.Warn:
		return nil, errors.New("a prose rule judges a change once it is made, so it cannot --ask or --deny")
	case l.Prose:
		if rule.Judge, rule.Files = l.Text, l.Paths; l.Action == rules.Warn {
			rule.Severity = rules.Warning.String()
		}
	default:
		rule.Message, rule.Action, rule.Command = l.Text, cmp.Or(l.Action, rules.Deny).String(), l.Commands
		if rule.Tool.Names, rule.Tool.Paths = l.Tools, l.Paths; l.Paths != nil && l.Tools == nil {
			rule.Tool.Names = []string{"edit"}
		}
	}
	return rule, nil
}

// idFrom joins the first words of a text.
func idFrom(text string) string {
	const maxWords, maxLetters = 6, 48
	text = strings.NewReplacer("'", "", "’", "").Replace(strings.ToLower(text))
	words := strings.FieldsFunc(
		text,
		func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) },
	)
	id := []rune(strings.Join(words[:min(len(words), maxWords)], "-"))
	return strings.TrimRight(string(id[:min(len(id), maxLetters)]), "-")
}
