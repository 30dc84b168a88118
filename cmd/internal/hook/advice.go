package hook

import (
	"os"
	"path/filepath"
	"strconv"

	"kelpie/cmd/internal/agent"
	"kelpie/engine"
	"kelpie/engine/disk"
	"kelpie/rules"
)

// postponeAdvice keeps a warning about a tool call for after the call, where
// the agent would drop it before.
func postponeAdvice(event *agent.Event, answer engine.Answer) engine.Answer {
	if event.TakesAdviceEarly() || answer.Action >= rules.Ask || answer.Feedback == "" {
		return answer
	}
	if disk.WritePrivate(advicePath(event), []byte(answer.Feedback)) != nil {
		answer.Notice = agent.Paragraphs(answer.Notice, answer.Feedback)
	}
	answer.Feedback = ""
	return answer
}

func withPostponedAdvice(event *agent.Event, answer engine.Answer) engine.Answer {
	if event.TakesAdviceEarly() {
		return answer
	}
	path := advicePath(event)
	if advice, err := os.ReadFile(path); err == nil && os.Remove(path) == nil {
		answer.Feedback = agent.Paragraphs(answer.Feedback, string(advice))
	}
	return answer
}

func advicePath(event *agent.Event) string {
	after := *event
	after.Moment = agent.AfterTool
	return filepath.Join(rules.StateHome(), "advice", strconv.FormatUint(fingerprint(&after), 16))
}
