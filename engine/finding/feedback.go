package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// MaxFeedback is the most bytes that an agent is sent at once. Past about
// 10,000, agents cut the text or move it to a file that the model never reads.
// An adapter may add a sentence and still stay under 8,000.
const MaxFeedback = 7600

const (
	maxPlaces   = 40  // per rule; more of the same teaches nothing
	maxCode     = 160 // bytes of code, or of a fix, beside a place
	minWording  = 300 // bytes of a message or prompt, however many rules compete
	tallyLength = 40  // room for a group's "and N more" line
	lastWords   = 200 // room for the count of rules that do not fit at all
)

// Feedback words findings as a correction for an agent, below the line lead.
// It groups them by rule, gives each instruction once and stays within
// MaxFeedback, counting what it leaves out. Paths are shown from dir.
func Feedback(lead string, findings []Finding, dir string) string {
	if len(findings) == 0 {
		return ""
	}
	groups := groupByRule(findings)
	room := MaxFeedback - len(lead) - lastWords
	wording := max((room/len(groups)-6*maxCode)/2, minWording) // what a rule's share leaves its message and prompt
	// Each rule takes one place in turn, so a flood cannot drown out another rule.
	for round := range maxPlaces {
		for _, group := range groups {
			if len(group.entries) == round && round < len(group.findings) {
				room -= group.admit(&group.findings[round], dir, wording, room)
			}
		}
	}
	var text strings.Builder
	text.WriteString(lead)
	leftRules, leftFindings := 0, 0
	for _, group := range groups {
		if len(group.entries) == 0 {
			leftRules, leftFindings = leftRules+1, leftFindings+len(group.findings)
		}
		group.write(&text)
	}
	if leftRules > 0 {
		fmt.Fprintf(&text, "\n\nLeft out: %s of %s. `kelpie check` lists them.", Plural(leftFindings, "finding"),
			Plural(leftRules, "more rule"))
	}
	return strings.TrimLeft(text.String(), "\n")
}

// A group is one rule's findings, and the text of those that there is room for.
type group struct {
	findings []Finding
	heading  string
	entries  []entry
}

// An entry is a place, under the instruction that it shares with others.
type entry struct{ instruction, place string }

// groupByRule puts the most severe rules first.
func groupByRule(findings []Finding) []*group {
	var groups []*group
	byID := map[string]*group{}
	for _, found := range findings {
		if byID[found.Rule.ID] == nil {
			byID[found.Rule.ID] = &group{}
			groups = append(groups, byID[found.Rule.ID])
		}
		byID[found.Rule.ID].findings = append(byID[found.Rule.ID].findings, found)
	}
	slices.SortStableFunc(groups, func(a, b *group) int {
		x, y := a.findings[0].Rule, b.findings[0].Rule
		return cmp.Or(cmp.Compare(y.Action, x.Action), cmp.Compare(y.Severity, x.Severity))
	})
	return groups
}

// admit adds a finding if it fits in room, and returns the bytes that it took.
func (g *group) admit(found *Finding, dir string, wording, room int) int {
	heading, size := g.heading, 0
	reason, shared := g.findings[0].Message, true
	for i := range g.findings[:min(len(g.findings), maxPlaces)] {
		shared = shared && g.findings[i].Message == reason
	}
	if heading == "" {
		heading = fmt.Sprintf("\n\n%s %s", found.Rule.Grade(), Clip(found.Rule.ID, maxCode))
		if shared && reason != "" {
			heading += ": " + block(reason, "  ", wording)
		}
		size = len(heading) + tallyLength
	}
	var next entry
	if instruction := found.beyondMessage(); instruction != "" {
		next.instruction = "\n  Do: " + block(instruction, "      ", wording)
	}
	if found.File != nil {
		next.place = "\n  " + Where(found, dir) + codeOf(found)
	}
	if !shared && found.Message != "" {
		next.place += "\n    " + block(found.Message, "    ", wording)
	}
	if len(found.Fixes) > 0 && found.Fixes[0].Harm == "" {
		next.place += "\n    Fix: " + block(DescribeFix(found, found.Fixes[0], 2*maxCode), "      ", 3*maxCode)
	}
	if found.Output != "" {
		next.place += "\n    Also printed: " + indent(Clip(found.Output, wording/2), "      ")
	}
	size += len(next.place)
	if !slices.ContainsFunc(g.entries, func(e entry) bool { return e.instruction == next.instruction }) {
		size += len(next.instruction)
	}
	if size > room {
		return 0
	}
	g.heading, g.entries = heading, append(g.entries, next)
	return size
}

func (g *group) write(text *strings.Builder) {
	text.WriteString(g.heading)
	for i, first := range g.entries {
		if slices.ContainsFunc(g.entries[:i], func(e entry) bool { return e.instruction == first.instruction }) {
			continue
		}
		text.WriteString(first.instruction)
		for _, same := range g.entries[i:] {
			if same.instruction == first.instruction {
				text.WriteString(same.place)
			}
		}
	}
	if left := len(g.findings) - len(g.entries); left > 0 && len(g.entries) > 0 {
		fmt.Fprintf(text, "\n  and %d more like this", left)
	}
}

func codeOf(found *Finding) string {
	code := found.Text()
	line, rest, _ := strings.Cut(strings.TrimSpace(string(code[:min(len(code), 2*maxCode)])), "\n")
	if line = Clip(line, maxCode); line == "" {
		return ""
	} else if rest != "" && !strings.HasSuffix(line, ellipsis) {
		line += " " + ellipsis
	}
	return ": " + line
}

// beyondMessage is the prompt, less the message that it begins with by default.
func (f *Finding) beyondMessage() string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(f.Prompt)+"\n", strings.TrimSpace(f.Message)+"\n"))
}

// block indents the later lines of text, and keeps it to about limit bytes.
func block(text, margin string, limit int) string {
	return Clip(indent(Clip(text, limit), margin), limit)
}
