package engine

import (
	"os"
	"strings"
	"testing"

	"kelpie/rules/hometest"
	"kelpie/rules/packs"
)

func TestABuiltInRuleCanBeOpened(t *testing.T) {
	project := New(Options{}).Project(hometest.New(t))
	for range 2 { // the second time, the copy is there and read-only
		path, err := project.OnDisk(packs.Folder("git") + "/pack.yml")
		if text, _ := os.ReadFile(path); err != nil || !strings.Contains(string(text), "description:") {
			t.Fatalf("%s holds %q: %v", path, text, err)
		}
	}
}
