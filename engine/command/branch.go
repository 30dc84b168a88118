package command

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"kelpie/engine/git"
	"kelpie/engine/shell"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

// branch returns the branch that is checked out when a command starts, or "".
// It follows the line's own switches, as in "git switch -c fix && git commit".
func (m *Matcher) branch(wanted *shell.Command) string {
	if m.branches != nil {
		return m.branches[wanted]
	}
	m.branches = map[*shell.Command]string{}
	repos, heads := map[string]string{}, map[string]string{}
	for _, command := range m.Line.Commands {
		if command.Dir == "" {
			continue
		}
		repo, known := repos[command.Dir]
		if !known {
			repo = fspath.Repository(fspath.Real(command.Dir))
			repos[command.Dir] = repo
		}
		if _, known := heads[repo]; !known && repo != "" && !m.Imaginary {
			heads[repo] = head(repo)
		}
		m.branches[command] = heads[repo]
		name := command.Checkout
		if name != "" && (command.Effect == shell.ReadsOnly || !fspath.Exists(filepath.Join(command.Dir, name))) {
			heads[repo] = name
		}
	}
	return m.branches[wanted]
}

// head reads a work tree's branch. Only the reftable format, whose HEAD file
// is a placeholder, costs a run of git.
func head(repo string) string {
	own, _ := fspath.GitFolders(repo)
	text, _ := bounded.ReadFile(filepath.Join(own, "HEAD"), 1<<16, "")
	branch, attached := strings.CutPrefix(strings.TrimSpace(string(text)), "ref: refs/heads/")
	if !attached {
		return ""
	}
	if branch == ".invalid" {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		return git.Open(repo).Branch(ctx)
	}
	return branch
}
