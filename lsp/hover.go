package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"kelpie/engine/author"
	"kelpie/engine/finding"
	"kelpie/engine/notebook"
	"kelpie/engine/source"
)

// maxAtCursor is how many findings get a hover or actions of their own at once.
const maxAtCursor = 12

// touching returns the findings that overlap or adjoin span, innermost first.
func touching(text *mapper, findings []finding.Finding, span source.Span) (near []*finding.Finding) {
	for i := len(findings) - 1; i >= 0 && len(near) < maxAtCursor; i-- {
		if at := shownAt(text, &findings[i]); at.Start <= span.End && span.Start <= at.End {
			near = append(near, &findings[i])
		}
	}
	return near
}

func (s *server) hover(params *protocol.HoverParams) task {
	asked, here := s.find(params.TextDocument.URI)
	if asked == nil {
		return nil
	}
	return func(ctx context.Context) (any, error) {
		snap, checked, err := s.checkPart(ctx, asked, here)
		if err != nil {
			return nil, err
		}
		cursor := here.offset(params.Position)
		near := touching(here.mapper, checked.findings[here], source.Span{Start: cursor, End: cursor})
		kind, explain, divider := protocol.MarkupKindPlainText, explainPlainly, "\n\n"
		if s.client.markdown {
			kind, explain, divider = protocol.MarkupKindMarkdown, snap.explainInMarkdown, "\n\n---\n\n"
		}
		var parts []string
		for _, found := range near {
			parts = append(parts, strings.TrimSpace(explain(found)))
		}
		span, meaning := snap.lookUp(here, cursor)
		switch {
		case meaning != "":
			if meaning = "# in a kelpie rule\n" + meaning; s.client.markdown {
				meaning = finding.Fence("yaml", meaning)
			}
			parts = append(parts, meaning)
		case len(near) > 0:
			span = shownAt(here.mapper, near[0])
		default:
			return nil, nil
		}
		return &protocol.Hover{
			Contents: &protocol.MarkupContent{Kind: kind, Value: strings.Join(parts, divider)},
			Range:    new(here.rangeOf(span)),
		}, nil
	}
}

// lookUp is author.LookUp for one part. A project without rules has no use for it.
func (s *snapshot) lookUp(here *part, offset int) (source.Span, string) {
	project, file, start := s.project(), here.File, 0
	if here.other || len(project.Rules) == 0 || s.ignored() {
		return source.Span{}, ""
	}
	if s.notebook { // another cell may have the import
		code := notebook.Join(s.path, s.texts())
		file, start = code.File, code.Cells[slices.Index(s.code(), here)].Start
	}
	span, meaning := author.LookUp(project, s.language(here), file, start+offset)
	return source.Span{Start: max(span.Start-start, 0), End: min(span.End-start, len(here.Text))}, meaning
}

// paragraph formats text, or gives nothing if there is none.
func paragraph(format, text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return fmt.Sprintf(format, text) + "\n\n"
}

// instructionOf is the prompt, less the message and the note that it repeats by default.
func instructionOf(found *finding.Finding) string {
	rest := strings.TrimSpace(found.Prompt)
	for _, said := range []string{found.Message, found.Rule.Message, found.Rule.Note} {
		rest = strings.TrimSpace(strings.TrimPrefix(rest+"\n", strings.TrimSpace(said)+"\n"))
	}
	return rest
}

// explainPlainly leaves out the message and the severity, which the editor shows with the diagnostic.
func explainPlainly(found *finding.Finding) string {
	rule := found.Rule
	return paragraph("%s", rule.Note) + paragraph("For an agent: %s", instructionOf(found)) +
		paragraph("Rule: %s", rule.ID+" "+rule.Origin.String()) + paragraph("%s", rule.URL)
}

// explainInMarkdown keeps the prompt, which quotes the user's code, from being
// read as Markdown. A note is Markdown, but may not fetch an image.
func (s *snapshot) explainInMarkdown(found *finding.Finding) string {
	rule := found.Rule
	text := paragraph("%s", strings.ReplaceAll(rule.Note, "![", "["))
	if instruction := instructionOf(found); instruction != "" {
		text += "For an agent:\n\n" + finding.Fence("text", instruction) + "\n\n"
	}
	if at, ok := s.placeOf(rule); ok {
		text += fmt.Sprintf("[Open the rule %s](%s#L%d) ", escape(rule.ID), at.URI, at.Range.Start.Line+1)
	}
	if link := webLink(rule); link != "" {
		target := strings.NewReplacer("<", "%3C", ">", "%3E", "\n", "").Replace(string(link))
		text += fmt.Sprintf("[Read more](<%s>)", target)
	}
	return text
}

func escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>#&~|", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
