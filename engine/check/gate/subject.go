package gate

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"kelpie/engine/shell"
	"kelpie/engine/toolcall"
	"kelpie/rules/fspath"
)

// A subject is one thing that a call does. With neither a command nor a path,
// it is the call as a whole.
type subject struct {
	command *shell.Command
	// path has its links followed; spelled is the same file as it was named.
	path, spelled string
	access        shell.Access
	// incidental marks a path that was found among a shell line's words.
	incidental bool
	// folder marks the deletion of a path that holds others.
	folder bool
	// apply is as in toolcall.Write.
	apply func(present []byte) (proposed []byte, ok bool)
}

// subjects returns everything that the call does, and at least one subject.
func (j *judgement) subjects() (all []*subject) {
	if j.Line != nil {
		all = j.lineSubjects()
	}
	for _, path := range j.call.Reads {
		isFilter := strings.ContainsAny(filepath.Base(path), "*?[{") && !fspath.Exists(path)
		for _, path := range j.pathsOf(shell.File{Path: path, Glob: isFilter, Deep: true}) {
			all = append(all, j.pathSubject(path, shell.Read))
		}
	}
	for _, write := range j.call.Writes {
		if write.From != "" {
			all = append(all, j.pathSubject(write.From, shell.Delete))
		}
		access := shell.Write
		if write.Deleted {
			access = shell.Delete
		}
		s := j.pathSubject(write.Path, access)
		s.apply = write.Apply
		all = append(all, s)
	}
	if len(all) == 0 {
		all = append(all, &subject{})
	}
	return all
}

func (j *judgement) lineSubjects() (all []*subject) {
	for _, command := range j.Line.Commands {
		all = append(all, &subject{command: command})
	}
	if len(all) == 0 { // a line such as "X=1" still meets globs, scripts and Bash rules
		nothing := &shell.Command{Names: []string{""}, Dir: j.call.Dir, Script: j.Line.Script}
		if j.Line.Unread != nil {
			nothing.Script = &shell.Script{}
		}
		all = append(all, &subject{command: nothing})
	}
	for _, file := range j.Line.Files {
		for _, path := range j.pathsOf(file) {
			if !file.Guessed || j.Imaginary && file.Access != shell.Read || fspath.Exists(path) {
				s := j.pathSubject(path, file.Access)
				s.command, s.incidental, s.apply = file.Command, true, Proposal(file)
				all = append(all, s)
			}
		}
	}
	return all
}

// Proposal gives the text that a shell line would leave in a file, in the form
// of toolcall.Write.Apply. It is nil unless the line spells that text out.
func Proposal(file shell.File) func(present []byte) ([]byte, bool) {
	if file.Text == nil {
		return nil
	}
	return func(present []byte) ([]byte, bool) {
		if file.Access != shell.Append {
			present = nil
		}
		return append(present[:len(present):len(present)], *file.Text...), true
	}
}

func (j *judgement) pathSubject(path string, access shell.Access) *subject {
	s := &subject{spelled: filepath.Clean(path), access: access}
	if parent, name := filepath.Split(path); access == shell.Delete && name != "" {
		s.path = filepath.Join(j.real(parent), name) // a link goes, not what it leads to
	} else {
		s.path = j.real(path)
	}
	if access == shell.Delete {
		info, err := os.Stat(s.path)
		s.folder = err == nil && info.IsDir()
	}
	return s
}

// writeVerb is an edit that leaves a file. No kind of call has this name.
const writeVerb = "write"

// verbs are the names under which tool rules know an access.
func verbs(access shell.Access) []string {
	switch access {
	case shell.Read:
		return []string{string(toolcall.Read)}
	case shell.Delete:
		return []string{string(toolcall.Delete), string(toolcall.Edit)}
	default:
		return []string{string(toolcall.Edit), writeVerb}
	}
}

func (j *judgement) describe(s *subject) string {
	switch {
	case s.path != "" && j.call.Tool == toolcall.MCP:
		return j.call.Name + " " + fspath.Relative(j.home.Top, s.path)
	case s.path != "":
		return verbs(s.access)[0] + " " + cmp.Or(fspath.Relative(j.home.Top, s.path), ".")
	case s.command != nil:
		return cmp.Or(s.command.String(), j.call.Command)
	}
	return cmp.Or(j.call.Name, string(j.call.Tool))
}
