package state

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"kelpie/rules/fspath"
)

// maxRecent is the size at which a project's account of its hooks starts afresh. The one before is kept.
const maxRecent = 64 << 10

func recentFolder() string { return filepath.Join(fspath.StateHome(), "recent") }

// AddRecent keeps the account of one hook in a project. It must have no blank line.
func AddRecent(top, account string) error {
	path := filepath.Join(recentFolder(), Digest(top))
	file, err := create(path, os.O_APPEND)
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
	path := filepath.Join(recentFolder(), Digest(top))
	older, _ := os.ReadFile(path + ".old")
	newer, _ := os.ReadFile(path) // with neither, no hook has run
	accounts := strings.Split(string(older)+string(newer), "\n\n")
	accounts = accounts[:len(accounts)-1]
	return accounts[max(len(accounts)-count, 0):]
}
