package lsp

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/rules/fspath"

	"github.com/tidwall/gjson"
)

// A panel is an editor's list of problems, kept as VS Code's client keeps it.
type panel struct {
	*editor
	pulls, watches bool
	shown          map[string][]string // by name
	held           map[string]string   // the ids of workspace reports, by URI
	closing        map[string]bool     // the next workspace report of these is noted and not shown
}

// eachClient runs a test for clients that pull and that are pushed to, which watch files or do not.
func eachClient(t *testing.T, archive string, test func(*panel)) {
	for _, pulls := range []bool{false, true} {
		for _, watches := range []bool{true, false} {
			t.Run(fmt.Sprintf("pulls=%t,watches=%t", pulls, watches), func(t *testing.T) {
				text := map[bool]string{true: `{"diagnostic": {}}`, false: `{}`}[pulls]
				capabilities := fmt.Sprintf(`{"textDocument": %s, "workspace": {"diagnostics": {"refreshSupport": true},
					"didChangeWatchedFiles": {"dynamicRegistration": %t}}}`, text, watches)
				e := startWith(t, archive, capabilities, object{"openFilesOnly": false})
				test(&panel{e, pulls, watches, map[string][]string{}, map[string]string{}, map[string]bool{}})
			})
		}
	}
}

func (p *panel) show(location string, diagnostics gjson.Result) {
	name := strings.TrimPrefix(location, p.uri(".")+"/")
	if p.shown[name] = slices.Sorted(slices.Values(summary(diagnostics))); p.shown[name] == nil {
		delete(p.shown, name)
	}
}

// look brings the panel up to date.
func (p *panel) look() map[string][]string {
	for _, published := range p.drain(publishMethod) {
		p.show(published.Get("uri").Str, published.Get("diagnostics"))
	}
	if !p.pulls {
		return p.shown
	}
	for name := range p.versions {
		p.show(p.uri(name), p.call("textDocument/diagnostic", object{"textDocument": p.document(name)}).Get("items"))
	}
	previous := []object{}
	for location, id := range p.held {
		previous = append(previous, object{"uri": location, "value": id})
	}
	for _, item := range p.call("workspace/diagnostic", object{"previousResultIds": previous}).Get("items").Array() {
		location := item.Get("uri").Str
		if item.Get("kind").Str == "full" && !p.closing[location] {
			p.show(location, item.Get("items"))
		}
		p.held[location] = item.Get("resultId").Str
	}
	clear(p.closing)
	return p.shown
}

func (p *panel) lists(want map[string][]string) {
	p.Helper()
	eventually(p.editor, p.look, want)
}

func (p *panel) close(name string) {
	p.editor.close(name)
	delete(p.held, p.uri(name))
	p.closing[p.uri(name)] = true
}

// changed tells of a change on disk, if this editor would.
func (p *panel) changed(names ...string) {
	for _, name := range names {
		if p.watches {
			p.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": p.uri(name), "type": 2}}})
		}
	}
}

func (p *panel) writeBehind(name, text string) {
	p.write(name, text)
	p.changed(name)
}

// rename reopens, under its new name, each open file at or below a name.
func (p *panel) rename(from, to string) {
	p.must(os.MkdirAll(filepath.Dir(p.path(to)), 0o755))
	p.must(os.Rename(p.path(from), p.path(to)))
	for _, name := range slices.Sorted(maps.Keys(p.versions)) {
		if rest, ok := strings.CutPrefix(name, from); ok && (rest == "" || rest[0] == '/') {
			p.close(name)
			p.open(to+rest, p.texts[name])
		}
	}
	p.changed(from, to)
}

var (
	nothing = map[string][]string{}
	logged  = []string{"no-log 0:0-0:14"}
)

func TestProblemsForgetsWhatWasNotSaved(t *testing.T) {
	eachClient(t, noLog+"-- a.js --\n", func(p *panel) {
		p.open("a.js", "")
		p.retype("a.js", "console.log(1)")
		p.open(logRule, p.read(logRule))
		p.retype(logRule, "rule: [")
		p.lists(map[string][]string{"a.js": logged, logRule: {"0:0-0:7"}})
		p.close("a.js")
		p.close(logRule)
		p.lists(nothing)
	})
}

func TestProblemsFollowsARenameAndADeletion(t *testing.T) {
	eachClient(t, noLog, func(p *panel) {
		p.openSaved("a.js", "console.log(1)")
		p.lists(map[string][]string{"a.js": logged})
		p.rename("a.js", "b.js")
		p.lists(map[string][]string{"b.js": logged})
		p.must(os.Remove(p.path("b.js")))
		p.changed("b.js")
		p.close("b.js")
		p.lists(nothing)
	})
}

func TestProblemsForgetsWhatIsMendedOnDisk(t *testing.T) {
	const failing = "id: no-log\nvalid: [console.log(1)]\n"
	eachClient(t, noLog+todoRule+"-- ../go --\n-- "+logTest+" --\n"+failing, func(p *panel) {
		p.openSaved("src/a.js", "// TODO\n")
		p.open(logRule, p.read(logRule))
		p.lists(map[string][]string{"src/a.js": {"todo 0:0-0:7"}, logRule: {"no-log 0:0-0:10"}})
		p.close("src/a.js")
		p.close(logRule)
		p.lists(map[string][]string{"src/a.js": {"todo 0:0-0:7"}})
		p.writeBehind("src/a.js", "\n// TODO\n")
		p.lists(map[string][]string{"src/a.js": {"todo 1:0-1:7"}})
		p.writeBehind("src/a.js", "// done\n")
		p.writeBehind(logTest, "id: no-log\n")
		p.lists(nothing)
	})
}

func TestAnIgnoredFileHasNoFindingsAndNoFixes(t *testing.T) {
	eachClient(t, noLog+todoRule+"-- ../go --\n-- .gitignore --\n.venv/\n", func(p *panel) {
		p.openSaved(".venv/lib.js", "console.log(1) // TODO\n")
		p.openSaved("a.js", "console.log(1) // TODO\n")
		both := []string{"no-log 0:0-0:14", "todo 0:0-0:22"}
		p.lists(map[string][]string{"a.js": both})
		p.equal(p.actions(".venv/lib.js", at(0, 0), "source.fixAll").Raw, "[]")
		p.writeBehind(".gitignore", "a.js\n")
		p.lists(map[string][]string{".venv/lib.js": both})
	})
}

func TestRandomWorkEndsAtTheFindingsOfCheck(t *testing.T) {
	archive := noLog + todoRule + "-- ../go --\n-- .gitignore --\nbuild/\n"
	for seed := range uint64(3) {
		eachClient(t, archive, func(p *panel) {
			random, compared := rand.New(rand.NewPCG(15, seed)), 0
			for range 3 {
				for range 40 {
					if p.randomStep(random); random.IntN(4) == 0 {
						p.look()
					}
				}
				for _, name := range slices.Sorted(maps.Keys(p.versions)) {
					if random.IntN(2) == 0 {
						p.close(name)
					} else {
						p.write(name, p.texts[name])
						p.notify("textDocument/didSave", object{"textDocument": p.document(name)})
					}
				}
				want := p.checkedProject()
				p.lists(want)
				compared += len(want)
			}
			if compared < 3 {
				p.Errorf("only %d files had findings to compare", compared)
			}
		})
	}
}

// randomStep does one thing that a person or an agent might. A client that
// watches nothing is not asked to know of files that it never opened.
func (p *panel) randomStep(random *rand.Rand) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	anyName := func() string { return pick("", "src/", "lib/", "build/") + pick("a.js", "b.js") }
	name, text := anyName(), ""
	for range random.IntN(4) {
		text += pick("console.log(1);\n", "// TODO\n", "ok();\n", "debugger;\n")
	}
	_, open := p.versions[name]
	exists := fspath.Exists(p.path(name))
	switch roll := random.IntN(20); {
	case roll == 0:
		p.writeBehind(".kelpie/rules/r.yml", pick("", noDebugger))
	case roll == 1 && p.watches && fspath.Exists(p.path("src")) && !fspath.Exists(p.path("lib")) && !p.holdsAny("lib/"):
		p.rename("src", "lib")
	case roll < 4 && exists:
		p.must(os.Remove(p.path(name)))
		p.changed(name)
	case roll < 7 && exists:
		if to := anyName(); !p.holdsAny(to) && to != name && (open || p.watches) {
			p.rename(name, to)
		}
	case roll < 10 && p.watches:
		p.writeBehind(name, text)
	case !open && !exists:
		p.openSaved(name, text)
		p.changed(name)
	case !open:
		p.open(name, p.read(name))
	case roll < 14:
		p.retype(name, text)
	case roll < 17:
		p.save(name)
		p.changed(name)
	default:
		p.close(name)
	}
}

func (p *panel) holdsAny(prefix string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(p.versions)), func(name string) bool {
		return strings.HasPrefix(name, prefix)
	})
}

// checkedProject is what kelpie check finds in the workspace, by the same calls.
func (p *panel) checkedProject() map[string][]string {
	want := map[string][]string{}
	for _, found := range checkAll(p.editor, p.root) {
		name := fspath.Relative(p.root, found.Path())
		start, end := found.File.Position(found.Span.Start), found.File.Position(found.Span.End)
		want[name] = append(want[name],
			fmt.Sprintf("%s %d:%d-%d:%d", found.Rule.ID, start.Line, start.Column, end.Line, end.Column))
		slices.Sort(want[name])
	}
	return want
}

func checkAll(e *editor, path string) (all []finding.Finding) {
	checker := engine.New(engine.Options{})
	listing := checker.List(e.Context(), []string{path})
	notices := checker.Scan(e.Context(), listing, func(findings []finding.Finding) { all = append(all, findings...) })
	said := checker.Run(e.Context(), listing.Subject(), check.Occasion{At: check.InCheck, Costs: check.Program})
	e.equal(len(notices)+len(said.Notices), 0)
	return append(all, said.Findings...)
}
