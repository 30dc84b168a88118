package state

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"kelpie/engine/store"
)

// A Receipt is the outcome of the last run of one check in one work tree.
type Receipt struct {
	Time   time.Time `json:"time"`
	Passed bool      `json:"passed"`
	// Content names the files that the check ran on.
	Content string `json:"content"`
}

// SaveReceipt replaces the receipt of a check.
func SaveReceipt(check string, receipt Receipt) error {
	err := save(filepath.Join(receiptFolders()[0], Digest(check)), receipt)
	if err == nil {
		return nil
	}
	// An agent's sandbox keeps its commands out of the home, but not out of the
	// temporary folder, and hooks, which run outside it, can read both.
	_ = os.Mkdir(spareFolder(), 0o700)
	if folders := receiptFolders(); len(folders) < 2 || save(filepath.Join(folders[1], Digest(check)), receipt) != nil {
		return errors.Join(errors.New("cannot keep the receipt"), err)
	}
	return nil
}

// LastReceipt returns the newest receipt of a check, if it ever ran.
func LastReceipt(check string) (last Receipt, found bool) {
	for _, folder := range receiptFolders() {
		if receipt, ok := load[Receipt](filepath.Join(folder, Digest(check))); ok && receipt.Time.After(last.Time) {
			last, found = receipt, true
		}
	}
	return last, found
}

func spareFolder() string {
	return filepath.Join(os.TempDir(), "kelpie-receipts-"+strconv.Itoa(os.Getuid()))
}

// receiptFolders leaves out a spare folder that somebody else could write to.
func receiptFolders() []string {
	folders := []string{store.Receipts.Path()}
	if info, err := os.Lstat(spareFolder()); err == nil && info.IsDir() && private(info) {
		folders = append(folders, spareFolder())
	}
	return folders
}
