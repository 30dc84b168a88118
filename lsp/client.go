package lsp

import (
	"slices"

	"go.lsp.dev/protocol"
)

// client is what the editor can do, as far as the server cares.
type client struct {
	encoding                  protocol.PositionEncodingKind
	pulls, refreshes, watches bool
	progress, showsDocuments  bool
	markdown                  bool
	versionedEdits, notebooks bool
	// Restricted is the editor's word that the user does not trust the
	// workspace. No program is started then, not even the user's own linter.
	Restricted bool `json:"restricted"`
	// OpenFilesOnly leaves out the rest of the workspace. That is the default for a client that does not pull.
	OpenFilesOnly *bool `json:"openFilesOnly"`
	// Status asks for kelpie/status. Quiet says that the client shows it, and needs no message of the same.
	Status bool `json:"status"`
	Quiet  bool `json:"quiet"`
}

func readClient(params *protocol.InitializeParams) (c client) {
	_ = protocol.Unmarshal(params.InitializationOptions, &c) // they are optional
	general, window := value(params.Capabilities.General), value(params.Capabilities.Window)
	text, workspace := value(params.Capabilities.TextDocument), value(params.Capabilities.Workspace)

	c.encoding = protocol.PositionEncodingKindUTF16
	if first := slices.IndexFunc(general.PositionEncodings, isEncoding); first >= 0 {
		c.encoding = general.PositionEncodings[first]
	}
	c.pulls = text.Diagnostic != nil
	c.refreshes = value(value(workspace.Diagnostics).RefreshSupport)
	c.watches = value(value(workspace.DidChangeWatchedFiles).DynamicRegistration)
	c.progress = value(window.WorkDoneProgress)
	c.showsDocuments = value(window.ShowDocument).Support
	c.markdown = slices.Contains(value(text.Hover).ContentFormat, protocol.MarkupKindMarkdown)
	c.versionedEdits = value(value(workspace.WorkspaceEdit).DocumentChanges)
	c.notebooks = params.Capabilities.NotebookDocument != nil
	return c
}

func isEncoding(kind protocol.PositionEncodingKind) bool {
	return kind == protocol.PositionEncodingKindUTF8 || kind == protocol.PositionEncodingKindUTF16 ||
		kind == protocol.PositionEncodingKindUTF32
}
