package disk

import (
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
)

func TestAWriteClearsWhatAKilledOneLeft(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{".kelpie-123.tmp", "mine.tmp"} {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	err := Write(filepath.Join(folder, "a"), nil)
	if entries, _ := os.ReadDir(folder); err != nil || len(entries) != 2 || entries[1].Name() != "mine.tmp" {
		t.Errorf("%v, %v", err, entries)
	}
}

func TestAWriterOutlastsTheSweepsOfOthers(t *testing.T) {
	folder := t.TempDir()
	var group sync.WaitGroup
	for i := range 40 {
		group.Go(func() {
			swept.Clear() // as in a new process
			path := filepath.Join(folder, strconv.Itoa(i))
			err := Write(path, []byte(path))
			if text, _ := os.ReadFile(path); err != nil || string(text) != path {
				t.Errorf("%s: %v, %q", path, err, text)
			}
		})
	}
	group.Wait()
}
