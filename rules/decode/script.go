package decode

import (
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/glob"
	"kelpie/rules/linter"
)

var (
	fileKeys    = []string{"linter", "args", "pass", "output", "rewrites", "when", "agentsOnly"}
	scriptShape = Shape{"run", []string{
		"command", "timeout", "network", "writes", "findingCodes",
		"linter", "args", "pass", "output", "rewrites", "when", "agentsOnly",
	}}
	passNames   = []string{"files", "each", "folders", "nothing"}
	outputNames = []string{"parsed", "raw"}
	whenNames   = []string{"edit", "stop"}
)

// script reads the run key of a command or task rule, which gets no files.
func (r *Reader) script(node *yaml.Node) *rules.Script {
	for _, key := range fileKeys {
		if value := Lookup(node, key); value != nil {
			r.Fail(value, "%q is for scripts that check files and does nothing here; remove it", key)
		}
	}
	return r.fileScript(node)
}

// fileScript reads a shell line, a list of words, or a mapping with options.
func (r *Reader) fileScript(node *yaml.Node) *rules.Script {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return r.Program(node)
	}
	fields := r.Fields(node, scriptShape)
	script := r.programOrLinter(fields)
	script.Timeout = r.duration(fields.Get("timeout"))
	script.FindingCodes = Each(r, fields.Get("findingCodes"), r.findingCode)
	if network := fields.Get("network"); network != nil {
		script.Sandbox.NoNetwork = !r.Flag(network)
	}
	if writes := fields.Get("writes"); writes != nil {
		script.Sandbox.Writable = append([]string{}, Each(r, writes, r.writable)...)
	}
	script.Pass = rules.Pass(r.Choice(fields.Get("pass"), "way to pass files", passNames))
	script.RawOutput = outputNames[r.Choice(fields.Get("output"), "output", outputNames)] == "raw"
	script.AtStop = whenNames[r.Choice(fields.Get("when"), "time", whenNames)] == "stop"
	script.Rewrites = r.Flag(fields.Get("rewrites"))
	script.AgentsOnly = r.Flag(fields.Get("agentsOnly"))
	return script
}

// Program reads a shell line, or a list of words.
func (r *Reader) Program(node *yaml.Node) *rules.Script {
	script := &rules.Script{}
	if node != nil && node.Kind == yaml.SequenceNode {
		script.Words = r.Texts(node)
	} else {
		script.Line = r.Text(node)
	}
	if node != nil && !strings.HasPrefix(node.Tag, "!!") {
		r.Fail(node, "YAML reads a leading ! as a tag; put the command in quotes")
	}
	if script.String() == "" || script.Words != nil && script.Words[0] == "" {
		r.Fail(node, "the command is empty; name a program, such as ruff check")
	}
	return script
}

func (r *Reader) programOrLinter(fields Mapping) *rules.Script {
	name := fields.Get("linter")
	if name == nil {
		if args := fields.Get("args"); args != nil {
			r.Fail(args, `"args" is for a rule that names a "linter"; put them in the command`)
		}
		return r.Program(fields.Need("command"))
	}
	for _, key := range []string{"pass", "output", "rewrites", "findingCodes"} {
		if value := fields.Get(key); value != nil {
			r.Fail(value, "kelpie knows how to run a named linter, so %q does nothing here; remove it", key)
		}
	}
	script := &rules.Script{}
	if command := fields.Get("command"); command != nil {
		script = r.Program(command)
	}
	names := linter.Names()
	script.Linter, script.Args = names[r.Choice(name, "linter", names)], r.Texts(fields.Get("args"))
	return script
}

// chooseAsLinter gives a rule that names a linter that linter's files, unless it has its own.
func (r *Reader) chooseAsLinter(node *yaml.Node, rule *rules.Rule) {
	if rule.Script == nil || rule.Script.Linter == "" || rule.Languages != nil {
		return
	}
	known := linter.Named(rule.Script.Linter)
	if known.Language != "" {
		rule.Languages = []rules.Text{{Value: known.Language, Place: r.Place(node)}}
	} else if rule.Files == nil {
		for _, pattern := range known.Files {
			rule.Files = append(rule.Files, glob.Glob{Pattern: pattern})
		}
	}
}

func (r *Reader) findingCode(node *yaml.Node) int {
	code := r.Number(node)
	if code == 0 {
		r.Fail(node, "exit code 0 always passes; list the codes that mean a finding")
	}
	return code
}

func (r *Reader) writable(node *yaml.Node) string {
	folder := r.Text(node)
	if folder == "project" {
		return "."
	}
	if folder == "" || !strings.ContainsAny(folder[:1], "./~") {
		r.Fail(node, "found %s; use project, or a folder that starts with ./, ~/ or /", describe(node))
	}
	return folder
}
