package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/toolcall"
	"kelpie/rules"
)

// These stand in a submitted text for the parts that the line does not give.
const (
	// Computed is a part that only running would tell.
	Computed = "\uFFFC"
	// Kept is a part that the program has already, as the message of a commit that is amended.
	Kept = "\uFFF9"
)

// A Submission is a text that a command would hand to git or to a forge.
type Submission struct {
	Kind    rules.Submission
	Text    string
	Command *Command
	// UnlessThere marks the name of a branch that the command would use as it is, if there is one.
	UnlessThere bool
}

// Submissions returns the texts that a call's line would submit. read gives a file's text as it is now.
func Submissions(call toolcall.Call, limits rules.Limits, read func(path string) (string, bool)) []Submission {
	s := &submitter{read: read}
	parseCall(call, limits, s)
	return s.found
}

// MaySubmit reports whether a command's program is one that Submissions knows.
func MaySubmit(command *Command) bool {
	return slices.Contains(command.Names, "git") || slices.Contains(command.Names, "gh")
}

// A submitter has the walk read files, which it otherwise never does.
type submitter struct {
	read  func(path string) (string, bool)
	found []Submission
}

// open returns a file's text, once the line has done to it what it has so far.
func (s *submitter) open(w *walker, name Word) *stream {
	unknown := streamOf(Word{Unknown: true})
	if name.Unknown || w.dir == "" || !w.spend(len(w.line.Files)) {
		return unknown
	}
	path, text := filepath.Clean(w.resolve(name.Text)), ""
	for _, file := range slices.Backward(w.line.Files) {
		mayWrite := file.Guessed && file.Command != nil && file.Command.Effect == MayWrite
		if file.Access == Read && !mayWrite || filepath.Clean(file.Path) != path {
			continue
		} else if file.Text == nil || !w.spend(len(*file.Text)+len(text)) {
			return unknown
		} else if text = *file.Text + text; file.Access != Append {
			return streamOf(Word{Text: text})
		}
	}
	if present, ok := s.read(path); ok {
		return streamOf(Word{Text: present + text})
	}
	return unknown
}

// A submitting is one command, at the point of the walk where it runs.
type submitting struct {
	*Command
	w *walker
}

func (s *submitter) note(w *walker, command *Command) {
	c := submitting{command, w}
	switch {
	case c.is("git", "commit") && !c.has("--dry-run"):
		c.commitMessage()
	case c.is("git", "switch"), c.is("git", "checkout"):
		c.newBranch("-b", "--create", "--orphan")
		c.resetBranch("-B", "--force-create")
	case c.is("git", "branch"):
		c.branch()
	case c.is("git", "worktree", "add"):
		c.worktree()
	case c.is("git", "stash", "branch") && len(c.Operands) > 2:
		c.submit(rules.BranchName, spelled(c.Operands[2].Word))
	case c.is("gh", "pr", "create"), c.is("gh", "pr", "edit"):
		c.titleAndBody(rules.PullTitle, rules.PullBody)
	case c.is("gh", "issue", "create"), c.is("gh", "issue", "edit"):
		c.titleAndBody(rules.IssueTitle, rules.IssueBody)
	}
}

func (c submitting) submit(kind rules.Submission, text string) *Submission {
	s := c.w.line.submitter
	s.found = append(s.found, Submission{Kind: kind, Text: text, Command: c.Command})
	return &s.found[len(s.found)-1]
}

func (c submitting) is(program string, subcommand ...string) bool {
	isWord := func(operand Operand, word string) bool { return operand.is(word) }
	return slices.Contains(c.Names, program) && len(c.Operands) >= len(subcommand) &&
		slices.EqualFunc(c.Operands[:len(subcommand)], subcommand, isWord)
}

// values returns the value of each of the subcommand's options that has one of some names.
func (c submitting) values(names ...string) (values []Word) {
	isWanted := func(name string) bool { return slices.Contains(names, name) }
	for _, option := range c.Options {
		if option.Global || !slices.ContainsFunc(option.Names, isWanted) || !c.w.spend(len(c.Words)) {
			continue
		}
		value := Word{Text: option.Value}
		for _, word := range c.Words {
			if value.Text != "" && strings.HasSuffix(word.Text, value.Text) && (word.Unknown || word.content != nil) {
				value.Unknown, value.content = word.Unknown, word.content
			}
		}
		values = append(values, value)
	}
	return values
}

func (c submitting) has(names ...string) bool { return c.values(names...) != nil }

// last returns the value that counts of an option that takes one.
func (c submitting) last(names ...string) (value Word, ok bool) {
	values := c.values(names...)
	if values == nil {
		return value, false
	}
	return values[len(values)-1], true
}

// spelled puts Computed in place of each $NAME of a word that has unknown parts.
func spelled(word Word) string {
	if !word.Unknown {
		return word.Text
	}
	parts := strings.Split(word.Text, "$")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimLeftFunc(parts[i], func(r rune) bool { return r == '_' || r < 128 && isLetter(byte(r)) })
	}
	if len(parts) == 1 {
		parts = append(parts, "")
	}
	return strings.Join(parts, Computed)
}

func (c submitting) content(name Word) string {
	opened := c.w.open(name)
	return spelled(Word{Text: opened.rest(), Unknown: opened.partial})
}

func (c submitting) commitMessage() {
	var paragraphs, trailers []string
	for _, message := range c.values("--message") {
		paragraphs = append(paragraphs, spelled(message))
	}
	if name, ok := c.last("--file"); ok {
		paragraphs = append(paragraphs, c.content(name))
	}
	for _, trailer := range c.values("--trailer") {
		text := spelled(trailer)
		if at := strings.IndexAny(text, ":="); at >= 0 {
			text = strings.TrimSpace(text[:at]) + ": " + strings.TrimSpace(text[at+1:])
		}
		trailers = append(trailers, text)
	}
	if paragraphs == nil && trailers == nil {
		return
	}
	if paragraphs == nil || c.has("--fixup", "--squash") {
		paragraphs = slices.Insert(paragraphs, 0, Kept)
	}
	if c.has("--signoff") {
		trailers = append(trailers, "Signed-off-by: The Committer <committer@example.com>")
	}
	message := strings.Join(append(paragraphs, strings.Join(trailers, "\n")), "\n\n")
	c.submit(rules.CommitMessage, Tidy(message))
}

// Tidy does to a commit's message what git does: it drops blanks at the ends of lines, and needless empty lines.
func Tidy(message string) string {
	var tidy strings.Builder
	gap := false
	for line := range strings.Lines(message) {
		if line = strings.TrimRight(line, " \t\r\n"); line == "" {
			gap = tidy.Len() > 0
			continue
		}
		if gap {
			tidy.WriteByte('\n')
		}
		tidy.WriteString(line + "\n")
		gap = false
	}
	return tidy.String()
}

func (c submitting) titleAndBody(title, body rules.Submission) {
	if text, ok := c.last("--title"); ok {
		c.submit(title, spelled(text))
	}
	if name, ok := c.last("--body-file"); ok {
		c.submit(body, c.content(name))
	} else if text, ok := c.last("--body"); ok {
		c.submit(body, spelled(text))
	}
}

func (c submitting) newBranch(options ...string) {
	if name, ok := c.last(options...); ok {
		c.submit(rules.BranchName, spelled(name))
	}
}

func (c submitting) resetBranch(options ...string) {
	if name, ok := c.last(options...); ok {
		c.submit(rules.BranchName, spelled(name)).UnlessThere = true
	}
}

// branch knows `git branch`, which makes one unless an option gives it something else to do.
func (c submitting) branch() {
	otherwise := strings.Fields("-d -D -a -r -u -l --list --contains --no-contains --merged --no-merged --points-at " +
		"--show-current --unset-upstream --edit-description")
	switch names := c.Operands[1:]; {
	case len(names) == 0 || c.has(otherwise...):
	case c.has("-m", "-M", "-c", "-C"):
		c.submit(rules.BranchName, spelled(names[len(names)-1].Word))
	default:
		c.submit(rules.BranchName, spelled(names[0].Word)).UnlessThere = c.has("--force")
	}
}

// worktree knows `git worktree add`, which names a branch after the folder if it is given nothing to check out.
func (c submitting) worktree() {
	c.newBranch("-b")
	c.resetBranch("-B")
	if len(c.Operands) == len([]string{"worktree", "add", "FOLDER"}) && !c.has("-b", "-B", "-d", "--detach") {
		c.submit(rules.BranchName, filepath.Base(spelled(c.Operands[2].Word))).UnlessThere = true
	}
}
