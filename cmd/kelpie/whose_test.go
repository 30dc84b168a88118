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
// or "agent" is a shell line that they run, and "edit" is a line that the agent's tool appends to a
// file. Any other gives the files that kelpie names for a line, which is only judged.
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
			agent git reset -q --soft HEAD~2
			agent git rm -q --cached .gitignore
			: git commit`,
		"a move of the person's work": `
			person echo mine >>notes.md
			agent mv notes.md moved.md
			moved.md: git add moved.md && git commit`,
		"stashes": `
			person echo mine >>notes.md; echo mine >idea.txt
			agent git stash -qu
			edit a.txt ours
			agent git stash -q
			: git stash drop
			idea.txt notes.md: git stash drop 'stash@{1}'
			idea.txt notes.md: git stash clear
			agent git stash pop -q; git stash pop -q
			idea.txt notes.md: git add . && git commit`,
		"a merge": `
			person git switch -qc side; echo theirs | tee -a a.txt >>notes.md; git commit -qam Side; git switch -q main
			edit a.txt ours
			agent git commit -qam Ours
			agent git merge -q side || true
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
		"GIT_AUTHOR_NAME=A", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=A", "GIT_COMMITTER_EMAIL=a@example.com",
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
	case "agent":
		s.hear(t, "PreToolUse", shellCall(line))
		s.shell(t, line)
		s.hear(t, "PostToolUse", shellCall(line))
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
