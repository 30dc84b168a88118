package fspath

import (
	"os"
	"path/filepath"
)

// ConfigHome is the folder of the user's own rules, packs and settings.
func ConfigHome() string { return UserFolder("XDG_CONFIG_HOME", ".config", "kelpie") }

// UserFolder follows the XDG base directory specification on every system.
// Without a home it is a path below which nothing can be read or made.
func UserFolder(variable, fallback, name string) string {
	if base := os.Getenv(variable); filepath.IsAbs(base) {
		return filepath.Join(base, name)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		home = os.DevNull
	}
	return filepath.Join(home, fallback, name)
}
