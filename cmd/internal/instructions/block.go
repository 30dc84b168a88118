// Package instructions words the rules for an agent to read before it works: in
// a marked block of AGENTS.md and CLAUDE.md, or for one file.
//
// Those files are shared, so the block is made from the team's configuration
// alone, and no byte outside its markers ever changes.
package instructions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kelpie/engine/finding"
	"kelpie/rules"
)

// block returns the text between the markers, as Markdown formatters leave it.
func block(set *rules.Set) string {
	var text strings.Builder
	text.WriteString("\n## Rules of this code base\n\n" +
		"kelpie checks your edits and commands against the rules. " +
		"`kelpie guide FILE` lists those for a file, and `kelpie check` runs them. " +
		"This section is made from `.kelpie` by `kelpie compile`, so make changes there.\n\n")
	section := func(title string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&text, "### %s\n\n", title)
			for _, item := range items {
				// One line each, so that no rule's words can pass for a marker or open a comment.
				fmt.Fprintf(&text, "- %s\n", strings.ReplaceAll(oneLine(item), "<!--", "&lt;!--"))
			}
			text.WriteString("\n")
		}
	}
	section("Roles", roles(set.Settings.Roles))
	section("Conventions", set.Settings.Conventions)
	section("Rules", projectRules(set))
	section("Packs of rules", packs(set))
	return text.String()
}

func roles(roles rules.Roles) (items []string) {
	if roles.Agent != "" {
		items = append(items, "The agent: "+roles.Agent)
	}
	if roles.Human != "" {
		items = append(items, "The person: "+roles.Human)
	}
	return items
}

func projectRules(set *rules.Set) (items []string) {
	for _, rule := range set.Rules {
		if rule.Origin.Scope == rules.ScopeProject {
			terms := strings.Join(append([]string{force(rule)}, reach(rule)...), "; ")
			items = append(items, fmt.Sprintf("`%s` (%s): %s", rule.ID, terms, gist(rule)))
		}
	}
	return items
}

// packs gives only ids, since every word here is read in every conversation.
func packs(set *rules.Set) (items []string) {
	for _, pack := range set.Packs {
		var ids []string
		for _, rule := range set.Rules {
			if rule.Origin.Pack == pack.Name {
				ids = append(ids, rule.ID)
			}
		}
		item := fmt.Sprintf("`%s`: %s", pack.Name, strings.Join(ids, ", "))
		if ids != nil && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// force says what happens to one who breaks the rule.
func force(rule *rules.Rule) string {
	if rule.Action != rules.NoAction {
		return rule.Action.String()
	}
	return rule.Severity.String()
}

// reach says which files the rule is for.
func reach(rule *rules.Rule) (parts []string) {
	if len(rule.Languages) > 0 {
		names := make([]string, len(rule.Languages))
		for i, language := range rule.Languages {
			names[i] = language.Value
		}
		parts = append(parts, strings.Join(names, ", "))
	}
	within, except := rule.Reach()
	if rule.Origin.Format == rules.Bully { // its long list of skipped files is the same for every rule
		except = nil
	}
	if len(within) > 0 {
		parts = append(parts, "in "+rules.Quoted(within))
	}
	if len(except) > 0 {
		parts = append(parts, "not in "+rules.Quoted(except))
	}
	return parts
}

// gist is what the rule asks, in its own words as far as it has any.
func gist(rule *rules.Rule) string {
	var words string
	for _, part := range []string{rule.Message, cmp.Or(rule.Prompt, rule.Note), rule.Statement()} {
		if part = oneLine(part); strings.HasPrefix(part, words) {
			words = part
		} else if !strings.Contains(words, part) {
			if last, _ := utf8.DecodeLastRuneInString(words); unicode.IsLetter(last) {
				words += "." // or two sentences would run together
			}
			words += " " + part
		}
	}
	return cmp.Or(words, "see `kelpie rule show "+rule.ID+"`.")
}

func oneLine(text string) string { return strings.Join(strings.Fields(finding.Printable(text)), " ") }
