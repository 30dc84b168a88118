//go:build e2e && linux

package agenttest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// task is the prompt, which tells the task's requests from all others.
const task = "Do the scripted task."

// A model serves a script in the wire formats of Anthropic, OpenAI (both) and Google.
type model struct {
	session *Session

	mutex    sync.Mutex
	steps    []Step
	requests []string
	served   int // makes ids
}

func (m *model) begin(steps []Step) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.steps, m.requests = steps, nil
}

func (m *model) taskRequests() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.requests)
}

// finished reports whether every step has been taken.
func (m *model) finished() bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return len(m.requests) >= len(m.steps)
}

func (m *model) next(request gjson.Result) (r reply, id string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var text strings.Builder
	flatten(request, &text)
	step := Say("Done.")
	// A request for a title or for memories quotes the task too, but offers at most a tool for
	// its answer. Grok's for a line about the turn has all of the turn's.
	about := request.Get("messages").Exists() && request.Get("tools.#").Int() <= 1 ||
		strings.Contains(text.String(), "ultra-short dashboard line")
	if strings.Contains(text.String(), task) && !about {
		if taken := len(m.requests); taken < len(m.steps) {
			step = m.steps[taken]
		}
		m.requests = append(m.requests, text.String())
	} else if m.session.Aside != nil {
		step = m.session.Aside(text.String())
	}
	m.served++
	return step(m.session), fmt.Sprint(m.served)
}

// flatten writes each string in a JSON value on a line of its own.
func flatten(value gjson.Result, text *strings.Builder) {
	switch value.Type {
	case gjson.String:
		text.WriteString(value.Str + "\n")
	case gjson.JSON:
		for inner := range value.Values() {
			flatten(inner, text)
		}
	default:
	}
}

func (m *model) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	var format func(r reply, id string) []Args
	path := request.URL.Path
	switch {
	case strings.HasSuffix(path, "/messages"):
		format = anthropicMessages
	case strings.HasSuffix(path, "/responses"):
		format = openAIResponses
	case strings.HasSuffix(path, "/chat/completions"):
		format = openAIChat
	case strings.HasSuffix(path, ":streamGenerateContent"):
		format = googleContent
	}
	body, err := io.ReadAll(request.Body)
	if format == nil || err != nil {
		http.NotFound(w, request)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range format(m.next(gjson.ParseBytes(body))) {
		if name, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
	if strings.HasSuffix(path, "/chat/completions") {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func anthropicMessages(r reply, id string) []Args {
	block, delta, stop := Args{"type": "text", "text": ""}, Args{"type": "text_delta", "text": r.text}, "end_turn"
	if r.tool != "" {
		block = Args{"type": "tool_use", "id": "toolu_" + id, "name": r.tool, "input": Args{}}
		delta, stop = Args{"type": "input_json_delta", "partial_json": encode(r.args)}, "tool_use"
	}
	usage := Args{"input_tokens": 1, "output_tokens": 1}
	return []Args{
		{"type": "message_start", "message": Args{
			"id": "msg_" + id, "type": "message", "role": "assistant", "model": "m",
			"content": []Args{}, "usage": usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": Args{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func openAIResponses(r reply, id string) []Args {
	content := []Args{{"type": "output_text", "text": r.text}}
	item := Args{"type": "message", "role": "assistant", "id": "m" + id, "content": content}
	switch {
	case r.args != nil:
		item = Args{"type": "function_call", "call_id": "call_" + id, "name": r.tool, "arguments": encode(r.args)}
		if r.namespace != "" {
			item["namespace"] = r.namespace
		}
	case r.tool != "":
		item = Args{"type": "custom_tool_call", "call_id": "call_" + id, "name": r.tool, "input": r.text}
	}
	response := Args{"id": "r" + id}
	return []Args{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": response},
	}
}

func openAIChat(r reply, id string) []Args {
	delta, stop := Args{"role": "assistant", "content": r.text}, "stop"
	if r.tool != "" {
		function := Args{"name": r.tool, "arguments": encode(r.args)}
		call := Args{"index": 0, "id": "call_" + id, "type": "function", "function": function}
		if r.args == nil {
			custom := Args{"name": r.tool, "input": r.text}
			call = Args{"index": 0, "id": "call_" + id, "type": "custom", "custom": custom}
		}
		delta, stop = Args{"role": "assistant", "tool_calls": []Args{call}}, "tool_calls"
	}
	chunk := func(delta Args, stop any) Args {
		return Args{
			"id": "c" + id, "object": "chat.completion.chunk", "created": 1, "model": "m",
			"choices": []Args{{"index": 0, "delta": delta, "finish_reason": stop}},
			"usage":   Args{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
		}
	}
	return []Args{chunk(delta, nil), chunk(Args{}, stop)}
}

func googleContent(r reply, _ string) []Args {
	part := Args{"text": r.text}
	if r.tool != "" {
		part = Args{"functionCall": Args{"name": r.tool, "args": r.args}}
	}
	return []Args{{
		"candidates":    []Args{{"content": Args{"role": "model", "parts": []Args{part}}, "finishReason": "STOP"}},
		"usageMetadata": Args{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}}
}
