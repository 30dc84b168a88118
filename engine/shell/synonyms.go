package shell

import (
	"slices"
	"strings"
)

// synonyms returns the other ways to type the command that has been read.
func (r *reading) synonyms() (all []Synonym) {
	command := r.command
	add := func(names []string, start []string, rest []Operand) {
		operands := make([]Operand, len(start), len(start)+len(rest))
		for i, text := range start {
			operands[i].Text = text
		}
		all = append(all, Synonym{names, append(operands, rest...)})
	}
	if r.has(runsPackages) && r.unknown != nil {
		add(command.Names, []string{"run"}, command.Operands)
		add(command.Names, []string{"exec"}, command.Operands)
	} else if r.has(runsPackages) && len(command.Operands) > 1 && command.Operands[0].is("run") {
		if own, _ := find(r.rows[0].subcommands, command.Operands[1].Text); own == nil {
			add(command.Names, nil, command.Operands[1:])
		}
	}
	for group := range strings.SplitSeq(r.rows[0].synonyms, ";") {
		phrases := strings.Split(group, "|")
		for i, phrase := range phrases {
			words := strings.Fields(phrase)
			if len(words) == 0 || !command.startsWith(words) {
				continue
			}
			for _, other := range slices.Concat(phrases[:i], phrases[i+1:]) {
				start, names := strings.Fields(other), command.Names
				if start[0] != words[0] {
					names = start[:1]
				}
				add(names, start[1:], command.Operands[len(words)-1:])
			}
		}
	}
	return all
}

// startsWith reports whether words are the program and its first operands. A dot is any of the row's programs.
func (c *Command) startsWith(words []string) bool {
	return (words[0] == "." || slices.Contains(c.Names, words[0])) && len(words)-1 <= len(c.Operands) &&
		slices.EqualFunc(c.Operands[:len(words)-1], words[1:], Operand.is)
}

func (o Operand) is(name string) bool { return o.Text == name || slices.Contains(o.Aliases, name) }
