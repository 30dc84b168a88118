package rules

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"kelpie/rules/hometest"
)

// Each set-up is made by real git. "put" writes a file and "link" makes a link.
func TestCommitted(t *testing.T) {
	const local = ".kelpie/local/config.yml"
	for name, test := range map[string]struct {
		steps, file string
		want        bool
	}{
		"no index":        {"init; put " + local, local, false},
		"untracked":       {"init; put .kelpie/local.yml; put .kelpie/local/a.yml; put z; add .; put " + local, local, false},
		"tracked":         {"init; put .a; put " + local + "; add .", local, true},
		"nested":          {"init; put a/b; put src/" + local + "; add .", "src/" + local, true},
		"another folder":  {"init; put src/" + local + "; add .; put " + local, local, false},
		"letter case":     {"init; put .\u212Aelpie/LOCAL/Config.yml; add .", local, true},
		"extended flags":  {"init; put .a; add -N .a; put " + local + "; add .kelpie", local, true},
		"version 4":       {"init; put .a/" + strings.Repeat("b", 200) + "; put .kelpie/l; put " + local + "; add .; update-index --index-version 4", local, true},
		"version 4, none": {"init; put .kelpie/local/a; add .; update-index --index-version 4; put " + local, local, false},
		"split":           {"init; put " + local + "; add .; update-index --split-index; put .b; add .b", local, true},
		"sha256":          {"init --object-format=sha256; put .a; put " + local + "; add .", local, true},
		"sha256, none":    {"init --object-format=sha256; put .a; put .b; add .; put " + local, local, false},
		"damaged index":   {"init; put .git/index; put " + local, local, true},
		"link":            {"init; put x/local/config.yml; link x .kelpie; add .", local, true},
		"link to own":     {"init; put x/config.yml; link x .kelpie; add .; put x/local/config.yml", local, false},
		"link out":        {"init; put ../x/local/config.yml; link ../x .kelpie; add .", local, true},
		"own link":        {"init; put ../x/local/config.yml; link ../x .kelpie", local, false},
		"submodule":       {"init; init .kelpie; put " + local + "; -C .kelpie add .; -C .kelpie commit -m a; add .kelpie", local, true},
		"own in one":      {"init; init .kelpie; -C .kelpie commit --allow-empty -m a; add .kelpie; put " + local, local, false},
		"worktree":        {"init ../a; put ../a/" + local + "; -C ../a add .; -C ../a commit -m a; -C ../a worktree add ../repo", local, true},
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
			if got := Committed(repo, filepath.Join(repo, test.file)); got != test.want {
				t.Errorf("got %t, want %t", got, test.want)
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
	return exec.Command("git", append([]string{"-C", repo, "-c", "user.name=test", "-c", "user.email=test@example.com"}, words...)...).Run()
}
