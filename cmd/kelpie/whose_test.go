package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// TestWhoseWorkACommandTakes plays scenes in a real repository. A step that starts with "person"
// changes it between calls, and one with "agent" during a call, or with "import" during a call in which git
// brings code in. "edit" is a line that the agent's tool appends to a file. Any other step gives the files
// that kelpie names for a line. No line that kelpie is given is run.
func TestWhoseWorkACommandTakes(t *testing.T) {
	t.Parallel()
	for name, scene := range map[string]string{
		"the person's file": `
			person echo mine >>notes.md; echo mine >src/idea.txt; echo mine >out.log
			edit a.txt ours
			agent echo ours >src/new.txt
			notes.md: git commit -am Fix
			notes.md: git add -u && git commit
			notes.md src/idea.txt: git add -A && git commit
			notes.md src/idea.txt: git ls-files -mo | xargs git add; git commit
			notes.md: git commit -m Fix -- '*.md'
			notes.md: git add a.txt && git commit --include notes.md
			idea.txt: cd src && git add . && git commit
			src/idea.txt: git add '*.txt' && git commit
			out.log: git add -f out.log && git commit
			: git add *.txt && git commit
			: git add a.txt src/new.txt && git commit
			: git add -A ':!notes.md' ':!src/idea.txt' && git commit
			: git add -A && git reset -q notes.md && git restore --staged src/idea.txt && git commit
			: git add -A && git commit a.txt
			: git commit -a --dry-run
			notes.md: sh -c 'git -C src stage ..' && git commit -m Fix -- a.txt notes.md
			notes.md: git -c alias.ci=commit ci -qam Fix
			notes.md: for f in a.txt notes.md; do git add "$f"; done; git commit
			notes.md: git mv notes.md docs.md && git commit -a
			notes.md: git mv notes.md docs.md && git add docs.md && git commit
			notes.md: git update-index notes.md && git commit
			notes.md: git diff | git apply --cached && git commit
			notes.md: git restore .
			notes.md: git checkout -- notes.md
			notes.md: git checkout HEAD notes.md
			notes.md: git checkout -f main
			notes.md: git switch --discard-changes main
			notes.md: git rm -f notes.md
			notes.md: git reset --hard
			notes.md: git stash && git stash drop
			notes.md: git stash && git stash pop && git commit -a
			src/idea.txt: git clean -fd
			out.log: git clean -fX
			: git clean -fd -e idea.txt
			: git clean -f src/new.txt
			: git checkout a.txt
			: git checkout -f a.txt
			: git checkout main
			: git checkout "$BRANCH"
			: git -C "$REPO" checkout main
			: cd src && git restore .
			: git stash -u && git reset --hard && git clean -fd`,
		"the person's staged work": `
			person echo mine >>a.txt; git add a.txt; git rm -q notes.md
			edit a.txt ours
			edit src/b.txt ours
			a.txt notes.md: git add src && git commit
			a.txt notes.md: git commit --amend --no-edit
			a.txt: git commit a.txt
			a.txt: git restore -SW a.txt
			: git commit src
			: git commit --amend --only -m Fix
			: git restore a.txt`,
		"a file that both changed": `
			edit a.txt ours
			person echo mine >>a.txt
			edit a.txt more
			a.txt: git commit -a
			a.txt: git checkout .
			agent git update-index --cacheinfo 100644,$(grep -v mine a.txt | git hash-object -w --stdin),a.txt
			: git commit
			agent git add a.txt
			a.txt: git commit
			person git commit -qm Both
			edit a.txt again
			: git commit -a`,
		"all its own": `
			edit a.txt ours
			agent git commit -qam Ours
			agent chmod +x notes.md; ln -s a.txt link; mv src/b.txt c.txt; echo ours >>a.txt
			: git add -A && git commit
			: git reset --hard && git clean -fd
			: git reset --hard HEAD~1
			a.txt notes.md src/b.txt: git reset --hard empty
			agent git add -A; git commit -qm More
			import git reset -q --soft HEAD~2
			agent git rm -q --cached .gitignore
			: git commit`,
		"a move of the person's work": `
			person echo mine >>notes.md
			agent true
			agent mv notes.md moved.md
			moved.md: git add moved.md && git commit`,
		"stashes": `
			person echo mine >>notes.md; echo mine >idea.txt
			import git stash -qu
			edit a.txt ours
			import git stash -q
			: git stash drop
			idea.txt notes.md: git stash drop 'stash@{1}'
			idea.txt notes.md: git stash clear
			import git stash pop -q; git stash pop -q
			idea.txt notes.md: git add . && git commit`,
		"an upstream change to its file": `
			person git switch -qc side; sed 1s/a/b/ a.txt >new; mv new a.txt; git commit -qam Side; git switch -q main
			edit a.txt ours
			import git merge -q --autostash side
			: git commit -a`,
		"a file with other line ends": `
			person git config core.autocrlf true; rm a.txt src/b.txt; git checkout -q .
			edit a.txt ours
			agent rm src/b.txt
			: git commit -a
			agent git add -A
			: git commit`,
		"a submodule": `
			person git init -q lib; git -C lib commit -qm One --allow-empty; git add lib; git commit -qm Lib
			person git -C lib commit -qm Two --allow-empty
			lib: git commit -a
			: git reset --hard`,
		"a merge": `
			person git switch -qc side; echo theirs | tee -a a.txt >>notes.md; git commit -qam Side; git switch -q main
			edit a.txt ours
			agent git commit -qam Ours
			import git merge -q side || true
			agent grep -v '^[<=>]' a.txt >a.new; mv a.new a.txt
			: git add -A && git commit
			person echo mine >>notes.md
			notes.md: git add -A && git merge --continue`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSession(t)
			s.put(t, ".kelpie/config.yml", "packs: [git, delivery]\n")
			s.shell(t, `mkdir src; for f in a.txt notes.md src/b.txt; do seq 9 | sed "s|^|$f |" >$f; done
				echo '*.log' >.gitignore; git add .kelpie .gitignore; git commit -qm Empty
				git branch -M main; git tag empty; git add .; git commit -qm First`)
			s.hear(t, "SessionStart", nil)
			for step := range strings.Lines(strings.TrimSpace(scene)) {
				s.playStep(t, strings.TrimSpace(step))
			}
		})
	}
}

func (s session) shell(t *testing.T, line string) {
	t.Helper()
	time.Sleep(12 * time.Millisecond) // files get their times from a clock that ticks slowly
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", line)
	cmd.Dir, cmd.Env = s.dir, slices.Concat(s.env, []string{
		"GIT_AUTHOR_NAME=A", "GIT_AUTHOR_EMAIL=a@example.com",
		"GIT_COMMITTER_NAME=A", "GIT_COMMITTER_EMAIL=a@example.com",
	})
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	time.Sleep(12 * time.Millisecond)
}

func (s session) playStep(t *testing.T, step string) {
	t.Helper()
	switch who, line, _ := strings.Cut(step, " "); who {
	case "person":
		s.shell(t, line)
	case "agent", "import":
		standIn := shellCall(map[string]string{"agent": "make", "import": "git pull"}[who])
		s.hear(t, "PreToolUse", standIn)
		s.shell(t, line)
		s.hear(t, "PostToolUse", standIn)
	case "edit":
		name, added, _ := strings.Cut(line, " ")
		text, _ := os.ReadFile(filepath.Join(s.dir, name))
		if _, err := s.write(filepath.Join(s.dir, name), string(text)+added+"\n"); err != nil {
			t.Fatal(err)
		}
	default:
		files, line, _ := strings.Cut(step, ": ")
		said := s.hear(t, "PreToolUse", shellCall(line))
		s.hear(t, "PostToolUse", shellCall(line))
		want := "Somebody else changed " + strings.ReplaceAll(files, " ", ", ") + ".\n"
		if files == "" && said != (reply{}) || files != "" && !strings.Contains(said.feedback, want) {
			t.Errorf("%s\ngot %+v", step, said)
		}
	}
}
