package install

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"mvdan.cc/sh/v3/shell"
	"pgregory.net/rapid"

	"kelpie/cmd/internal/agent"
	"kelpie/engine/source"
	"kelpie/rules/seeded"
)

// throwawayHome keeps a test from the settings of whoever runs it.
func throwawayHome(t *testing.T) string {
	t.Helper()
	home := t.TempDir()
	for _, a := range agent.All {
		if moved := a.Settings.Moved + a.Settings.MovedParent; moved != "" {
			t.Setenv(moved, "")
		}
	}
	for variable, value := range map[string]string{
		"HOME": home, "USERPROFILE": home, "XDG_STATE_HOME": t.TempDir(), "PATH": "",
	} {
		t.Setenv(variable, value)
	}
	return home
}

type fataler interface{ Fatal(...any) }

func check(t fataler, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// tree is every file and folder below root.
func tree(t fataler, root string) map[string]string {
	all := map[string]string{}
	check(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(path)
		all[path] = string(text)
		return err
	}))
	return all
}

// roundTrip installs twice and uninstalls, and returns the settings as installed.
func roundTrip(t fataler, home string, name agent.Name, settings *string) string {
	path := scope{home: home}.target(agent.Row(name)).File
	if settings != nil {
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(*settings), 0o644))
	}
	options, found := Options{Agents: []agent.Name{name}}, tree(t, home)
	check(t, Run(options, io.Discard))
	installed := tree(t, home)
	if wirings := Wirings(""); len(wirings) != 1 || wirings[0].Problem != nil || !wirings[0].standard {
		t.Fatal("not wired:", wirings, installed[path])
	}
	check(t, Run(options, io.Discard))
	if diff := cmp.Diff(installed, tree(t, home)); diff != "" {
		t.Fatal("a second install changed something:", diff)
	}
	options.Remove = true
	check(t, Run(options, io.Discard))
	if diff := cmp.Diff(found, tree(t, home)); diff != "" {
		t.Fatal("uninstall did not leave what install found:", diff)
	}
	return installed[path]
}

func TestUninstallLeavesAnEmptyHomeEmpty(t *testing.T) {
	for _, a := range agent.All {
		home := throwawayHome(t)
		roundTrip(t, home, a.Name, nil)
		check(t, os.MkdirAll(filepath.Join(home, a.Settings.Home), 0o755))
		roundTrip(t, home, a.Name, nil)
	}
}

func TestSettingsAsPeopleSaveThemComeBackByteForByte(t *testing.T) {
	for _, settings := range []string{
		"", "\n", "{}", "{ }\n", "{\n}\n", `{"hooks":{}}`, `{"hooks": { "SessionStart": [ ] }, "z": 1.50}`,
		"{\n\t\"a\": \"é\\u00e9<\"\n}", source.BOM + "{\r\n    \"a\": 1\r\n}\r\n", `{"hooks":1,"hooks":{}}`,
		"{\n  \"hooks\": {\n    \"SessionStart\": [\n      " +
			"{\"hooks\": [{\"command\": \"kelpie hook --agent gemini\"}]}\n    ]\n  }\n}\n",
		"// top\n{\n  \"a\": 1 // one\n  /* two\n  */ }\n// end", "{ // nothing yet\n}",
		"{\"hooks\": { /* none */ }\n}",
	} {
		t.Run(settings, func(t *testing.T) {
			home := throwawayHome(t)
			if strings.Contains(settings, "--agent") {
				roundTrip(t, home, agent.ClaudeCode, &settings)
				return
			}
			installed := roundTrip(t, home, agent.Gemini, &settings)
			if strings.Contains(settings, "\r") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
				t.Errorf("mixed line ends: %q", installed)
			}
		})
	}
}

func TestEachLayoutKeepsThePersonsHooks(t *testing.T) {
	for name, all := range map[agent.Name][]string{
		agent.Droid:    {"{}", `{"Stop":[]}`, "{\n\t\"Stop\": [{\"hooks\": [{\"command\": \"lint\"}]}]\n}\n"},
		agent.Kiro:     {`{"version":"v1","hooks":[ ]}`, `{"hooks":[{"trigger":"Stop","action":{"command":"lint"}}]}`},
		agent.Windsurf: {`{"hooks":{"pre_run_command":[{"command":"lint"}]}}`},
	} {
		for _, settings := range all {
			installed := roundTrip(t, throwawayHome(t), name, &settings)
			if strings.Count(installed, "lint") != strings.Count(settings, "lint") {
				t.Errorf("%s: %s became %s", name, settings, installed)
			}
		}
	}
}

func TestAnySettingsComeBackByteForByte(t *testing.T) {
	gap := rapid.SampledFrom([]string{"", "", " ", "\n", "\n  ", "\r\n\t", " /* , */ ", " // }\n"})
	seeded.Check(t, func(t *rapid.T) {
		container := func(brackets string, items ...string) string {
			items = slices.DeleteFunc(items, func(string) bool { return rapid.Bool().Draw(t, "absent") })
			for i := range items {
				items[i] = gap.Draw(t, "before") + items[i] + gap.Draw(t, "after")
			}
			return brackets[:1] + strings.Join(items, ",") + gap.Draw(t, "last") + brackets[1:]
		}
		list := container("[]", `{"hooks":[{"command":"lint"}]}`, "{}")
		hooks := container("{}", `"BeforeTool":`+list, `"Other":[]`)
		settings := container("{}", `"a":[1]`, `"hooks":`+hooks, `"z":null`)
		d, err := parseDocument(source.New("settings.json", []byte(settings)), true)
		check(t, err)
		gemini, found := target{Agent: agent.Row(agent.Gemini)}, &empties{Texts: map[string]string{}}
		check(t, addHooks(d, gemini, launcher{posix: "kelpie"}, found))
		_, err = parseDocument(source.New("settings.json", d.text), true)
		if err != nil || strings.Count(string(d.text), signature(agent.Gemini)) != len(gemini.Events) {
			t.Fatalf("%s", d.text)
		}
		check(t, removeHooks(d, gemini, found))
		if !saysNothing(d, gemini) && string(d.text) != settings {
			t.Fatalf("got %q, want %q", d.text, settings)
		}
	})
}

func TestSettingsThatTheAgentCannotReadAreRefusedWithTheirPlace(t *testing.T) {
	tests := []struct {
		agent           agent.Name
		settings, place string
	}{
		{agent.ClaudeCode, `{"theme": "light", "permissions": {"deny": ["WebFetch"]},}`, ":1:58: "},
		{agent.ClaudeCode, "{\n  // why\n}", ":2:3: "},
		{agent.ClaudeCode, source.BOM + "{\r\n\"é\" 1}", ":2:5: "},
		{agent.ClaudeCode, "\xff\xfe{\x00}\x00", ": it is UTF-16"},
		{agent.Gemini, "{\n  // why\n  \"a\": 1,\n}", ":4:1: "},
		{agent.Gemini, "{\n  // why\n  \"a\": [ /* b */ 1, oops]\n}", ":3:21: "},
		{agent.Codex, "[]", ":1:1: "},
		{agent.Codex, `{"hooks": []}`, ":1:11: "},
		{agent.Cursor, `{"hooks": {"stop": {}}}`, ":1:20: "},
		{agent.Droid, `{"Stop": {}}`, ":1:10: "},
		{agent.Kiro, `{"hooks": {}}`, ":1:11: "},
	}
	for _, test := range tests {
		home := throwawayHome(t)
		path := scope{home: home}.target(agent.Row(test.agent)).File
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(test.settings), 0o644))
		found := tree(t, home)
		if err := Run(Options{}, io.Discard); err == nil || !strings.HasPrefix(err.Error(), path+test.place) {
			t.Errorf("%q: got %v, want %s", test.settings, err, test.place)
		}
		if diff := cmp.Diff(found, tree(t, home)); diff != "" {
			t.Errorf("%q: %s", test.settings, diff)
		}
	}
}

func TestTheProgramIsOneWordOfTheCommand(t *testing.T) {
	tests := []struct{ program, word, powershell string }{
		{`D:\Dev Tools\bin\kelpie.exe`, "D:/Dev Tools/bin/kelpie.exe", "& 'D:/Dev Tools/bin/kelpie.exe' hook "},
		{`C:\bin\kelpie.exe`, "C:/bin/kelpie.exe", "C:/bin/kelpie.exe hook "},
		{`C:\O'Neil\$(x)\kelpie.exe`, "C:/O'Neil/$(x)/kelpie.exe", "& 'C:/O''Neil/$(x)/kelpie.exe' hook "},
	}
	for _, test := range tests {
		l, err := newLauncher(test.program, "user", true)
		check(t, err)
		words, err := shell.Fields(l.command(agent.Row(agent.ClaudeCode), agent.HookEvent{}), nil)
		if err != nil || words[0] != test.word {
			t.Errorf("%s: Bash sees %q, %v", test.program, words, err)
		}
		if got := l.command(agent.Row(agent.Gemini), agent.HookEvent{}); !strings.HasPrefix(got, test.powershell) {
			t.Errorf("%s: PowerShell gets %s", test.program, got)
		}
	}
}

func TestThePluginHasTheHooksThatInstallWrites(t *testing.T) {
	d, err := parseDocument(source.New("hooks.json", nil), false)
	check(t, err)
	l, err := newLauncher("kelpie", "plugin", false)
	check(t, err)
	check(t, addHooks(d, target{Agent: agent.Row(agent.ClaudeCode)}, l, &empties{}))
	committed, err := os.ReadFile("../skills/.claude-plugin/hooks.json")
	check(t, err)
	if diff := cmp.Diff(string(d.text), string(unixLines(committed))); diff != "" {
		t.Error(diff)
	}
}
