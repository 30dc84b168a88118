package review

import (
	"fmt"
	"slices"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/inventory"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// These keep the evidence within the 65,536 characters that GitHub allows a pull request's text.
const (
	maxSection = 20_000
	maxQuote   = 200
)

// evidence is a subject line, and Markdown that says why each thing may go.
func (p *Patch) evidence() string {
	var counts []string
	var body strings.Builder
	section := func(count int, one, many, lead string, items []string) {
		if count == 0 {
			return
		}
		if count == 1 {
			many = one
		}
		counts = append(counts, fmt.Sprint(count, " ", many))
		start := body.Len()
		body.WriteString("\n" + lead + "\n\n")
		for i, item := range items {
			if body.Len()-start+len(item) > maxSection {
				fmt.Fprintf(&body, "- and %d more\n", len(items)-i)
				break
			}
			body.WriteString("- " + item + "\n")
		}
	}
	section(len(p.Rules), "rule", "rules",
		"These rules are for no file. To keep one that waits for files to come, "+
			"give it `tags: ["+inventory.KeepTag+"]`.", p.ruleItems())
	section(len(p.Comments), "suppression", "suppressions",
		"These suppressions silence nothing, since their rules find nothing there.", p.commentItems())
	section(len(p.Entries), "baseline entry", "baseline entries",
		"These accepted findings are gone. Without its entry, a fault that comes back is reported.", p.entryItems())
	return "Remove what is stale: " + strings.Join(counts, ", ") + "\n" + body.String()
}

func (p *Patch) ruleItems() (items []string) {
	for _, rule := range p.Rules {
		var wants []string
		for _, language := range rule.Languages {
			wants = append(wants, code(language.Value))
		}
		reach := strings.Join(wants, " or ") + " files"
		if rule.Files != nil {
			reach += " in " + codes(rule.Files)
		}
		if rule.Ignores != nil && rule.Origin.Format != rules.Bully { // whose list is the same for every rule
			reach += " outside " + codes(rule.Ignores)
		}
		history := "The history shows none."
		if last := rule.Last; last.Commit != "" {
			history = fmt.Sprintf("The last, %s, was deleted in %s on %s.", p.name(last.Path), last.Commit, last.Date)
		}
		items = append(items, fmt.Sprintf("%s in %s is for %s. %s",
			code(rule.ID), p.name(rule.Origin.File), strings.TrimSpace(reach), history))
	}
	return items
}

func (p *Patch) commentItems() (items []string) {
	for _, found := range p.Comments {
		place := fmt.Sprintf("%s:%d", fspath.Relative(p.top, found.Path()), found.File.LineOf(found.Span.Start)+1)
		items = append(items, code(place)+": "+code(string(found.File.Slice(found.Span))))
	}
	return items
}

func (p *Patch) entryItems() (items []string) {
	counts := map[inventory.StaleEntry]int{}
	for _, entry := range p.Entries {
		counts[entry]++
	}
	for _, entry := range slices.Compact(slices.Clone(p.Entries)) {
		item := fmt.Sprintf("%d of %s in %s", counts[entry], code(entry.Rule), p.name(entry.Path))
		if !fspath.Exists(entry.Path) {
			item += ", which was deleted"
		}
		items = append(items, item)
	}
	return items
}

func (p *Patch) name(path string) string { return code(fspath.Relative(p.top, path)) }

func codes(globs rules.Globs) string {
	quoted := make([]string, len(globs))
	for i, glob := range globs {
		quoted[i] = code(glob.Pattern)
	}
	return strings.Join(quoted, " or ")
}

// code keeps users' text from being read as a link, a mention or a line of the diff.
func code(text string) string {
	return "`" + strings.ReplaceAll(finding.OneLine(finding.Clip(text, maxQuote)), "`", "'") + "`"
}
