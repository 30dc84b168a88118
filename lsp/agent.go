package lsp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine/finding"
	"kelpie/engine/store"
	"kelpie/rules/fspath"
)

// promptWord, in the user's agent command, stands for the prompt.
const promptWord = "{prompt}"

// fixWithAgent serves an editor that has no plug-in for kelpie.
func (s *server) fixWithAgent(request agentRequest) task {
	if request.Prompt == "" || !filepath.IsAbs(request.Directory) {
		return refuse("%s needs a prompt and an absolute directory", commandAgent)
	}
	view := s.view
	return func(ctx context.Context) (any, error) {
		if err := s.rewrite(ctx, &request); err != nil {
			s.tellf(protocol.MessageTypeWarning, "%v", err)
		} else {
			s.handOver(view, request)
		}
		return nil, nil
	}
}

// handOver starts the user's agent or, without one, shows the prompt.
func (s *server) handOver(view *view, request agentRequest) {
	words := view.Project(request.Directory).Settings.User.Agent
	if len(words) > 0 && !s.client.Restricted {
		err := s.startAgent(words, request)
		if err == nil {
			return
		}
		config := filepath.Join(fspath.ConfigHome(), "config.yml")
		s.tellf(protocol.MessageTypeError, "cannot start the agent: %v; mend agent in %s", err, config)
	}
	// A message is one line in many editors, so a file is better where it can be shown.
	if s.client.showsDocuments {
		if file, err := scratch("prompt-*.md", request.Prompt); err == nil && file.Close() == nil {
			s.show(place{URI: uri.File(file.Name())}, request.Prompt)
			return
		}
	}
	s.tell(protocol.MessageTypeInfo, request.Prompt)
}

// startAgent runs the user's command without a shell. Its streams are files, so
// that it can finish its edits even if the editor closes first.
func (s *server) startAgent(words []string, request agentRequest) error {
	agent := exec.Command(words[0], words[1:]...) // it outlives the server on purpose
	agent.Dir = request.Directory
	input := request.Prompt
	if slices.Contains(words[1:], promptWord) {
		if extension := strings.ToLower(filepath.Ext(agent.Path)); extension == ".cmd" || extension == ".bat" {
			return fmt.Errorf("a shell reads a batch file's arguments, so leave out %s to use stdin", promptWord)
		}
		for i, word := range agent.Args {
			if word == promptWord {
				agent.Args[i], input = request.Prompt, ""
			}
		}
	}
	stdin, err := scratch("prompt-*.md", input)
	if err != nil {
		return err
	}
	defer stdin.Close()
	log, err := scratch("agent-*.log", "")
	if err != nil {
		return err
	}
	defer log.Close()
	agent.Stdin, agent.Stdout, agent.Stderr = stdin, log, log
	if err := agent.Start(); err != nil {
		return err
	}
	program := finding.OneLine(filepath.Base(words[0]))
	s.tellf(protocol.MessageTypeInfo, "%s is at work", program)
	go func() {
		if err := agent.Wait(); err != nil {
			s.tellf(protocol.MessageTypeError, "%s failed (%v); its output is in %s", program, err, log.Name())
		} else {
			s.tellf(protocol.MessageTypeInfo, "%s has finished; its output is in %s", program, log.Name())
		}
	}()
	return nil
}

// scratch makes a private file that holds text and is open at its start.
func scratch(pattern, text string) (*os.File, error) {
	file, err := store.EditorScratch.NewFile(pattern)
	if err != nil {
		return nil, err
	}
	if _, err := file.WriteAt([]byte(text), 0); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
