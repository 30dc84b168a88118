package decode

import (
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
)

var (
	fileKeys    = []string{"pass", "output", "rewrites", "when", "agentsOnly"}
	scriptShape = Shape{"run", []string{
		"command", "timeout", "network", "writes", "findingCodes",
		"pass", "output", "rewrites", "when", "agentsOnly",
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
	script := r.Program(fields.Need("command"))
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
