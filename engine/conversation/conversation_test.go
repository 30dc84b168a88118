package conversation_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"kelpie/engine"
	"kelpie/engine/conversation"
	"kelpie/engine/toolcall"
	"kelpie/rules/fspath"
)

var histories = flag.Int("histories", 6, "how many random histories of a work tree to try")

// A workTree is shared by two conversations and a person. Each line that one of
// them adds is a violation that names its author.
type workTree struct {
	*testing.T
	dir    string
	random *rand.Rand
	files  []string
	unseen map[string]bool // edited by hand, so a command must name it
	count  int
}

func (w *workTree) git(args ...string) {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), "git",
		append([]string{"-C", w.dir, "-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("%v: %s", err, out)
	}
}

func (w *workTree) write(path, text string) {
	w.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		w.Fatal(err)
	}
}

// change adds a line, and may drop one. It returns the new line.
func (w *workTree) change(path, author string) string {
	text, _ := os.ReadFile(path) // a missing file is empty
	lines := slices.Collect(strings.Lines(string(text)))
	if len(lines) > 3 && w.random.IntN(2) == 0 {
		at := w.random.IntN(len(lines))
		lines = slices.Delete(lines, at, at+1)
	}
	added := fmt.Sprintf("print(%s%d.v%[2]d)", author, w.count)
	w.write(path, strings.Join(slices.Insert(lines, w.random.IntN(len(lines)+1), added+"\n"), ""))
	return added
}

func (w *workTree) hook(author string) *conversation.Conversation {
	return conversation.New(engine.New(engine.Options{}), "codex", author)
}

func (w *workTree) step() {
	w.count++
	index, author := w.random.IntN(len(w.files)), []string{"first", "second"}[w.random.IntN(2)]
	path, call := w.files[index],
		toolcall.Call{ID: strconv.Itoa(w.count), Tool: toolcall.Shell, Dir: w.dir, Command: "make"}
	switch kind := w.random.IntN(7); {
	case kind == 0:
		w.Log("by hand:", w.change(path, "person"), path)
		w.unseen[path] = true
		return
	case kind == 1:
		w.Log("the person commits")
		w.git("add", "--all")
		w.git("commit", "--quiet", "--allow-empty", "--message=Work")
		return
	case kind == 2:
		call.Tool, call.Command, call.Writes = toolcall.Edit, "", []toolcall.Write{{Path: path}}
	case kind == 3 || w.unseen[path]:
		call.Command = "echo >>" + filepath.Base(path)
	case kind == 4:
		call.Command = "make && git add . && git commit"
	}
	time.Sleep(12 * time.Millisecond) // files get their times from a clock that ticks slowly
	w.hook(author).BeforeTool(w.Context(), call)
	added := w.change(path, author)
	if delete(w.unseen, path); strings.Contains(call.Command, "commit") {
		w.git("add", "--all")
		w.git("commit", "--quiet", "--message=Work")
	}
	w.Logf("%q: %s %s", call.Command, added, path)
	w.expect(w.hook(author).AfterTool(w.Context(), call), []string{added})
}

func (w *workTree) expect(answer conversation.Answer, want []string) {
	w.Helper()
	got := regexp.MustCompile(`print\([\w.]+\)`).FindAllString(answer.Feedback, -1)
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) || answer.Notice != "" {
		w.Fatalf("want %q, got %+v", want, answer)
	}
}

func TestEachConversationAnswersForItsOwnLinesAlone(t *testing.T) {
	for seed := range *histories {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
				t.Setenv(name, t.TempDir())
			}
			w := &workTree{T: t, dir: fspath.Real(t.TempDir()), random: rand.New(rand.NewPCG(uint64(seed), 0)),
				unseen: map[string]bool{}}
			w.files = []string{
				filepath.Join(w.dir, "a.py"), filepath.Join(w.dir, "b.py"), filepath.Join(w.dir, "new.py"),
			}
			w.git("init", "--quiet")
			w.write(filepath.Join(w.dir, "sgconfig.yml"), "ruleDirs: [.git/info]")
			w.write(filepath.Join(w.dir, ".git", "info", "rule.yml"),
				"{language: python, severity: error, rule: {pattern: print($A)}}")
			w.write(w.files[0], "print(old.one)\nprint(old.one)\n")
			w.write(w.files[1], "print(old.one)\n")
			for range 14 {
				w.step()
			}
			for _, author := range []string{"first", "second"} {
				var left []string
				for _, path := range w.files {
					text, _ := os.ReadFile(path) // it may never have been made
					left = append(left,
						regexp.MustCompile(`print\(`+author+`[\w.]+\)`).FindAllString(string(text), -1)...)
				}
				w.expect(w.hook(author).Stop(t.Context(), w.dir, false), left)
			}
		})
	}
}
