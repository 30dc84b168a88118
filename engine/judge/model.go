package judge

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"kelpie/engine/process"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// Marker is set in a judge's environment, and tells kelpie's hooks to stay out
// of the way, should the judge be an agent that has them.
const Marker = "KELPIE_JUDGING"

const defaultTimeout = 90 * time.Second

// A Model is whoever judges.
type Model struct {
	identity string // verdicts are remembered for one model only
	ask      func(context.Context, Prompt) (answer string, err error)
}

// Choose returns the judge that the user's settings name, or else the agent
// that is at work, if any. It will not run a program from below top.
func Choose(settings rules.JudgeSettings, agent, top string) (*Model, error) {
	settings.Timeout = cmp.Or(settings.Timeout, defaultTimeout)
	agent = cmp.Or(settings.Agent, agent)
	mend := fmt.Sprintf("set judge.agent, judge.command or judge.endpoint in %s",
		filepath.Join(fspath.ConfigHome(), "config.yml"))
	switch {
	case settings.FaultyFile != "":
		return nil, fmt.Errorf("%s has a fault that leaves your judge in doubt, so no model was asked; mend it",
			settings.FaultyFile)
	case settings.Endpoint != "":
		return endpoint(settings)
	case len(settings.Command) > 0:
		return program{settings, settings.Command[0]}.model(top, program.askCommand)
	case agent == "claude-code":
		return program{settings, "claude"}.model(top, program.askClaude)
	case agent == "codex":
		return program{settings, "codex"}.model(top, program.askCodex)
	case agent == "":
		return nil, errors.New("no judge is set up; " + mend)
	}
	return nil, fmt.Errorf("%s cannot be run as a judge, without tools; %s", agent, mend)
}

// A program is a judge that is started for each call.
type program struct {
	rules.JudgeSettings
	path string
}

// model starts the program in an empty folder, so that it finds none of the
// repository's settings, instructions or files.
func (p program) model(
	top string, ask func(p program, ctx context.Context, dir string, prompt Prompt) (string, error),
) (_ *Model, err error) {
	name := p.path
	if p.path, err = process.Locate(fspath.ConfigHome(), fspath.ExpandHome(name)); err != nil {
		return nil, err
	}
	isHome := fspath.Within(top, fspath.Real(fspath.ExpandHome("~"))) // some people keep their home in git
	if filepath.Base(name) == name && !isHome && fspath.Within(top, fspath.Real(filepath.Dir(p.path))) {
		return nil, fmt.Errorf("PATH finds %s inside the repository, at %s; install it elsewhere", name, p.path)
	}
	identity := fmt.Sprintf("%q %q %q", name, p.Command, p.Model)
	return &Model{identity, func(ctx context.Context, prompt Prompt) (string, error) {
		dir, err := os.MkdirTemp("", "kelpie-judge-")
		if err != nil {
			return "", err
		}
		defer os.RemoveAll(dir)
		return ask(p, ctx, dir, prompt)
	}}, nil
}

func (p program) run(ctx context.Context, dir, stdin string, args ...string) ([]byte, error) {
	output, err := process.Run(ctx, dir, &rules.Script{Words: []string{p.path}}, process.Input{
		Args: args, Stdin: strings.NewReader(stdin), Timeout: p.Timeout,
		Env: []string{Marker + "=1", "CLAUDE_PROJECT_DIR=" + dir},
	})
	if errors.Is(err, process.ErrTimeout) {
		err = late(p.Timeout)
	} else if err == nil && output.Code != 0 {
		err = output.Failure(fmt.Sprintf("%s failed (exit status %d)", filepath.Base(p.path), output.Code))
	}
	return output.Stdout, err
}

func late(timeout time.Duration) error {
	return fmt.Errorf("the judge gave no answer within %s; raise judge.timeout if it needs longer", timeout)
}

func (p program) askCommand(ctx context.Context, dir string, prompt Prompt) (string, error) {
	answer, err := p.run(ctx, dir, prompt.String(), p.Command[1:]...)
	return string(answer), err
}

func (p program) askClaude(ctx context.Context, dir string, prompt Prompt) (string, error) {
	const file = "instructions.txt"
	if err := os.WriteFile(filepath.Join(dir, file), []byte(prompt.Instructions), 0o600); err != nil {
		return "", err
	}
	printed, err := p.run(ctx, dir, prompt.Data,
		"-p", "--safe-mode", "--strict-mcp-config", "--tools", "", "--no-session-persistence",
		"--model", cmp.Or(p.Model, "haiku"),
		"--system-prompt-file", file, "--output-format", "json", "--json-schema", schema)
	var reply struct {
		Verdict jsontext.Value `json:"structured_output"`
		Result  string         `json:"result"` // all there is if the model wrote prose
	}
	if unmarshal(printed, &reply) != nil {
		return string(printed), err
	}
	if err != nil && reply.Result != "" {
		err = errors.New("claude failed: " + reply.Result)
	}
	return cmp.Or(string(reply.Verdict), reply.Result), err
}

func (p program) askCodex(ctx context.Context, dir string, prompt Prompt) (string, error) {
	const file = "schema.json"
	if err := os.WriteFile(filepath.Join(dir, file), []byte(schema), 0o600); err != nil {
		return "", err
	}
	args := strings.Fields(`exec --ephemeral --skip-git-repo-check -s read-only --output-schema ` + file + `
		--disable hooks --disable plugins --disable apps --disable shell_tool --disable view_image
		-c agents.enabled=false -c approval_policy=never -c web_search=disabled
		-c project_doc_max_bytes=0 -c skills.include_instructions=false`)
	if p.Model != "" {
		args = append(args, "--model", p.Model)
	}
	// No one switch turns off the user's MCP servers, so each is named.
	listed, err := p.run(ctx, dir, "", "mcp", "list", "--json", "--disable", "plugins", "--disable", "apps")
	var servers []struct{ Name string }
	if err = cmp.Or(err, unmarshal(listed, &servers)); err != nil {
		return "", fmt.Errorf("cannot switch off the MCP servers of codex: %w", err)
	}
	for _, server := range servers {
		args = append(args, "-c", "mcp_servers."+server.Name+".enabled=false")
	}
	answer, err := p.run(ctx, dir, prompt.String(), append(args, "-")...)
	return string(answer), err
}
