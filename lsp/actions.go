package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine/author"
	"kelpie/engine/finding"
	"kelpie/engine/source"
)

const (
	kindFix     = protocol.CodeActionKindQuickFix
	kindFixAll  = protocol.CodeActionKindSourceFixAll + ".kelpie"
	kindCommand = protocol.CodeActionKindSource + ".kelpie"
	kindRule    = protocol.CodeActionKindRefactor + ".kelpie"
)

var actionKinds = []protocol.CodeActionKind{kindFix, kindFixAll, kindCommand, kindRule}

// An offer is the code actions for one request, as they are gathered.
type offer struct {
	*snapshot
	server   *server
	here     *part
	findings []finding.Finding // of the whole document
	context  protocol.CodeActionContext
	actions  []protocol.CodeAction
}

func (s *server) codeActions(params *protocol.CodeActionParams) task {
	asked, here := s.find(params.TextDocument.URI)
	if asked == nil || here.other {
		return nil
	}
	return func(ctx context.Context) (any, error) {
		snap, checked, err := s.checkPart(ctx, asked, here)
		if err != nil {
			return nil, err
		}
		o := &offer{snap, s, here, snap.all(checked), params.Context, []protocol.CodeAction{}}
		span := here.spanOf(params.Range)
		if near := touching(here.mapper, checked.findings[here], span); len(near) > 0 && o.wants(kindFix) {
			for _, found := range near {
				o.addFixes(found)
			}
			for i, found := range near {
				o.addOthers(ctx, found, near[:i])
			}
			if len(o.findings) > 1 {
				o.addAgentForFile(kindFix)
			}
		} else if len(o.findings) > 0 {
			o.addAgentForFile(kindCommand)
		}
		o.addFixAll(ctx, checked.findings[here])
		o.addNewRules(span)
		o.addCommands()
		return o.actions, ctx.Err()
	}
}

// wants reports whether the client asked for a kind, or for one that includes it.
func (o *offer) wants(kind protocol.CodeActionKind) bool {
	return len(o.context.Only) == 0 || slices.ContainsFunc(o.context.Only, func(only protocol.CodeActionKind) bool {
		return strings.HasPrefix(string(kind)+".", string(only)+".")
	})
}

// add appends an action about found, which may be nil, and returns it to be filled in.
func (o *offer) add(kind protocol.CodeActionKind, title string, found *finding.Finding) *protocol.CodeAction {
	action := protocol.CodeAction{Title: title, Kind: &kind}
	if found != nil {
		encoded := diagnostics(o.here.uri, o.here.mapper, []finding.Finding{*found}, nil)
		_ = protocol.Unmarshal(encoded, &action.Diagnostics) // just encoded
	}
	o.actions = append(o.actions, action)
	return &o.actions[len(o.actions)-1]
}

func newCommand(title, command string, argument any) protocol.Command {
	return protocol.Command{Title: title, Command: command, Arguments: []protocol.LSPAny{encode(argument)}}
}

func (o *offer) addCommand(kind protocol.CodeActionKind, found *finding.Finding, title, command string, argument any) {
	if o.wants(kind) {
		o.add(kind, title, found).Command = newCommand(title, command, argument)
	}
}

func (o *offer) addOthers(ctx context.Context, found *finding.Finding, earlier []*finding.Finding) {
	rule := found.Rule
	request := o.agentRequest(o.server.prompter(o.snapshot).One(found), topicOf(found, o.findings))
	o.addCommand(kindFix, found, fmt.Sprintf("Fix %s with an agent", rule.ID), commandAgent, request)
	sharesComment := func(other *finding.Finding) bool {
		return other.Rule.ID == rule.ID && o.here.LineOf(other.Span.Start) == o.here.LineOf(found.Span.Start)
	}
	if ctx.Err() != nil || slices.ContainsFunc(earlier, sharesComment) { // the next step parses the text
		return
	}
	o.addSuppression(found)
	title := "Open the rule " + rule.ID
	offered := slices.ContainsFunc(o.actions, func(action protocol.CodeAction) bool { return action.Title == title })
	if at, ok := o.placeOf(rule); ok && !offered {
		o.addCommand(kindFix, found, title, commandOpenRule, at)
	}
}

// addSuppression leaves the cursor where the reason goes.
func (o *offer) addSuppression(found *finding.Finding) {
	comment, ok := o.project().Suppression(found, o.language(o.here))
	if !ok {
		return
	}
	action := o.add(kindFix, fmt.Sprintf("Suppress %s here", found.Rule.ID), found)
	action.Edit = o.edit(comment)
	const beforeReason = " - "
	if dash := strings.LastIndex(comment.Text, beforeReason); dash >= 0 && o.server.client.showsDocuments {
		cursor := o.here.replace(comment.Span, comment.Text).position(comment.Span.Start + dash + len(beforeReason))
		at := place{o.here.uri, protocol.Range{Start: cursor, End: cursor}}
		action.Command = newCommand("Write the reason", commandShow, at)
	}
}

func (o *offer) addAgentForFile(kind protocol.CodeActionKind) {
	if o.wants(kind) {
		title := fmt.Sprintf("Fix this file's %s with an agent", finding.Plural(len(o.findings), "finding"))
		prompt := o.server.prompter(o.snapshot).All(o.findings)
		o.addCommand(kind, nil, title, commandAgent, o.agentRequest(prompt, &topic{}))
	}
}

func (o *offer) addNewRules(selected source.Span) {
	if !o.wants(kindRule) {
		return
	}
	if instruction, ok := author.InstructionAt(o.here.File, selected); ok {
		prompt := o.server.prompter(o.snapshot).Rule(o.here.File, instruction, o.server.RuleGuide)
		o.addCommand(kindRule, nil, "Make this a rule", commandAgent, o.agentRequest(prompt, nil))
		return
	}
	// Helix's cursor is a selection of one character.
	code := o.here.Slice(selected)
	if o.language(o.here) != nil && len([]rune(strings.TrimSpace(string(code[:min(len(code), 1024)])))) > 1 {
		o.addCommand(kindRule, nil, "Ban code like this", commandBan, place{o.here.uri, o.here.rangeOf(selected)})
	}
}

func (o *offer) addCommands() {
	if !o.wants(kindCommand) {
		return
	}
	client, here := &o.server.client, place{URI: o.here.uri}
	addStep := func(next step) { o.addCommand(kindCommand, nil, next.Title, next.Command, next.Argument) }
	if !client.Restricted && o.coverage().model {
		o.addCommand(kindCommand, nil, "Judge this file by the prose rules (asks a model)", commandJudge, here)
	}
	if slices.ContainsFunc(value(o.ran).Notices, awaitsTrust) {
		addStep(o.view.trustStep(o.project()))
	}
	if !o.project().Configured && o.view.inWorkspace(o.path) && o.server.SetUp != nil {
		addStep(o.view.setUpStep(o.project()))
	}
	// A client that pulls does this by itself; for others, it is in reach wherever there is a finding.
	if !client.pulls && len(o.findings) > 0 {
		o.addCommand(kindCommand, nil, "Check the whole workspace with kelpie", commandWorkspace, here)
	}
}

func (o *offer) agentRequest(prompt string, about *topic) agentRequest {
	project := o.project()
	if !o.onDisk {
		about = nil
	}
	starts := len(project.Settings.User.Agent) > 0 && !o.server.client.Restricted
	return agentRequest{Prompt: prompt, Directory: project.Top, URI: o.here.uri, StartsAgent: starts, About: about}
}

// edit names the text's version if it can, so that a late edit is refused.
func (o *offer) edit(fixes ...finding.Fix) *protocol.WorkspaceEdit {
	edits, elements := make([]protocol.TextEdit, len(fixes)), make([]protocol.TextDocumentEditElement, len(fixes))
	for i, fix := range fixes {
		edits[i] = protocol.TextEdit{Range: o.here.rangeOf(fix.Span), NewText: fix.Text}
		elements[i] = &edits[i]
	}
	if !o.server.client.versionedEdits {
		return &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{o.here.uri: edits}}
	}
	target := protocol.OptionalVersionedTextDocumentIdentifier{URI: o.here.uri, Version: &o.here.version}
	change := &protocol.TextDocumentEdit{TextDocument: target, Edits: elements}
	return &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{change}}
}
