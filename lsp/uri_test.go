package lsp

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

// Editors on Windows disagree about a drive letter's case and its colon. Elsewhere, a folder
// can stand in for the drive.
func TestADriveLetterMayBeSpelledInAnyWay(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no folder is called c:")
	}
	e := newEditor(t, strings.Replace(noLog, ".kelpie", "c:/My Work/.kelpie", 1)+
		"-- c:/My Work/a.js --\nconsole.log(1)\n")
	t.Chdir(e.root)
	e.connect("")
	e.initialize(`{}`,
		object{"workspaceFolders": e.folders("file:///C:/My%20Work"), "initializationOptions": showsStatus})
	const closed = "file:///c%3A/My%20Work/a.js"
	e.expect(closed, logged...)
	for _, spelling := range []string{
		"file:///C:/My%20Work/a.js", "file:///c:/My%20Work/a.js", "file:///C%3a/My%20Work/a.js",
	} {
		e.open(spelling, "\nconsole.log(1)")
		e.expect(spelling, "no-log 1:0-1:14")
		e.equal(e.status(spelling).Get("state").Str, stateChecked)
		e.equal(e.actions(closed, at(1, 0)).Get("0.edit.changes.@keys.0").Str, spelling)
		e.close(spelling)
		// The client may or may not take the two for one file, so what it showed is cleared first.
		first := e.await(publishMethod)
		e.equal(first.Get("[uri,diagnostics]").Value(), []any{spelling, []any{}})
		e.expect(closed, logged...)
	}
}

// On macOS the temporary folder is behind a link, and a file may be opened by either name.
func TestAFileOpenedByAnotherNameIsListedOnce(t *testing.T) {
	eachClient(t, noLog+"-- a.js --\nconsole.log(1)\n", func(p *panel) {
		p.must(os.Symlink(p.root, p.root+"-link"))
		linked := p.uri("../work-link/a.js")
		p.lists(map[string][]string{"a.js": logged})
		p.open(linked, "console.log(1)")
		p.lists(map[string][]string{linked: logged})
		p.close(linked)
		p.lists(map[string][]string{"a.js": logged})
	})
}
