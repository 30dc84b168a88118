package lsp

import (
	"context"
	"crypto/rand"
	"fmt"

	"go.lsp.dev/protocol"
)

// A progress shows the user how far some work has come. Without a token it does nothing.
type progress struct {
	server  *server
	token   protocol.ProgressToken
	percent uint32
}

// beginProgress uses the request's token or, if the work should be visible, one of the server's own.
func (s *server) beginProgress(
	ctx context.Context, token protocol.ProgressToken, visible bool, title string,
) *progress {
	if token == nil && visible && s.client.progress {
		own := protocol.String(rand.Text())
		params := &protocol.WorkDoneProgressCreateParams{Token: own}
		if _, err := s.conn.Call(ctx, protocol.MethodWindowWorkDoneProgressCreate, params, nil); err == nil {
			token = own
		}
	}
	p := &progress{server: s, token: token}
	p.send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Percentage: new(p.percent)})
	return p
}

func (p *progress) report(done, total int) {
	if percent := uint32(100 * done / max(total, 1)); percent > p.percent {
		p.percent = percent
		message := fmt.Sprintf("%d of %d files", done, total)
		p.send(&protocol.WorkDoneProgressReport{Kind: "report", Message: &message, Percentage: &percent})
	}
}

func (p *progress) end() { p.send(&protocol.WorkDoneProgressEnd{Kind: "end"}) }

func (p *progress) send(step any) {
	if p.token != nil {
		p.server.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: p.token, Value: encode(step)})
	}
}
