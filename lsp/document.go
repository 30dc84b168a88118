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
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/notebook"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/yamltext"
)

// A document is what lasts from an editor's opening a file or a notebook to its closing it.
type document struct {
	documentKey
	uri    uri.URI // as the client spells it
	path   string
	onDisk bool

	turn chan struct{} // holds a token while tree, or a snapshot's result, is in use
	tree check.Buffer

	// The server's sending lock guards these.
	published map[uri.URI]publication // by part
	status    status

	running bool // programs are at work on it; guarded by the server's mutex
}

// A documentKey tells documents apart. An editor may show one file both as a notebook and as text.
type documentKey struct {
	key      uri.URI // as the protocol package decodes it
	notebook bool
}

// A part is one text that the editor holds: the whole of a file, or one cell of a notebook.
type part struct {
	*mapper
	key, uri uri.URI
	version  int32
	other    bool // it is a cell that holds no Python
}

// A snapshot is a document at one moment, with the rules of that moment.
type snapshot struct {
	*document
	state
	stale  chan struct{} // closed once it is replaced, or the document is closed
	result *result       // nil until it is checked
}

// state is all that a snapshot's result depends on.
type state struct {
	parts []*part
	view  *view
	// The findings of these come from earlier texts, and follow their lines.
	ran    *run
	judged []finding.Finding
}

// A result is what was found in a snapshot.
type result struct {
	findings map[*part][]finding.Finding
	notices  []finding.Notice
}

func (s *snapshot) project() *engine.Project { return s.view.ProjectOf(s.path) }

// ignored reports whether kelpie check would pass over the file.
func (s *snapshot) ignored() bool { return s.onDisk && s.view.ignores(s.path) }

// code returns the parts that are checked.
func (s *snapshot) code() []*part {
	return slices.DeleteFunc(slices.Clone(s.parts), func(p *part) bool { return p.other })
}

func (s *snapshot) texts() (texts []*source.File) {
	for _, p := range s.code() {
		texts = append(texts, p.File)
	}
	return texts
}

// text is the document as the engine checks it.
func (s *snapshot) text() *source.File {
	if s.notebook {
		return notebook.Join(s.path, s.texts()).File
	}
	return s.parts[0].File
}

// A coverage says which costs of rule a document has.
type coverage struct{ text, programs, model bool }

func (s *snapshot) coverage() coverage {
	if s.ignored() {
		return coverage{}
	}
	return coverage{
		text:     s.view.coversText(s.text(), s.tree.Language),
		programs: s.onDisk && s.view.covers(s.path, check.Program),
		model:    s.view.covers(s.path, check.Model),
	}
}

// owner returns the project that reads rules, tests or settings from this text, or nil.
func (s *snapshot) owner() *engine.Project {
	if !yamltext.IsYAML(s.path) {
		return nil
	}
	for _, dir := range append([]string{filepath.Dir(s.path)}, s.view.roots()...) {
		if project := s.view.Project(dir); author.Owns(project, s.path) {
			return project
		}
	}
	return nil
}

// placeOf returns where a person can read a rule, if it has a file at all.
func (s *snapshot) placeOf(rule *rules.Rule) (place, bool) {
	path, err := s.project().OnDisk(rule.Origin.File)
	return s.view.lineOf(path, rule.Origin.Line), err == nil && path != ""
}

// language is nil for a text that no grammar reads.
func (s *snapshot) language(p *part) *syntax.Language {
	return cmp.Or(s.project().Language(s.path, p.Text), s.tree.Language)
}

// advance makes a document's next snapshot. The caller holds the mutex.
func (s *server) advance(doc *document, next state) *snapshot {
	if old := s.documents[doc.documentKey]; old != nil {
		close(old.stale)
	}
	s.documents[doc.documentKey] = &snapshot{document: doc, state: next, stale: make(chan struct{})}
	return s.documents[doc.documentKey]
}

// latest returns a document's current snapshot, or nil once it is closed.
func (s *server) latest(doc *document) *snapshot {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if now := s.documents[doc.documentKey]; now != nil && now.document == doc {
		return now
	}
	return nil
}

// find returns the open text that has a URI, or nils. The caller holds the mutex.
func (s *server) find(key uri.URI) (*snapshot, *part) {
	if snap := s.documents[documentKey{key: key}]; snap != nil {
		return snap, snap.parts[0]
	}
	for _, snap := range s.documents {
		if cell := snap.part(key); cell != nil {
			return snap, cell
		}
	}
	return nil, nil
}

// part returns nil for a cell that is gone.
func (s *snapshot) part(key uri.URI) *part {
	if i := slices.IndexFunc(s.parts, func(p *part) bool { return p.key == key }); i >= 0 {
		return s.parts[i]
	}
	return nil
}

// openAt returns the documents of a file. The caller holds the mutex.
func (s *server) openAt(path string) (open []*snapshot) {
	for _, snap := range s.documents {
		if snap.onDisk && snap.path == path {
			open = append(open, snap)
		}
	}
	return open
}

// amend changes the state of a document that is still open, and shows the outcome.
func (s *server) amend(ctx context.Context, doc *document, change func(*state)) {
	s.mutex.Lock()
	now := s.documents[doc.documentKey]
	if now == nil || now.document != doc {
		s.mutex.Unlock()
		return
	}
	next := now.state
	change(&next)
	now = s.advance(doc, next)
	s.mutex.Unlock()
	s.refresh(ctx, now)
}

// check returns the snapshot's result, working it out once. It gives up with
// ErrContentModified if the snapshot goes stale before its turn comes.
func (s *snapshot) check(ctx context.Context) (*result, error) {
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
	checked := &result{findings: map[*part][]finding.Finding{}}
	if !s.ignored() {
		code := s.code()
		split, notices := s.checkTexts(s.texts(), &s.tree, s.earlier())
		for i, findings := range split {
			checked.findings[code[i]] = findings
		}
		checked.notices = notices
	}
	if owner := s.owner(); owner != nil {
		// What was wrong in the saved file gives way to what is wrong now.
		saved := func(notice finding.Notice) bool { return notice.Place.File == s.path }
		checked.notices = slices.DeleteFunc(slices.Clone(checked.notices), saved)
		checked.notices = append(checked.notices, author.Review(ctx, s.view.Engine, owner, s.text())...)
	}
	s.result = checked
	return checked, nil
}

// checkTexts returns the findings in each of some texts that stand for the document's code, with those of
// earlier whose lines are still there.
func (s *snapshot) checkTexts(
	texts []*source.File, tree *check.Buffer, earlier []finding.Finding,
) ([][]finding.Finding, []finding.Notice) {
	checkOne := func(file *source.File) finding.Result {
		found := s.view.checkText(file, tree)
		if len(earlier) > 0 {
			found.Findings = append(found.Findings, finding.Carry(earlier, file)...)
			finding.Sort(found.Findings)
		}
		return found
	}
	if !s.notebook {
		found := checkOne(texts[0])
		return [][]finding.Finding{found.Findings}, found.Notices
	}
	code := notebook.Join(s.path, texts)
	found := checkOne(code.File)
	return code.Split(found.Findings, texts), found.Notices
}

// earlier returns what programs and models found, by the rules that are still in force.
func (s *snapshot) earlier() []finding.Finding {
	earlier := s.judged
	if s.ran != nil && s.notebook {
		earlier = slices.Concat(inJoinedCells(s.ran.Findings), earlier)
	} else if s.ran != nil {
		earlier = slices.Concat(s.ran.Findings, earlier)
	}
	return slices.DeleteFunc(slices.Clone(earlier), func(found finding.Finding) bool {
		return s.project().Rule(found.Rule.ID) == nil
	})
}

// all returns the findings of every part, in order.
func (s *snapshot) all(checked *result) (findings []finding.Finding) {
	for _, p := range s.parts {
		findings = append(findings, checked.findings[p]...)
	}
	return findings
}

// checkPart is check for a request about one part, which only a change of that part makes stale.
func (s *server) checkPart(ctx context.Context, asked *snapshot, p *part) (*snapshot, *result, error) {
	for now := asked; now != nil && now.part(p.key) == p; now = s.latest(asked.document) {
		if checked, err := now.check(ctx); checked != nil || ctx.Err() != nil {
			return now, checked, err
		}
	}
	return nil, nil, protocol.ErrContentModified
}

// free gives back the parser's memory, once any check under way has ended.
func (d *document) free() {
	d.turn <- struct{}{}
	defer func() { <-d.turn }()
	d.tree.Close()
}
