package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// exchange swaps two files of a folder in one step. Not every file system can.
func exchange(folder *os.Root, a, b string) error {
	handle, err := folder.Open(".")
	if err != nil {
		return err
	}
	defer handle.Close()
	return unix.RenameatxNp(int(handle.Fd()), a, int(handle.Fd()), b, unix.RENAME_SWAP)
}
