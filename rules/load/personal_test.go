package load

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/hometest"
)

// loadFiles writes files into a new project or, under "~/", into the user's settings, and loads the project.
func loadFiles(t *testing.T, files map[string]string) *rules.Set {
	root := filepath.Join(hometest.New(t), "work")
	for _, name := range []string{".git/HEAD", ".git/objects", ".git/refs"} {
		files[name] = ""
	}
	for name, text := range files {
		path := filepath.Join(root, name)
		if own, ok := strings.CutPrefix(name, "~/"); ok {
			path = filepath.Join(fspath.ConfigHome(), own)
		}
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	return New("").Load(root)
}

func TestAFaultThatMayHaveCostTheJudgeIsRecorded(t *testing.T) {
	for _, test := range []struct {
		file, text string
		inDoubt    bool
	}{
		{"~/config.yml", "judge:\n\tcommand: [mine]", true},
		{"~/config.yml", "jugde: {command: [mine]}", true},
		{"~/config.yml", "judge: {comand: [mine]}", true},
		{"~/config.yml", "judge: {command: [mine], timeout: soon}", true},
		{"~/config.yml", "judge: mine", true},
		{"~/config.yml", "judge:\ncommand: [mine]", true},
		{"~/config.yml", "judge: {endpoint: , model: m}", true},
		{"~/config.yml", "judge: {apiKeyEnv: KEY, model: m}", true},
		{"~/config.yml", "judge: {command: [mine]}\njudge: {timeout: 5}", true},
		{"~/config.yml", "limits:\n  judge: {command: [mine]}", true},
		{"~/config.yml", "version: 2", true},
		{"~/config.yml/x", "", true},
		{"~/config.yaml", "judge: {command: [mine]}", true},
		{".kelpie/local/config.yml", "judge: {command: [mine]}", true},
		{"~/config.yml", "judge: {model: small}", false},
		{"~/config.yml", "judge: {command: [mine]}\nstat: false", false},
		{"~/config.yml", "packs: [absent]\nlimits: {payload: huge}", false},
		{"~/rules/r.yml", "[", false},
		{".kelpie/config.yml", "judge: {command: [theirs]}", false},
	} {
		set := loadFiles(t, map[string]string{test.file: test.text})
		if judge := set.Settings.User.Judge; (judge.FaultyFile != "") != test.inDoubt {
			t.Errorf("%+v gave %+v and %v", test, judge, set.Problems)
		}
	}
}

const safeguard = "{id: mine, language: python, action: deny, rule: {matches: mine}}"

func TestOnlyThePersonsSettingsReachTheirSafeguards(t *testing.T) {
	set := loadFiles(t, map[string]string{
		"~/config.yml":              "ignores: [scratch, vendor]",
		"~/utils/mine.yml":          "{language: python, rule: {pattern: eval($A)}}",
		".kelpie/config.yml":        "ignores: [vendor, scripts]\nlimits: {sourceFile: 1}\nexclude: {ids: mine}",
		".kelpie/utils/mine.yml":    "{language: python, rule: {pattern: nothing}}",
		".kelpie/rules/theirs.yml":  "{language: python, action: deny, rule: {pattern: exec($A)}}",
		".kelpie/local/rules/r.yml": safeguard,
	})
	theirs, mine := set.Rules[0], set.Rules[1]
	for name, want := range map[string][3]bool{
		"a.py":         {true, true, false},
		"scripts/a.py": {false, true, false},
		"scratch/a.py": {false, false, true},
		"vendor/a.py":  {false, false, false},
	} {
		path := filepath.Join(set.Root, name)
		got := [3]bool{set.Counts(theirs, path), set.Counts(mine, path), set.HidesForUserAlone(theirs, path)}
		if got != want {
			t.Errorf("%s: theirs counts, mine counts, hidden for me alone: %v, want %v", name, got, want)
		}
	}
	if util := set.Utils[0]; util != set.Own.Utils[0] || set.Settings.Limits != rules.DefaultLimits {
		t.Errorf("the safeguard runs with the util of %s, and the limits %v", util.Place, set.Settings.Limits)
	}
}

func TestARepositoryCannotReadThePersonsFoldersAsItsOwn(t *testing.T) {
	for folder, file := range map[string]string{
		".kelpie/local/rules":        ".kelpie/local/rules/r.yml",
		".byor/rules/personal/local": ".byor/rules/personal/local/r.yml",
	} {
		set := loadFiles(t, map[string]string{
			".kelpie/config.yml": "exclude: {ids: mine}\nruleDirs: " + folder, file: safeguard,
		})
		if len(set.Rules) != 1 || !set.Rules[0].IsSafeguard() {
			t.Errorf("%s: in force %v, and not %v", folder, set.Rules, set.Inactive)
		}
	}
}
