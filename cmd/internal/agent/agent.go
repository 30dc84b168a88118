// Package agent translates between each coding agent and the engine.
//
// An adapter turns a payload into an Event, and an Answer into the agent's own
// reply. It holds no policy and changes no file. No reply ever approves a tool
// call, since that would skip the person's own permission prompt.
package agent

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unsafe"

	"encoding/json/jsontext"

	"github.com/tidwall/gjson"

	"kelpie/engine/conversation"
	"kelpie/engine/source"
	"kelpie/engine/toolcall"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Name is what --agent takes.
type Name string

// The agents.
const (
	ClaudeCode Name = "claude-code"
	Codex      Name = "codex"
	Copilot    Name = "copilot"
	Gemini     Name = "gemini"
	Cursor     Name = "cursor"
	OpenCode   Name = "opencode"
	Pi         Name = "pi"
	BYZ        Name = "byz"
)

// Names lists every agent.
var Names = []Name{ClaudeCode, Codex, Copilot, Gemini, Cursor, OpenCode, Pi, BYZ}

// ParseName checks that text names an agent.
func ParseName(text string) (Name, error) {
	var known []string
	for _, name := range Names {
		if string(name) == text {
			return name, nil
		}
		known = append(known, string(name))
	}
	return "", rules.Unknown("agent", text, known)
}

// A Moment is a point in a conversation at which kelpie has a say.
type Moment int

// The moments. An event of any other kind is Ignored.
const (
	Ignored Moment = iota
	Start
	BeforeTool
	AfterTool
	Stop
)

// Timeout is how long an agent is told to wait for the hook. It leaves room
// for linters, and at a stop for a judge and the project's own checks.
func (m Moment) Timeout() time.Duration {
	if m == Stop {
		return 10 * time.Minute
	}
	return 2 * time.Minute
}

// An Event is a payload in words that are the same for every agent.
type Event struct {
	// Agent sent the payload. It is not the one that the hook was installed
	// for when an agent loads another's settings.
	Agent        Name
	Moment       Moment
	Conversation string
	Turn         string        // changes with each of the person's prompts, where the agent says
	Dir          string        // absolute
	Call         toolcall.Call // at BeforeTool and AfterTool
	Again        bool          // at Stop: a hook has already held this turn

	name   string // the agent's own name for the event
	canAsk bool   // the agent can put a question to the person
}

// An object is one level of a JSON object, read in a single pass because a
// payload holds whole files.
type object map[string]gjson.Result

// text returns the first of the keys that holds a string other than "".
func (o object) text(keys ...string) string {
	for _, key := range keys {
		if value := o[key].Str; value != "" {
			return value
		}
	}
	return ""
}

var errLongPath = errors.New("it names a path of over 4,096 bytes")

func tooLong(path string) bool { return len(path) > fspath.MaxPath }

// Decode reads a payload. event names it where the payload does not. With an
// error, the Event is still good for replying with a notice. The Event shares the
// payload's memory, so the caller must not change it afterwards.
func Decode(name Name, event string, payload []byte) (Event, error) {
	e := Event{Agent: name}
	payload = bytes.TrimPrefix(payload, []byte(source.BOM))
	root := gjson.Parse(unsafe.String(unsafe.SliceData(payload), len(payload)))
	// Unlike gjson's own check, this one bounds the depth.
	if !root.IsObject() || !jsontext.Value(payload).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		return e, errors.New("the payload is not a JSON object")
	}
	fields := object(root.Map())
	if e.name = cmp.Or(fields.text("hook_event_name", "type"), event); e.name == "" {
		return e, errors.New("the payload does not name its event; pass --event")
	}
	if name == ClaudeCode {
		e.Agent = sender(fields)
	}
	e.Conversation = fields.text("conversation_id", "session_id", "sessionId", "sessionID")
	if fields.text("agent_id") == "" { // a subagent's turns are not the person's
		e.Turn = fields.text("prompt_id", "turn_id")
	}
	e.Dir = fields.text("cwd")
	e.Again = fields["stop_hook_active"].Bool()

	var used use
	switch e.Agent {
	case ClaudeCode, Codex:
		used = e.decodeClaude(fields)
	case Copilot:
		used = e.decodeCopilot(fields)
	case Gemini:
		used = e.decodeGemini(fields)
	case Cursor:
		used = e.decodeCursor(fields)
	case OpenCode:
		used = e.decodeOpenCode(fields)
	case Pi, BYZ:
		used = e.decodePi(fields)
	}
	if e.Dir = fspath.Real(e.Dir); tooLong(e.Dir) {
		return e, errLongPath
	}
	if e.Moment != BeforeTool && e.Moment != AfterTool {
		return e, nil
	}
	var err error
	if e.Call, err = used.call(e.Dir); err != nil {
		return e, fmt.Errorf("the %s payload %w", e.name, err)
	}
	if tooLong(e.Call.Dir) || slices.ContainsFunc(e.Call.Reads, tooLong) ||
		slices.ContainsFunc(e.Call.Writes, func(w toolcall.Write) bool { return tooLong(w.Path) || tooLong(w.From) }) {
		return e, errLongPath
	}
	// A failed command may have written files, but a failed edit has not.
	if used.failed && e.Call.Tool != toolcall.Shell {
		e.Moment = Ignored
	}
	return e, nil
}

// sender tells Claude Code from the agents that also run its hooks. The
// environment cannot, since one agent may have started another.
func sender(fields object) Name {
	switch {
	case fields["cursor_version"].Exists():
		return Cursor
	case fields["timestamp"].Exists() && !fields["permission_mode"].Exists():
		return Copilot
	case fields["turn_id"].Exists(), strings.HasPrefix(filepath.Base(fields.text("transcript_path")), "rollout-"):
		return Codex // which installs Claude Code's plugins
	}
	return ClaudeCode
}

// TakesAdviceEarly reports whether the model can be told something before a
// tool that is allowed to run. If not, advice has to wait for the result.
func (e *Event) TakesAdviceEarly() bool {
	return e.Agent == ClaudeCode || e.Agent == Codex || e.Agent == Copilot
}

// needsApproval follows a question that the agent cannot put to the person.
const needsApproval = "This needs the user's approval, which a hook cannot ask for here, so it was not done. " +
	"Tell the user what you want to do and why; if they approve, they can do it themselves. Do not try another way."

// Reply words an answer for the agent. Both streams are empty for a pass.
func (e *Event) Reply(answer conversation.Answer) (stdout, stderr string) {
	switch {
	case e.Moment == BeforeTool && answer.Action == rules.Ask && !e.canAsk:
		answer.Action, answer.Feedback = rules.Deny, Paragraphs(answer.Feedback, needsApproval)
	case e.Moment == Stop && answer.Action != rules.Deny:
		// Any word to the model would hold the turn open.
		answer.Feedback, answer.Notice = "", Paragraphs(answer.Notice, answer.Feedback)
	}
	switch e.Agent {
	case Copilot:
		return e.replyCopilot(answer), ""
	case Gemini:
		return e.replyGemini(answer).line(), ""
	case Cursor:
		return e.replyCursor(answer)
	case OpenCode, Pi, BYZ:
		return e.replyPlugin(answer).line(), ""
	default:
		return e.replyClaude(answer).line(), ""
	}
}

// decides reports whether the answer keeps a tool from running unasked.
func (e *Event) decides(answer conversation.Answer) bool {
	return e.Moment == BeforeTool && answer.Action >= rules.Ask
}

// holds reports whether the answer keeps the turn open.
func (e *Event) holds(answer conversation.Answer) bool {
	return e.Moment == Stop && answer.Action == rules.Deny
}

// Paragraphs joins two texts, either of which may be empty.
func Paragraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return strings.TrimRight(first, "\n") + "\n\n" + second
}
