package shell

import (
	"slices"
	"strings"
)

// anyFile stands for the name of a file that only running would tell.
const anyFile = "{}"

// takeExec reads the command of find -exec, in which {} is a file below the first operand.
func (r *reading) takeExec() {
	var words []Word
	for previous := ""; len(r.rest) > 0; {
		word := r.rest[0]
		r.rest = r.rest[1:]
		if word.Text == ";" || word.Text == "+" && previous == anyFile {
			break
		}
		if previous = word.Text; word.Text == anyFile && r.has(lists) {
			word = r.found(r.folders()[0])
		}
		words = append(words, word)
	}
	r.arguments = append(r.arguments, argument{roleCommand, words})
}

// folders returns where a listing starts.
func (r *reading) folders() (folders []Word) {
	const maxFolders = 16
	for _, operand := range r.command.Operands[:min(len(r.command.Operands), maxFolders)] {
		if len(operand.Text) >= maxFolder || slices.Contains([]string{"!", "(", ")"}, operand.Text) {
			break
		}
		folders = append(folders, operand.Word)
	}
	if folders == nil {
		return []Word{{Text: "."}}
	}
	return folders
}

// found stands for the files that a search of a folder comes to. They go by
// the name that it is given, if that is plainly what it selects.
func (r *reading) found(folder Word) Word {
	const maxTests = 16
	name := anyFile
	if options, operands := r.command.Options, r.command.Operands; len(options)+len(operands) <= maxTests {
		among := func(names string) int {
			return slices.IndexFunc(options, func(option Option) bool { return hasWord(names, option.Names[0]) })
		}
		qualified := among("-not -o -or -path -regex -Exclude") >= 0 ||
			slices.ContainsFunc(operands, func(operand Operand) bool { return operand.Text == "!" })
		named := among("-name -iname -Filter -Include")
		if named >= 0 && !qualified && len(options[named].Value) < maxFolder {
			name = options[named].Value
		}
	}
	return below(folder, name)
}

// below stands for the files of a name, in a folder or further down.
func below(folder Word, name string) Word {
	folder.Text = strings.TrimSuffix(folder.Text, "/") + "/" + name
	folder.Unknown, folder.deep = true, name != anyFile && strings.ContainsAny(name, "*?[{")
	folder.glob = folder.glob || folder.deep
	return folder
}

// list prints the names that a search finds, for a program further down the pipe.
func (w *walker) list(r *reading) {
	for _, folder := range r.folders() {
		if r.has(oneDash) || r.command.Names[0] != "Get-Item" && w.isFolder(folder) { // find lists only folders
			folder = r.found(folder)
		}
		w.stdout.found = append(w.stdout.found, folder)
	}
}

// touchFiltered records what a search such as grep --include picks out below its operands.
func (w *walker) touchFiltered(r *reading, filter Word, folders []Word) {
	if strings.HasPrefix(filter.Text, "!") || slices.Equal(r.roles, []role{roleData}) {
		return
	}
	if folders == nil {
		folders = []Word{{Text: "."}}
	}
	for _, folder := range folders {
		w.touch(below(folder, filter.Text), File{Access: Read, Command: r.command})
	}
}
