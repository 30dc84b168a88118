package hook

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"kelpie/cmd/internal/agent"
	"kelpie/engine/conversation"
	"kelpie/engine/state"
	"kelpie/rules"
)

// postponeAdvice keeps the card, or a warning about a tool call, for after a
// call, where the agent would drop it now.
func postponeAdvice(event *agent.Event, answer conversation.Answer) conversation.Answer {
	if event.Agent.Hears(event.Moment) || answer.Action >= rules.Ask || answer.Feedback == "" {
		return answer
	}
	if slotFor(event, event.Moment).put(answer.Feedback) == nil {
		answer.Feedback = ""
	}
	return answer
}

func withPostponedAdvice(event *agent.Event, answer conversation.Answer) conversation.Answer {
	for _, moment := range [...]agent.Moment{agent.BeforeTool, agent.Start} {
		if !event.Agent.Hears(moment) {
			answer.Feedback = agent.Paragraphs(answer.Feedback, slotFor(event, moment).take())
		}
	}
	return answer
}

// A slot holds advice from one hook for a later one. Advice may quote a command line,
// and that may hold a token, so it is encrypted with a key made from the call: the
// later hook is given the call again, and the disk never is.
type slot struct {
	store state.Conversation
	key   [sha256.Size]byte
}

func slotFor(event *agent.Event, moment agent.Moment) slot {
	return slot{
		store: state.Of(string(event.Agent.Name), event.Conversation),
		key:   sha256.Sum256([]byte(strings.Join(identity(event, moment), "\x00"))),
	}
}

func (s slot) name() string {
	digest := sha256.Sum256(s.key[:])
	return hex.EncodeToString(digest[:8])
}

func (s slot) cipher() cipher.AEAD {
	block, _ := aes.NewCipher(s.key[:]) // both fail only on a key of another size
	sealer, _ := cipher.NewGCMWithRandomNonce(block)
	return sealer
}

func (s slot) put(advice string) error {
	return s.store.Postpone(s.name(), hex.EncodeToString(s.cipher().Seal(nil, nil, []byte(advice), nil)))
}

// take returns what put kept, once.
func (s slot) take() string {
	sealed, _ := hex.DecodeString(s.store.Postponed(s.name()))
	if len(sealed) == 0 {
		return ""
	}
	advice, _ := s.cipher().Open(nil, nil, sealed, nil) // what was damaged gives nothing
	return string(advice)
}
