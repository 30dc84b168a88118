package hook

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"kelpie/cmd/internal/agent"
	"kelpie/engine/conversation"
	"kelpie/rules"
)

func TestJudgingThatIsCutShortSaysSo(t *testing.T) {
	deny := conversation.Answer{Action: rules.Deny, Feedback: "No."}
	tests := []struct {
		name   string
		takes  time.Duration
		action rules.Action
		cut    bool
	}{
		{"in time", time.Second, rules.Deny, false},
		{"late, with what it had found", time.Minute + time.Second, rules.Deny, true},
		{"stuck", time.Hour, rules.NoAction, true},
	}
	for _, test := range tests {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			answer := within(time.Minute, func(context.Context) conversation.Answer {
				time.Sleep(test.takes)
				return deny
			})
			cut := strings.Contains(answer.Notice, "cut short")
			if answer.Action != test.action || cut != test.cut || time.Since(start) > time.Minute+grace {
				t.Errorf("%s: %+v after %v", test.name, answer, time.Since(start))
			}
			time.Sleep(test.takes)
		})
	}
}

func TestAPanicIsANotice(t *testing.T) {
	answer := within(time.Minute, func(context.Context) conversation.Answer { panic("oops") })
	if answer != (conversation.Answer{Notice: "kelpie: this step was not checked: it crashed: oops"}) {
		t.Errorf("%+v", answer)
	}
}

func TestOfHooksThatRaceExactlyOneAnswers(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	// The same command comes again, as it does from an agent that gives no call id.
	for _, command := range []string{"ls", "ls", "pwd", "ls"} {
		event := agent.Event{Agent: agent.Row(agent.Gemini), Moment: agent.BeforeTool}
		event.Call.Command = command
		var answers atomic.Int32
		var hooks sync.WaitGroup
		for _, from := range []string{"user", "project", "plugin"} {
			hooks.Go(func() {
				if !answeredElsewhere(&event, from) {
					answers.Add(1)
				}
			})
		}
		if hooks.Wait(); answers.Load() != 1 {
			t.Errorf("%s got %d answers", command, answers.Load())
		}
	}
}

func TestAClaimLapses(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		event := agent.Event{Agent: agent.Row(agent.Codex), Moment: agent.Stop}
		answeredElsewhere(&event, "user")
		time.Sleep(agent.Stop.Timeout())
		if answeredElsewhere(&event, "project") {
			t.Error("a hook that no longer runs still silences the other")
		}
	})
}
