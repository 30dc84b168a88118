//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"kelpie/cmd/e2e/agenttest"
)

func withClaudeAndCodex(t *testing.T, rules string, body func(*agenttest.Session)) {
	t.Helper()
	for _, agent := range []agenttest.Agent{agenttest.ClaudeCode(), agenttest.Codex()} {
		t.Run(agent.Label, func(t *testing.T) {
			agenttest.With(t, agent, func(s *agenttest.Session) {
				s.Write(".kelpie/rules/rules.yml", rules)
				s.Write("app.py", "print(old)\n")
				s.Commit()
				s.Install()
				body(s)
			})
		})
	}
}

func TestAHeredocIsCheckedAndHoldsTheStopUntilFixed(t *testing.T) {
	const rule = "{id: no-print, language: Python, severity: error, message: No printing., prompt: Log $A instead., " +
		"rule: {pattern: print($A)}}"
	withClaudeAndCodex(t, rule, func(s *agenttest.Session) {
		heard := s.Play(
			agenttest.Shell("cat >> app.py <<'EOF'\nprint(total)\nEOF"),
			agenttest.Say("All done."),
			agenttest.Shell("sed -i 's/print(total)/log(total)/' app.py"),
			agenttest.Say("Fixed."),
		)
		heard.HeardAfter(1, "Log total instead.")
		heard.HeardAfter(2, "you are not done")
		heard.NeverHeard("Log old instead.")
		if text, _ := s.Read("app.py"); len(heard.Requests) != 4 || text != "print(old)\nlog(total)\n" {
			s.Errorf("the agent made %d requests, want 4, and left %q\n%s", len(heard.Requests), text, heard)
		}
	})
}

// Codex runs commands in a sandbox, from which the receipt must still reach the hook.
func TestAReceiptLetsTheAgentFinish(t *testing.T) {
	withClaudeAndCodex(t, "{id: tests, task: {run: git grep -q ^tested}}", func(s *agenttest.Session) {
		s.Exec("kelpie", "trust", "--yes")
		// Codex's login shell resets PATH.
		program := strings.TrimSpace(s.Exec("sh", "-c", `realpath "$(command -v kelpie)"`))
		heard := s.Play(
			agenttest.Shell("echo 'tested = 1' >> app.py && git grep -q ^tested"),
			agenttest.Say("The tests pass."),
			agenttest.Shell(program+" task run tests"),
			agenttest.Say("They really do."),
		)
		heard.HeardAfter(2, "has no receipt")
		heard.HeardAfter(2, "it is at "+program)
		heard.HeardAfter(3, "tests passed")
		status := s.Exec("kelpie", "task", "status")
		if len(heard.Requests) != 4 || !strings.Contains(status, "Check tests passed") {
			s.Errorf("the agent made %d requests, want 4\n%s\n%s", len(heard.Requests), status, heard)
		}
	})
}
