package state

import (
	"os"
	"path/filepath"
	"time"

	"kelpie/engine/store"
)

// CallLifetime is how long a call is taken to be running if no hook reports its end.
const CallLifetime = 10 * time.Minute

// A Picture is a git work tree as it stood at one time.
type Picture struct {
	Root    string             `json:"root"`
	Time    time.Time          `json:"time"`
	Head    string             `json:"head"`
	Dirty   map[string]Version `json:"dirty"` // every file that differs from Head
	Stashes []string           `json:"stashes,omitempty"`
}

// Picture returns the last picture of a work tree, if there is one.
func (c Conversation) Picture(root string) (Picture, bool) {
	return load[Picture](c.file("pictures", Digest(root)))
}

// Pictures returns the last picture of each work tree.
func (c Conversation) Pictures() (pictures []Picture) {
	entries, _ := os.ReadDir(c.file("pictures"))
	for _, entry := range entries {
		if picture, ok := load[Picture](c.file("pictures", entry.Name())); ok {
			pictures = append(pictures, picture)
		}
	}
	return pictures
}

// SavePicture replaces a work tree's picture. turn is empty if the agent names none.
func (c Conversation) SavePicture(picture Picture, turn string) error {
	if err := save(c.file("pictures", Digest(picture.Root)), picture); err != nil {
		return err
	}
	mark, err := store.Open(c.file("turn", Digest(picture.Root, turn)), os.O_WRONLY)
	if err != nil {
		return err
	}
	return mark.Close()
}

// PicturedIn reports whether a picture was saved in a turn, and since EndTurn.
func (c Conversation) PicturedIn(turn, root string) bool {
	_, err := os.Stat(c.file("turn", Digest(root, turn)))
	return err == nil
}

// EndTurn notes that the work is back in the person's hands.
func (c Conversation) EndTurn() error {
	if _, err := os.Lstat(c.file("turn")); err != nil {
		return nil //nolint:nilerr // there is nothing to remove
	}
	return os.RemoveAll(c.file("turn"))
}

// A Call is a use of a tool that may write, from the hook before it to the one after.
type Call struct {
	Key  string `json:"key"`
	Turn string `json:"turn,omitempty"`
	By   string `json:"by,omitempty"` // the subagent that makes it, if any
	// Began is by the file system's clock, which lags the one that programs read,
	// so it can be compared with the times of files.
	Began time.Time `json:"-"`
	Time  time.Time `json:"time"`
	// Named holds the files that the call names, as they were before it.
	Named map[string]Version `json:"named,omitempty"`
	// The rest say what a command may do, and never what it is, since a line may hold
	// a token. An edit has none of them.
	Dir         string   `json:"dir,omitempty"`
	Trees       []string `json:"trees,omitempty"`
	Imports     bool     `json:"imports,omitzero"`
	OnlyImports bool     `json:"onlyImports,omitzero"`
}

// Names reports whether a file is among those that the call names.
func (c Call) Names(path string) bool {
	_, named := c.Named[path]
	return named
}

// Begin notes that a call is about to run.
func (c Conversation) Begin(call Call) error {
	call.Time = time.Now().UTC()
	c.End(call.Key) // replacing a file makes some file systems wait for the disk
	return save(c.file("calls", Digest(call.Key)), call)
}

// End forgets a call.
func (c Conversation) End(key string) { _ = os.Remove(c.file("calls", Digest(key))) }

// Call returns what Begin noted, if the call has not ended.
func (c Conversation) Call(key string) (Call, bool) { return loadCall(c.file("calls", Digest(key))) }

// Calls returns the calls that began and have not ended.
func (c Conversation) Calls() (calls []Call) {
	folder := c.file("calls")
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if call, ok := loadCall(filepath.Join(folder, entry.Name())); ok {
			calls = append(calls, call)
		}
	}
	return calls
}

func loadCall(path string) (Call, bool) {
	call, ok := load[Call](path)
	info, err := os.Stat(path)
	if !ok || err != nil {
		return Call{}, false
	}
	call.Began = info.ModTime()
	return call, true
}
