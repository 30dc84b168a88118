package finding

import (
	"fmt"
	"strings"
)

// MaxListed is how many findings or notices a hook shows the person at once.
const MaxListed = 20

// List gives a person a line, begun by a line end, for each of the first few findings.
func List(findings []Finding, dir string) string {
	const width = 300
	var text strings.Builder
	for i := range findings[:min(len(findings), MaxListed)] {
		found := &findings[i]
		text.WriteString("\n  " + found.Rule.Severity.String() + " " + OneLine(found.Rule.ID))
		if found.File != nil {
			text.WriteString(" at " + Where(found, dir))
		}
		if found.Message != "" {
			text.WriteString(": " + Fold(Clip(found.Message, width)))
		}
	}
	if over := len(findings) - MaxListed; over > 0 {
		fmt.Fprintf(&text, "\n  and %d more", over)
	}
	return text.String()
}
