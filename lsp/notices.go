package lsp

import (
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"kelpie/engine/finding"
)

// told remembers what the user has heard, so that they hear it once. What a
// reload does not bring up again is forgotten, and is news if it comes back.
type told struct{ now, before map[string]bool }

func (t *told) isNews(message string) bool {
	if t.now == nil {
		t.now = map[string]bool{}
	}
	known := t.now[message] || t.before[message]
	t.now[message] = true
	return !known
}

func (t *told) age() { t.now, t.before = nil, t.now }

func (s *server) tell(level protocol.MessageType, message string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: level, Message: message})
}

func (s *server) tellOnce(level protocol.MessageType, message string) {
	s.mutex.Lock()
	news := s.told.isNews(message)
	s.mutex.Unlock()
	if news {
		s.tell(level, message)
	}
}

// maxAnnounced is how many notices one message spells out. The log has them all.
const maxAnnounced = 3

// announce tells the user of the notices that they have not heard.
func (s *server) announce(view *view, notices []finding.Notice) {
	if len(notices) == 0 {
		return
	}
	s.mutex.Lock()
	news := slices.DeleteFunc(slices.Clone(notices), func(notice finding.Notice) bool { return !s.told.isNews(notice.Error()) })
	s.mutex.Unlock()
	if len(news) == 0 {
		return
	}
	message := finding.Announce(news[:min(len(news), maxAnnounced)], view.home())
	if more := len(news) - maxAnnounced; more > 0 {
		message += fmt.Sprintf("\nkelpie: and %d more, which the server's log lists", more)
		s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{
			Type: protocol.MessageTypeWarning, Message: finding.Announce(news, view.home()),
		})
	}
	s.tell(protocol.MessageTypeWarning, message)
}

// announceOthers announces a check's notices, but for those placed in the text
// itself: they are diagnostics, and change with each key that mends a rule.
func (s *server) announceOthers(snap *snapshot, result *finding.Result) {
	s.announce(snap.view, slices.DeleteFunc(slices.Clone(result.Notices), func(notice finding.Notice) bool {
		return notice.Place.File == snap.text.Path && notice.Place.Line > 0
	}))
}
