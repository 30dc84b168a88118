package agent

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

func repositoryFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../../" + name)
	if err != nil {
		t.Fatal(err)
	}
	return unixLines(string(text))
}

// tested gives the versions that make e2e runs.
func tested(a *Agent, installer string) string {
	var versions []string
	pins := regexp.MustCompile(`(?m)^install ` + string(a.Name) + `(?:-\d)? .*@(.*)$`)
	for _, pin := range pins.FindAllStringSubmatch(installer, -1) {
		versions = append(versions, pin[1])
	}
	if versions == nil {
		return "Follows its docs only"
	}
	return "Live, " + strings.Join(versions, " and ")
}

func TestTheManualsTablesFollowFromTheRows(t *testing.T) {
	manual, installer := repositoryFile(t, "docs/agents.md"), repositoryFile(t, ".ci/tools/agents.sh")
	either := func(holds bool, yes, no string) string {
		if holds {
			return yes
		}
		return no
	}
	var abilities, settings strings.Builder
	for _, a := range All {
		card := either(a.Hears(Start), "At the start", either(a.Events[0].Moment == Start, "After a first call", "No"))
		fmt.Fprintf(&abilities, "| %s | `%s` | %s | %s | %s | %s | %s |\n", a.Title, a.Name, card,
			either(a.CanAsk(), "Yes", "No"), either(a.CanHold(), "Yes", "No"), a.NoticesAppear, tested(a, installer))
		var loads []string
		for _, other := range a.Loads {
			loads = append(loads, Row(other).Title)
		}
		folder := either(a.Settings.Layout == Scripts, "/", "")
		moved := a.Settings.Moved + a.Settings.MovedParent
		fmt.Fprintf(&settings, "| %s | `~/%s` | `%s` | %s | %s |\n", a.Title,
			path.Join(a.Settings.Home, a.Settings.User.File)+folder, a.Settings.Project.File+folder,
			either(moved == "", "", "`"+moved+"`"), strings.Join(loads, ", "))
	}
	for _, table := range []string{abilities.String(), settings.String()} {
		if !strings.Contains(manual, "---|\n"+table+"\n") {
			t.Errorf("docs/agents.md lacks this table:\n%s", table)
		}
	}
}
