package lsp

import (
	"time"

	"go.lsp.dev/uri"

	"kelpie/engine/conversation"
)

// methodTask gives a client that shows the status the words of `kelpie task status --line`, for a workspace folder.
const methodTask = "kelpie/task"

type taskParams struct {
	URI  uri.URI `json:"uri"`
	Line string  `json:"line"`
}

// reportTasks sends each folder's line whenever it changes. It polls, since the line also changes with the
// time alone, and a look at an unchanged one costs a few system calls.
func (s *server) reportTasks() {
	sent := map[folder]string{}
	for tick := time.Tick(time.Second); s.ctx.Err() == nil; {
		view := s.currentView()
		for _, folder := range view.folders {
			if line := conversation.StatusLine(s.ctx, view.Engine, folder.real, "", ""); line != sent[folder] {
				sent[folder] = line
				s.notify(methodTask, &taskParams{uri.File(folder.given), line})
			}
		}
		select {
		case <-tick:
		case <-s.ctx.Done():
		}
	}
}
