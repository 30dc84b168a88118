//go:build e2e && linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"kelpie/cmd/e2e/agenttest"
)

// planning gives an agent's calls that plan a route and its tests, and those that then mark each done.
// Pi and version 2 of OpenCode have no to-do tool, and Droid offers its own only in a terminal.
func planning(label string) (begin []agenttest.Step, route, tests agenttest.Step) {
	type args = agenttest.Args
	whole := func(tool, list, text string, more args) (_ []agenttest.Step, _, _ agenttest.Step) {
		upTo := func(done int) agenttest.Step {
			var steps []args
			for i, words := range []string{"Add the route", "Write the tests"} {
				step := args{text: words, "status": "pending"}
				if i < done {
					step["status"] = "completed"
				}
				for key, value := range more {
					step[key] = fmt.Sprint(value, i)
				}
				steps = append(steps, step)
			}
			return agenttest.Call(tool, args{list: steps})
		}
		return []agenttest.Step{upTo(0)}, upTo(1), upTo(2)
	}
	switch label {
	case "claude-code":
		create := func(words string) agenttest.Step {
			return agenttest.Call("TaskCreate", args{"subject": words, "description": words})
		}
		finish := func(id string) agenttest.Step {
			return agenttest.Call("TaskUpdate", args{"taskId": id, "status": "completed"})
		}
		return []agenttest.Step{create("Add the route"), create("Write the tests")}, finish("1"), finish("2")
	case "copilot":
		sql := func(query string) agenttest.Step {
			return agenttest.Call("sql", args{"description": "Plan", "query": query})
		}
		const insert = "INSERT INTO todos (id, title) VALUES ('a', 'Add the route'), ('b', 'Write the tests')"
		const finish = "UPDATE todos SET status = 'done' WHERE id = "
		return []agenttest.Step{sql(insert)}, sql(finish + "'a'"), sql(finish + "'b'")
	case "codex":
		return whole("update_plan", "plan", "step", nil)
	case "gemini":
		return whole("write_todos", "todos", "description", nil)
	case "opencode-1":
		return whole("todowrite", "todos", "content", args{"priority": "high"})
	case "qwen", "grok":
		return whole("todo_write", "todos", "content", args{"id": "step"})
	}
	return nil, nil, nil
}

func TestTheCardAfterCompactionHasTheOpenSteps(t *testing.T) {
	withRules(t, []agenttest.Agent{agenttest.ClaudeCode()}, func(s *agenttest.Session) {
		s.Exec("kelpie", "pack", "add", "plan")
		s.Install()
		begin, route, _ := planning(s.Agent.Label)
		s.Play(append(begin, route)...)
		s.Exec("claude", "-p", "--continue", "/compact")
		var request string
		s.Aside = func(text string) agenttest.Step {
			request += text
			return agenttest.Say("Done.")
		}
		s.Exec("claude", "-p", "--continue", "Go on.")
		if !strings.Contains(request, "You left these errors open") || strings.Contains(request, "you are not done") ||
			!strings.Contains(request, `"Write the tests" is still open`) {
			s.Errorf("after compaction the model was sent\n%s", request)
		}
	})
}

func TestPisFooterHasTheStatusLine(t *testing.T) {
	withRules(t, []agenttest.Agent{agenttest.PiWithInterface()}, func(s *agenttest.Session) {
		s.Install()
		heard := s.Play(agenttest.WriteFile("new.js", "console.log(fresh);\n"), agenttest.Shell("rm new.js"))
		var shown []string
		for line := range strings.Lines(heard.Output) {
			if strings.Contains(line, `"setStatus"`) {
				shown = append(shown, line)
			}
		}
		if !strings.Contains(strings.Join(shown, ""), "kelpie: 1 error") ||
			strings.Contains(shown[len(shown)-1], "error") {
			s.Errorf("the footer showed\n%s", shown)
		}
	})
}
