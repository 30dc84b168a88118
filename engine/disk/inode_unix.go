//go:build unix

package disk

import (
	"encoding/binary"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/unix"
)

// Stamp digests what the file system says of a file, and gives the time of its
// last change, which no program can set back. A missing file's stamp is zero.
func Stamp(path string) (stamp uint64, changed time.Time) {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return 0, time.Time{}
	}
	facts := make([]byte, 0, 32)
	for _, fact := range [...]int64{stat.Size, int64(stat.Ino), stat.Mtim.Nano(), stat.Ctim.Nano()} {
		facts = binary.LittleEndian.AppendUint64(facts, uint64(fact))
	}
	return xxh3.Hash(facts), time.Unix(stat.Ctim.Unix())
}

// keepOwner matters when root, as in a container, rewrites a user's file.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid)) // only root may give a file away
	}
}

func hasHardLinks(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
