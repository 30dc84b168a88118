package lsp

import (
	"testing"

	"kelpie/engine"
	"kelpie/engine/inventory"
)

func TestABaselineQuietsOldFindingsAsSoonAsItIsWritten(t *testing.T) {
	e := start(t, noLog+"-- a.js --\nconsole.log(1)\n", `{}`)
	e.open("a.js", "console.log(1)\n")
	e.expect("a.js", "no-log 0:0-0:14")
	_, _, err := inventory.Baseline(t.Context(), engine.Options{}, []string{e.root}, false)
	e.must(err)
	e.settles("a.js")
	e.retype("a.js", "\n  console.log(1)\nconsole.log(1)\n")
	e.settles("a.js", "no-log 2:0-2:14")
}
