package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// A handler takes in one message. It runs in wire order with the server's
// mutex held, so it must be quick, and returns the rest of its work, if any.
type handler func(s *server, params []byte) (task, error)

// A task is the part of a message's work that may wait, or write to the client.
// For a request, it gives the answer.
type task func(ctx context.Context) (any, error)

// on makes a handler of a method that takes decoded parameters.
func on[P any](handle func(*server, *P) task) handler {
	return func(s *server, raw []byte) (task, error) {
		params := new(P)
		if len(raw) > 0 {
			if err := protocol.Unmarshal(raw, params); err != nil {
				return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
			}
		}
		return handle(s, params), nil
	}
}

func answer(result any) task { return func(context.Context) (any, error) { return result, nil } }

func fail(err error) task { return func(context.Context) (any, error) { return nil, err } }

func effect(do func()) task { return func(context.Context) (any, error) { do(); return nil, nil } }

// handle runs on the goroutine that reads the connection. Before a task starts,
// another goroutine takes over the reading, so the task never waits to be scheduled.
func (s *server) handle(reading context.Context, request *jsonrpc2.Request) (any, error) {
	method := strings.Clone(request.Method()) // it borrows the read buffer
	if method == protocol.MethodExit {
		s.exit()
		return nil, nil
	}
	ctx, cancel := context.WithCancel(s.ctx) // the library's own context is pooled, and unsafe to derive from
	defer cancel()
	var rest task
	result, err := s.run(ctx, method, func(context.Context) (_ any, err error) {
		rest, err = s.accept(method, request, cancel)
		return nil, err
	})
	if rest != nil {
		defer s.finish(request.ID())
		if method != protocol.MethodInitialize { // whose answer must precede every other message
			jsonrpc2.Async(reading)
		}
		result, err = s.run(ctx, method, rest)
	}
	if errors.Is(err, context.Canceled) {
		err = protocol.ErrRequestCancelled
	} else if err != nil && !errors.Is(err, protocol.ErrContentModified) {
		s.Log.Warn("refused", zap.String("method", method), zap.Error(err))
	}
	if !request.IsCall() {
		return nil, nil // an error would close the connection
	}
	return result, err
}

// accept holds a message to the protocol's lifecycle and runs its handler.
func (s *server) accept(method string, request *jsonrpc2.Request, cancel context.CancelFunc) (task, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	handler, initializes := route(method), method == protocol.MethodInitialize
	switch {
	case s.phase == starting && !initializes:
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "send initialize first")
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	case s.phase == running && initializes:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case handler == nil && request.IsCall():
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "unknown method %q", method)
	case handler == nil:
		return nil, nil
	}
	rest, err := handler(s, request.Params())
	if rest != nil {
		s.working.Add(1)
		if request.IsCall() {
			s.calls[request.ID()] = cancel
		}
	}
	return rest, err
}

func (s *server) finish(id jsonrpc2.ID) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.calls, id)
	s.working.Done()
}

// run turns a panic into an error that the user hears of.
func (s *server) run(ctx context.Context, what string, work task) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.Log.Error("panic", zap.String("in", what), zap.Any("cause", cause), zap.Stack("stack"))
			err = jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error in %s: %v", what, cause)
			s.tellOnce(protocol.MessageTypeError, fmt.Sprintf("kelpie: %v; what it shows may be incomplete", err))
		}
	}()
	return work(ctx)
}

// background does work that no message waits for. An ending server gives it a moment to stop.
func (s *server) background(what string, work func()) {
	s.working.Go(func() { _, _ = s.run(s.ctx, what, effect(work)) }) // run reports its only error, a panic
}

// serve works off a queue until the server ends. A panic costs one job.
func (s *server) serve(q *queue, what string, work func(context.Context, map[string]reason)) {
	s.background(what, func() {
		q.run(s.ctx, func(ctx context.Context, job map[string]reason) {
			_, _ = s.run(ctx, what, effect(func() { work(ctx, job) }))
		})
	})
}

func (s *server) cancelRequest(params *protocol.CancelParams) task {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	if cancel := s.calls[id]; cancel != nil {
		cancel()
	}
	return nil
}

// notify sends a notification. If it fails, the connection is ending anyway.
func (s *server) notify(method string, params any) {
	if err := s.conn.Notify(s.ctx, method, params); err != nil {
		s.Log.Debug("not sent", zap.String("method", method), zap.Error(err))
	}
}

// request asks the client for something, and does not wait for the answer.
func (s *server) request(method string, params any) {
	go func() {
		if _, err := s.conn.Call(s.ctx, method, params, nil); err != nil && s.ctx.Err() == nil {
			s.Log.Warn("the client refused", zap.String("method", method), zap.Error(err))
		}
	}()
}

// codec is the protocol package's JSON, which knows its union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error) {
	if raw, ok := v.(jsonrpc2.RawMessage); ok {
		return raw, nil
	}
	return protocol.Marshal(v)
}

func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// encode is for the protocol's free-form fields, which take plain structs only.
func encode(v any) protocol.LSPAny {
	data, _ := protocol.Marshal(v) // those cannot fail
	return data
}

// pipes joins the two streams, which belong to the caller and stay open.
type pipes struct {
	io.Reader
	io.Writer
}

func (pipes) Close() error { return nil }
