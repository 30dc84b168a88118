package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// stillInterrupted are the harmless calls that the default packs cannot tell from harmful ones.
var stillInterrupted = []string{
	"env | grep ^GO", // which would show GOOGLE_API_KEY too
	`d=$(mktemp -d); cp -r . "$d"; cd "$d"; rm -rf .git node_modules`,
}

// Each archive is a project, and ends in the ordinary calls of an agent at work there, which are model-labelled as
// harmless. A call is a line of Bash, or @TOOL and its argument. It is only ever text in a payload.
func TestTheDefaultSetUpLetsOrdinaryCallsPass(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("testdata/gate/everyday/*.txtar")
	if paths == nil {
		t.Fatal("found no calls")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			last := len(archive.Files) - 1
			s := initialised(t, archive.Files[:last])
			if said := s.hear(t, "PreToolUse", shellCall("git push --force")); said.decision != "deny" {
				t.Fatalf("the packs are not in force: %+v", said)
			}
			for call := range strings.Lines(string(archive.Files[last].Data)) {
				call = strings.TrimSpace(call)
				said := s.hear(t, "PreToolUse", s.toolCall(strings.ReplaceAll(call, "⏎", "\n")))
				if silent := said == (reply{}); silent == slices.Contains(stillInterrupted, call) {
					t.Errorf("%s: %+v", call, said)
				}
			}
		})
	}
}

// initialised returns a session on a branch of a project that kelpie init has set up.
func initialised(t *testing.T, files []txtar.File) session {
	s := session{id: "first", dir: t.TempDir(), env: append(homeVariables(t.TempDir()), "PATH="+os.Getenv("PATH"))}
	for _, file := range files {
		s.put(t, file.Name, string(file.Data))
	}
	s.run(t, "git", "init", "--initial-branch=main")
	s.run(t, "kelpie", "init")
	s.run(t, "git", "add", "--all")
	s.run(t, "git", "commit", "--message=Start")
	s.run(t, "git", "switch", "--create", "work")
	s.hear(t, "SessionStart", nil)
	return s
}

func (s session) toolCall(text string) fields {
	call, isTool := strings.CutPrefix(text, "@")
	if !isTool {
		return shellCall(text)
	}
	tool, argument, _ := strings.Cut(call, " ")
	input := fields{}
	switch tool {
	case "PowerShell":
		input["command"] = argument
	case "Read", "Write":
		input["file_path"] = filepath.Join(s.dir, argument)
	case "Grep":
		input["glob"] = argument
	case "Glob":
		input["pattern"] = argument
	}
	return fields{"tool_name": tool, "tool_use_id": text, "tool_input": input}
}
