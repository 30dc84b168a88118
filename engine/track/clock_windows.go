package track

import (
	"os"
	"syscall"
	"time"
)

// statChange counts a file's creation too, since a copy keeps the time of its last write.
func statChange(path string) (time.Time, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}, err
	}
	changed := info.ModTime().UnixNano()
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		changed = max(changed, data.CreationTime.Nanoseconds())
	}
	return time.Unix(0, changed), nil
}
