package lsp

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine/author"
	"kelpie/engine/finding"
	"kelpie/engine/notebook"
	"kelpie/engine/source"
)

// An agentRequest is the argument of the commands that hand work to an agent.
type agentRequest struct {
	Prompt    string  `json:"prompt"`
	Directory string  `json:"directory"` // that the prompt's paths start from
	URI       uri.URI `json:"uri"`
	// StartsAgent says that the command would start the user's agent, not just show the prompt.
	StartsAgent bool `json:"startsAgent"`
	// About is set if the agent will read a file. That must be saved, and the prompt written anew.
	About *topic `json:"about,omitzero"`
}

// A topic picks out a finding even after a save has fixed or formatted its file. The zero value is all of them.
type topic struct {
	Rule  string `json:"rule,omitzero"`
	Index int    `json:"index,omitzero"` // among the Count findings of that rule
	Count int    `json:"count,omitzero"`
	Code  string `json:"code,omitzero"`
}

func ofRule(findings []finding.Finding, id string) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(found finding.Finding) bool { return found.Rule.ID != id })
}

// bareCode is a finding's code, less what a formatter changes.
func bareCode(found *finding.Finding) string {
	const enough = 256
	code := bytes.Map(func(r rune) rune {
		if bytes.ContainsRune([]byte(" \t\r\n'\",;"), r) {
			return -1
		}
		return r
	}, found.Text())
	return string(bytes.ToValidUTF8(code[:min(len(code), enough)], nil))
}

func topicOf(found *finding.Finding, all []finding.Finding) *topic {
	same := ofRule(all, found.Rule.ID)
	index := slices.IndexFunc(same, func(other finding.Finding) bool {
		return other.File == found.File && other.Span == found.Span && other.Message == found.Message
	})
	return &topic{found.Rule.ID, index, len(same), bareCode(found)}
}

// pick returns the finding with the same code that is nearest in order. Failing that, one that
// was fixed in part still has its place in the order, provided that none went.
func (t *topic) pick(all []finding.Finding) (picked *finding.Finding) {
	same, nearest := ofRule(all, t.Rule), len(all)+t.Count
	for i := range same {
		if distance := max(i-t.Index, t.Index-i); distance < nearest && bareCode(&same[i]) == t.Code {
			picked, nearest = &same[i], distance
		}
	}
	if picked == nil && len(same) == t.Count && 0 <= t.Index && t.Index < t.Count {
		return &same[t.Index]
	}
	return picked
}

func (s *server) prompter(snap *snapshot) author.Prompter {
	prompter := author.Prompter{Dir: snap.project().Top, Program: s.Program, Untitled: !snap.onDisk}
	if snap.notebook {
		prompter.Cells = snap.texts()
	}
	return prompter
}

// writePrompt answers with the request for the file as it is saved now.
func (s *server) writePrompt(request agentRequest) task {
	return func(ctx context.Context) (any, error) {
		err := s.rewrite(ctx, &request)
		if err != nil && ctx.Err() == nil {
			err = jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
		}
		return &request, err
	}
}

// rewrite checks a request's file again, programs included, and words what is left. It fails if the editor's
// text is not the disk's, which is the one that an agent reads.
func (s *server) rewrite(ctx context.Context, request *agentRequest) error {
	if request.About == nil {
		return nil
	}
	for {
		s.mutex.Lock()
		snap, _ := s.find(request.URI)
		s.mutex.Unlock()
		if snap == nil {
			return errors.New("the file is no longer open")
		}
		if !snap.isSaved() {
			return errors.New("save the file first, since an agent reads it from disk")
		}
		s.openQueue.add(snap.path, changed, 0)
		if err := s.openQueue.wait(ctx, snap.path); err != nil {
			return err
		}
		now := s.latest(snap.document)
		if now == nil || !slices.Equal(now.parts, snap.parts) || !now.isSaved() {
			continue
		}
		checked, err := now.check(ctx)
		if errors.Is(err, protocol.ErrContentModified) {
			continue
		} else if err != nil {
			return err
		}
		findings := now.all(checked)
		if found := request.About.pick(findings); found != nil {
			request.Prompt = s.prompter(now).One(found)
		} else if request.About.Rule == "" && len(findings) > 0 {
			request.Prompt = s.prompter(now).All(findings)
		} else {
			return errors.New("that is fixed now, so nothing is left for an agent")
		}
		return nil
	}
}

// isSaved reports whether the disk holds the document's text, but for its line ends.
func (s *snapshot) isSaved() bool {
	file := readOrNil(s.path)
	if file == nil {
		return false
	}
	onDisk := []*source.File{file}
	if s.notebook && notebook.Is(s.path) {
		onDisk, _ = cellsOf(file, nil)
	} else if s.notebook || !utf8.Valid(file.Text) {
		return true // only the editor can read it
	}
	// The editor may take a cell with a magic line for another language, and leave it out.
	for _, text := range s.texts() {
		same := slices.IndexFunc(onDisk, func(saved *source.File) bool {
			return bytes.Equal(bytes.TrimRight(saved.Plain(), "\n"), bytes.TrimRight(text.Plain(), "\n"))
		})
		if same < 0 {
			return false
		}
		onDisk = onDisk[same+1:]
	}
	return true
}
