package state

import (
	"os"
	"path/filepath"
	"strconv"

	"kelpie/engine/disk"
	"kelpie/engine/store"
)

func latestFile(top string) string { return store.RecentHooks.Path(Digest(top) + ".latest") }

// MarkLatest makes this the latest conversation in a project.
func (c Conversation) MarkLatest(top string) error {
	if latest, ok := Latest(top); ok && latest == c {
		return nil
	}
	return disk.WritePrivate(latestFile(top), []byte(filepath.Base(c.folder)))
}

// Latest returns what MarkLatest marked.
func Latest(top string) (Conversation, bool) {
	name, _ := os.ReadFile(latestFile(top))
	return Conversation{store.Conversations.Path(string(name))}, len(name) == len(Digest())
}

// A Summary is a conversation in a few counts.
type Summary struct {
	StepsDone, Steps, Errors, ReceiptsOwed int
}

// A keptSummary holds while Stamp is that of the journal, the receipts and Files.
type keptSummary struct {
	Summary Summary
	Files   []string
	Stamp   string
}

// Summarise returns what count gave last time, unless the journal, a receipt or one of
// the files that it went by has changed since. Another key voids it too.
func (c Conversation) Summarise(key string, count func() (_ Summary, files []string)) Summary {
	key = stampOf(key, append(receiptFolders(), c.file("journal")))
	kept, ok := load[keptSummary](c.file("summary"))
	if !ok || kept.Stamp != stampOf(key, kept.Files) {
		kept.Summary, kept.Files = count()
		kept.Stamp = stampOf(key, kept.Files)
		_ = os.Remove(c.file("summary"))  // replacing a file makes some file systems wait for the disk
		_ = save(c.file("summary"), kept) // or else it is counted again
	}
	return kept.Summary
}

func stampOf(key string, paths []string) string {
	parts := []string{key}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size, changed := strconv.FormatInt(info.Size(), 10), strconv.FormatInt(info.ModTime().UnixNano(), 10)
			parts = append(parts, path, size, changed)
		}
	}
	return Digest(parts...)
}
