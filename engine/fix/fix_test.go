package fix

import (
	"os"
	"path/filepath"
	"testing"

	"kelpie/engine/source"
)

func TestSaveLeavesAFileThatChanged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.js")
	for _, now := range []string{"two", "longer", ""} {
		if err := os.WriteFile(path, []byte(now), 0o644); err != nil {
			t.Fatal(err)
		}
		err := save(source.New(path, []byte("one")), source.New(path, []byte("fixed")))
		if text, _ := os.ReadFile(path); err == nil || string(text) != now {
			t.Errorf("saving over %q left %q, with error %v", now, text, err)
		}
	}
}
