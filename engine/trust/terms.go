package trust

import (
	"fmt"
	"strings"

	"kelpie/engine/finding"
)

// Terms is what the person reads before consenting: the commands, their limits and the files that they name.
// Every line of a command has a margin, so that it cannot pass for kelpie's own words.
func (r *Request) Terms() string {
	var text strings.Builder
	for _, script := range r.Rule.Scripts() {
		command := finding.Printable(strings.ReplaceAll(script.String(), "\r", `\r`))
		fmt.Fprintf(&text, "  runs  | %s\n", strings.ReplaceAll(command, "\n", "\n        | "))
		if script.Linter != "" {
			fmt.Fprintf(&text, "  as the linter %s, with this repository's install of it, settings and plugins\n",
				script.Linter)
		}
		if script.Sandbox.NoNetwork {
			fmt.Fprintln(&text, "  with no network")
		}
		if script.Sandbox.Writable != nil {
			fmt.Fprintf(&text, "  writing only to %q\n", script.Sandbox.Writable)
		}
	}
	for _, file := range r.Files {
		note := ""
		if !file.Trusted {
			note = ", which is new or has changed"
		}
		fmt.Fprintf(&text, "  names %s%s\n", finding.OneLine(file.Name), note)
	}
	return text.String()
}
