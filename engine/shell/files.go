package shell

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirected runs a statement with its redirections in place.
func (w *walker) redirected(statement *syntax.Stmt) {
	firstInput := len(w.line.Commands)
	call, simple := statement.Cmd.(*syntax.CallExpr)
	var words []Word
	if simple {
		words = w.expandAll(call.Args)
	}
	stdin, stdout, firstFile := w.stdin, w.stdout, len(w.line.Files)
	output := -1 // the file that gets standard output
	for _, redirect := range statement.Redirs {
		if file := len(w.line.Files); w.redirect(redirect) {
			w.stdout, output = &stream{}, -1
			if len(w.line.Files) > file {
				output = len(w.line.Files) - 1
			}
		}
	}
	lastFile := len(w.line.Files)
	if simple {
		w.span = w.spanOf(statement)
		command := w.call(call, words, slices.Clip(w.line.Commands[firstInput:]))
		for i := firstFile; i < lastFile; i++ {
			if w.line.Files[i].Command == nil {
				w.line.Files[i].Command = command
			}
		}
	} else {
		w.compound(statement.Cmd)
	}
	if output >= 0 {
		w.fill(&w.line.Files[output], w.stdout)
	}
	w.stdin, w.stdout = stdin, stdout
}

// redirect applies a redirection and reports whether it takes standard output.
func (w *walker) redirect(node *syntax.Redirect) bool {
	descriptor := ""
	if node.N != nil {
		descriptor = node.N.Value
	}
	var input *stream
	switch node.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		input = streamOf(w.document(node))
	case syntax.WordHdoc:
		text := w.expandWhole(node.Word, bare)
		text.Text += "\n"
		input = streamOf(text)
	case syntax.RdrIn, syntax.DplIn:
		name := w.expandWhole(node.Word, bare)
		if input = w.open(name); node.Op == syntax.RdrIn {
			w.touch(name, File{Access: Read})
		}
	default:
		name, access := w.expandWhole(node.Word, bare), Write
		if strings.Contains(node.Op.String(), ">>") {
			access = Append
		}
		if node.Op != syntax.DplOut || strings.Trim(name.Text, "0123456789-") != "" && !name.Unknown {
			w.touch(name, File{Access: access})
		}
		return descriptor == "" || descriptor == "1"
	}
	if descriptor == "" || descriptor == "0" {
		w.stdin = input
	}
	return false
}

// document returns the text of a here-document, which a quoted delimiter
// keeps from being expanded.
func (w *walker) document(node *syntax.Redirect) (text Word) {
	if delimiter := node.Word.Lit(); delimiter != "" && !strings.Contains(delimiter, `\`) {
		text = w.expandWhole(node.Hdoc, hereDocument)
	} else if node.Hdoc != nil {
		text.Text = node.Hdoc.Lit()
	}
	if w.spend(len(text.Text)) && node.Op == syntax.DashHdoc {
		var trimmed strings.Builder
		for line := range strings.Lines(text.Text) {
			trimmed.WriteString(strings.TrimLeft(line, "\t"))
		}
		text.Text = trimmed.String()
	}
	return text
}

func streamOf(word Word) *stream {
	s := &stream{partial: word.Unknown}
	s.text.WriteString(word.Text)
	return s
}

// open returns what reading a file would give, as far as the line tells.
func (w *walker) open(name Word) *stream {
	if name.content != nil {
		return name.content
	}
	if name.Text == "-" || name.Text == "/dev/stdin" {
		return w.stdin
	} else if w.line.submitter != nil {
		return w.line.submitter.open(w, name)
	}
	path := filepath.Clean(w.resolve(name.Text))
	text, known := w.written[path]
	w.spend(len(text))
	opened := streamOf(Word{Text: text, Unknown: !known})
	if !known && w.dir == "" {
		opened.files = []string{""}
	} else if !known {
		opened.files = []string{path}
	}
	return opened
}

// fill records what goes into a file, for a later command that runs it.
func (w *walker) fill(file *File, content *stream) {
	text, path := content.rest(), filepath.Clean(file.Path)
	if !content.partial {
		file.Text = new(text)
	}
	if file.Access == Append && w.spend(len(w.written[path])) {
		text = w.written[path] + text
	}
	w.written[path] = text
}

// touch records an access to a file, and reports whether name is one.
func (w *walker) touch(name Word, file File) bool {
	if w.dir == "" || name.Text == "" || name.Text == "-" || isDevice(name.Text) ||
		!w.spend(subjectCost+len(w.dir)) {
		return false
	}
	if file.Path, file.Glob, file.Deep = w.resolve(name.Text), name.glob, name.deep; !w.reach(file.Path) {
		return false
	}
	w.line.Files = append(w.line.Files, file)
	return true
}

// maxFiles bounds the system calls that one line can cost.
const maxFiles = 20_000

var errTooManyFiles = errors.New("it names over 20,000 files and folders, or very deep ones")

// reach counts a path against maxFiles, past which only programs are followed.
// Links and rules are looked for at each level of a path, and each look-up
// walks the levels above, so a deep one counts as many.
func (w *walker) reach(path string) bool {
	levels := min(strings.Count(path, string(filepath.Separator)), maxFiles)
	reached := w.reached + 1 + levels*levels/32
	if reached > maxFiles {
		w.giveUp(errTooManyFiles)
		return false
	}
	w.reached = reached
	return true
}

func isDevice(name string) bool {
	device, found := strings.CutPrefix(name, "/dev/")
	return found &&
		(strings.HasPrefix(device, "fd/") || hasWord("null zero stdin stdout stderr tty random urandom", device))
}

// resolve makes a path absolute without cleaning it.
func (w *walker) resolve(name string) string {
	if w.script.powerShell { // which takes either slash on every system
		name = strings.ReplaceAll(name, `\`, "/")
	}
	if runtime.GOOS == "windows" && len(name) > 2 && name[0] == '/' && name[2] == '/' {
		name = name[1:2] + ":" + name[2:] // Git Bash spells C:/ as /c/
	}
	if filepath.IsAbs(name) || strings.HasPrefix(name, "/") {
		return filepath.FromSlash(name)
	}
	return w.dir + string(filepath.Separator) + filepath.FromSlash(name)
}

// enter changes folder. One that is unknown is taken for the present one,
// which is most often in the same project.
func (w *walker) enter(name Word) {
	if w.dir == "" || name.Unknown || !w.spend(len(w.dir)) {
		return
	}
	if dir := filepath.Clean(w.resolve(name.Text)); len(dir) <= maxFolder && w.reach(dir) {
		w.previousDir, w.dir = w.dir, dir
	}
}

// maxFolder keeps a run of cd from making each path longer than the last.
const maxFolder = 1024

// copyInto records the files that cp, mv or ln would make of sources.
func (w *walker) copyInto(target Word, sources []Word, command *Command) {
	into := len(sources) > 1 || strings.HasSuffix(target.Text, "/") || w.isFolder(target)
	for _, from := range w.listed(sources) {
		if !w.spend(subjectCost + len(target.Text)) {
			return
		}
		made := target
		if into {
			made = Word{Text: target.Text + "/" + filepath.Base(w.resolve(from.Text)), glob: from.glob}
		}
		if w.isFolder(from) {
			made.Text += "/" + anyFile
		}
		w.touch(made, File{Access: Write, Command: command})
	}
}

// listed expands the wildcards among names, but for those that match nothing.
func (w *walker) listed(names []Word) (all []Word) {
	for _, name := range names {
		var paths []string
		if name.glob && w.dir != "" && w.reach(w.dir) {
			paths = Expand(w.resolve(name.Text))
		}
		for _, path := range paths {
			all = append(all, Word{Text: path})
		}
		if paths == nil {
			all = append(all, name)
		}
	}
	return all
}

// Expand lists what an absolute pattern names. As in a shell, a wildcard does
// not match the dot that starts a hidden name.
func Expand(pattern string) (paths []string) {
	pattern = filepath.Clean(pattern)
	parts := strings.Split(pattern, string(filepath.Separator))
	found, _ := filepath.Glob(strings.ReplaceAll(pattern, "[!", "[^"))
	for _, path := range found {
		hidden := false
		for i, name := range strings.SplitN(path, string(filepath.Separator), len(parts)) {
			hidden = hidden || strings.HasPrefix(name, ".") && !strings.HasPrefix(parts[i], ".")
		}
		if !hidden {
			paths = append(paths, path)
		}
	}
	return paths
}

func (w *walker) isFolder(name Word) bool {
	if w.dir == "" {
		return false
	}
	info, err := os.Stat(w.resolve(name.Text))
	return err == nil && info.IsDir()
}
