package shell

import (
	"slices"
	"strings"
)

// A program is one row of the tables. Rows hold only constants, so they cost
// nothing until they are read.
type program struct {
	// names has a word for each program that the row fits. Commas join the
	// aliases of one program.
	names string
	// options has a word for each option: its spellings joined by commas, then
	//	=       if it takes a value, or =? if only an attached one
	//	ROLE    after that, if the value is more than data
	//	:ROLES  joined by commas, if it changes what the operands are
	// A role that an option fills is not looked for among the operands.
	options string
	// operands has a role for each operand. The last role repeats, except that
	// a target is always the last operand.
	operands string
	// modes are long options of which only the last given counts.
	modes string
	// runs is the program that a command operand holds only the arguments of.
	runs string
	// synonyms has groups of commands that do the same, parted by ";". Bars part a group.
	synonyms    string
	traits      traits
	effect      Effect
	subcommands []program
}

type traits int

const (
	// versioned programs may have a version after the name, as python3.12 has.
	versioned traits = 1 << iota
	// oneDash programs write long options with one dash or two, and have no clusters.
	oneDash
	// ownOptions subcommands do not take the options of their program.
	ownOptions
	// abbreviates rows list every long option, and any unique prefix will do.
	abbreviates
	// negates programs cancel --name with a later --no-name, and the reverse.
	negates
	// inShell programs run their command in the shell that calls them.
	inShell
	// readsScript programs run standard input if they have nothing else to run.
	readsScript
	// feeds programs turn standard input into arguments for their command or line.
	feeds
	// remote programs run their command where the files are not these.
	remote
	// hosts programs take HOST:PATH for a file on another machine.
	hosts
	// targets programs take their operands in any order.
	targets
	// runsPackages programs take a subcommand that is not theirs for a script, or for a package's program.
	runsPackages
	// dropsDashes programs keep the first "--" among their command's words for themselves.
	dropsDashes
	// queries programs send standard input to a database, if they are given no statement.
	queries
	// lists programs print the names of the files below their operands.
	lists
	// stores programs put their content, or else standard input, in the file that they write.
	stores
	// inherits subcommands have the effect of the command that they follow.
	inherits
	// cmdlet programs take any prefix of an option, in any letter case, and files from a pipe.
	cmdlet
	// launches programs start their first operand, with the others and -ArgumentList for its words.
	launches
	// powerShell programs run PowerShell where others run Bash.
	powerShell
)

// A role says what an operand or an option's value is.
type role = string

const (
	roleData       role = "data"
	rolePattern    role = "pattern" // data that comes before the files
	rolePair       role = "pair"    // two words of data
	roleGuess      role = "guess"   // read, if there is such a file
	roleRead       role = "read"
	roleWrite      role = "write"
	roleAppend     role = "append"
	roleRestore    role = "restore" // written, if there is such a file
	roleMake       role = "make"    // a new folder
	roleDelete     role = "delete"
	roleSweep      role = "sweep"      // a folder in which some files are deleted
	roleTarget     role = "target"     // where the other operands are copied or moved
	roleKeyed      role = "keyed"      // if=FILE or of=FILE
	roleDir        role = "dir"        // where the program works
	roleBranch     role = "branch"     // checked out
	roleSwitch     role = "switch"     // a branch to check out or a file to restore
	roleMarker     role = "marker"     // replaced by each line of input
	roleProgram    role = "program"    // takes the place of runs
	roleAlias      role = "alias"      // NAME=TEXT
	roleSetting    role = "setting"    // git's NAME=VALUE, or NAME before its value
	roleHook       role = "hook"       // shell text, among other arguments
	roleExec       role = "exec"       // starts a command that ends at ; or +
	roleFilter     role = "filter"     // picks the files that a search of folders reads
	roleContent    role = "content"    // a line of the file that is written
	roleStatement  role = "statement"  // for a database
	roleStatements role = "statements" // a file of them
	roleEncoded    role = "encoded"    // PowerShell, as base64 of UTF-16

	// Options end at these.
	roleRequest role = "request" // starts words that are joined into a statement
	roleCommand role = "command" // starts a command
	roleLine    role = "line"    // starts words that are joined into shell text
	roleScript  role = "script"  // shell text, before its $0, $1 and so on
	roleSource  role = "source"  // a file of shell text, before its $1
	roleCode    role = "code"    // in another language, before its arguments
)

func endsOptions(r role) bool {
	return r == roleCommand || r == roleLine || r == roleScript || r == roleSource || r == roleCode || r == roleRequest
}

func tables() [6][]program {
	return [...][]program{gitPrograms, wrapperPrograms, filePrograms, packagePrograms, toolPrograms, infraPrograms}
}

// findProgram returns the row for a program's name, and the program's names.
// The row is nil for a program that the tables lack.
func findProgram(name string) (*program, []string) {
	family := name
	digit := strings.IndexAny(name, "0123456789")
	if digit > 0 && strings.Trim(name[digit:], "0123456789.t") == "" { // python3.13t
		family = name[:digit]
	}
	for _, table := range tables() {
		if row, names := find(table, name); row != nil {
			return row, names
		}
		if family == name {
			continue
		}
		if row, names := find(table, family); row != nil && row.traits&versioned != 0 {
			major, _, _ := strings.Cut(name, ".")
			return row, slices.Compact(append([]string{name, major}, names...))
		}
	}
	return nil, []string{name}
}

// find returns the row that has name, and name followed by its aliases.
func find(table []program, name string) (*program, []string) {
	for i := range table {
		if entry := entryFor(table[i].names, name); entry != "" {
			aliases := slices.DeleteFunc(strings.Split(entry, ","), func(alias string) bool { return alias == name })
			return &table[i], append([]string{name}, aliases...)
		}
	}
	return nil, nil
}

// entryFor returns the word of list that has name among its spellings.
func entryFor(list, name string) string {
	for from := 0; name != ""; {
		at := strings.Index(list[from:], name)
		if at < 0 {
			break
		}
		at += from
		from = at + len(name)
		if at > 0 && list[at-1] != ' ' && list[at-1] != ',' || from < len(list) && isLetter(list[from]) {
			continue
		}
		entry, _, _ := strings.Cut(list[strings.LastIndexByte(list[:at], ' ')+1:], " ")
		for spelling := range strings.SplitSeq(spellings(entry), ",") {
			if spelling == name {
				return entry
			}
		}
	}
	return ""
}

func spellings(entry string) string {
	if end := strings.IndexAny(entry, "=:"); end > 0 {
		return entry[:end]
	}
	return entry
}

func hasWord(list, word string) bool { return entryFor(list, word) != "" }

// An optionSpec is a word of program.options, taken apart.
type optionSpec struct {
	names            []string
	valued, attached bool // takes a value; only in the same word
	role             role
	operands         []role
}

func specOf(entry string) (spec optionSpec) {
	names := spellings(entry)
	spec.names = strings.Split(names, ",")
	value, operands, changes := strings.Cut(entry[len(names):], ":")
	if changes {
		spec.operands = strings.Split(operands, ",")
	}
	value, spec.valued = strings.CutPrefix(value, "=")
	spec.role, spec.attached = strings.CutPrefix(value, "?")
	return spec
}

// abbreviated returns the one option of list that prefix is the start of.
func abbreviated(list, prefix string) (found string) {
	for entry := range strings.FieldsSeq(list) {
		if strings.Contains(","+spellings(entry), ","+prefix) {
			if found != "" {
				return ""
			}
			found = entry
		}
	}
	return found
}
