package agent

import (
	"encoding/json/jsontext"
	"strings"

	"kelpie/engine/conversation"
	"kelpie/rules"
)

// replies holds a form for each thing that an agent can be told, and "" for what it cannot.
//
// A form is members of the JSON object on stdout, or one of the constants below. In it,
// $TEXT is the JSON string of what is said, $BOTH that of feedback and notice together,
// and $EVENT the event's name. Filling one in takes no reflection, whose first use
// would cost a fresh process more than the rest of a hook.
type replies struct {
	deny, ask, hold string
	// Feedback that decides nothing: at the start, before a tool that may run, and after it.
	card, before, after string
	notice              string
}

const (
	plainText = "stdout"
	aside     = "stderr"
	exitTwo   = "exit 2" // with the text on stderr
	ownLine   = "\n"     // starts the form of an object that goes on a line before the reply
)

// Claude Code's forms, which most others have taken up.
const (
	specific     = `"hookSpecificOutput":{"hookEventName":"$EVENT",`
	nestedDeny   = specific + `"permissionDecision":"deny","permissionDecisionReason":$TEXT}`
	nestedAsk    = specific + `"permissionDecision":"ask","permissionDecisionReason":$TEXT}`
	nestedAdvice = specific + `"additionalContext":$TEXT}`
	block        = `"decision":"block","reason":$TEXT`
	message      = `"systemMessage":$TEXT`
)

// CanAsk reports whether the agent ever puts a hook's question to the person.
func (a *Agent) CanAsk() bool { return a.replies.ask != "" }

// CanHold reports whether a hook can keep the agent's turn open.
func (a *Agent) CanHold() bool { return a.replies.hold != "" }

// Hears reports whether the model can be given advice at a moment.
func (a *Agent) Hears(moment Moment) bool { return a.replies.advice(moment) != "" }

func (r *replies) advice(moment Moment) string {
	switch moment {
	case Start:
		return r.card
	case BeforeTool:
		return r.before
	case AfterTool:
		return r.after
	default: // at a stop, any word to the model would hold the turn open
		return ""
	}
}

// An Output is what a hook ends with. It is zero for a pass.
type Output struct {
	Stdout, Stderr string
	Status         int
}

// needsApproval follows a question that the agent cannot put to the person.
const needsApproval = "This needs the user's approval, which a hook cannot ask for here, so it was not done. " +
	"Tell the user what you want to do and why; if they approve, they can do it themselves. Do not try another way."

// Reply words an answer for the agent. Feedback that the model cannot hear goes to the person.
func (e *Event) Reply(answer conversation.Answer) Output {
	form := e.replies.advice(e.Moment)
	switch {
	case e.Moment == BeforeTool && answer.Action == rules.Ask && e.replies.ask != "":
		form = e.replies.ask
	case e.Moment == BeforeTool && answer.Action == rules.Ask:
		form, answer.Feedback = e.replies.deny, Paragraphs(answer.Feedback, needsApproval)
	case e.Moment == BeforeTool && answer.Action == rules.Deny:
		form = e.replies.deny
	case e.Moment == Stop && answer.Action == rules.Deny:
		form = e.replies.hold
	case answer.Feedback == "":
		form = ""
	}
	if form == "" {
		answer.Feedback, answer.Notice = "", Paragraphs(answer.Notice, answer.Feedback)
	}
	var out Output
	var members []string
	say := func(form, text string) {
		switch form {
		case "":
		case plainText:
			out.Stdout += text + "\n"
		case exitTwo:
			out.Status = 2
			fallthrough
		case aside:
			out.Stderr += text + "\n"
		default:
			both := Paragraphs(answer.Feedback, answer.Notice)
			filled := fill(strings.TrimPrefix(form, ownLine),
				"$EVENT", e.name, "$TEXT", quote(text), "$BOTH", quote(both))
			if strings.HasPrefix(form, ownLine) {
				out.Stdout += "{" + filled + "}\n"
			} else {
				members = append(members, filled)
			}
		}
	}
	say(form, answer.Feedback)
	if answer.Notice != "" {
		say(e.replies.notice, answer.Notice)
	}
	if members != nil {
		out.Stdout += "{" + strings.Join(members, ",") + "}\n"
	}
	return out
}

// fill replaces each placeholder with the text after it, and never looks into that text.
func fill(form string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(form) }

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // it mends invalid UTF-8, and says so
	return string(quoted)
}

// Paragraphs joins two texts, either of which may be empty.
func Paragraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return strings.TrimRight(first, "\n") + "\n\n" + second
}
