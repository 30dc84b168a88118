package command

import (
	"fmt"
	"slices"
	"strings"

	"kelpie/engine/shell"
	"kelpie/rules"
)

// doubt returns a warning for a short form that does not match the command that it spells.
func doubt(rule *rules.Rule, c *rules.Command) []rules.Problem {
	for _, text := range spelledBy(c.Typed) {
		if Runs(shell.Parse(text, rule.Origin.Root, rules.DefaultLimits), c) != nil {
			continue
		}
		advice := "name one program with its subcommand, flags and arguments, or match the text with glob"
		if strings.ContainsAny(text, "<>") {
			advice = "match a redirection with glob, or guard the file with a tool rule"
		} else if strings.Contains(text+" ", " --help ") {
			advice = "a command that only prints its manual passes every rule"
		}
		return []rules.Problem{{
			Cause: rules.Dubious, Place: c.Place, RuleID: rule.ID,
			Message: fmt.Sprintf("it does not match %q, which it spells; %s", text, advice),
		}}
	}
	return nil
}

// spelledBy returns lines in which each alternative of each word has its turn.
func spelledBy(words rules.Phrase) (lines []string) {
	examples, turns := make([][]string, len(words)), 0
	for i, word := range words {
		for _, glob := range word {
			examples[i] = append(examples[i], glob.Examples("x")...)
		}
		examples[i] = slices.DeleteFunc(examples[i], func(text string) bool { return text == "" })
		if len(examples[i]) == 0 {
			return nil
		}
		turns = max(turns, len(examples[i]))
	}
	for turn := range turns {
		line := make([]string, len(words))
		for i, texts := range examples {
			if line[i] = texts[turn%len(texts)]; strings.ContainsAny(line[i], " \t") {
				line[i] = shell.Form{{Text: line[i]}}.String()
			}
		}
		lines = append(lines, strings.Join(line, " "))
	}
	return lines
}
