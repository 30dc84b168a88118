package disk

import (
	"io/fs"
	"os"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"
)

// Stamp digests what the file system says of a file, and gives the time of its
// last change. A missing file's stamp is zero.
func Stamp(path string) (stamp uint64, changed time.Time) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, time.Time{}
	}
	return xxh3.HashStringSeed(strconv.FormatInt(info.Size(), 10), uint64(info.ModTime().UnixNano())), info.ModTime()
}

// keepOwner has nothing to do: a new file takes its folder's access list.
func keepOwner(*os.File, fs.FileInfo) {}

func hasHardLinks(fs.FileInfo) bool { return false }
