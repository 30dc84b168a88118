package shell

import (
	"slices"
	"strings"
)

// An argument is a word, or a run of words, that means something to the walk.
type argument struct {
	role  role
	words []Word
}

// A reading sorts one command's words into options and operands.
type reading struct {
	command *Command
	rows    []*program // the program, then its subcommands
	rest    []Word
	// roles are for the operands that follow the subcommands.
	roles  []role
	first  int    // of those operands
	dashes int    // how many operands came before --, or -1
	doubt  bool   // the last word was an unknown option
	writes bool   // an option has made the program one that writes
	runs   string // as in program, or as an option says
	// unknown is a subcommand that the tables lack, and the words after it.
	unknown   []Word
	arguments []argument
}

// unknownProgram stands in for a program or subcommand that the tables lack.
var unknownProgram = program{operands: roleGuess}

// computedProgram stands in for one whose name only running would tell. That is
// most often a Python.
var computedProgram = program{options: "-m=command", operands: roleGuess}

func read(command *Command, row *program) *reading {
	r := &reading{command: command, rest: command.Words[1:], dashes: -1}
	r.descend(row)
	for len(r.rest) > 0 {
		word := r.rest[0]
		r.rest = r.rest[1:]
		switch text := word.Text; {
		case r.dashes >= 0:
			r.operand(word)
		case text == "--":
			r.dashes, r.doubt = len(command.Operands), false
			r.recast(specOf(r.lookup(text)).operands)
		case len(text) > 1 && text[0] == '-', (text == "-" || strings.HasPrefix(text, "+")) && r.lookup(text) != "":
			r.option(word)
		case strings.HasPrefix(text, "+") && len(r.rows) == 1 && r.lookup("+") != "": // a toolchain
			command.Operands = append(command.Operands, Operand{Word: word, Doubtful: true})
		default:
			r.operand(word)
		}
	}
	r.castOperands()
	command.AnyOrder, command.Synonyms = r.has(targets), r.synonyms()
	if r.has(negates) {
		command.Options = withoutCancelled(command.Options, r.row().modes)
	}
	return r
}

func (r *reading) row() *program { return r.rows[len(r.rows)-1] }

// has reports whether the program or one of the subcommands has a trait.
func (r *reading) has(trait traits) bool {
	return slices.ContainsFunc(r.rows, func(row *program) bool { return row.traits&trait != 0 })
}

func (r *reading) descend(row *program) {
	if r.has(ownOptions) && len(r.rows) == 1 {
		for i := range r.command.Options {
			r.command.Options[i].Global = true
		}
	}
	r.rows, r.roles, r.first = append(r.rows, row), strings.Fields(row.operands), len(r.command.Operands)
	r.runs = row.runs
}

func (r *reading) lookup(name string) string {
	for depth, row := range slices.Backward(r.rows) {
		if depth == 0 && len(r.rows) > 1 && row.traits&ownOptions != 0 {
			break
		}
		if entry := entryFor(row.options, name); entry != "" {
			return entry
		}
		if row.traits&cmdlet != 0 {
			return parameter(row.options, name)
		}
		if row.traits&abbreviates != 0 && strings.HasPrefix(name, "--") && len(name) > len("--") {
			if entry := abbreviated(row.options, name); entry != "" {
				return entry
			}
		}
	}
	return ""
}

func (r *reading) operand(word Word) {
	command, doubt := r.command, r.doubt
	r.doubt = false
	if doubt {
		command.Options[len(command.Options)-1].Value = word.Text
	}
	position := len(command.Operands) - r.first
	expected := r.row().subcommands != nil &&
		(position == 0 || position == 1 && command.Operands[r.first].Doubtful)
	if expected {
		if row, names := find(r.row().subcommands, word.Text); row != nil {
			command.Operands = append(command.Operands, Operand{Word: word, Aliases: names[1:]})
			r.descend(row)
			r.dashes = -1
			return
		}
	}
	command.Operands = append(command.Operands, Operand{Word: word, Doubtful: doubt})
	if role := r.roleAt(position); endsOptions(role) {
		r.takeRest(role)
	} else if r.runs != "" { // the options that follow are that program's
		r.dashes = len(command.Operands)
	} else if expected && !doubt && r.row().operands == "" {
		r.unknown = command.Words[len(command.Words)-len(r.rest)-1:]
		r.descend(&unknownProgram)
	}
}

func (r *reading) roleAt(position int) role {
	if len(r.roles) == 0 {
		return roleData
	}
	return r.roles[min(position, len(r.roles)-1)]
}

// takeRest gives the last operand and every word after it to one role.
func (r *reading) takeRest(role role) {
	r.castOperandsBefore(len(r.command.Operands) - 1)
	words := append([]Word{r.command.Operands[len(r.command.Operands)-1].Word}, r.rest...)
	r.command.Operands = slices.Grow(r.command.Operands, len(r.rest))
	for _, word := range r.rest {
		r.command.Operands = append(r.command.Operands, Operand{Word: word})
	}
	r.arguments = append(r.arguments, argument{role, words})
	r.rest, r.first = nil, len(r.command.Operands)
}

func (r *reading) castOperands() { r.castOperandsBefore(len(r.command.Operands)) }

// castOperandsBefore gives the operands their roles, which an option that came
// after them may have changed.
func (r *reading) castOperandsBefore(end int) {
	operands := r.command.Operands[r.first:end]
	if last := len(r.roles) - 1; last > 0 && r.roles[last] == roleTarget {
		if r.roles = r.roles[:last]; len(operands) > 1 {
			r.arguments = append(r.arguments, argument{roleTarget, []Word{operands[len(operands)-1].Word}})
			operands = operands[:len(operands)-1]
		}
	}
	for i, operand := range operands {
		role := r.roleAt(i)
		if role == roleSwitch && (r.dashes >= 0 || len(operands) > 1) {
			role = roleRestore
		}
		if !endsOptions(role) {
			r.arguments = append(r.arguments, argument{role, []Word{operand.Word}})
		}
	}
}

func (r *reading) option(word Word) {
	r.doubt = false
	name, value, attached := strings.Cut(word.Text, "=")
	if r.has(cmdlet) && r.cmdletOption(word) {
		return
	}
	if r.has(oneDash) && name != "--help" {
		name = "-" + strings.TrimLeft(name, "-")
	}
	entry := r.lookup(name)
	if long := strings.HasPrefix(name, "--") || r.has(oneDash); long || entry != "" && (len(name) > 2 || !attached) {
		word.Text = value
		r.apply(name, entry, word, attached)
		return
	}
	cluster, known := word.Text, true
	var seen [256]bool
	for i := 1; i < len(cluster); i++ {
		if seen[cluster[i]] { // a repeat says nothing new
			continue
		}
		seen[cluster[i]] = true
		letter := "-" + cluster[i:i+1]
		entry = r.lookup(letter)
		known = known && entry != ""
		if word.Text = cluster[i+1:]; strings.HasPrefix(entry[len(spellings(entry)):], "=") {
			if len(word.Text) > 1 { // as in -n=prod
				word.Text = strings.TrimPrefix(word.Text, "=")
			}
			r.apply(letter, entry, word, word.Text != "")
			break
		}
		if word.Text = ""; entry == "" && !isLetter(cluster[i]) {
			r.doubt = false
			break
		}
		r.apply(letter, entry, word, false)
	}
	if !known { // it may be one long option, or a letter and its value
		r.command.Options = append(r.command.Options,
			Option{Names: []string{cluster[:2]}, Value: cluster[2:]}, Option{Names: []string{name}, Value: value})
	}
}

func isLetter(char byte) bool {
	return 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z' || '0' <= char && char <= '9'
}

// apply records one option. value is its attached value, if it has one.
func (r *reading) apply(name, entry string, value Word, attached bool) {
	command, spec := r.command, specOf(entry)
	if entry == "" {
		spec.names = []string{name}
	}
	r.doubt = entry == "" && !attached
	command.Help = command.Help || spec.names[len(spec.names)-1] == "--help"
	r.recast(spec.operands)
	if spec.role == roleExec {
		r.takeExec()
	} else if spec.valued && !spec.attached && !attached && len(r.rest) > 0 {
		value, attached, r.rest = r.rest[0], true, r.rest[1:]
	}
	if r.has(oneDash) {
		spec.names = append(spec.names, "-"+spec.names[0])
	}
	command.Options = append(command.Options,
		Option{Names: spec.names, Value: value.Text, Valued: spec.valued && !spec.attached && spec.role != roleExec})
	switch {
	case spec.role == rolePair:
		r.rest = r.rest[min(1, len(r.rest)):]
	case spec.role == roleProgram:
		r.runs = value.Text
	case endsOptions(spec.role) && attached:
		command.Operands = append(command.Operands, Operand{Word: value})
		r.takeRest(spec.role)
	case spec.role == roleMarker, spec.role != "" && attached:
		r.arguments = append(r.arguments, argument{spec.role, []Word{value}})
		if spec.role == rolePattern || spec.role == roleTarget {
			r.roles = slices.DeleteFunc(r.roles, func(role role) bool { return role == spec.role })
		}
	}
}

// recast changes the operands' roles, but not to one that an option has filled.
func (r *reading) recast(roles []role) {
	if roles != nil && !r.runsNothing() {
		filled := func(role role) bool { return role == rolePattern && !slices.Contains(r.roles, role) }
		r.roles = slices.DeleteFunc(roles, filled)
		access, _, _ := accessOf(roles[len(r.roles)-1])
		r.writes = access != Read
	}
}

// runsNothing reports whether an option has told a shell only to read, as sh -n does.
func (r *reading) runsNothing() bool {
	return r.has(readsScript) && slices.Equal(r.roles, []role{roleData})
}

func (r *reading) effect() Effect {
	effect := r.row().effect
	if r.has(inherits) {
		effect = r.rows[len(r.rows)-2].effect
	}
	switch {
	case r.command.Help:
		return ReadsOnly
	case effect == ReadsOnly && r.writes:
		return MayWrite
	case effect == Imports && len(r.command.Operands) == 1 && len(r.arguments) > 0 &&
		r.arguments[len(r.arguments)-1].role == roleBranch:
		return ReadsOnly // a new branch, where the old one is
	default:
		return effect
	}
}

// withoutCancelled drops each option that a later one negates, and each of the
// modes but the last.
func withoutCancelled(options []Option, modes string) (kept []Option) {
	cancelled := map[string]bool{}
	for _, option := range slices.Backward(options) {
		long := option.Names[len(option.Names)-1]
		if !cancelled[long] {
			kept = append(kept, option)
		}
		if hasWord(modes, long) {
			for mode := range strings.FieldsSeq(modes) {
				cancelled[mode] = true
			}
		}
		if positive, negated := strings.CutPrefix(long, "--no-"); negated {
			cancelled["--"+positive] = true
		} else {
			cancelled["--no-"+strings.TrimPrefix(long, "--")] = true
		}
	}
	slices.Reverse(kept)
	return kept
}
