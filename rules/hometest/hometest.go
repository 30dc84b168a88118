// Package hometest keeps a test from reading or changing the user's own rules,
// state and cache.
package hometest

import (
	"path/filepath"
	"strings"
	"testing"
)

// New gives the test an empty home, with the folders config, state and cache in
// it for XDG's, and returns its real path.
func New(t testing.TB) string {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, kind := range []string{"config", "state", "cache"} {
		t.Setenv("XDG_"+strings.ToUpper(kind)+"_HOME", filepath.Join(home, kind))
	}
	return home
}
