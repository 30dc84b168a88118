package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Prune removes the files of one of kelpie's own folders that are older than
// maxAge, and then the oldest until the rest fit in maxBytes. It is best effort.
func Prune(folder string, maxAge time.Duration, maxBytes int64) {
	entries, _ := os.ReadDir(folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !info.IsDir() {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if maxBytes -= file.Size(); maxBytes < 0 || time.Since(file.ModTime()) > maxAge {
			_ = os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}
