package lsp

import (
	"context"
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules/fspath"
)

// An item is a text as the editor opens it. It keeps the URI as it was sent, which the protocol package would respell.
type item struct {
	URI        string `json:"uri"`
	LanguageID string `json:"languageId"`
	Version    int32  `json:"version"`
	Text       string `json:"text"`
}

type openParams struct {
	TextDocument item `json:"textDocument"`
}

func (s *server) didOpen(params *openParams) task {
	opened := params.TextDocument
	doc, err := s.newDocument(opened.URI, false)
	if err != nil {
		return fail(err)
	}
	if !doc.onDisk {
		doc.tree.Language = languageOf(opened.LanguageID)
	}
	return s.open(doc, []*part{s.newPart(doc, doc.key, opened)})
}

func (s *server) newDocument(location string, notebook bool) (*document, error) {
	key, err := uri.Parse(location)
	if err != nil {
		return nil, err
	}
	doc := &document{
		documentKey: documentKey{key, notebook}, uri: uri.URI(location), path: pathOf(key),
		turn: make(chan struct{}, 1),
	}
	if doc.onDisk = doc.path != ""; !doc.onDisk {
		if doc.path = filepath.Join(s.view.home(), "untitled"); notebook {
			doc.path += ".ipynb"
		}
	}
	return doc, nil
}

func (s *server) newPart(doc *document, key uri.URI, opened item) *part {
	text := newMapper(source.New(doc.path, []byte(opened.Text)), s.client.encoding)
	return &part{mapper: text, key: key, uri: uri.URI(opened.URI), version: opened.Version}
}

func (s *server) open(doc *document, parts []*part) task {
	var unclosed task
	if old := s.documents[doc.documentKey]; old != nil {
		unclosed = s.close(old)
	}
	s.shown.opened(parts...)
	opened := s.advance(doc, state{parts: parts, view: s.view, ran: s.runs[doc.path]})
	return func(ctx context.Context) (any, error) {
		// The watch comes first, so that no change after the first diagnostics is missed.
		s.inspect(opened.view, filepath.Dir(doc.path))
		s.publish(ctx, opened)
		if doc.onDisk {
			s.openQueue.add(doc.path, outdated, 0)
		}
		if unclosed != nil {
			return unclosed(ctx)
		}
		s.publishClosed() // which may have shown the file under another name
		return nil, nil
	}
}

// pathOf returns the real path of a file URI, and "" for any other. Neovim
// names a buffer that has no file "file://".
func pathOf(location uri.URI) string {
	if path := location.FsPath(); location.IsFile() && filepath.Dir(path) != path {
		return fspath.Real(path)
	}
	return ""
}

// languageOf returns the language that the protocol calls id, or nil. Only a text
// without a file goes by it: a file's findings must be those of kelpie check.
func languageOf(id string) *syntax.Language {
	switch id {
	case "typescriptreact":
		id = "tsx"
	case "javascriptreact":
		id = "jsx"
	case "shellscript":
		id = "bash"
	}
	if language, err := syntax.Named(id); err == nil {
		return language
	}
	return syntax.ForFile("untitled."+id, nil)
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) task {
	old := s.documents[documentKey{key: params.TextDocument.URI}]
	if old == nil {
		return nil
	}
	next := old.state
	next.parts = []*part{old.parts[0].edited(params.TextDocument.Version, params.ContentChanges)}
	changed := s.advance(old.document, next)
	return func(ctx context.Context) (any, error) {
		s.publish(ctx, changed)
		return nil, nil
	}
}

func (p part) edited(version int32, changes []protocol.TextDocumentContentChangeEvent) *part {
	p.version = version
	for _, change := range changes {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangePartial:
			p.mapper = p.replace(p.spanOf(change.Range), change.Text)
		case *protocol.TextDocumentContentChangeWholeDocument:
			p.mapper = p.replace(source.Span{End: len(p.Text)}, change.Text)
		}
	}
	return &p
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) task {
	return s.save(s.documents[documentKey{key: params.TextDocument.URI}])
}

// save cuts short the programs that are at work on the text before.
func (s *server) save(snap *snapshot) task {
	if snap == nil || !snap.onDisk {
		return nil
	}
	if s.watcher.matters(snap.path, true) {
		s.watcher.poke()
	}
	s.changedOnDisk(snap.path)
	s.openQueue.interrupt(snap.path)
	s.openQueue.add(snap.path, saved, 0)
	return nil
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) task {
	return s.close(s.documents[documentKey{key: params.TextDocument.URI}])
}

func (s *server) close(closed *snapshot) task {
	if closed == nil {
		return nil
	}
	delete(s.documents, closed.documentKey)
	close(closed.stale)
	s.shown.closed(closed.parts...)
	switch {
	case !closed.onDisk:
	case !s.following && s.openAt(closed.path) == nil:
		s.openQueue.interrupt(closed.path)
		delete(s.runs, closed.path)
	case !s.client.watches:
		s.changedOnDisk(closed.path)
	}
	return effect(func() {
		s.publishClosed()
		closed.free()
	})
}
