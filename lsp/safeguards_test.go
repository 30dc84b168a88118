package lsp

import "testing"

func TestAnIgnoredFileStillMeetsThePersonsSafeguards(t *testing.T) {
	const mine = "-- .kelpie/local/rules/mine.yml --\n" +
		"{language: js, severity: error, action: deny, message: No., rule: {pattern: eval($A)}}\n"
	eachClient(t, noLog+mine+"-- .ignore --\nvendor/\n", func(p *panel) {
		p.openSaved("vendor/lib.js", "eval(1)\nconsole.log(1)\n")
		p.lists(map[string][]string{"vendor/lib.js": {"mine 0:0-0:7"}})
	})
}
