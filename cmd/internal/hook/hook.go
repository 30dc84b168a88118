// Package hook is the agents' door: one payload in, at most one reply out.
//
// Whatever goes wrong, the agent goes on and the person is told. Several agents
// block the tool when a hook exits with an error, so nothing here fails: a status
// other than 0 is only ever a reply, to an agent that reads no other.
package hook

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/tidwall/gjson"

	"kelpie/cmd/internal/agent"
	"kelpie/engine"
	"kelpie/engine/conversation"
	"kelpie/engine/judge"
	"kelpie/engine/stats"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
	"kelpie/rules/load"
)

// grace is how long the engine has to hand in what it found once its time is
// up, and then how long the reply has to reach the agent.
const grace = 5 * time.Second

// maxParse keeps a hook within a gigabyte. A file that needs more gets a notice, and `kelpie check` still reads it.
const maxParse = 512 << 20

// Run answers the payload on stdin, and returns the exit status. args follow "kelpie
// hook", and version is for the statistics. From here on, a crash of the process
// ends in a notice and exit status 0.
func Run(version string, args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	growStack(0)
	syntax.LimitMemory(maxParse)
	began := time.Now()
	event, from, err := receive(args, stdin)
	var answer conversation.Answer
	switch {
	case os.Getenv(judge.Marker) != "": // the agent is kelpie's own judge
		return 0
	case err != nil:
		answer = notChecked(err)
	case event.Moment != agent.Ignored:
		if event.Moment != agent.BeforeTool {
			postponeCollection()
		}
		answer = within(event.Timeout()-2*grace, func(ctx context.Context) conversation.Answer {
			if answeredElsewhere(&event, from) {
				return conversation.Answer{}
			}
			return consult(ctx, &event, version, began)
		})
	}
	out := event.Reply(answer)
	write(stdout, out.Stdout)
	write(stderr, out.Stderr)
	return out.Status
}

// postponeCollection lets the check of a long file end before the first collection, at 16 MB and not at 4.
func postponeCollection() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

func write(stream io.Writer, text string) {
	if text != "" {
		_, _ = io.WriteString(stream, text) // nobody is left to tell
	}
}

// receive reads the flags and the payload. from identifies this hook among
// those that one agent may run.
func receive(args []string, stdin io.Reader) (event agent.Event, from string, err error) {
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	name, eventName := flags.String("agent", "", ""), flags.String("event", "", "")
	settings := flags.String("from", "", "")
	err = flags.Parse(args)
	installed, unknown := agent.Named(agent.Name(*name))
	if unknown != nil {
		installed = agent.Row(agent.ClaudeCode) // whose notices most agents can show
	}
	event = installed.Unread()
	expectCrash(&event)
	payload, unread := readPayload(stdin)
	switch {
	case err != nil:
		return event, "", fmt.Errorf("%w; run kelpie install again", err)
	case flags.NArg() > 0:
		return event, "", fmt.Errorf("unexpected argument %q; run kelpie install again", flags.Arg(0))
	case *name == "":
		return event, "", errors.New("--agent is missing; run kelpie install again")
	case unknown != nil:
		return event, "", unknown
	case unread != nil:
		return event, "", fmt.Errorf("cannot read the payload: %w", unread)
	}
	if event, err = installed.Decode(*eventName, payload); event.Agent != installed {
		expectCrash(&event)
	}
	return event, *name + " " + *settings, err
}

func expectCrash(event *agent.Event) {
	out := event.Reply(notChecked(errors.New("it crashed")))
	surviveCrashes(out.Stdout, out.Stderr)
}

func readPayload(stdin io.Reader) ([]byte, error) {
	// Memory that is never written costs nothing, and growing would copy.
	payload := bytes.NewBuffer(make([]byte, 0, 256<<10))
	readPast := func(limit int) (bool, error) {
		_, err := payload.ReadFrom(io.LimitReader(stdin, int64(limit+1-payload.Len())))
		return payload.Len() > limit, err
	}
	over, err := readPast(rules.DefaultLimits.Payload)
	if over {
		// Only now are settings worth reading. Agents put cwd before the bulk.
		dir := fspath.Real(gjson.GetBytes(payload.Bytes(), "cwd").Str)
		limit := load.New("").Load(dir).Settings.Limits.Payload
		if over, err = readPast(limit); over {
			// An agent that cannot finish writing may drop the reply.
			_, _ = io.CopyN(io.Discard, stdin, 1<<30)
			return nil, bounded.TooLarge(limit, "limits.payload")
		}
	}
	return payload.Bytes(), err
}

func consult(ctx context.Context, event *agent.Event, version string, began time.Time) conversation.Answer {
	e := engine.New(engine.Options{Cache: true})
	ongoing := conversation.New(e, string(event.Agent.Name), event.Conversation)
	if ongoing.InTurn(event.Turn).ForSubagent(event.Subagent); !event.Agent.CanHold() {
		ongoing.WithoutHolds()
	}
	switch event.Moment {
	case agent.Start:
		defer ongoing.Log(event.Dir, stats.Start, version, began)
		return postponeAdvice(event, ongoing.Start(ctx, event.Dir))
	case agent.BeforeTool:
		defer ongoing.Log(event.Dir, stats.BeforeTool, version, began)
		return postponeAdvice(event, ongoing.BeforeTool(ctx, event.Call))
	case agent.AfterTool:
		defer ongoing.Log(event.Dir, stats.AfterTool, version, began)
		return withPostponedAdvice(event, ongoing.AfterTool(ctx, event.Call))
	case agent.Declined:
		ongoing.Declined(event.Call)
		return conversation.Answer{}
	default:
		if event.Waiting {
			ongoing.Waiting()
		}
		defer ongoing.Log(event.Dir, stats.Stop, version, began)
		return ongoing.Stop(ctx, event.Dir, event.Again)
	}
}

// within gives work a deadline. An agent that times a hook out takes its
// silence for a pass, so the hook gives up first, and says so.
func within(limit time.Duration, work func(context.Context) conversation.Answer) conversation.Answer {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	done := make(chan conversation.Answer, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- notChecked(fmt.Errorf("it crashed: %v", cause))
			}
		}()
		growStack(0)
		done <- work(ctx)
	}()
	var answer conversation.Answer
	select {
	case answer = <-done:
		if ctx.Err() == nil {
			return answer
		}
	case <-ctx.Done():
		select {
		case answer = <-done:
		case <-time.After(grace):
		}
	}
	late := fmt.Sprintf("kelpie: judging was cut short after %v, so some rules were not checked.", limit)
	answer.Notice = agent.Paragraphs(answer.Notice, late)
	return answer
}

// growStack grows the stack while it is shallow. Each copy of a deep one pages in the tables of all its functions.
//
//go:noinline
func growStack(index int) byte { //nolint:unparam // the result keeps the frame from being optimised away
	if index == 0 { // the frame counts though it is never touched
		return 0
	}
	var room [24 << 10]byte
	return room[index]
}

func notChecked(reason error) conversation.Answer {
	return conversation.Answer{Notice: fmt.Sprintf("kelpie: this step was not checked: %v", reason)}
}
