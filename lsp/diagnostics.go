package lsp

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

// encoded is a JSON array of diagnostics. All of a file's go out on every key,
// so they are not built as the protocol package's values and then encoded.
type encoded []byte

var none = encoded("[]")

// A wording is a diagnostic without its places. Most findings of a rule share one.
type wording struct {
	Severity protocol.DiagnosticSeverity `json:"severity"`
	Code     string                      `json:"code,omitzero"`
	Link     protocol.CodeDescription    `json:"codeDescription,omitzero"`
	Source   string                      `json:"source"`
	Message  string                      `json:"message"`
	// The prompt is the instruction alone, as the rest gives the rule and the place.
	Data struct {
		Prompt string `json:"prompt"`
	} `json:"data,omitzero"`
}

func wordingOf(found *finding.Finding) (w wording) {
	milder := rules.Error - max(found.Rule.Severity, rules.Hint)
	w.Severity = protocol.DiagnosticSeverityError + protocol.DiagnosticSeverity(milder)
	w.Code, w.Link.Href, w.Source, w.Data.Prompt = found.Rule.ID, linkTo(found.Rule), name, found.Prompt
	w.Message = cmp.Or(strings.TrimSpace(found.Message), found.Rule.ID) // VS Code refuses an empty one
	return w
}

// diagnostics translates a file's findings, and the notices about that file.
func diagnostics(location uri.URI, text *mapper, findings []finding.Finding, notices []finding.Notice) encoded {
	type key struct {
		rule            *rules.Rule
		message, prompt string
	}
	worded := map[key][]byte{}
	var parts [][]byte
	add := func(span source.Span, related []protocol.DiagnosticRelatedInformation, words []byte) {
		start, end := text.position(span.Start), text.position(span.End)
		places := fmt.Appendf(make([]byte, 0, 96),
			`,{"range":{"start":{"line":%d,"character":%d},"end":{"line":%d,"character":%d}},`,
			start.Line, start.Character, end.Line, end.Character)
		if related != nil {
			places = fmt.Appendf(places, `"relatedInformation":%s,`, encode(related))
		}
		parts = append(parts, places, words[len("{"):])
	}
	for i := range findings {
		found := &findings[i]
		same := key{found.Rule, found.Message, found.Prompt}
		if worded[same] == nil {
			worded[same] = encode(wordingOf(found))
		}
		add(shownAt(text, found), labelsOf(location, text, found), worded[same])
	}
	for _, notice := range notices {
		if notice.Place.File == text.Path {
			words := wording{Code: notice.RuleID, Source: name, Message: notice.Message}
			words.Severity = protocol.DiagnosticSeverityWarning
			if notice.Fails() && notice.Place.Line > 0 { // without a line the file is not at fault, but went unchecked
				words.Severity = protocol.DiagnosticSeverityError
			}
			add(restOfLine(text, notice.Place), nil, encode(words))
		}
	}
	if parts == nil {
		return none
	}
	parts[0][0] = '[' // in place of its comma
	return bytes.Join(append(parts, []byte("]")), nil)
}

func labelsOf(
	location uri.URI, text *mapper, found *finding.Finding,
) (related []protocol.DiagnosticRelatedInformation) {
	for _, label := range found.Labels {
		if label.Message != "" {
			related = append(related, protocol.DiagnosticRelatedInformation{
				Location: protocol.Location{URI: location, Range: text.rangeOf(label.Span)}, Message: label.Message,
			})
		}
	}
	return related
}

// shownAt puts a finding about a whole file on its first line.
func shownAt(text *mapper, found *finding.Finding) source.Span {
	if found.Unplaced {
		return text.line(0)
	}
	return found.Span
}

// linkTo is the rule's own link, or else its file. A built-in rule may have neither.
func linkTo(rule *rules.Rule) uri.URI {
	if link := webLink(rule); link != "" || !filepath.IsAbs(rule.Origin.File) {
		return link
	}
	return uri.File(rule.Origin.File)
}

// webLink leaves out any other scheme, since command: links run things in VS Code.
func webLink(rule *rules.Rule) uri.URI {
	if link, err := uri.ParseStrict(rule.URL); err == nil && (link.Scheme() == "https" || link.Scheme() == "http") {
		return uri.URI(rule.URL)
	}
	return ""
}

// restOfLine runs from a place in a rule file to the end of its line.
func restOfLine(text *mapper, place rules.Place) source.Span {
	line := max(place.Line-1, 0)
	if line >= text.LineCount()-1 && len(text.Slice(text.Line(line))) == 0 { // the text ended too soon
		line = text.LineOf(max(len(text.Text)-1, 0))
	}
	start := text.Offset(source.Position{Line: line, Column: place.Column - 1})
	return source.Span{Start: start, End: text.Line(line).End}
}
