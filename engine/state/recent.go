package state

import (
	"errors"
	"io"
	"os"
	"strings"

	"kelpie/engine/store"
)

// maxRecent is the size at which a project's account of its hooks starts afresh. The one before is kept.
const maxRecent = 64 << 10

// AddRecent keeps the account of one hook in a project. It must have no blank line.
func AddRecent(top, account string) error {
	path := store.RecentHooks.Path(Digest(top))
	file, err := store.Open(path, os.O_WRONLY|os.O_APPEND)
	if err != nil {
		return err
	}
	_, err = file.WriteString(account + "\n\n")
	size, _ := file.Seek(0, io.SeekCurrent)
	if err = errors.Join(err, file.Close()); err == nil && size > maxRecent {
		err = os.Rename(path, path+".old")
	}
	return err
}

// LastRecent returns the accounts of a project's last hooks, oldest first.
func LastRecent(top string, count int) []string {
	path := store.RecentHooks.Path(Digest(top))
	older, _ := os.ReadFile(path + ".old")
	newer, _ := os.ReadFile(path) // with neither, no hook has run
	accounts := strings.Split(string(older)+string(newer), "\n\n")
	accounts = accounts[:len(accounts)-1]
	return accounts[max(len(accounts)-count, 0):]
}
