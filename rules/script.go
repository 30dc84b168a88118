package rules

import (
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

// A Script is a program that a rule runs, from the rule's Root. It is the body
// of a script rule, and a part of some command and task rules.
type Script struct {
	// Exactly one of Line and Words is set. Line is for a POSIX shell, and may
	// place the files with "$@", or one at a time with "$1" or {file}. Words
	// are a program and its arguments, in which only a leading ~ is expanded.
	Line  string
	Words []string

	Timeout time.Duration // of one process; zero leaves it to the door
	Sandbox Sandbox
	// FindingCodes are the exit codes that mean a finding. Any other but 0 is
	// then a failure to check. Empty means any that the program chose itself.
	FindingCodes []int

	// The rest apply only to the body of a script rule.
	Pass       Pass
	RawOutput  bool // the output is one finding, and is not read for places
	Rewrites   bool // it changes the files, so it runs alone and first
	AtStop     bool // too slow for every edit
	AgentsOnly bool // left out of kelpie check and the editor
	// Absolute names the files in full, as byor and bully do.
	Absolute bool
	// ScansAlone passes no files when the whole project is checked, as byor does.
	ScansAlone bool
	// Verbatim appends no file to a line that does not place one, as bully does.
	Verbatim bool
}

// Pass says which arguments a script gets.
type Pass int

// The ways to pass files.
const (
	PassFiles   Pass = iota // as many at once as fit
	PassEach                // one file to a process
	PassFolders             // the folders that hold them, such as ./pkg
	PassNothing
)

// A Sandbox is what the operating system must keep a script from doing.
type Sandbox struct {
	NoNetwork bool
	// Writable lists the only folders that the script may write to, as written:
	// "." is the rule's Root. Nil means anywhere.
	Writable []string
}

// String is the command as a person would type it.
func (s *Script) String() string {
	if s.Words == nil {
		return strings.TrimSpace(s.Line)
	}
	words := make([]string, len(s.Words))
	for i, word := range s.Words {
		if words[i] = word; word == "" || strings.ContainsAny(word, " \t\n'\"\\$`|&;<>()*?[]{}#") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// Scripts returns everything that the rule would run, which is what the
// person consents to.
func (r *Rule) Scripts() []*Script {
	switch {
	case r.Script != nil:
		return []*Script{r.Script}
	case r.Command != nil && r.Command.Script != nil:
		return []*Script{r.Command.Script}
	case r.Task != nil && r.Task.Run != nil:
		return []*Script{r.Task.Run}
	}
	return nil
}

var (
	fileKeys    = []string{"pass", "output", "rewrites", "when", "agentsOnly"}
	scriptShape = shape{"run", []string{
		"command", "timeout", "network", "writes", "findingCodes",
		"pass", "output", "rewrites", "when", "agentsOnly",
	}}
	passNames   = []string{"files", "each", "folders", "nothing"}
	outputNames = []string{"parsed", "raw"}
	whenNames   = []string{"edit", "stop"}
)

// script reads the run key of a command or task rule, which gets no files.
func (r *reader) script(node *yaml.Node) *Script {
	for _, key := range fileKeys {
		if value := lookup(node, key); value != nil {
			r.fail(value, "%q is for scripts that check files and does nothing here; remove it", key)
		}
	}
	return r.fileScript(node)
}

// fileScript reads a shell line, a list of words, or a mapping with options.
func (r *reader) fileScript(node *yaml.Node) *Script {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return r.program(node)
	}
	fields := r.fields(node, scriptShape)
	script := r.program(fields.need("command"))
	script.Timeout = r.duration(fields.get("timeout"))
	script.FindingCodes = each(r, fields.get("findingCodes"), r.findingCode)
	if network := fields.get("network"); network != nil {
		script.Sandbox.NoNetwork = !r.flag(network)
	}
	if writes := fields.get("writes"); writes != nil {
		script.Sandbox.Writable = append([]string{}, each(r, writes, r.writable)...)
	}
	script.Pass = Pass(r.choice(fields.get("pass"), "way to pass files", passNames))
	script.RawOutput = outputNames[r.choice(fields.get("output"), "output", outputNames)] == "raw"
	script.AtStop = whenNames[r.choice(fields.get("when"), "time", whenNames)] == "stop"
	script.Rewrites = r.flag(fields.get("rewrites"))
	script.AgentsOnly = r.flag(fields.get("agentsOnly"))
	return script
}

func (r *reader) program(node *yaml.Node) *Script {
	script := &Script{}
	if node != nil && node.Kind == yaml.SequenceNode {
		script.Words = r.texts(node)
	} else {
		script.Line = r.text(node)
	}
	if node != nil && !strings.HasPrefix(node.Tag, "!!") {
		r.fail(node, "YAML reads a leading ! as a tag; put the command in quotes")
	}
	if script.String() == "" || script.Words != nil && script.Words[0] == "" {
		r.fail(node, "the command is empty; name a program, such as ruff check")
	}
	return script
}

func (r *reader) findingCode(node *yaml.Node) int {
	code := r.number(node)
	if code == 0 {
		r.fail(node, "exit code 0 always passes; list the codes that mean a finding")
	}
	return code
}

func (r *reader) writable(node *yaml.Node) string {
	folder := r.text(node)
	if folder == "project" {
		return "."
	}
	if folder == "" || !strings.ContainsAny(folder[:1], "./~") {
		r.fail(node, "found %s; use project, or a folder that starts with ./, ~/ or /", describe(node))
	}
	return folder
}
