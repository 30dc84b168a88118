package lsp

import (
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"kelpie/engine/finding"
	"kelpie/rules"
	"kelpie/rules/yamltext"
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

func (s *server) tellf(level protocol.MessageType, format string, args ...any) {
	s.tell(level, "kelpie: "+fmt.Sprintf(format, args...))
}

func (s *server) tellOnce(level protocol.MessageType, message string) {
	s.mutex.Lock()
	news := s.told.isNews(message)
	s.mutex.Unlock()
	if news {
		s.tell(level, message)
	}
}

func (s *server) log(level protocol.MessageType, message string) {
	s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: level, Message: message})
}

// maxAnnounced is how many notices one message spells out. The log has them all.
const maxAnnounced = 3

func summarise(notices []finding.Notice, dir string) string {
	message := finding.Announce(notices[:min(len(notices), maxAnnounced)], dir)
	if more := len(notices) - maxAnnounced; more > 0 {
		message += fmt.Sprintf("\nkelpie: and %d more, which the server's log lists", more)
	}
	return message
}

// announce tells the user of the notices that they have not heard. While a rule file is open its faults are
// only diagnostics, since each key that mends it makes another.
func (s *server) announce(view *view, notices []finding.Notice) {
	if len(notices) == 0 {
		return
	}
	s.mutex.Lock()
	news := slices.DeleteFunc(slices.Clone(notices), func(notice finding.Notice) bool {
		typed := yamltext.IsYAML(notice.Place.File) && notice.Cause.Lasts() && notice.Cause != rules.Untrusted
		return !s.told.isNews(notice.Error()) || typed && s.openAt(notice.Place.File) != nil
	})
	s.mutex.Unlock()
	if len(news) > maxAnnounced || len(news) > 0 && s.client.Quiet {
		s.log(protocol.MessageTypeWarning, finding.Announce(news, view.home()))
	}
	if len(news) > 0 && !s.client.Quiet {
		s.tell(protocol.MessageTypeWarning, summarise(news, view.home()))
	}
}

// announceOthers announces a check's notices, but for those placed in the text itself.
func (s *server) announceOthers(snap *snapshot, checked *result) {
	s.announce(snap.view, slices.DeleteFunc(slices.Clone(checked.notices), snap.showsInText))
}
