package lsp

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"kelpie/rules/fspath"
	"kelpie/rules/load"
	"kelpie/rules/yamltext"
)

// settle is how long rule files must rest before they are read again, so that
// a save or a checkout in several steps reloads once.
const settle = 40 * time.Millisecond

// A watcher notices when the files that rules come from change, appear or go.
// It watches folders, since editors save by replacing a file.
type watcher struct {
	mutex   sync.Mutex
	system  *fsnotify.Watcher // nil if the system has none to give
	failure error             // why
	sources map[string]bool   // files and folders that were, or would be, read
	leading map[string]bool   // those, and the folders on the way to them
	poked   chan struct{}
}

func newWatcher() *watcher {
	system, err := fsnotify.NewWatcher()
	return &watcher{
		system: system, failure: err,
		sources: map[string]bool{}, leading: map[string]bool{}, poked: make(chan struct{}, 1),
	}
}

// run calls changed after each burst of events that matter to the rules, and other for each
// file that changes in a watched folder, until ctx ends.
func (w *watcher) run(ctx context.Context, changed func(), other func(path string)) {
	system := &fsnotify.Watcher{} // whose channels never deliver
	if w.system != nil {
		system = w.system
		defer system.Close()
	}
	var due <-chan time.Time
	for {
		select {
		case event := <-system.Events:
			if event.Op == fsnotify.Chmod {
				continue
			}
			if other(event.Name); w.matters(event.Name, event.Op != fsnotify.Write) {
				due = time.After(settle)
			}
		case <-system.Errors: //nolint:errcheck // whatever the cause, events were lost
			due = time.After(settle)
		case <-w.poked:
			due = time.After(settle)
		case <-due:
			changed()
		case <-ctx.Done():
			return
		}
	}
}

// poke stands in for an event that the system did not give.
func (w *watcher) poke() {
	select {
	case w.poked <- struct{}{}:
	default:
	}
}

// matters reports whether the rules could change because path was written to
// or, if moved is set, made, renamed or removed.
func (w *watcher) matters(path string, moved bool) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	// Beside rule files lie editors' swap and backup files, which do not count.
	beside := w.sources[filepath.Dir(path)]
	if name := filepath.Base(path); name == ".gitignore" || name == ".ignore" {
		return true
	}
	if w.sources[path] || beside && (yamltext.IsYAML(path) || filepath.Ext(path) == ".json") {
		return true
	}
	return moved && (w.leading[path] || load.IsMarker(filepath.Base(path)) || beside && nearestFolder(path) == path)
}

// follow watches sources, and looks out for a new configuration in each of
// folders. None of them need exist. It reports whether it watches more than before.
func (w *watcher) follow(sources, folders []string) (grew bool, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, path := range sources {
		// Events come under one name only, which is the real one.
		inRealFolder := filepath.Join(fspath.Real(filepath.Dir(path)), filepath.Base(path))
		for _, path := range slices.Compact([]string{inRealFolder, fspath.Real(path)}) {
			grew, w.sources[path] = grew || !w.sources[path], true
			folders = append(folders, path, filepath.Dir(path))
		}
	}
	if w.system == nil {
		return false, w.failure
	}
	watched, nearest := len(w.system.WatchList()), map[string]bool{}
	slices.Sort(folders)
	for _, path := range slices.Compact(folders) {
		for step := path; !w.leading[step]; step = filepath.Dir(step) {
			w.leading[step] = true
		}
		nearest[nearestFolder(path)] = true
	}
	for folder := range nearest {
		err := w.system.Add(folder) // even if it is watched, for it may have been replaced
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) &&
			!errors.Is(err, fsnotify.ErrClosed) {
			return grew, err
		}
	}
	return grew || len(w.system.WatchList()) > watched, nil
}

// nearestFolder returns path if it is a folder, or else the nearest one above it.
func nearestFolder(path string) string {
	for {
		if info, err := os.Stat(path); err == nil && info.IsDir() || path == filepath.Dir(path) {
			return path
		}
		path = filepath.Dir(path)
	}
}
