package shell

import (
	"slices"
	"strings"
)

// A Form is one way to spell a command.
type Form []Word

// Forms returns the command without its program's folder, then as it was
// given, then without the options before its subcommand, where these differ.
func (c *Command) Forms() []Form {
	if len(c.Words) == 0 {
		return nil
	}
	name := Word{Text: c.Names[0], Unknown: c.Words[0].Unknown}
	forms := []Form{append(Form{name}, c.Words[1:]...)}
	if name.Text != c.Words[0].Text {
		forms = append(forms, c.Words)
	}
	if len(c.Operands) > 0 && len(c.Options) > 0 && (c.Options[0].Global || c.Operands[0].Aliases != nil) {
		if first := slices.Index(c.Words, c.Operands[0].Word); first > 1 {
			forms = append(forms, append(Form{name}, c.Words[first:]...))
		}
	}
	return forms
}

// String spells the command as a line of its own.
func (c *Command) String() string {
	if forms := c.Forms(); forms != nil {
		return forms[0].String()
	}
	return ""
}

// Text joins the words with spaces.
func (f Form) Text() string { return join(f).Text }

// String joins the words so that a shell would split them again.
func (f Form) String() string {
	quoted := make([]string, len(f))
	for i, word := range f {
		literalDollar := !word.Unknown && strings.Contains(word.Text, "$")
		switch {
		case literalDollar || strings.ContainsAny(word.Text, "\"\\`"):
			quoted[i] = "'" + strings.ReplaceAll(word.Text, "'", `'\''`) + "'"
		case word.Text == "" || strings.ContainsAny(word.Text, " \t\r\n'|&;<>()#"):
			quoted[i] = `"` + word.Text + `"`
		default:
			quoted[i] = word.Text
		}
	}
	return strings.Join(quoted, " ")
}
