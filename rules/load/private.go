package load

import (
	"path/filepath"

	"kelpie/rules/bounded"
)

// After `kelpie init --private`, the file PrivateMark holds PrivateText. It hides
// the baseline, which is the one file that cannot go in .kelpie/local.
const (
	PrivateMark = ".kelpie/.gitignore"
	PrivateText = "# From `kelpie init --private`. Delete this file to share the baseline.\n/.gitignore\n/baseline.json\n"
)

// IsPrivate reports whether the set-up in a folder is to stay out of git's sight.
func IsPrivate(root string) bool {
	text, _ := bounded.ReadFile(filepath.Join(root, PrivateMark), len(PrivateText), "")
	return string(text) == PrivateText
}
