package lsp

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"kelpie/engine"
	"kelpie/engine/finding"
	"kelpie/engine/trust"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// confirm asks the person, and goes on only if they agree. Without an answer it says what to run instead.
// It does not wait, since Emacs answers only after its own request ends.
func (s *server) confirm(question, agree, otherwise string, then func()) {
	s.background("asking", func() {
		var chosen *protocol.MessageActionItem
		_, err := s.conn.Call(s.ctx, protocol.MethodWindowShowMessageRequest, &protocol.ShowMessageRequestParams{
			Type: protocol.MessageTypeWarning, Message: question,
			Actions: []protocol.MessageActionItem{{Title: agree}, {Title: "Cancel"}},
		}, &chosen)
		if err != nil {
			s.tell(protocol.MessageTypeInfo, "kelpie: this editor cannot ask you; run `"+otherwise+"` in a terminal")
		} else if chosen != nil && chosen.Title == agree {
			then()
		}
	})
}

// untrusted returns what some projects' rules would run, and may not yet.
func untrusted(projects ...*engine.Project) (requests []*trust.Request) {
	seen := map[*rules.Rule]bool{}
	for _, project := range projects {
		for _, rule := range project.Rules {
			if seen[rule] {
				continue
			}
			seen[rule] = true
			if request := trust.Examine(project.Set, rule); request.Err() != nil {
				requests = append(requests, request)
			}
		}
	}
	return requests
}

// trust shows what the rules of a folder would run. Consent is to what was shown, whatever changes meanwhile.
func (s *server) trust(at place) task {
	dir, view := pathOf(at.URI), s.view
	if s.client.Restricted || dir == "" {
		return refuse("rules can be trusted only in a folder that the editor trusts")
	}
	return func(ctx context.Context) (any, error) {
		here := view.Project(dir)
		requests := untrusted(append(view.Nested(ctx, here.Top), here)...)
		if len(requests) == 0 {
			s.tell(protocol.MessageTypeInfo, "kelpie: no rule here awaits trust")
			s.watcher.poke()
			return nil, nil
		}
		question := "Let these commands run as you, in the editor, hooks and checks?\n"
		for _, request := range requests {
			file := finding.OneLine(fspath.Relative(here.Top, request.Rule.Origin.File))
			question += fmt.Sprintf("\n%s (%s)\n%s", finding.OneLine(request.Rule.ID), file, request.Terms())
		}
		s.confirm(strings.TrimSpace(question), "Trust and Run", "kelpie trust", func() {
			defer s.rulesChanged()
			for _, request := range requests {
				if err := request.Grant(); err != nil {
					s.tellf(protocol.MessageTypeError, "the consent was not recorded: %v", err)
					return
				}
			}
		})
		return nil, nil
	}
}

// setUp gives a folder its first rules, once the person has seen what that writes.
func (s *server) setUp(at place) task {
	dir := pathOf(at.URI)
	if s.SetUp == nil || dir == "" {
		return refuse("kelpie can be set up only in a folder")
	}
	failed := func(err error) { s.tellf(protocol.MessageTypeError, "nothing was set up: %v", err) }
	return func(ctx context.Context) (any, error) {
		plan, err := s.SetUp(ctx, dir, true)
		if err != nil {
			failed(err)
			return nil, nil
		}
		question := fmt.Sprintf("Set kelpie up in %s?\n\n%s", finding.OneLine(dir), strings.TrimSpace(plan))
		s.confirm(question, "Set Up", "kelpie init", func() {
			done, err := s.SetUp(s.ctx, dir, false)
			if err != nil {
				failed(err)
				return
			}
			s.rulesChanged()
			s.log(protocol.MessageTypeInfo, done)
			s.tell(protocol.MessageTypeInfo, "kelpie is set up. `kelpie install` holds your agents to the same rules.")
		})
		return nil, nil
	}
}
