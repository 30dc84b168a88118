package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// A session sends hooks as Claude Code does.
type session struct {
	id, turn, dir string
	subagent      string
	env           []string
}

// A reply is what a hook said.
type reply struct{ decision, feedback, notice string }

type fields = map[string]any

func (s session) command(event string, extra fields) *exec.Cmd {
	payload := fields{"session_id": s.id, "prompt_id": s.turn, "cwd": s.dir, "hook_event_name": event}
	if s.subagent != "" {
		payload["agent_id"] = s.subagent
		own := map[string]string{"SessionStart": "SubagentStart", "Stop": "SubagentStop"}
		payload["hook_event_name"] = cmp.Or(own[event], event)
	}
	maps.Copy(payload, extra)
	text, _ := json.Marshal(payload) // only strings and maps are in it
	cmd := exec.CommandContext(context.Background(), "kelpie", "hook", "--agent", "claude-code")
	cmd.Dir, cmd.Env, cmd.Stdin = os.TempDir(), s.env, strings.NewReader(string(text))
	return cmd
}

func (s session) send(event string, extra fields) (reply, error) {
	out, err := s.command(event, extra).Output()
	if err != nil || len(out) == 0 {
		return reply{}, err
	}
	var said struct {
		Decision, Reason, SystemMessage string
		HookSpecificOutput              struct{ PermissionDecision, PermissionDecisionReason, AdditionalContext string }
	}
	err = json.Unmarshal(out, &said)
	specific := said.HookSpecificOutput
	return reply{said.Decision + specific.PermissionDecision, said.Reason + specific.PermissionDecisionReason +
		specific.AdditionalContext, said.SystemMessage}, err
}

func shellCall(line string) fields {
	id := fmt.Sprint(crc32.ChecksumIEEE([]byte(line)))
	return fields{"tool_name": "Bash", "tool_use_id": id, "tool_input": fields{"command": line}}
}

// write sends the hook before a Write, and makes it unless that objects. The hook
// after it leaves out the old text, as most agents' do.
func (s session) write(path, text string) (reply, error) {
	call := fields{"tool_name": "Write", "tool_use_id": path, "tool_input": fields{"file_path": path, "content": text}}
	before, err := s.send("PreToolUse", call)
	if err != nil || before.decision != "" {
		return before, err
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		return reply{}, err
	}
	after, err := s.send("PostToolUse", call)
	after.notice = before.notice + after.notice
	return after, err
}

// agent plays one step of the conversation $SESSION, in the turn $TURN and as $SUBAGENT,
// if any. It prints the decision and the feedback on stdout, and the person's notice on stderr.
//
//	agent start | stop | again
//	agent write FILE LINE...
//	agent plan STATUS:STEP...
//	agent before LINE, then the script makes the line's changes, then agent after
func agent(ts *testscript.TestScript, _ bool, args []string) {
	s := session{id: cmp.Or(ts.Getenv("SESSION"), "first"), turn: ts.Getenv("TURN"), dir: ts.MkAbs("."),
		env: homeVariables(ts.Getenv("HOME"))}
	for _, name := range []string{"PATH", "TMPDIR", "XDG_STATE_HOME"} {
		s.env = append(s.env, name+"="+ts.Getenv(name))
	}
	s.subagent = ts.Getenv("SUBAGENT")
	var said reply
	var err error
	switch pending := "PENDING_" + s.id; args[0] {
	case "start":
		said, err = s.send("SessionStart", nil)
	case "stop", "again":
		said, err = s.send("Stop", fields{"stop_hook_active": args[0] == "again"})
	case "write":
		said, err = s.write(ts.MkAbs(args[1]), strings.Join(args[2:], "\n")+"\n")
	case "before":
		time.Sleep(12 * time.Millisecond) // files get their times from a clock that ticks slowly
		ts.Setenv(pending, args[1])
		said, err = s.send("PreToolUse", shellCall(args[1]))
	case "after":
		said, err = s.send("PostToolUse", shellCall(cmp.Or(strings.Join(args[1:], " "), ts.Getenv(pending))))
	case "plan":
		todos := []fields{}
		for _, step := range args[1:] {
			status, text, _ := strings.Cut(step, ":")
			todos = append(todos, fields{"content": text, "status": status})
		}
		input := fields{"todos": todos}
		said, err = s.send("PostToolUse", fields{"tool_name": "TodoWrite", "tool_input": input})
	default:
		ts.Fatalf("unknown step %q", args[0])
	}
	ts.Check(err)
	fmt.Fprint(ts.Stdout(), strings.TrimSpace(said.decision+"\n"+said.feedback))
	fmt.Fprint(ts.Stderr(), said.notice)
}

// commit commits everything in the working folder, which it first makes a repository if need be.
func commit(ts *testscript.TestScript, _ bool, _ []string) {
	if _, err := os.Stat(ts.MkAbs(".git")); err != nil {
		ts.Check(ts.Exec("git", "init", "--quiet", "--initial-branch=main"))
	}
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message=Work"))
}
