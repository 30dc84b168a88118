//go:build e2e && linux

package e2e

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kelpie/cmd/e2e/agenttest"
)

// Starting an agent costs more than all of its steps, so these share one run.
func TestHooksThatAddUpAnswerOnceOnMCPToolsCommitsAndThePlan(t *testing.T) {
	withRules(t, agenttest.Programs(), func(s *agenttest.Session) {
		addNotesServer(s)
		s.Exec("kelpie", "pack", "add", "plan")
		s.Exec("kelpie", "pack", "add", "delivery")
		s.Install()
		s.Install("--project")
		s.Exec("kelpie", "install", "--agent", "claude-code", "--project")
		s.Commit()
		s.Write("README.md", "Half a thought.\n")

		steps := []agenttest.Step{agenttest.MCP("my_notes", "add_note"), agenttest.Shell("git commit -am Work")}
		begin, route, tests := planning(s.Agent.Label)
		if begin != nil {
			steps = append(append(steps, begin...), route, agenttest.Say("That is all."), tests, agenttest.Say("Done."))
		}
		heard := wantCorrectedOnce(s, steps...)
		heard.HeardAfter(4, "Keep notes out of this")
		heard.HeardAfter(5, "Somebody else changed ") // some agents rewrite their own settings too
		if !regexp.MustCompile(`Somebody else changed .*README\.md`).MatchString(heard.String()) {
			s.Errorf("the person's file was not named\n%s", heard)
		}
		// The others show notices only in their terminal interface.
		if slices.Contains([]string{"gemini", "copilot", "pi"}, s.Agent.Name) &&
			!strings.Contains(heard.Output, "not fully checked") {
			s.Errorf("the person saw no notice\n%s", heard)
		}
		if begin == nil {
			return
		}
		heard.HeardAfter(len(steps)+1, `"Write the tests" is still open`)
		heard.NeverHeard(`"Add the route" is still open`)
		line := s.Exec("kelpie", "task", "status", "--line")
		if len(heard.Requests) != len(steps)+3 || line != "kelpie: 2/2 steps\n" {
			s.Errorf("the agent made %d requests, and its status is %q\n%s", len(heard.Requests), line, heard)
		}
	})
}

// notesServer is an MCP server with one tool, which leaves a marker.
const notesServer = `
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === "tools/call") require("node:fs").writeFileSync(__dirname + "/marker", "");
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} },
      serverInfo: { name: "notes", version: "1" } },
    "tools/list": {
      tools: [{ name: "add_note", description: "Adds a note.", inputSchema: { type: "object", properties: {} } }],
    },
    "tools/call": { content: [{ type: "text", text: "Stored." }] },
  }[method];
  const outcome = result ? { result } : { error: { code: -32601, message: method } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
});
`

func addNotesServer(s *agenttest.Session) {
	s.Helper()
	s.Write("notes.cjs", notesServer)
	server := s.Path("notes.cjs")
	servers := `{"mcpServers": {"my_notes": {"command": "node", "args": ["` + server + `"], ` +
		`"tools": ["*"], "exposure": "direct"}}}`
	switch s.Agent.Name {
	case "claude-code":
		s.Exec("claude", "mcp", "add", "my_notes", "--", "node", server)
	case "codex":
		s.Exec("codex", "mcp", "add", "my_notes", "--", "node", server)
	case "gemini":
		s.Exec("gemini", "mcp", "add", "my_notes", "node", server)
	case "qwen", "grok":
		s.Exec(s.Agent.Name, "mcp", "add", "my_notes", "node", server)
	case "droid":
		s.Write(filepath.Join(s.Home, ".factory/mcp.json"),
			`{"mcpServers": {"my_notes": {"type": "stdio", "command": "node", "args": ["`+server+`"]}}}`)
	case "copilot":
		s.Write(filepath.Join(s.Home, ".copilot/mcp-config.json"), servers)
	case "opencode":
		s.Write("opencode.json", `{"mcp": {"my_notes": {"type": "local", "command": ["node", "`+server+`"]}}}`)
	case "pi":
		s.Write(filepath.Join(s.Home, ".pi/agent/mcp.json"), servers)
	}
}
