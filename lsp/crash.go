package lsp

import (
	"errors"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"kelpie/engine/finding"
	"kelpie/engine/syntax"
)

// A crash is a grammar's, in C. Memory may be damaged then, so the server ends and the editor starts another.
type crash struct {
	happened chan struct{}
	culprit  chan finding.Notice // about the file that was being parsed
}

func expectCrash() crash {
	c := crash{make(chan struct{}), make(chan finding.Notice, 1)}
	syntax.StopAtCrash(func() { close(c.happened) })
	return c
}

// note looks through a check's notices for the culprit.
func (c crash) note(notices []finding.Notice) {
	for _, notice := range notices {
		if strings.Contains(notice.Message, syntax.Crashed) {
			select {
			case c.culprit <- notice:
			default:
			}
		}
	}
}

// reportCrash names the file if it can, since the next server would crash on it too.
func (s *server) reportCrash() error {
	cause := "the parser crashed"
	select {
	case notice := <-s.crash.culprit:
		cause = finding.OneLine(notice.Error())
	case <-time.After(lastWork):
	}
	s.tellf(protocol.MessageTypeError, "the server stops: %s", cause)
	return errors.New(cause)
}
