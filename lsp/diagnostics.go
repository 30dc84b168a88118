package lsp

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

// publish pushes a snapshot's diagnostics, unless it has gone stale or the client pulls.
func (s *server) publish(ctx context.Context, snap *snapshot) {
	if s.client.pulls {
		return
	}
	result, err := snap.check(ctx)
	if err != nil {
		return
	}
	params := &protocol.PublishDiagnosticsParams{
		URI: snap.uri, Version: protocol.NewOptional(snap.version), Diagnostics: diagnostics(snap.uri, snap.text, result),
	}
	s.sending.Lock()
	if s.latest(snap.document) == snap {
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	}
	s.sending.Unlock()
	s.announceOthers(snap, result)
}

// pull answers for the newest text, since the client has no use for an older one.
func (s *server) pull(params *protocol.DocumentDiagnosticParams) task {
	snap, view := s.documents[params.TextDocument.URI], s.view
	return func(ctx context.Context) (any, error) {
		if snap == nil {
			return s.reportOnDisk(view, params.TextDocument.URI).answer(value(params.PreviousResultID)), nil
		}
		for ; snap != nil && ctx.Err() == nil; snap = s.latest(snap.document) {
			if result, err := snap.check(ctx); err == nil {
				s.announceOthers(snap, result)
				return newReport(diagnostics(snap.uri, snap.text, result)).answer(value(params.PreviousResultID)), nil
			}
		}
		return newReport(nil).answer(""), ctx.Err()
	}
}

// refresh shows new results for texts that did not change.
func (s *server) refresh(ctx context.Context, snapshots ...*snapshot) {
	if s.client.pulls && s.client.refreshes {
		s.request(protocol.MethodWorkspaceDiagnosticRefresh, nil)
	}
	for _, snap := range snapshots {
		s.publish(ctx, snap)
	}
}

// A report is one file's diagnostics, under an id that changes when they do.
type report struct {
	id    string
	items []protocol.Diagnostic
}

func newReport(items []protocol.Diagnostic) report {
	whole := encode(&protocol.FullDocumentDiagnosticReport{Items: items})
	return report{strconv.FormatUint(xxh3.Hash(whole), 36), items}
}

func (r report) full() protocol.FullDocumentDiagnosticReport {
	return protocol.FullDocumentDiagnosticReport{Kind: "full", ResultID: &r.id, Items: r.items}
}

func (r report) unchanged() protocol.UnchangedDocumentDiagnosticReport {
	return protocol.UnchangedDocumentDiagnosticReport{Kind: "unchanged", ResultID: r.id}
}

func (r report) answer(previous string) any {
	if r.id == previous {
		return new(r.unchanged())
	}
	return new(r.full())
}

// diagnostics translates a file's findings, and the notices about that file.
func diagnostics(location uri.URI, text *mapper, result *finding.Result) []protocol.Diagnostic {
	items := make([]protocol.Diagnostic, 0, len(result.Findings))
	// Most findings of a rule read alike, and differ only in their place.
	type wording struct {
		rule            *rules.Rule
		message, prompt string
	}
	worded := map[wording]protocol.Diagnostic{}
	for i := range result.Findings {
		found := &result.Findings[i]
		key := wording{found.Rule, found.Message, found.Prompt}
		item, known := worded[key]
		if !known {
			item = unplaced(found)
			worded[key] = item
		}
		items = append(items, placed(item, location, text, found))
	}
	for _, notice := range result.Notices {
		if notice.Place.File == text.Path {
			items = append(items, noticeDiagnostic(text, notice))
		}
	}
	return items
}

// data is what a diagnostic carries for plug-ins and agents. It holds the
// instruction alone, as the diagnostic already gives the rule and the place.
type data struct {
	Prompt string `json:"prompt"`
}

func unplaced(found *finding.Finding) protocol.Diagnostic {
	return protocol.Diagnostic{
		Severity:        protocol.DiagnosticSeverityError + protocol.DiagnosticSeverity(rules.Error-max(found.Rule.Severity, rules.Hint)),
		Code:            protocol.String(found.Rule.ID),
		CodeDescription: protocol.CodeDescription{Href: linkTo(found.Rule)},
		Source:          protocol.NewOptional(name),
		Message:         protocol.String(cmp.Or(strings.TrimSpace(found.Message), found.Rule.ID)), // VS Code refuses an empty one
		Data:            encode(data{found.Prompt}),
	}
}

func placed(item protocol.Diagnostic, location uri.URI, text *mapper, found *finding.Finding) protocol.Diagnostic {
	item.Range = text.rangeOf(shownAt(text, found))
	for _, label := range found.Labels {
		if label.Message != "" {
			item.RelatedInformation = append(item.RelatedInformation, protocol.DiagnosticRelatedInformation{
				Location: protocol.Location{URI: location, Range: text.rangeOf(label.Span)}, Message: label.Message,
			})
		}
	}
	return item
}

// shownAt puts a finding about a whole file on its first line.
func shownAt(text *mapper, found *finding.Finding) source.Span {
	if found.Unplaced {
		return text.line(0)
	}
	return found.Span
}

// linkTo is the rule's own link, or else its file.
func linkTo(rule *rules.Rule) uri.URI {
	if link, err := uri.ParseStrict(rule.URL); err == nil && (link.Scheme() == "https" || link.Scheme() == "http") {
		return uri.URI(rule.URL)
	}
	return fileOf(rule)
}

// fileOf is empty for a rule that is built in.
func fileOf(rule *rules.Rule) uri.URI {
	if !filepath.IsAbs(rule.Origin.File) {
		return ""
	}
	return uri.File(rule.Origin.File)
}

// noticeDiagnostic marks from a notice's place to the end of that line.
func noticeDiagnostic(text *mapper, notice finding.Notice) protocol.Diagnostic {
	line := max(notice.Place.Line-1, 0)
	if line >= text.LineCount()-1 && len(text.Slice(text.Line(line))) == 0 { // the text ended too soon
		line = text.LineOf(max(len(text.Text)-1, 0))
	}
	span := source.Span{Start: text.Offset(source.Position{Line: line, Column: notice.Place.Column - 1}), End: text.Line(line).End}
	item := protocol.Diagnostic{
		Range: text.rangeOf(span), Severity: protocol.DiagnosticSeverityError,
		Source: protocol.NewOptional(name), Message: protocol.String(notice.Message),
	}
	if notice.Place.Line == 0 {
		item.Severity = protocol.DiagnosticSeverityWarning
	}
	if notice.RuleID != "" {
		item.Code = protocol.String(notice.RuleID)
	}
	return item
}
