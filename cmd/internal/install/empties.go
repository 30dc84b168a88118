package install

import (
	"encoding/json/v2"
	"os"
	"strings"

	"kelpie/engine/disk"
	"kelpie/engine/store"
)

// empties remembers the folders, files and JSON containers that install found
// empty. Without it, uninstall could not tell them from the ones that it made.
type empties struct {
	Version int               `json:"version"`
	Texts   map[string]string `json:"texts"` // what each held, such as "{ }"

	changed bool
}

func loadEmpties() *empties {
	e := &empties{}
	text, err := os.ReadFile(store.InstallNotes.Path())
	if err != nil || json.Unmarshal(text, e) != nil || e.Texts == nil {
		return &empties{Version: store.InstallNotes.Version, Texts: map[string]string{}}
	}
	return e
}

func (e *empties) note(text, path string, keys ...string) {
	e.Texts[placeOf(path, keys)], e.changed = text, true
}

func (e *empties) take(path string, keys ...string) (text string, noted bool) {
	if text, noted = e.Texts[placeOf(path, keys)]; noted {
		delete(e.Texts, placeOf(path, keys))
		e.changed = true
	}
	return text, noted
}

func placeOf(path string, keys []string) string { return path + "#" + strings.Join(keys, "/") }

// save may fail: the cost is that uninstall tidies away something empty.
func (e *empties) save() {
	if text, err := json.Marshal(e); err == nil && e.changed {
		_ = disk.WritePrivate(store.InstallNotes.Path(), text)
	}
}
