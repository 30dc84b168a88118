// Package plan follows the list that an agent keeps in its to-do tool.
//
// It knows only what the tool's calls say. It reads no prose, and it never takes
// a step for done unless the agent marked it so.
package plan

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// A Status is how a step stands.
type Status string

// The statuses.
const (
	Open    Status = "open"
	Blocked Status = "blocked" // the agent has said that it cannot go on with it
	Done    Status = "done"
	Dropped Status = "dropped"
)

// A Step is one item of the list.
type Step struct {
	ID     string `json:"id,omitempty"`
	Text   string `json:"text,omitempty"`
	Status Status `json:"status,omitempty"`
}

// An Update is what one call does to the list.
type Update struct {
	// Steps change those with the same ID, or every step if they have none. What one
	// leaves empty stays as it was. One with a text and a new ID is added.
	Steps []Step `json:"steps,omitempty"`
	// Whole is set if Steps replace the list instead.
	Whole bool `json:"whole,omitzero"`
	// Unread is set if the call changed the list in a way that could not be followed.
	Unread bool `json:"unread,omitzero"`
}

// A Plan is the list as it stands. Its zero value is an empty one.
type Plan struct {
	Steps []Step // none of them is Dropped
	// These two are about the turn. Dropped holds the steps that left the list undone.
	Dropped []string
	Unread  bool

	finished bool // a turn ended with every step done
}

// Apply follows one call.
func (p *Plan) Apply(update Update) {
	switch {
	case update.Unread: // holding the agent to steps that it may have closed would be false blame
		p.Steps, p.Unread = nil, true
		return
	case update.Whole:
		p.replace(update.Steps)
	default:
		for _, change := range update.Steps {
			p.change(change)
		}
	}
	p.Steps = slices.DeleteFunc(p.Steps, func(step Step) bool { return step.Status == Dropped })
	p.Dropped = slices.DeleteFunc(p.Dropped, func(text string) bool { return has(p.Steps, text) })
}

// replace goes by the steps' words, since the ids in a whole list are often no more than its order.
func (p *Plan) replace(steps []Step) {
	kept := slices.DeleteFunc(slices.Clone(steps), func(step Step) bool { return step.Status == Dropped })
	added := slices.DeleteFunc(slices.Clone(kept), func(step Step) bool { return has(p.Steps, step.Text) })
	for _, old := range p.Steps {
		reworded := slices.ContainsFunc(added, func(step Step) bool { return rewords(step.Text, old.Text) })
		if old.Status != Done && !has(kept, old.Text) && (!reworded || has(steps, old.Text)) {
			p.Dropped = append(p.Dropped, old.Text)
		}
	}
	p.Steps, p.finished = kept, false
}

func (p *Plan) change(change Step) {
	known := false
	for i, step := range p.Steps {
		if change.ID != "" && step.ID != change.ID {
			continue
		}
		if known = true; change.Status == Dropped && step.Status != Done && step.Status != Dropped {
			p.Dropped = append(p.Dropped, step.Text)
		}
		p.Steps[i] = Step{step.ID, cmp.Or(change.Text, step.Text), cmp.Or(change.Status, step.Status)}
	}
	if known || change.ID == "" || change.Text == "" {
		return
	}
	if p.finished && len(p.With(Done)) == len(p.Steps) { // this begins the next piece of work
		p.Steps = nil
	}
	change.Status = cmp.Or(change.Status, Open)
	p.Steps, p.finished = append(p.Steps, change), false
}

// EndTurn forgets what the person has been told.
func (p *Plan) EndTurn() {
	p.Dropped, p.Unread, p.finished = nil, false, len(p.With(Done)) == len(p.Steps)
}

// With returns the texts of the steps that have a status.
func (p *Plan) With(status Status) (texts []string) {
	for _, step := range p.Steps {
		if step.Status == status {
			texts = append(texts, step.Text)
		}
	}
	return texts
}

func has(steps []Step, text string) bool {
	return slices.ContainsFunc(steps, func(step Step) bool { return strings.EqualFold(step.Text, text) })
}

// rewords reports whether a text keeps most of the words of an older one.
func rewords(text, old string) bool {
	now, was := words(text), words(old)
	kept := slices.DeleteFunc(slices.Clone(was), func(word string) bool { return !slices.Contains(now, word) })
	return 2*len(kept) > len(was)
}

// words leaves out those that any two steps may share. In scripts without spaces, each character is one.
func words(text string) (all []string) {
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), apart) {
		switch {
		case slices.Contains([]string{"a", "an", "the", "to", "of", "for", "in", "on", "and", "with"}, word):
		case strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Han, r) }):
			all = append(all, strings.Split(word, "")...)
		default:
			all = append(all, word)
		}
	}
	return all
}

// ParseChecklist reads a whole list that has a line for each step, with its status in brackets.
func ParseChecklist(text string) Update {
	update := Update{Whole: true}
	for line := range strings.Lines(text) {
		step := Step{Text: strings.TrimSpace(line), Status: Open}
		if rest, marked := strings.CutPrefix(strings.TrimLeft(step.Text, "0123456789.)-* "), "["); marked {
			status, words, _ := strings.Cut(rest, "]")
			step = Step{Text: strings.TrimSpace(words), Status: ParseStatus(status)}
		}
		if step.Text != "" {
			update.Steps = append(update.Steps, step)
		}
	}
	return update
}

// ParseStatus reads any agent's word for a status. One that it does not know leaves the step open.
func ParseStatus(word string) Status {
	switch strings.ToLower(strings.TrimSpace(word)) {
	case "completed", "complete", "done", "x":
		return Done
	case "cancelled", "canceled", "deleted", "dropped", "skipped":
		return Dropped
	case "blocked":
		return Blocked
	}
	return Open
}
