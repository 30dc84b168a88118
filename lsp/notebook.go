package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine/finding"
	"kelpie/engine/notebook"
	"kelpie/engine/source"
)

// notebookSync asks for the cells that kelpie check reads.
func notebookSync() *protocol.NotebookDocumentSyncOptions {
	return &protocol.NotebookDocumentSyncOptions{
		Save: new(true),
		NotebookSelector: []protocol.NotebookSelector{&protocol.NotebookDocumentFilterWithCells{
			Notebook: protocol.String("jupyter-notebook"), Cells: []protocol.NotebookCellLanguage{{Language: "python"}},
		}},
	}
}

type cell struct {
	Kind     protocol.NotebookCellKind `json:"kind"`
	Document uri.URI                   `json:"document"`
}

// notebookParams are those of all four notifications, with URIs as they were sent.
type notebookParams struct {
	Notebook struct {
		URI   string `json:"uri"`
		Cells []cell `json:"cells"`
	} `json:"notebookDocument"`
	Texts  []item `json:"cellTextDocuments"`
	Change struct {
		Cells struct {
			Structure struct {
				Array struct {
					Start       uint32 `json:"start"`
					DeleteCount uint32 `json:"deleteCount"`
					Cells       []cell `json:"cells"`
				} `json:"array"`
				DidOpen []item `json:"didOpen"`
			} `json:"structure"`
			TextContent []protocol.NotebookDocumentCellContentChanges `json:"textContent"`
		} `json:"cells"`
	} `json:"change"`
}

func (s *server) notebookOf(params *notebookParams) *snapshot {
	key, _ := uri.Parse(params.Notebook.URI) // no document has the empty one
	return s.documents[documentKey{key, true}]
}

func (s *server) didOpenNotebook(params *notebookParams) task {
	doc, err := s.newDocument(params.Notebook.URI, true)
	if err != nil {
		return fail(err)
	}
	return s.open(doc, s.partsOf(doc, params.Notebook.Cells, params.Texts, nil))
}

// partsOf gives each cell its text: a new one, or else the one that it had before it moved.
func (s *server) partsOf(doc *document, cells []cell, texts []item, before []*part) (parts []*part) {
	known := map[uri.URI]*part{}
	for _, p := range before {
		known[p.key] = p
	}
	for _, text := range texts {
		key, _ := uri.Parse(text.URI) // no cell has the empty one
		known[key] = s.newPart(doc, key, text)
		known[key].other = languageOf(text.LanguageID) != notebook.Language()
	}
	for _, c := range cells {
		p := known[c.Document]
		if p == nil || c.Kind != protocol.NotebookCellKindCode { // it still counts in the indices of a change
			p = s.newPart(doc, c.Document, item{URI: string(c.Document)})
			p.other = true
		}
		parts = append(parts, p)
	}
	return parts
}

func (s *server) didChangeNotebook(params *notebookParams) task {
	old := s.notebookOf(params)
	if old == nil {
		return nil
	}
	structure, next := params.Change.Cells.Structure, old.state
	start := min(int(structure.Array.Start), len(old.parts))
	end := min(start+int(structure.Array.DeleteCount), len(old.parts))
	added := s.partsOf(old.document, structure.Array.Cells, structure.DidOpen, old.parts)
	next.parts = slices.Concat(old.parts[:start], added, old.parts[end:])
	s.shown.closed(old.parts[start:end]...)
	s.shown.opened(added...)
	for _, edit := range params.Change.Cells.TextContent {
		if i := slices.IndexFunc(next.parts, func(p *part) bool { return p.key == edit.Document.URI }); i >= 0 {
			next.parts[i] = next.parts[i].edited(edit.Document.Version, edit.Changes)
		}
	}
	changed := s.advance(old.document, next)
	return func(ctx context.Context) (any, error) {
		if s.publish(ctx, changed); end > start {
			s.publishClosed()
		}
		// A rule may look from one cell to another, and a client pulls only for the cell that changed.
		s.refresh(ctx)
		return nil, nil
	}
}

func (s *server) didSaveNotebook(params *notebookParams) task { return s.save(s.notebookOf(params)) }

func (s *server) didCloseNotebook(params *notebookParams) task { return s.close(s.notebookOf(params)) }

// cellsOf returns the cells of a saved notebook, and the findings in each. Any other file has none.
func cellsOf(file *source.File, findings []finding.Finding) ([]*source.File, [][]finding.Finding) {
	if !notebook.Is(file.Path) {
		return nil, nil
	}
	code, err := notebook.Read(file)
	if err != nil || len(code.Cells) == 0 {
		return nil, nil
	}
	cells := code.Sources()
	return cells, code.Split(code.Extract(findings), cells)
}

// inJoinedCells moves what a program found in a saved notebook into its code, as the editor's cells give it.
func inJoinedCells(findings []finding.Finding) []finding.Finding {
	if len(findings) == 0 {
		return nil
	}
	cells, split := cellsOf(findings[0].File, findings)
	if cells == nil {
		return findings
	}
	code := notebook.Join(findings[0].Path(), cells)
	findings = nil
	for i, inCell := range split {
		for _, found := range inCell {
			start := code.Cells[i].Start
			found.File = code.File
			found.Span = source.Span{Start: start + found.Span.Start, End: start + found.Span.End}
			findings = append(findings, found)
		}
	}
	return findings
}
