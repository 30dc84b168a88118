package instructions

import (
	"fmt"
	"strings"

	"kelpie/engine/finding"
	"kelpie/rules"
)

// Guide words the rules that apply to the file with this name, then the
// conventions. It is for one reader, so personal ones are among them.
func Guide(name string, applying []*rules.Rule, conventions []string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n", finding.OneLine(name), finding.Plural(len(applying), "rule"))
	for _, rule := range applying {
		fmt.Fprintf(&text, "  %s %s: %s\n", force(rule), finding.OneLine(rule.ID), gist(rule))
	}
	for _, convention := range conventions {
		fmt.Fprintf(&text, "  convention: %s\n", oneLine(convention))
	}
	return text.String()
}
