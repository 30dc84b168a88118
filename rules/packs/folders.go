package packs

import (
	"path/filepath"

	"kelpie/rules/fspath"
)

// UserFolder is the folder of the packs that the user keeps.
func UserFolder() string { return filepath.Join(fspath.ConfigHome(), "packs") }

// Checkout is where the files of a fetched commit are kept.
func Checkout(commit string) string { return filepath.Join(fspath.StateHome(), "packs", commit) }
