package lsp

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine"
	"kelpie/engine/author"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/yamltext"
)

// A document is what lasts from an editor's opening a text to its closing it.
type document struct {
	key    uri.URI // as the protocol package decodes it
	uri    uri.URI // as the client spells it
	onDisk bool

	turn chan struct{} // holds a token while tree, or a snapshot's result, is in use
	tree engine.Document

	stopScripts context.CancelFunc // guarded by the server's mutex
}

// A snapshot is a document at one moment, with the rules of that moment.
type snapshot struct {
	*document
	state
	stale  chan struct{}   // closed once it is replaced, or the document is closed
	result *finding.Result // nil until it is checked
}

// state is all that a snapshot's result depends on.
type state struct {
	version int32
	text    *mapper
	view    *view
	// scripted and judged come from earlier texts, and follow their lines.
	scripted, judged []finding.Finding
}

func (s *snapshot) project() *engine.Project { return s.view.ProjectOf(s.text.Path) }

// owner returns the project that reads rules, tests or settings from this text, or nil.
func (s *snapshot) owner() *engine.Project {
	if !yamltext.IsYAML(s.text.Path) {
		return nil
	}
	for _, dir := range append([]string{filepath.Dir(s.text.Path)}, s.view.roots()...) {
		if project := s.view.Project(dir); author.Owns(project, s.text.Path) {
			return project
		}
	}
	return nil
}

// placeOf returns where a person can read a rule, if it has a file at all.
func (s *snapshot) placeOf(rule *rules.Rule) (place, bool) {
	path, err := s.project().OnDisk(rule.Origin.File)
	start := protocol.Position{Line: uint32(max(rule.Origin.Line-1, 0))}
	return place{s.view.uriOf(path), protocol.Range{Start: start, End: start}}, err == nil && path != ""
}

// language is nil for a text that no grammar reads.
func (s *snapshot) language() *syntax.Language {
	return cmp.Or(s.project().Language(s.text.Path, s.text.Text), s.tree.Language)
}

// advance makes a document's next snapshot. The caller holds the mutex.
func (s *server) advance(doc *document, next state) *snapshot {
	if old := s.documents[doc.key]; old != nil {
		close(old.stale)
	}
	s.documents[doc.key] = &snapshot{document: doc, state: next, stale: make(chan struct{})}
	return s.documents[doc.key]
}

// latest returns a document's current snapshot, or nil once it is closed.
func (s *server) latest(doc *document) *snapshot {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if now := s.documents[doc.key]; now != nil && now.document == doc {
		return now
	}
	return nil
}

// check returns the snapshot's result, working it out once. It gives up with
// ErrContentModified if the snapshot goes stale before its turn comes.
func (s *snapshot) check(ctx context.Context) (*finding.Result, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-s.stale:
		return nil, protocol.ErrContentModified
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if s.result != nil {
		return s.result, nil
	}
	select {
	case <-s.stale:
		return nil, protocol.ErrContentModified
	default:
	}
	result := s.tree.Check(s.view.Engine, s.text.File)
	if owner := s.owner(); owner != nil {
		// What was wrong in the saved file gives way to what is wrong now.
		saved := func(notice finding.Notice) bool { return notice.Place.File == s.text.Path }
		result.Notices = append(slices.DeleteFunc(slices.Clone(result.Notices), saved), author.Review(ctx, s.view.Engine, owner, s.text.File)...)
	}
	if earlier := slices.Concat(s.scripted, s.judged); len(earlier) > 0 {
		withdrawn := func(found finding.Finding) bool { return s.project().Rule(found.Rule.ID) == nil }
		result.Findings = append(result.Findings, finding.Carry(slices.DeleteFunc(earlier, withdrawn), s.text.File)...)
		finding.Sort(result.Findings)
	}
	s.result = &result
	return s.result, nil
}

// checkText is check for a request, which only a change of text makes stale.
func (s *server) checkText(ctx context.Context, asked *snapshot) (*finding.Result, error) {
	for now := asked; now != nil && now.text == asked.text; now = s.latest(asked.document) {
		if result, err := now.check(ctx); result != nil || ctx.Err() != nil {
			return result, err
		}
	}
	return nil, protocol.ErrContentModified
}

// openParams keeps the URI as it was sent, which the protocol package would respell.
type openParams struct {
	TextDocument struct {
		URI        string `json:"uri"`
		LanguageID string `json:"languageId"`
		Version    int32  `json:"version"`
		Text       string `json:"text"`
	} `json:"textDocument"`
}

func (s *server) didOpen(params *openParams) task {
	item := params.TextDocument
	key, err := uri.Parse(item.URI)
	if err != nil {
		return func(context.Context) (any, error) { return nil, err }
	}
	doc := &document{key: key, uri: uri.URI(item.URI), turn: make(chan struct{}, 1), stopScripts: func() {}}
	path := pathOf(key)
	if doc.onDisk = path != ""; !doc.onDisk {
		path = filepath.Join(s.view.home(), "untitled")
		doc.tree.Language = languageOf(item.LanguageID)
	}
	delete(s.pushed, key)
	delete(s.pushed, doc.uri)
	if old := s.documents[key]; old != nil { // it was never closed
		old.stopScripts()
		defer func() { go old.free() }() // by when it is stale
	}
	opened := s.advance(doc, state{version: item.Version, text: newMapper(source.New(path, []byte(item.Text)), s.client.encoding), view: s.view})
	return func(ctx context.Context) (any, error) {
		// The watch comes first, so that no change after the first diagnostics is missed.
		s.inspect(opened.view, filepath.Dir(path))
		s.publish(ctx, opened)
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
	old := s.documents[params.TextDocument.URI]
	if old == nil {
		return nil
	}
	next := old.state
	next.version = params.TextDocument.Version
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangePartial:
			next.text = next.text.replace(next.text.spanOf(change.Range), change.Text)
		case *protocol.TextDocumentContentChangeWholeDocument:
			next.text = next.text.replace(source.Span{End: len(next.text.Text)}, change.Text)
		}
	}
	changed := s.advance(old.document, next)
	return func(ctx context.Context) (any, error) {
		s.publish(ctx, changed)
		return nil, nil
	}
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) task {
	closed := s.documents[params.TextDocument.URI]
	if closed == nil {
		return nil
	}
	delete(s.documents, closed.key)
	close(closed.stale)
	closed.stopScripts()
	if !s.client.pulls {
		s.pushed[closed.uri] = "whatever it showed while open"
		delete(s.view.scanned, closed.text.Path)
	}
	return effect(func() {
		s.publishClosed()
		closed.free()
	})
}

// free gives back the parser's memory, once any check under way has ended.
func (d *document) free() {
	d.turn <- struct{}{}
	defer func() { <-d.turn }()
	d.tree.Close()
}
