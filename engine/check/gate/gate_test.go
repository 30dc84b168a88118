package gate_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"kelpie/engine/check/gate"
	"kelpie/engine/toolcall"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/load"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// project lays out an archive's files, and a home folder beside them. A file
// named "a -> b" is a link.
func project(t testing.TB, files []txtar.File) string {
	top := fspath.Real(t.TempDir())
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", filepath.Join(top, "home"))
	for _, file := range files {
		name, target, link := strings.Cut(file.Name, " -> ")
		path := filepath.Join(top, "project", name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil && link {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, file.Data, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(top, "project")
}

func examplePolicy(t testing.TB) string {
	policy := must(os.ReadFile("../../../examples/command-policy/.kelpie/rules/policy.yml"))
	return project(t, []txtar.File{{Name: ".kelpie/rules/policy.yml", Data: policy}})
}

// deciders names the rules behind a decision's strictest action.
func deciders(decision gate.Decision) string {
	strictest, ids := rules.Warn, []string{}
	for _, hit := range decision.Hits {
		if hit.LiftedBy == nil && hit.Rule.Action > strictest {
			strictest, ids = hit.Rule.Action, nil
		}
		if hit.LiftedBy == nil && hit.Rule.Action == strictest {
			ids = append(ids, hit.Rule.ID)
		}
	}
	if slices.Sort(ids); len(ids) == 0 {
		return "allow"
	}
	return strings.Join(slices.Compact(ids), ",")
}

func cases(text []byte) []string {
	visible := strings.NewReplacer("⏎", "\n", "␍", "\r", "⇥", "\t")
	lines := strings.FieldsFunc(string(text), func(char rune) bool { return char == '\n' })
	for i, line := range lines {
		lines[i] = visible.Replace(line)
	}
	return lines
}

func TestPolicySeesWhatWouldRun(t *testing.T) {
	dir := examplePolicy(t)
	g := gate.Gate{Load: load.New("").Load}
	for _, section := range must(txtar.ParseFile("testdata/policy.txt")).Files {
		for _, line := range cases(section.Data) {
			decision := g.Judge(toolcall.Call{Tool: toolcall.Shell, Dir: dir, Command: line})
			got := deciders(decision)
			if got != section.Name || decision.Notices != nil && !strings.Contains(line, "unclosed") {
				t.Errorf("%q: got %s %v, want %s", line, got, decision.Notices, section.Name)
			}
		}
	}
}

// TestProjects runs archives whose files are a project, except those named
// "want IDS", which list calls as rule tests do.
func TestProjects(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/*.txtar")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			files := must(txtar.ParseFile(path)).Files
			isWant := func(file txtar.File) bool { return strings.HasPrefix(file.Name, "want ") }
			first := slices.IndexFunc(files, isWant)
			dir := project(t, files[:first])
			g := gate.Gate{Load: load.New("").Load}
			if problems := g.Load(dir).Problems; problems != nil {
				t.Fatal(problems)
			}
			for _, section := range files[first:] {
				for _, line := range cases(section.Data) {
					decision := g.Judge(gate.ParseCall(line, dir))
					if got := "want " + deciders(decision); got != section.Name || decision.Notices != nil {
						t.Errorf("%q: got %s %v; %s", line, deciders(decision), decision.Notices, section.Name)
					}
				}
			}
		})
	}
}

func TestFirstMatchCountsForEachProgram(t *testing.T) {
	set := &rules.Set{Top: "/project", Settings: rules.Settings{Limits: rules.DefaultLimits}}
	add := func(id, glob string, action rules.Action, rank rules.Rank) {
		tool := &rules.Tool{Command: &rules.Command{Text: rules.Globs{{Pattern: glob}}}, FirstMatch: rank}
		set.Rules = append(set.Rules, &rules.Rule{ID: id, Action: action, Tool: tool})
	}
	add("rest", "git *", rules.Deny, rules.Rank{List: "list", Index: 2})
	add("status", "git status*", rules.Allow, rules.Rank{List: "list", Index: 0})
	add("push", "git push*", rules.Ask, rules.Rank{List: "list", Index: 1})
	add("alone", "git status --ignored", rules.Warn, rules.Rank{})
	g := gate.Gate{Load: func(string) *rules.Set { return set }}
	for line, want := range map[string]string{
		"git status": "allow", "git push": "push", "git status && git gc": "rest", "git status --ignored": "alone",
	} {
		if got := deciders(g.Judge(toolcall.Call{Tool: toolcall.Shell, Dir: "/project", Command: line})); got != want {
			t.Errorf("%q: got %s, want %s", line, got, want)
		}
	}
}

func BenchmarkJudge(b *testing.B) {
	dir := examplePolicy(b)
	for _, line := range []string{
		"cd web && npm test 2>&1 | tail -n 20", "git add . && git push -f", "make > build.log",
	} {
		b.Run(line, func(b *testing.B) {
			g := gate.Gate{Load: load.New("").Load}
			for b.Loop() {
				g.Judge(toolcall.Call{Tool: toolcall.Shell, Dir: dir, Command: line})
			}
		})
	}
}

// BenchmarkLongLines has the costliest shapes known, each at two lengths. The
// same MB/s at both shows that time grows in proportion.
func BenchmarkLongLines(b *testing.B) {
	dir := examplePolicy(b)
	for _, shape := range []struct{ name, head, unit string }{
		{"commands", "", "a;"},
		{"pipeline", "a", "|a"},
		{"substitutions", "a ", "$(a)"},
		{"shells", "", "sh -c a;"},
		{"hits", "", "git push -f;"},
		{"flags", "git push", " -a"},
		{"exports", "", "export a#=1;a;"},
		{"branches", "", "a||x=#;b $x;"},
		{"guarded", "", "kelpie trust;"},
		{"files", "", "rm -rf a#/b/c;"},
		{"deep files", "touch", " #" + strings.Repeat("/a", 24)},
		{"deepest files", "touch", " #" + strings.Repeat("/a", 2000)},
	} {
		for _, size := range []int{250, 1000} {
			line := []byte(shape.head)
			for i := 0; len(line) < size<<10; i++ {
				line = append(line, strings.ReplaceAll(shape.unit, "#", strconv.Itoa(i))...)
			}
			b.Run(shape.name+"/"+strconv.Itoa(size)+"KiB", func(b *testing.B) {
				b.SetBytes(int64(len(line)))
				for b.Loop() {
					g := gate.Gate{Load: load.New("").Load}
					g.Judge(toolcall.Call{Tool: toolcall.Shell, Dir: dir, Command: string(line)})
				}
			})
		}
	}
}
