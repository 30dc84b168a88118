package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine/finding"
	"kelpie/engine/fix"
	"kelpie/engine/source"
	"kelpie/rules"
)

const (
	kindFix     = protocol.CodeActionKindQuickFix
	kindFixAll  = protocol.CodeActionKindSourceFixAll + ".kelpie"
	kindCommand = protocol.CodeActionKindSource + ".kelpie"
	kindBan     = protocol.CodeActionKindRefactor + ".kelpie"
)

var actionKinds = []protocol.CodeActionKind{kindFix, kindFixAll, kindCommand, kindBan}

// maxTitle is how many bytes of code an action's title quotes.
const maxTitle = 48

// An offer is the code actions for one request, as they are gathered.
type offer struct {
	*snapshot
	client  *client
	only    []protocol.CodeActionKind
	actions []protocol.CodeAction
}

func (s *server) codeActions(params *protocol.CodeActionParams) task {
	snap := s.documents[params.TextDocument.URI]
	if snap == nil {
		return nil
	}
	return func(ctx context.Context) (any, error) {
		result, err := s.checkText(ctx, snap)
		if err != nil {
			return nil, err
		}
		o := &offer{snapshot: snap, client: &s.client, only: params.Context.Only, actions: []protocol.CodeAction{}}
		span := snap.text.spanOf(params.Range)
		if near := touching(snap.text, result.Findings, span); len(near) > 0 && o.wants(kindFix) {
			for _, found := range near {
				o.addFixes(found)
			}
			for i, found := range near {
				o.addOthers(ctx, found, near[:i])
			}
			if len(result.Findings) > 1 {
				o.addAgentForFile(kindFix, result.Findings)
			}
		} else if len(result.Findings) > 0 {
			o.addAgentForFile(kindCommand, result.Findings)
		}
		if o.wants(kindFixAll) {
			plan := fix.Choose(result.Findings)
			o.addFixAll(plan)
			if len(o.only) > 0 && !o.wants(kindFix) && len(plan.Withheld) > 0 { // as on saving, when no title is shown
				s.tell(protocol.MessageTypeInfo, finding.Announce(plan.Notices(), o.project().Top))
			}
		}
		o.addForFile(result.Findings, span)
		return o.actions, ctx.Err()
	}
}

// wants reports whether the client asked for a kind, or for one that includes it.
func (o *offer) wants(kind protocol.CodeActionKind) bool {
	return len(o.only) == 0 || slices.ContainsFunc(o.only, func(only protocol.CodeActionKind) bool {
		return strings.HasPrefix(string(kind)+".", string(only)+".")
	})
}

// add appends an action about found, which may be nil, and returns it to be filled in.
func (o *offer) add(kind protocol.CodeActionKind, title string, found *finding.Finding) *protocol.CodeAction {
	action := protocol.CodeAction{Title: title, Kind: &kind}
	if found != nil {
		_ = protocol.Unmarshal(diagnostics(o.uri, o.text, &finding.Result{Findings: []finding.Finding{*found}}), &action.Diagnostics) // just encoded
	}
	o.actions = append(o.actions, action)
	return &o.actions[len(o.actions)-1]
}

func (o *offer) addCommand(kind protocol.CodeActionKind, title string, found *finding.Finding, command string, argument any) {
	if o.wants(kind) {
		o.add(kind, title, found).Command = protocol.Command{Title: title, Command: command, Arguments: []protocol.LSPAny{encode(argument)}}
	}
}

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
		action := o.add(kindFix, fmt.Sprintf("Fix %s: %s", found.Rule.ID, strings.Join(strings.Fields(title), " ")), found)
		action.Edit, action.IsPreferred = o.edit(plan.Fixes...), new(i == 0)
	}
}

func (o *offer) addOthers(ctx context.Context, found *finding.Finding, earlier []*finding.Finding) {
	rule := found.Rule
	o.addCommand(kindFix, fmt.Sprintf("Fix %s with an agent", rule.ID), found, commandAgent, o.agentRequest(finding.Prompt(found, o.project().Top)))
	sharesComment := func(other *finding.Finding) bool {
		return other.Rule == rule && o.text.LineOf(other.Span.Start) == o.text.LineOf(found.Span.Start)
	}
	if ctx.Err() != nil || slices.ContainsFunc(earlier, sharesComment) { // the next step parses the text
		return
	}
	if comment, ok := o.project().Suppression(found, o.language()); ok {
		o.add(kindFix, fmt.Sprintf("Suppress %s here", rule.ID), found).Edit = o.edit(comment)
	}
	title := "Open the rule " + rule.ID
	if at, ok := o.placeOf(rule); ok && !slices.ContainsFunc(o.actions, func(a protocol.CodeAction) bool { return a.Title == title }) {
		o.addCommand(kindFix, title, found, commandOpenRule, at)
	}
}

func (o *offer) addAgentForFile(kind protocol.CodeActionKind, findings []finding.Finding) {
	if o.wants(kind) {
		title := fmt.Sprintf("Fix this file's %s with an agent", finding.Plural(len(findings), "finding"))
		o.addCommand(kind, title, nil, commandAgent, o.agentRequest(finding.FilePrompt(findings, o.project().Top)))
	}
}

func (o *offer) addForFile(findings []finding.Finding, selected source.Span) {
	here := place{o.uri, o.text.rangeOf(selected)}
	// Helix's cursor is a selection of one character.
	if code := o.text.Slice(selected); o.language() != nil && len([]rune(strings.TrimSpace(string(code[:min(len(code), 1024)])))) > 1 {
		o.addCommand(kindBan, "Ban code like this", nil, commandBan, here)
	}
	judges := func(rule *rules.Rule) bool { return rule.Prose != nil && rule.Covers(o.text.Path) }
	if !o.client.Restricted && slices.ContainsFunc(o.project().Rules, judges) {
		o.addCommand(kindCommand, "Judge this file by the prose rules (asks a model)", nil, commandJudge, here)
	}
	// A client that pulls does this by itself; for others, it is in reach wherever there is a finding.
	if !o.client.pulls && len(findings) > 0 {
		o.addCommand(kindCommand, "Check the whole workspace with kelpie", nil, commandWorkspace, here)
	}
}

func (o *offer) addFixAll(plan fix.Plan) {
	title := "Apply all of kelpie's fixes"
	if len(plan.Withheld) > 0 {
		title += fmt.Sprintf(", except %d that would do harm", len(plan.Withheld))
	}
	if len(plan.Fixes) > 0 {
		o.add(kindFixAll, title, nil).Edit = o.edit(plan.Fixes...)
	}
}

func (o *offer) agentRequest(prompt string) agentRequest {
	project := o.project()
	return agentRequest{Prompt: prompt, Directory: project.Top, URI: o.uri, StartsAgent: len(project.Settings.User.Agent) > 0 && !o.client.Restricted}
}

// edit names the document's version if it can, so that a late edit is refused.
func (o *offer) edit(fixes ...finding.Fix) *protocol.WorkspaceEdit {
	edits, elements := make([]protocol.TextEdit, len(fixes)), make([]protocol.TextDocumentEditElement, len(fixes))
	for i, fix := range fixes {
		edits[i] = protocol.TextEdit{Range: o.text.rangeOf(fix.Span), NewText: fix.Text}
		elements[i] = &edits[i]
	}
	if !o.client.versionedEdits {
		return &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{o.uri: edits}}
	}
	target := protocol.OptionalVersionedTextDocumentIdentifier{URI: o.uri, Version: &o.version}
	return &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{&protocol.TextDocumentEdit{TextDocument: target, Edits: elements}}}
}
