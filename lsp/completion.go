package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"kelpie/engine/author"
)

func (s *server) complete(params *protocol.CompletionParams) task {
	snap, text := s.find(params.TextDocument.URI)
	if snap == nil {
		return nil
	}
	return func(context.Context) (any, error) {
		owner := snap.owner()
		if owner == nil {
			return nil, nil
		}
		word, suggestions := author.Complete(owner, text.File, text.offset(params.Position))
		colonFollows := word.End < len(text.Text) && text.Text[word.End] == ':'
		items := make([]protocol.CompletionItem, len(suggestions))
		for i, suggestion := range suggestions {
			edit := &protocol.TextEdit{Range: text.rangeOf(word), NewText: suggestion.Word}
			item := &items[i]
			item.Label, item.Kind, item.TextEdit = suggestion.Word, protocol.CompletionItemKindEnumMember, edit
			if suggestion.Key {
				item.Kind, item.Documentation = protocol.CompletionItemKindProperty, protocol.String(suggestion.Detail)
			}
			if suggestion.Key && !colonFollows {
				edit.NewText += ": "
			}
		}
		return items, nil
	}
}
