//go:build unix

package track

import (
	"time"

	"golang.org/x/sys/unix"
)

// statChange gives the inode's change time, which mv, cp -p and tar cannot set back.
func statChange(path string) (time.Time, error) {
	var stat unix.Stat_t
	err := unix.Lstat(path, &stat)
	return time.Unix(stat.Ctim.Unix()), err
}
