//go:build e2e && linux

package agenttest

import "strings"

// Args are a tool's arguments.
type Args = map[string]any

// A Step is one reply of the model, worded for whichever agent is running.
type Step func(*Session) reply

// A reply is a call if it names a tool, and otherwise a text that ends the turn.
type reply struct {
	tool, namespace string
	args            Args
	text            string // also the input of a tool that takes no JSON
}

// Say ends the turn.
func Say(text string) Step {
	return func(s *Session) reply {
		if s.Agent.say != nil {
			return s.Agent.say(text)
		}
		return reply{text: text}
	}
}

// Call uses a tool by the agent's own name for it.
func Call(tool string, args Args) Step {
	return func(*Session) reply { return reply{tool: tool, args: args} }
}

// CallIn is Call for a tool in one of Codex's namespaces.
func CallIn(namespace, tool string, args Args) Step {
	return func(*Session) reply { return reply{namespace: namespace, tool: tool, args: args} }
}

// Shell runs a command line.
func Shell(command string) Step { return func(s *Session) reply { return s.Agent.shell(command) } }

// WithoutKelpie takes kelpie off the session's PATH, and then takes a step.
func WithoutKelpie(step Step) Step {
	return func(s *Session) reply {
		s.RemoveKelpie()
		return step(s)
	}
}

// ReadFile reads a file, which some agents require before an edit.
func ReadFile(name string) Step {
	return func(s *Session) reply { return s.Agent.read(s.Path(name)) }
}

// WriteFile makes a file.
func WriteFile(name, text string) Step {
	return func(s *Session) reply {
		if s.Agent.patch != nil {
			return Patch("*** Add File: " + name + "\n" + marked("+", text))(s)
		}
		return s.Agent.write(s.Path(name), text)
	}
}

// EditFile replaces whole lines, given without the last line end.
func EditFile(name, old, replacement string) Step {
	return func(s *Session) reply {
		if s.Agent.patch != nil {
			return Patch("*** Update File: " + name + "\n@@\n" + marked("-", old) + marked("+", replacement))(s)
		}
		return s.Agent.edit(s.Path(name), old, replacement)
	}
}

// Patch applies the body of a patch, for an agent that edits that way.
func Patch(body string) Step {
	return func(s *Session) reply { return s.Agent.patch("*** Begin Patch\n" + body + "*** End Patch\n") }
}

// MCP calls a tool of an MCP server.
func MCP(server, tool string) Step {
	return func(s *Session) reply { return s.Agent.mcp(server, tool) }
}

func marked(mark, text string) string {
	return mark + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+mark) + "\n"
}
