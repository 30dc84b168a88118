package agent

import "strings"

// claudeProbe lacks only the tool's name.
const claudeProbe = `{"session_id":"probe","cwd":$DIR,"tool_input":{"command":$COMMAND},"hook_event_name":`

// Probe is what the agent sends before it runs a shell command.
func (a *Agent) Probe(dir, command string) string {
	return fill(a.probe, "$DIR", quote(dir), "$COMMAND", quote(command))
}

// Denies reports whether the agent would take a hook's output for a denial whose reason holds a word.
func (a *Agent) Denies(out Output, word string) bool {
	if a.replies.deny == exitTwo {
		return out.Status == 2 && strings.Contains(out.Stderr, word)
	}
	reply := strings.TrimSpace(out.Stdout)
	if strings.HasPrefix(a.replies.notice, ownLine) {
		reply = reply[strings.LastIndexByte(reply, '\n')+1:]
	}
	decision, _, _ := strings.Cut(fill(a.replies.deny, "$EVENT", "PreToolUse"), "$TEXT")
	reason, denied := strings.CutPrefix(reply, "{"+decision)
	return out.Status == 0 && denied && isJSON([]byte(reply)) && strings.Contains(reason, word)
}
