// Package lsp is kelpie's language server, and the only code that knows the protocol.
//
// It translates and nothing more: what is found, how it is worded and how it is
// fixed are the engine's. Messages change the server's state in the order that
// they arrive. Everything slow then runs beside later messages, on a snapshot
// that never changes, and is dropped if that snapshot has gone stale.
package lsp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"
)

// name marks kelpie's diagnostics among those of other servers.
const name = "kelpie"

// Options set up a server.
type Options struct {
	Config  string // the configuration for every file; empty means the ones beside each
	Version string
	Log     *zap.Logger
	// Program is how an agent's shell runs kelpie, if not by that name.
	Program string
	// RuleGuide tells an agent how to write and test a rule.
	RuleGuide string
	// SetUp gives a folder its first rules, or only plans to, and says what that takes.
	SetUp func(ctx context.Context, dir string, dryRun bool) (string, error)
}

type phase int

const (
	starting phase = iota
	running
	shutDown
)

type server struct {
	Options
	conn    jsonrpc2.Conn
	ctx     context.Context // ends at shutdown
	stop    context.CancelFunc
	exit    context.CancelFunc // stops the reading
	working sync.WaitGroup
	client  client // fixed by initialize
	watcher *watcher
	crash   crash
	// Files wait in these for programs to run on them, for the workspace to be scanned, and for
	// the open documents to be checked against them.
	openQueue, closedQueue, scanQueue, recheckQueue *queue

	// sending makes "is this still current?" and "send it" one step, so that old
	// diagnostics never overtake new ones. It is taken before mutex.
	sending      sync.Mutex
	folderStates map[uri.URI]status // as last sent

	// mutex guards the rest. It is never held during a check or a write.
	mutex     sync.Mutex
	phase     phase
	calls     map[jsonrpc2.ID]context.CancelFunc
	documents map[documentKey]*snapshot // the latest of each open document
	view      *view
	shown     *shown
	told      told
	following bool            // files that are not open are kept up to date too
	changes   int             // how often files on disk have changed
	scanned   *scan           // nil before the first
	runs      map[string]*run // by path: of the open files, and of others that have findings
}

// lastWork is how long an ending server waits for cancelled scripts to die.
const lastWork = 2 * time.Second

// Serve speaks the protocol until the client says exit or goes away, or a grammar crashes.
// Its error is nil only if the client asked for a shutdown first.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s := &server{
		Options:   options,
		conn:      jsonrpc2.NewConn(jsonrpc2.NewStream(pipes{in, out}), jsonrpc2.WithCodec(codec{})),
		watcher:   newWatcher(),
		crash:     expectCrash(),
		calls:     map[jsonrpc2.ID]context.CancelFunc{},
		documents: map[documentKey]*snapshot{},
		runs:      map[string]*run{},

		folderStates: map[uri.URI]status{},
		openQueue:    newQueue(true),
		closedQueue:  newQueue(false),
		scanQueue:    newQueue(false),
		recheckQueue: newQueue(false),
	}
	ctx, s.exit = context.WithCancel(ctx)
	defer s.exit()
	s.ctx, s.stop = context.WithCancel(ctx)
	s.working.Go(func() { s.watcher.run(s.ctx, s.rulesChanged, s.fileChanged) })
	s.serve(s.openQueue, "running script rules", s.runOnOpen)
	s.serve(s.closedQueue, "running script rules", s.runOnClosed)
	s.serve(s.scanQueue, "checking the workspace", s.scanQueued)
	s.serve(s.recheckQueue, "checking the open files", s.recheckOpen)
	s.conn.Go(ctx, s.handle)
	var crashed error
	select {
	case <-s.conn.Done():
	case <-ctx.Done():
	case <-s.crash.happened:
		crashed = s.reportCrash()
	}
	s.mutex.Lock()
	orderly := s.phase == shutDown
	s.phase = shutDown // so that no more work starts
	s.mutex.Unlock()
	s.stop()
	idle := make(chan struct{})
	go func() { s.working.Wait(); close(idle) }()
	select {
	case <-idle:
	case <-time.After(lastWork):
	}
	if err := cmp.Or(crashed, s.conn.Err()); err != nil || orderly {
		return err
	}
	return errors.New("the editor left without asking for a shutdown")
}

// route returns the handler of a method, or nil.
func route(method string) handler {
	switch method {
	case protocol.MethodInitialize:
		return on((*server).initialize)
	case protocol.MethodInitialized:
		return on((*server).initialized)
	case protocol.MethodShutdown:
		return on((*server).shutdown)
	case protocol.MethodCancelRequest:
		return on((*server).cancelRequest)
	case protocol.MethodTextDocumentDidOpen:
		return on((*server).didOpen)
	case protocol.MethodTextDocumentDidChange:
		return on((*server).didChange)
	case protocol.MethodTextDocumentDidSave:
		return on((*server).didSave)
	case protocol.MethodTextDocumentDidClose:
		return on((*server).didClose)
	case protocol.MethodNotebookDocumentDidOpen:
		return on((*server).didOpenNotebook)
	case protocol.MethodNotebookDocumentDidChange:
		return on((*server).didChangeNotebook)
	case protocol.MethodNotebookDocumentDidSave:
		return on((*server).didSaveNotebook)
	case protocol.MethodNotebookDocumentDidClose:
		return on((*server).didCloseNotebook)
	case protocol.MethodTextDocumentDiagnostic:
		return on((*server).pull)
	case protocol.MethodTextDocumentHover:
		return on((*server).hover)
	case protocol.MethodTextDocumentCodeAction:
		return on((*server).codeActions)
	case protocol.MethodTextDocumentCompletion:
		return on((*server).complete)
	case protocol.MethodWorkspaceDiagnostic:
		return on((*server).pullWorkspace)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return on((*server).didChangeFolders)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		return on((*server).didChangeFiles)
	case protocol.MethodWorkspaceExecuteCommand:
		return on((*server).executeCommand)
	}
	return nil
}

func (s *server) initialize(params *protocol.InitializeParams) task {
	s.client = readClient(params)
	s.shown = newShown(s.client.pulls)
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // some clients send no more
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.view, s.phase = s.newView(foldersOf(folders)), running

	capabilities := protocol.ServerCapabilities{
		PositionEncoding: s.client.encoding,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
		},
		NotebookDocumentSync:   notebookSync(),
		HoverProvider:          protocol.Boolean(true),
		CompletionProvider:     &protocol.CompletionOptions{},
		CodeActionProvider:     &protocol.CodeActionOptions{CodeActionKinds: actionKinds},
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: commands},
		Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
			Supported: new(true), ChangeNotifications: protocol.Boolean(true),
		}},
	}
	if s.client.pulls {
		capabilities.DiagnosticProvider = &protocol.DiagnosticOptions{
			Identifier: new(name), WorkspaceDiagnostics: !value(s.client.OpenFilesOnly),
		}
	}
	return answer(&protocol.InitializeResult{
		Capabilities: capabilities,
		ServerInfo:   protocol.ServerInfo{Name: name, Version: protocol.NewOptional(s.Version)},
	})
}

// value reads an optional field.
func value[T any](optional *T) (v T) {
	if optional != nil {
		v = *optional
	}
	return v
}

func (s *server) initialized(*struct{}) task {
	view := s.view
	if only := s.client.OpenFilesOnly; only != nil && !*only {
		s.follow()
		s.rescan(view.home(), outdated)
	}
	if s.client.Status {
		s.background("following the agents", s.reportTasks)
	}
	return effect(func() { s.inspect(view, view.roots()...) })
}

func (s *server) shutdown(*struct{}) task {
	s.phase = shutDown
	s.stop()
	return nil
}
