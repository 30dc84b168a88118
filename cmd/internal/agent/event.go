package agent

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"kelpie/engine/source"
	"kelpie/engine/toolcall"
	"kelpie/rules/fspath"
)

// A Moment is a point in a conversation at which kelpie has a say.
type Moment int

// The moments. An event of any other kind is Ignored.
const (
	Ignored Moment = iota
	Start
	BeforeTool
	AfterTool
	Declined // a hook or the person refused the call, so it never ran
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
	Agent        *Agent
	Moment       Moment
	Conversation string
	Subagent     string        // which of the conversation's subagents is at work, if any
	Turn         string        // changes with each of the person's prompts, where the agent says
	Dir          string        // absolute
	Call         toolcall.Call // at BeforeTool, AfterTool and Declined
	Again        bool          // at Stop: a hook has already held this turn
	Waiting      bool          // at Stop: subagents are still at work, and will wake it

	name    string  // the agent's own name for the event
	replies replies // the agent's, less those that it would not take just now
}

// Unread is an event of the agent's that is good only for replying with a notice.
func (a *Agent) Unread() Event { return Event{Agent: a, replies: a.replies} }

// Timeout is how long the agent waits for the answer.
func (e *Event) Timeout() time.Duration { return cmp.Or(e.Agent.timeLimit, e.Moment.Timeout()) }

// Decode reads a payload that reached the agent's hook. event names it where the
// payload does not. With an error, the Event is still good for replying with a notice.
// It shares the payload's memory, so the caller must not change that afterwards.
func (a *Agent) Decode(event string, payload []byte) (Event, error) {
	payload = bytes.TrimPrefix(payload, []byte(source.BOM))
	root := gjson.Parse(unsafe.String(unsafe.SliceData(payload), len(payload)))
	if !root.IsObject() || !isJSON(payload) {
		return a.Unread(), errors.New("the payload is not a JSON object")
	}
	members := root.Map()
	e := a.sender(object{members, &a.keys}, event).Unread()
	fields := object{members, &e.Agent.keys}
	name := cmp.Or(fields.text(keyEvent), event)
	known, err := e.Agent.event(name)
	if err != nil {
		return e, err
	}
	e.name, e.Moment, e.Again = known.Name, known.Moment, fields.get(keyAgain).Bool()
	e.Conversation, e.Subagent, e.Dir = fields.text(keySession), fields.text(keySubagent), fields.text(keyDir)
	if e.Subagent == "" { // a subagent's turns are not the person's
		e.Turn = fields.text(keyTurn)
	}
	e.Waiting = slices.ContainsFunc(fields.get(keyBackground).Array(), func(task gjson.Result) bool {
		return among("subagent workflow teammate", task.Get("type").Str) // a shell's may be a server that never ends
	})
	used := use{agent: e.Agent, id: fields.text(keyCall), name: fields.text(keyTool), input: fields.get(keyInput)}
	used.failed = known.failed
	if e.Agent.adjust != nil {
		e.Agent.adjust(&e, fields, &used)
	}
	if known.Subagent && e.Subagent == "" {
		return e, fmt.Errorf("the %s payload names no subagent", name)
	}
	if e.Dir = fspath.Real(e.Dir); tooLong(e.Dir) {
		return e, errLongPath
	}
	if e.Moment != BeforeTool && e.Moment != AfterTool && e.Moment != Declined {
		return e, nil
	}
	if e.Call, err = used.call(e.Dir); err != nil {
		return e, fmt.Errorf("the %s payload %w", name, err)
	}
	if tooLong(e.Call.Dir) || slices.ContainsFunc(e.Call.Reads, tooLong) ||
		slices.ContainsFunc(e.Call.Writes, func(w toolcall.Write) bool { return tooLong(w.Path) || tooLong(w.From) }) {
		return e, errLongPath
	}
	e.Call.EndReported = slices.ContainsFunc(e.Agent.Events, func(event HookEvent) bool { return event.failed })
	// A failed command may have written files, but a failed edit has not.
	if used.failed && e.Moment == AfterTool && e.Call.Tool != toolcall.Shell {
		e.Moment = Ignored
	} else if e.Moment == AfterTool {
		e.Call.Plan = used.planUpdate(fields)
	}
	return e, nil
}

// Locate reads the conversation and its folder from any JSON of the agent's,
// such as what it gives a status line.
func (a *Agent) Locate(payload []byte) (conversation, dir string) {
	fields := object{gjson.ParseBytes(payload).Map(), &a.keys}
	return fields.text(keySession), fields.text(keyDir)
}

// isJSON bounds the depth, unlike gjson's own check.
func isJSON(text []byte) bool {
	return jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

var errLongPath = errors.New("it names a path of over 4,096 bytes")

func tooLong(path string) bool { return len(path) > fspath.MaxPath }

// idleEvents are the agents' events at which kelpie has nothing to judge, or
// that repeat one at which it has. Any other that is not in a row is unknown.
const idleEvents = `
	UserPromptSubmit UserPromptSubmitted UserPromptExpansion UserPromptTransformed PromptSubmit BeforeSubmitPrompt
	PreUserPrompt BeforeAgent BeforeAgentStart BeforeModel AfterModel BeforeToolSelection MessageDisplay
	AfterAgentResponse AfterAgentThought PostCascadeResponseWithTranscript PostToolBatch
	PermissionRequest PermissionDenied Elicitation ElicitationResult Notification ErrorOccurred AgentError
	PreCompact PostCompact PostCompaction PreCompress PreModelSwitch PostModelSwitch
	SessionEnd SessionShutdown SessionCreated AgentSettled AgentAbort Interrupt StopFailure StopCancelled TaskCancel
	SubagentStart SubagentStop TeammateIdle TaskCreated TaskCompleted TodoCreated TodoCompleted PreTaskExec PostTaskExec
	Setup InstructionsLoaded ConfigChange CwdChanged DirectoryAdded WorkspaceOpen
	WorktreeCreate WorktreeRemove PostSetupWorktree PreSkillShellCommand
	FileChanged PostFileCreate PostFileSave PostFileDelete AfterFileEdit AfterTabFileEdit BeforeTabFileRead
	AfterShellExecution AfterMCPExecution BeforeMCPExecution BeforeReadFile`

// event finds an event however the agent's dialects spell it.
func (a *Agent) event(name string) (HookEvent, error) {
	if name == "" {
		return HookEvent{}, errors.New("the payload does not name its event; pass --event")
	}
	for _, events := range [...][]HookEvent{a.Events, a.otherEvents} {
		for _, known := range events {
			if strings.EqualFold(bare(known.Name), bare(name)) {
				return known, nil
			}
		}
	}
	if among(idleEvents, bare(name)) {
		return HookEvent{}, nil
	}
	const format = "kelpie does not know %s's event %.60q; upgrade kelpie, or take its hook off that event"
	return HookEvent{}, fmt.Errorf(format, a.Title, name)
}

func bare(name string) string { return strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), ".", "") }

// among reports whether a name, in either letter case, is one of some words.
func among(words, name string) bool {
	for word := range strings.FieldsSeq(words) {
		if strings.EqualFold(word, name) {
			return true
		}
	}
	return false
}
