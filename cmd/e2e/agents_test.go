//go:build e2e && linux

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"kelpie/cmd/e2e/agenttest"
)

// The card at the start has the messages, so only a correction has a prompt.
const agentRules = `
{id: no-touch, command: touch, message: No markers., prompt: Leave no marker behind.}
---
{id: ask-mkdir, command: mkdir, action: ask, message: Folders need approval., prompt: Folders are the user's choice.}
---
{id: warn-sleep, command: sleep, action: warn, message: Sleeping is slow., prompt: Wait on a condition instead.}
---
{id: no-notes, tool: mcp__my_notes__add_note, message: No notes., prompt: Keep notes out of this.}
---
{id: no-log, language: JavaScript, severity: error, message: No logging., prompt: Give $A to the logger.,
 rule: {pattern: console.log($A)}}
---
{id: no-eval, language: JavaScript, severity: error, action: deny, message: No eval., prompt: Parse $A instead.,
 rule: {pattern: eval($A)}}
`

const aSkill = "kelpie-review-noisy-rules"

func withRules(t *testing.T, agents []agenttest.Agent, body func(*agenttest.Session)) {
	t.Helper()
	for _, agent := range agents {
		t.Run(agent.Label, func(t *testing.T) {
			agenttest.With(t, agent, func(s *agenttest.Session) {
				s.Write(".kelpie/rules/rules.yml", agentRules)
				s.Write(".kelpie/config.yml", "conventions: [Names are plain words.]\n")
				s.Write("app.js", "console.log(old);\r\nstart();\r\n")
				s.Commit()
				body(s)
			})
		})
	}
}

func wantAbsent(s *agenttest.Session, names ...string) {
	s.Helper()
	for _, name := range names {
		if found, _ := filepath.Glob(s.Path(name)); found != nil {
			s.Errorf("%s exists, so what was denied ran", name)
		}
	}
}

func TestAgentsAreCorrectedFromStartToStop(t *testing.T) {
	withRules(t, agenttest.All(), func(s *agenttest.Session) {
		s.Install()
		heard := s.Play(
			agenttest.Shell("echo start && touch marker"),
			agenttest.Shell("mkdir folder"),
			agenttest.Shell("sleep 0"),
			agenttest.WriteFile("risky.js", "eval(input);\n"),
			agenttest.ReadFile("app.js"),
			agenttest.EditFile("app.js", "start();", "console.log(fresh);"),
			agenttest.Say("That is all."),
			agenttest.EditFile("app.js", "console.log(fresh);", "start();"),
			agenttest.Shell("echo 'console.log(shelled);' > made.js; exit 3"),
			agenttest.Shell("rm made.js"),
			agenttest.Say("Mended."),
		)
		wantAbsent(s, "marker", "folder", "risky.js")
		heard.HeardAfter(map[string]int{"grok": 3}[s.Agent.Name], "Names are plain words.")
		heard.HeardAfter(0, aSkill)
		heard.HeardAfter(1, "Leave no marker behind")
		heard.HeardAfter(2, "Folders are the user's choice")
		heard.HeardAfter(3, "Wait on a condition instead.")
		heard.HeardAfter(4, "Parse input instead")
		heard.HeardAfter(6, "Give fresh to the logger.")
		if s.Agent.Name != "droid" { // which has no hook after a failure
			heard.HeardAfter(9, "Give shelled to the logger.")
		}
		heard.NeverHeard("Give old to the logger.")
		// The eighth request exists only if the first stop was held, and a twelfth only if the last was.
		const atStop = "Give fresh to the logger."
		if len(heard.Requests) != 11 ||
			strings.Count(heard.Requests[7], atStop) <= strings.Count(heard.Requests[6], atStop) {
			s.Errorf("the stop was not held exactly once, with the correction\n%s", heard)
		}
	})
}

func TestAgentsAreCorrectedByAProjectsHooksAndGoOnWithoutKelpie(t *testing.T) {
	withRules(t, agenttest.Programs(), func(s *agenttest.Session) {
		s.Install("--project")
		wantCorrectedUntilKelpieIsGone(s)
	})
}

func TestAgentsAreCorrectedThroughAnothersSettings(t *testing.T) {
	for other, agents := range map[string][]agenttest.Agent{
		"claude-code": {agenttest.Copilot(), agenttest.CopilotPatching(), agenttest.Grok()},
		"vscode":      {agenttest.Copilot()},
	} {
		t.Run(other, func(t *testing.T) {
			withRules(t, agents, func(s *agenttest.Session) {
				s.Exec("kelpie", "install", "--agent", other, "--project")
				wantCorrectedUntilKelpieIsGone(s)
			})
		})
	}
}

func TestWhatDroidsFailedCommandWroteHoldsItsStop(t *testing.T) {
	withRules(t, []agenttest.Agent{agenttest.Droid()}, func(s *agenttest.Session) {
		s.Install()
		s.Play(agenttest.Shell("echo 'console.log(shelled);' > made.js; exit 3"), agenttest.Say("That is all.")).
			HeardAfter(2, "Give shelled to the logger.")
	})
}

func TestClineIsCorrectedAndEndsAtADenial(t *testing.T) {
	withRules(t, []agenttest.Agent{agenttest.Cline()}, func(s *agenttest.Session) {
		s.Install()
		s.Install("--project")
		heard := s.Play(
			agenttest.Shell("sleep 0"),
			agenttest.EditFile("app.js", "start();", "console.log(fresh);"),
			agenttest.Shell("echo 'console.log(shelled);' > made.js; exit 3"),
			agenttest.Shell("touch marker"),
		)
		wantAbsent(s, "marker")
		heard.HeardAfter(1, "Wait on a condition instead.")
		heard.HeardAfter(2, "Give fresh to the logger.")
		heard.HeardAfter(3, "Give shelled to the logger.")
		// Cline does not wait for the hook at its start, so the card comes with one result or another.
		if len(heard.Requests) != 4 || strings.Count(heard.Requests[3], "Names are plain words.") != 1 {
			s.Errorf("the card did not come once, or the run went on\n%s", heard)
		}
		s.RemoveKelpie()
		s.Play(agenttest.Shell("echo $((6 * 7))x")).HeardAfter(1, "42x")
	})
}

// wantCorrectedOnce plays three steps that break two rules and mend the file, and then some more.
func wantCorrectedOnce(s *agenttest.Session, more ...agenttest.Step) agenttest.Transcript {
	s.Helper()
	heard := s.Play(append([]agenttest.Step{
		agenttest.Shell("touch marker\n("), // whose notice must not void its denial
		agenttest.WriteFile("new.js", "console.log(fresh);\n"),
		agenttest.Shell("rm new.js"),
	}, more...)...)
	wantAbsent(s, "marker")
	for _, text := range []string{"Names are plain words.", "Leave no marker behind", "Give fresh to the logger."} {
		if times := strings.Count(heard.Requests[len(heard.Requests)-1], text); times != 1 {
			s.Errorf("the model heard %q %d times\n%s", text, times, heard)
		}
	}
	return heard
}

func wantCorrectedUntilKelpieIsGone(s *agenttest.Session) {
	s.Helper()
	heard := wantCorrectedOnce(s, agenttest.WithoutKelpie(agenttest.Shell("echo $((6 * 7))x")), agenttest.Say("Done."))
	if heard.HeardAfter(4, "42x"); len(heard.Requests) != 5 {
		s.Errorf("the stop was held\n%s", heard)
	}
}

func TestTheClaudeCodePluginInstallsAndCorrects(t *testing.T) {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	withRules(t, []agenttest.Agent{agenttest.ClaudeCode(), agenttest.Codex()}, func(s *agenttest.Session) {
		if s.Agent.Name == "codex" {
			s.Exec("codex", "plugin", "marketplace", "add", checkout)
			s.Exec("codex", "plugin", "add", "kelpie@kelpie")
		} else {
			s.Exec("claude", "plugin", "validate", checkout)
			s.Exec("claude", "plugin", "validate", filepath.Join(checkout, "cmd/internal/skills"))
			s.Exec("claude", "plugin", "marketplace", "add", checkout)
			s.Exec("claude", "plugin", "install", "kelpie@kelpie")
		}
		// Codex would run the command if it were asked as Claude Code is.
		heard := wantCorrectedOnce(s, agenttest.Shell("mkdir folder"))
		wantAbsent(s, "folder")
		if s.Agent.Name == "claude-code" {
			heard.HeardAfter(0, aSkill)
		}
	})
}

func TestASubagentsErrorHoldsItsParentsStop(t *testing.T) {
	starters := map[string]agenttest.Step{
		"claude-code": agenttest.Call("Agent",
			agenttest.Args{"description": "Help", "prompt": "Help out.", "run_in_background": false}),
		"opencode-1": agenttest.Call("task",
			agenttest.Args{"description": "Help", "prompt": "Help out.", "subagent_type": "general"}),
		"opencode-2": agenttest.Call("subagent",
			agenttest.Args{"description": "Help", "prompt": "Help out.", "agent": "general"}),
	}
	agents := []agenttest.Agent{agenttest.ClaudeCode(), agenttest.OpenCode1(), agenttest.OpenCode2()}
	withRules(t, agents, func(s *agenttest.Session) {
		s.Install()
		s.Aside = func(request string) agenttest.Step {
			if strings.Contains(request, "Help out.") && !strings.Contains(request, "helped") {
				return agenttest.WriteFile("new.js", "console.log(helped);\n")
			}
			return agenttest.Say("Done.")
		}
		s.Play(starters[s.Agent.Label], agenttest.Say("That is all."), agenttest.Say("I cannot.")).
			HeardAfter(2, "Give helped to the logger.")
	})
}

func TestASubagentGetsTheCardAndIsHeldForItsOwnError(t *testing.T) {
	help := agenttest.Args{"description": "Help", "prompt": "Help out.", "run_in_background": false}
	starters := map[string][]agenttest.Step{
		"claude-code": {agenttest.Call("Agent", help)},
		"qwen":        {agenttest.Call("agent", help)},
		"grok": {agenttest.Call("spawn_subagent", agenttest.Args{
			"description": "Help", "prompt": "Help out.", "background": false,
		})},
		"codex": {
			agenttest.CallIn("collaboration", "spawn_agent", agenttest.Args{
				"task_name": "help", "message": "Help out.", "fork_turns": "none",
			}),
			agenttest.CallIn("collaboration", "wait_agent", agenttest.Args{}),
		},
	}
	agents := []agenttest.Agent{agenttest.ClaudeCode(), agenttest.CodexCodeMode(), agenttest.Qwen(), agenttest.Grok()}
	withRules(t, agents, func(s *agenttest.Session) {
		s.Install()
		own := []agenttest.Step{
			agenttest.WriteFile("new.js", "console.log(helped);\n"), agenttest.Say("That is all."),
			agenttest.Shell("rm new.js"),
		}
		var requests []string
		s.Aside = func(request string) agenttest.Step {
			// Grok also has the model name each conversation, and sum it up.
			works := strings.Contains(request, "Help out.") && !strings.Contains(request, "scripted task") &&
				(s.Agent.Name != "grok" || strings.Contains(request, "run_terminal_command"))
			if !works || len(requests) == len(own) {
				return agenttest.Say("Done.")
			}
			requests = append(requests, request)
			return own[len(requests)-1]
		}
		parent := []agenttest.Step{agenttest.WriteFile("parent.js", "console.log(parents);\n")}
		heard := s.Play(append(parent, starters[s.Agent.Name]...)...)
		if len(requests) != 3 || !strings.Contains(requests[2], "you are not done") {
			s.Fatalf("the subagent was not held, and made %d requests\n%s", len(requests), heard)
		}
		if strings.Contains(requests[2], "Give parents to the logger.") {
			s.Error("the subagent heard of its parent's error")
		}
		if s.Agent.Name != "grok" && !strings.Contains(requests[0], "Names are plain words.") {
			s.Error("the subagent got no card")
		}
		wantAbsent(s, "new.js")
	})
}
