package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"kelpie/rules"
)

// Prune removes the entries that have outlived the area's lifetime, and then the oldest until the rest fit. It spares
// those that needed, which may be nil, names. It is best effort.
func (a Area) Prune(needed func(name string) bool) { a.PruneFolder(a.Path(), needed) }

// PruneFolder is Prune for a folder that is kept as the area is, and lies elsewhere.
func (a Area) PruneFolder(folder string, needed func(name string) bool) {
	listing, _ := os.ReadDir(folder)
	var entries []fs.FileInfo
	for _, entry := range listing {
		if info, err := entry.Info(); err == nil {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, entry := range entries {
		total += entry.Size()
		over := a.MaxBytes > 0 && total > a.MaxBytes || a.Lifetime > 0 && time.Since(entry.ModTime()) > a.Lifetime
		if over && (needed == nil || !needed(entry.Name())) {
			_ = os.RemoveAll(filepath.Join(folder, entry.Name()))
		}
	}
}

// UsePacks notes that the fetched ones among some packs are still wanted.
func UsePacks(packs ...rules.Pack) {
	for _, pack := range packs {
		if pack.Commit != "" {
			_ = os.Chtimes(Packs.Path(pack.Commit), time.Time{}, time.Now()) // at worst it is fetched again
		}
	}
}
