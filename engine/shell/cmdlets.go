package shell

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"
)

// findCmdlet is findProgram for PowerShell's own commands, whose names have no letter case.
func findCmdlet(name string) (*program, []string) {
	for i := range cmdlets {
		for entry := range strings.FieldsSeq(cmdlets[i].names) {
			names, also, _ := strings.Cut(entry, "=")
			for spelling := range strings.SplitSeq(names, ",") {
				if strings.EqualFold(spelling, name) {
					return &cmdlets[i], slices.Concat(strings.Split(names, ","), strings.FieldsFunc(also, isComma))
				}
			}
		}
	}
	return nil, nil
}

func isComma(char rune) bool { return char == ',' }

func isCmdlet(name string) bool {
	row, _ := findCmdlet(name)
	return row != nil
}

// parameter returns the first option of list that name is a spelling of, or else the start of one.
func parameter(list, name string) (found string) {
	for entry := range strings.FieldsSeq(list + " " + commonParameters) {
		for spelling := range strings.SplitSeq(spellings(entry), ",") {
			if strings.EqualFold(spelling, name) {
				return entry
			}
			if found == "" && len(name) > 1 && strings.EqualFold(spelling[:min(len(name), len(spelling))], name) {
				found = entry
			}
		}
	}
	return found
}

// cmdletOption reads -Name or -Name:value. It leaves a cluster such as -rf, for
// outside Windows "rm" is the program of that name.
func (r *reading) cmdletOption(word Word) bool {
	name, value, attached := strings.Cut(word.Text, ":")
	entry := r.lookup(name)
	if entry == "" && len(name) <= len("-rfv") {
		return false
	}
	switch word.Text = value; {
	case attached && value == "false":
	case attached && value != "true" && entry != "" && !specOf(entry).valued: // -Path:x, which is an operand here
		r.apply(name, entry, Word{}, false)
		r.operand(word)
	default:
		r.apply(name, entry, word, attached && value != "")
	}
	return true
}

// decodeCommand reads the value of -EncodedCommand.
func decodeCommand(word Word) Word {
	bytes, err := base64.StdEncoding.DecodeString(word.Text)
	units := make([]uint16, len(bytes)/2)
	if _, failed := binary.Decode(bytes, binary.LittleEndian, units); err != nil || failed != nil {
		return Word{Unknown: true}
	}
	return Word{Text: string(utf16.Decode(units))}
}

// launched returns the line that Start-Process runs.
func (r *reading) launched() Word {
	var words []Word
	for i, operand := range r.command.Operands {
		if words = append(words, operand.Word); i == 0 {
			words[0].Text = "& '" + strings.ReplaceAll(operand.Text, "'", "''") + "'"
		}
	}
	for _, option := range r.command.Options {
		if option.Names[0] == "-ArgumentList" && words != nil {
			words = append(words, Word{Text: option.Value})
		}
	}
	return join(words)
}
