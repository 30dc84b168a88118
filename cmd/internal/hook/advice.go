package hook

import (
	"strconv"

	"kelpie/cmd/internal/agent"
	"kelpie/engine/conversation"
	"kelpie/engine/state"
	"kelpie/rules"
)

// postponeAdvice keeps a warning about a tool call for after the call, where
// the agent would drop it before.
func postponeAdvice(event *agent.Event, answer conversation.Answer) conversation.Answer {
	if event.TakesAdviceEarly() || answer.Action >= rules.Ask || answer.Feedback == "" {
		return answer
	}
	if store, call := adviceSlot(*event); store.Postpone(call, answer.Feedback) != nil {
		answer.Notice = agent.Paragraphs(answer.Notice, answer.Feedback)
	}
	answer.Feedback = ""
	return answer
}

func withPostponedAdvice(event *agent.Event, answer conversation.Answer) conversation.Answer {
	if !event.TakesAdviceEarly() {
		store, call := adviceSlot(*event)
		answer.Feedback = agent.Paragraphs(answer.Feedback, store.Postponed(call))
	}
	return answer
}

// adviceSlot is the same before and after a call.
func adviceSlot(event agent.Event) (store state.Conversation, call string) {
	event.Moment = agent.AfterTool
	return state.Of(string(event.Agent), event.Conversation), strconv.FormatUint(fingerprint(&event), 16)
}
