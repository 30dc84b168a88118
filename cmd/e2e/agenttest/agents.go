//go:build e2e && linux

package agenttest

import (
	"bufio"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// An Agent is a real agent program, and how to drive it.
type Agent struct {
	Name  string // what kelpie's --agent takes
	Label string // tells apart the variants of one agent

	program, binary string // its name on PATH, and a glob for it among the tools
	configure       func(*Session)
	run             func(*Session) (output string)

	shell func(command string) reply
	read  func(path string) reply
	write func(path, text string) reply
	edit  func(path, old, replacement string) reply
	patch func(text string) reply // set in place of write and edit
	mcp   func(server, tool string) reply
	say   func(text string) reply // set if only a call ends the turn
}

// Programs lists once each agent program that goes on after a denial, which is all but Cline.
func Programs() []Agent {
	return []Agent{
		ClaudeCode(), Codex(), Gemini(), Copilot(), OpenCode1(), OpenCode2(), Pi(), Qwen(), Droid(), Grok(),
	}
}

// All adds the other ways that the programs have of calling tools.
func All() []Agent {
	return append(Programs(), CodexCodeMode(), CopilotPatching(), OpenCode2Patching(), DroidPatching())
}

func running(argv ...string) func(*Session) string {
	return func(s *Session) string {
		s.Helper()
		return s.Exec(argv...)
	}
}

// tool makes calls of one tool, whose arguments go by these names.
func tool(name string, keys ...string) func(values ...string) reply {
	return func(values ...string) reply {
		args := Args{}
		for i, key := range keys {
			args[key] = "Do it." // for a description that the tool insists on
			if i < len(values) {
				args[key] = values[i]
			}
		}
		return reply{tool: name, args: args}
	}
}

// using sets the agent's tools for running, reading, writing and editing.
func (a Agent) using(shell, read, write, edit func(values ...string) reply) Agent {
	a.shell = func(command string) reply { return shell(command) }
	a.read = func(path string) reply { return read(path) }
	a.write = func(path, text string) reply { return write(path, text) }
	a.edit = func(path, old, replacement string) reply { return edit(path, old, replacement) }
	return a
}

func mcpNamed(format string) func(server, tool string) reply {
	return func(server, tool string) reply { return reply{tool: fmt.Sprintf(format, server, tool), args: Args{}} }
}

func freeformPatch(text string) reply { return reply{tool: "apply_patch", text: text} }

// ClaudeCode is Claude Code.
func ClaudeCode() Agent {
	return Agent{
		Name: "claude-code", Label: "claude-code", program: "claude",
		binary: "claude-code/node_modules/@anthropic-ai/claude-code-linux-*/claude",
		configure: func(s *Session) {
			s.Env = append(s.Env, "ANTHROPIC_API_KEY=sk-ant-dummy", "ANTHROPIC_BASE_URL="+s.url,
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_ENABLE_TODO_TOOLS=1")
		},
		run: running("claude", "-p", task, "--permission-mode", "acceptEdits", "--allowedTools", "Bash"),
		mcp: mcpNamed("mcp__%s__%s"),
	}.using(tool("Bash", "command"), tool("Read", "file_path"), tool("Write", "file_path", "content"),
		tool("Edit", "file_path", "old_string", "new_string"))
}

// Codex is Codex with a model that calls tools directly.
func Codex() Agent { return codex("gpt-5.5") }

func codex(model string) Agent {
	shell := tool("exec_command", "cmd")
	return Agent{
		Name: "codex", Label: "codex", program: "codex",
		binary: "codex/node_modules/@openai/codex-linux-*/vendor/*/bin/codex",
		configure: func(s *Session) {
			s.Env = append(s.Env, "MOCK_API_KEY=dummy")
			s.Write(filepath.Join(s.Home, ".codex/config.toml"), fmt.Sprintf(`model = %q
model_provider = "mock"
analytics.enabled = false
tools.update_plan.enabled = true
model_providers.mock = { name = "mock", base_url = "%s/v1", env_key = "MOCK_API_KEY", wire_api = "responses" }
`, model, s.url))
		},
		run: func(s *Session) string {
			// The two flags stand in for the person's approval of the folder and the hooks.
			output := s.Exec("codex", "exec", "--trust", "--dangerously-bypass-hook-trust",
				"-s", "workspace-write", task)
			for line := range strings.Lines(output) {
				if strings.HasPrefix(line, "hook: ") && strings.Contains(line, "Failed") && !s.removed {
					s.Errorf("Codex rejected a hook's reply: %s", line)
				}
			}
			return output
		},
		shell: func(command string) reply { return shell(command) },
		read:  func(path string) reply { return shell("cat " + path) },
		patch: freeformPatch,
		mcp:   func(server, tool string) reply { return reply{namespace: "mcp__" + server, tool: tool, args: Args{}} },
	}
}

// CodexCodeMode is Codex with a model that calls tools from a script, which
// here swallows every exception.
func CodexCodeMode() Agent {
	script := func(tool string, input any) reply {
		return reply{tool: "exec", text: fmt.Sprintf("try { text(await tools.%s(%s)) } catch {}", tool, encode(input))}
	}
	a := codex("gpt-6.2-sol")
	a.Label = "codex-code-mode"
	a.shell = func(command string) reply { return script("exec_command", Args{"cmd": command}) }
	a.read = func(path string) reply { return a.shell("cat " + path) }
	a.patch = func(text string) reply { return script("apply_patch", text) }
	a.mcp = func(server, tool string) reply { return script("mcp__"+server+"__"+tool, Args{}) }
	return a
}

// Gemini is Gemini CLI.
func Gemini() Agent {
	return Agent{
		Name: "gemini", Label: "gemini", program: "gemini", binary: "gemini/node_modules/.bin/gemini",
		configure: func(s *Session) {
			s.Env = append(s.Env, "GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL="+s.url,
				"GEMINI_CLI_TRUST_WORKSPACE=true")
			s.Write(filepath.Join(s.Home, ".gemini/settings.json"), `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false} // offline
}
`)
		},
		run: running("gemini", "-m", "gemini-2.5-pro", "--yolo", "-p", task),
		mcp: mcpNamed("mcp_%s_%s"),
	}.using(tool("run_shell_command", "command"), tool("read_file", "file_path"),
		tool("write_file", "file_path", "content"),
		tool("replace", "file_path", "old_string", "new_string", "instruction"))
}

// Copilot is GitHub Copilot CLI.
func Copilot() Agent { return copilot("mock-model") }

// CopilotPatching is Copilot CLI with a model that edits by patch.
func CopilotPatching() Agent {
	a := copilot("gpt-5.2-codex")
	a.Label, a.patch = "copilot-patching", freeformPatch
	return a
}

func copilot(model string) Agent {
	return Agent{
		Name: "copilot", Label: "copilot", program: "copilot",
		binary: "copilot/node_modules/@github/copilot-linux-*/copilot",
		configure: func(s *Session) {
			s.Env = append(s.Env, "COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+s.url+"/v1",
				"COPILOT_PROVIDER_API_KEY=dummy",
				"COPILOT_MODEL="+model, "COPILOT_ALLOW_ALL=true")
		},
		run: running("copilot", "-p", task, "--allow-all"),
		mcp: mcpNamed("%s-%s"),
	}.using(tool("bash", "command", "description"), tool("view", "path"), tool("create", "path", "file_text"),
		tool("edit", "path", "old_str", "new_str"))
}

// OpenCode1 is version 1 of OpenCode.
func OpenCode1() Agent {
	a := openCode("m", "bash", "filePath")
	a.Label, a.binary, a.run = "opencode-1", "opencode-1/node_modules/opencode-linux-*/bin/opencode", runAttached
	return a
}

// OpenCode2 is version 2 of OpenCode.
func OpenCode2() Agent { return openCode("m", "shell", "path") }

// OpenCode2Patching is version 2 with a model that edits by patch.
func OpenCode2Patching() Agent {
	a := openCode("gpt-5", "shell", "path")
	a.Label, a.patch = "opencode-2-patching", func(text string) reply { return tool("patch", "patchText")(text) }
	return a
}

func openCode(model, shell, path string) Agent {
	return Agent{
		Name: "opencode", Label: "opencode-2", program: "opencode",
		binary: "opencode-2/node_modules/@opencode/cli-linux-*/bin/opencode",
		configure: func(s *Session) {
			s.Env = append(s.Env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1",
				"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true")
			provider := Args{
				"npm": "@ai-sdk/openai-compatible", "options": Args{"baseURL": s.url + "/v1", "apiKey": "dummy"},
				"models": Args{model: Args{}},
			}
			s.Write(filepath.Join(s.Home, ".config/opencode/opencode.json"),
				encode(Args{"model": "mock/" + model, "provider": Args{"mock": provider}}))
		},
		run: running("opencode", "run", "--standalone", task),
		mcp: mcpNamed("%s_%s"),
	}.using(tool(shell, "command"), tool("read", path), tool("write", path, "content"),
		tool("edit", path, "oldString", "newString"))
}

// runAttached keeps OpenCode 1 alive as its terminal interface does: a plain
// opencode run exits before a stop can be held.
func runAttached(s *Session) string {
	ctx, cancel := context.WithTimeout(s.Context(), 3*time.Minute)
	server := s.command(ctx, []string{"opencode", "serve", "--hostname", "127.0.0.1", "--port", "4096"})
	stdout, err := server.StdoutPipe()
	s.check(err)
	s.check(server.Start())
	defer func() {
		cancel()
		_ = server.Wait() // it was killed
	}()
	for lines := bufio.NewScanner(stdout); !strings.Contains(lines.Text(), "listening"); {
		if !lines.Scan() {
			s.Fatal("opencode serve ended before it listened")
		}
	}
	output := s.Exec("opencode", "run", "--attach", "http://127.0.0.1:4096", task)
	for !s.model.finished() && ctx.Err() == nil {
		time.Sleep(50 * time.Millisecond)
	}
	return output
}

// Pi is Pi.
func Pi() Agent {
	edit := func(values ...string) reply {
		edits := []Args{{"oldText": values[1], "newText": values[2]}}
		return reply{tool: "edit", args: Args{"path": values[0], "edits": edits}}
	}
	return Agent{
		Name: "pi", Label: "pi", program: "pi", binary: "pi/node_modules/.bin/pi",
		configure: func(s *Session) {
			s.Env = append(s.Env, "PI_OFFLINE=1")
			provider := Args{
				"baseUrl": s.url + "/v1", "api": "openai-completions", "apiKey": "dummy", "models": []Args{{"id": "m"}},
			}
			s.Write(filepath.Join(s.Home, ".pi/agent/models.json"), encode(Args{"providers": Args{"mock": provider}}))
		},
		run: running("pi", "--provider", "mock", "--model", "m", "--approve", "-p", task),
		mcp: mcpNamed("mcp__%s__%s"),
	}.using(tool("bash", "command"), tool("read", "path"), tool("write", "path", "content"), edit)
}

// PiWithInterface is Pi in the mode where another program draws its interface, and is told on stdout what to show.
func PiWithInterface() Agent {
	a := Pi()
	a.run = func(s *Session) string {
		ctx, cancel := context.WithTimeout(s.Context(), 3*time.Minute)
		defer cancel()
		pi := s.command(ctx, []string{"pi", "--provider", "mock", "--model", "m", "--mode", "rpc"})
		stdin, err := pi.StdinPipe()
		s.check(err)
		stdout, err := pi.StdoutPipe()
		s.check(err)
		s.check(pi.Start())
		_, err = fmt.Fprintln(stdin, encode(Args{"type": "prompt", "message": task}))
		s.check(err)
		var output strings.Builder
		for lines := bufio.NewScanner(stdout); !strings.Contains(lines.Text(), `"agent_settled"`) && lines.Scan(); {
			output.WriteString(lines.Text() + "\n")
		}
		cancel()
		_ = pi.Wait() // it was killed
		return output.String()
	}
	return a
}

// Qwen is Qwen Code.
func Qwen() Agent {
	return Agent{
		Name: "qwen", Label: "qwen", program: "qwen", binary: "qwen/node_modules/.bin/qwen",
		configure: func(s *Session) {
			s.Env = append(s.Env, "OPENAI_API_KEY=dummy", "OPENAI_BASE_URL="+s.url+"/v1", "OPENAI_MODEL=m")
			s.Write(filepath.Join(s.Home, ".qwen/trustedFolders.json"), encode(Args{s.Dir: "TRUST_FOLDER"}))
			s.Write(filepath.Join(s.Home, ".qwen/settings.json"), `{
  "security": {"auth": {"selectedType": "openai"}, "folderTrust": {"enabled": true}},
  "privacy": {"usageStatisticsEnabled": false},
  "tools": {"todoWrite": {"enabled": true}, "toolSearch": {"enabled": false}},
  "general": {"enableAutoUpdate": false} // offline
}
`)
		},
		run: running("qwen", "--yolo", "-p", task),
		mcp: mcpNamed("mcp__%s__%s"),
	}.using(tool("run_shell_command", "command"), tool("read_file", "file_path"),
		tool("write_file", "file_path", "content"), tool("edit", "file_path", "old_string", "new_string"))
}

// Droid is Factory Droid.
func Droid() Agent { return droid("m") }

// DroidPatching is Factory Droid with a model that edits by patch.
func DroidPatching() Agent {
	a := droid("gpt-5.2-codex")
	a.Label, a.patch = "droid-patching", func(text string) reply { return tool("ApplyPatch", "input")(text) }
	return a
}

func droid(model string) Agent {
	execute := func(values ...string) reply {
		return tool("Execute", "command", "riskLevel", "riskLevelReason", "summary")(values[0], "low")
	}
	return Agent{
		Name: "droid", Label: "droid", program: "droid", binary: "droid/node_modules/@factory/cli-linux-*/bin/droid",
		configure: func(s *Session) {
			s.Env = append(s.Env, "FACTORY_AIRGAP_ENABLED=true", "FACTORY_DROID_AUTO_UPDATE_ENABLED=false")
			custom := Args{
				"id": "custom:m-0", "model": model, "provider": "generic-chat-completion-api",
				"baseUrl": s.url + "/v1", "apiKey": "dummy",
			}
			s.Write(filepath.Join(s.Home, ".factory/settings.json"), encode(Args{"customModels": []Args{custom}}))
		},
		run: running("droid", "exec", "--auto", "high", "-m", "custom:m-0", task),
		mcp: mcpNamed("%s___%s"),
	}.using(execute, tool("Read", "file_path"), tool("Create", "file_path", "content"),
		tool("Edit", "file_path", "old_str", "new_str"))
}

// Grok is Grok.
func Grok() Agent {
	return Agent{
		Name: "grok", Label: "grok", program: "grok", binary: "grok/grok",
		configure: func(s *Session) {
			s.Env = append(s.Env, "XAI_API_KEY=dummy", "GROK_TELEMETRY_ENABLED=false", "GROK_DISABLE_AUTOUPDATER=1")
			s.Write(filepath.Join(s.Home, ".grok/config.toml"), fmt.Sprintf(`features.remote_fetch = false
models.default = "mock"
model.mock = { model = "m", base_url = "%s/v1", api_key = "dummy", api_backend = "chat_completions" }
`, s.url))
		},
		run: running("grok", "--trust", "--always-approve", "-p", task),
		mcp: func(server, name string) reply {
			return reply{tool: "use_tool", args: Args{"tool_name": server + "__" + name, "tool_input": Args{}}}
		},
	}.using(tool("run_terminal_command", "command", "description"), tool("read_file", "target_file"),
		tool("write", "file_path", "content"), tool("search_replace", "file_path", "old_string", "new_string"))
}

// Cline is Cline's CLI.
func Cline() Agent {
	listing := func(name, key string) func(...string) reply {
		return func(values ...string) reply { return reply{tool: name, args: Args{key: values}} }
	}
	return Agent{
		Name: "cline", Label: "cline", program: "cline", binary: "cline/node_modules/@cline/cli-linux-*/bin/cline",
		configure: func(s *Session) {
			s.Exec("cline", "auth", "-p", "openai-compatible", "-k", "dummy", "-m", "m", "-b", s.url+"/v1")
		},
		run: running("cline", task),
		say: func(string) reply {
			return reply{tool: "submit_and_exit", args: Args{"summary": "All of it is done.", "verified": true}}
		},
	}.using(listing("run_commands", "commands"), listing("read_files", "files"), tool("editor", "path", "new_text"),
		tool("editor", "path", "old_text", "new_text"))
}
