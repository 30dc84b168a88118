package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/fix"
	"kelpie/engine/source"
)

// maxTitle is how many bytes of code an action's title quotes.
const maxTitle = 48

func (o *offer) addFixes(found *finding.Finding) {
	for i, alternative := range found.Fixes {
		plan := fix.Single(found, alternative)
		if len(plan.Withheld) > 0 {
			harm := plan.Withheld[0].Harm
			refusal := o.add(kindFix, fmt.Sprintf("Cannot fix %s: %s", found.Rule.ID, harm), found)
			refusal.Disabled = protocol.CodeActionDisabled{Reason: harm}
			continue
		}
		title := cmp.Or(alternative.Title, finding.DescribeFix(found, alternative, maxTitle))
		action := o.add(kindFix, fmt.Sprintf("Fix %s: %s", found.Rule.ID, finding.Fold(title)), found)
		action.Edit, action.IsPreferred = o.edit(plan.Fixes...), new(i == 0)
	}
}

// addFixAll spares the work when only the cursor has moved, since no editor shows this kind of action then.
func (o *offer) addFixAll(ctx context.Context, findings []finding.Finding) {
	unasked := len(o.context.Only) == 0 && o.context.TriggerKind == protocol.CodeActionTriggerKindAutomatic
	if !o.wants(kindFixAll) || unasked {
		return
	}
	tree, texts, index := &check.Buffer{Language: o.tree.Language}, o.texts(), slices.Index(o.code(), o.here)
	defer tree.Close()
	plan := fix.ChooseNested(findings, func(fixed *source.File) []finding.Finding {
		if texts[index] = fixed; ctx.Err() != nil {
			return nil
		}
		split, _ := o.checkTexts(texts, tree, nil) // the diagnostics have the notices
		return split[index]
	})
	title := "Apply all of kelpie's fixes"
	if len(plan.Withheld) > 0 {
		title += fmt.Sprintf(", except %d that would do harm", len(plan.Withheld))
		if !o.wants(kindFix) { // as on saving, when no title is shown
			o.server.tellOnce(protocol.MessageTypeInfo, finding.Announce(plan.Notices(), o.project().Top))
		}
	}
	if len(plan.Fixes) > 0 {
		o.add(kindFixAll, title, nil).Edit = o.edit(plan.Fixes...)
	}
}
