package git_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"kelpie/engine/git"
	"kelpie/rules/hometest"
)

// Each set-up is made by real git. "put" writes a file and "link" makes a link.
func TestCommitted(t *testing.T) {
	const local = ".kelpie/local/config.yml"
	for name, test := range map[string]struct {
		steps, file string
		want        bool
	}{
		"no index": {"init; put " + local, local, false},
		"untracked": {
			"init; put .kelpie/local.yml; put .kelpie/local/a.yml; put z; add .; put " + local, local, false,
		},
		"tracked":        {"init; put .a; put " + local + "; add .", local, true},
		"nested":         {"init; put a/b; put src/" + local + "; add .", "src/" + local, true},
		"another folder": {"init; put src/" + local + "; add .; put " + local, local, false},
		"letter case":    {"init; put .\u212Aelpie/LOCAL/Config.yml; add .", local, true},
		"damaged index":  {"init; put .git/index; put " + local, local, true},
		"link":           {"init; put x/local/config.yml; link x .kelpie; add .", local, true},
		"link to own":    {"init; put x/config.yml; link x .kelpie; add .; put x/local/config.yml", local, false},
		"link out":       {"init; put ../x/local/config.yml; link ../x .kelpie; add .", local, true},
		"own link":       {"init; put ../x/local/config.yml; link ../x .kelpie", local, false},
		"submodule": {
			"init; init .kelpie; put " + local + "; -C .kelpie add .; -C .kelpie commit -m a; add .kelpie", local, true,
		},
		"own in one": {
			"init; init .kelpie; -C .kelpie commit --allow-empty -m a; add .kelpie; put " + local, local, false,
		},
		"worktree": {
			"init ../a; put ../a/" + local + "; -C ../a add .; -C ../a commit -m a; -C ../a worktree add ../repo",
			local, true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			repo := filepath.Join(hometest.New(t), "repo")
			if err := os.Mkdir(repo, 0o700); err != nil {
				t.Fatal(err)
			}
			for step := range strings.SplitSeq(test.steps, "; ") {
				if err := takeStep(t, repo, strings.Fields(step)); err != nil {
					t.Fatalf("%s: %v", step, err)
				}
			}
			path := filepath.Join(repo, test.file)
			for _, answer := range []string{"fresh", "remembered"} {
				if got := (git.Index{Cache: true}).Committed(repo, filepath.Dir(path))(path); got != test.want {
					t.Errorf("the %s answer is %t", answer, got)
				}
			}
		})
	}
}

func takeStep(t *testing.T, repo string, words []string) error {
	path := filepath.Join(repo, words[len(words)-1])
	switch words[0] {
	case "put":
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		return os.WriteFile(path, []byte("text"), 0o600)
	case "link":
		if runtime.GOOS == "windows" {
			t.Skip("needs symbolic links")
		}
		return os.Symlink(words[1], path)
	}
	return exec.Command("git",
		append([]string{"-C", repo, "-c", "user.name=test", "-c", "user.email=test@example.com"}, words...)...).Run()
}
