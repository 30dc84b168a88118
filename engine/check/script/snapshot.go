package script

import (
	"encoding/binary"
	"maps"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"kelpie/engine/disk"
	"kelpie/engine/memo"
	"kelpie/engine/secret"
	"kelpie/engine/store"
	"kelpie/rules/bounded"
)

const (
	// maxHashed is the largest file that is known by its text, and not by its times.
	maxHashed = 1 << 20
	// settled is the age at which a file cannot change again within the same tick of its clock.
	settled = 2 * time.Second
	// An index holds a stamp and a hash for each file.
	indexRow = 16
	maxIndex = 1 << 20
)

// A snapshot holds a hash of each file's text. A file that is missing has none.
type snapshot map[string]uint64

// An index spares reading the files whose stamps it has seen, as git's does.
type index struct {
	path        string // empty if it is not to be kept
	known, seen map[uint64]uint64
	isStale     bool
}

func openIndex(top string, keep bool) *index {
	x := &index{known: map[uint64]uint64{}, seen: map[uint64]uint64{}}
	if keep {
		x.path = store.ScriptRuns.Path(memo.KeyOf("index", top).String())
		rows, _ := bounded.ReadFile(x.path, maxIndex, "") // without it, the files are read
		for ; len(rows) >= indexRow; rows = rows[indexRow:] {
			x.known[binary.LittleEndian.Uint64(rows)] = binary.LittleEndian.Uint64(rows[indexRow/2:])
		}
	}
	return x
}

func (x *index) snapshot(paths []string) snapshot {
	hashes := make(snapshot, len(paths))
	for _, path := range paths {
		stamp, changed := disk.Stamp(path)
		if stamp == 0 {
			continue
		}
		hash, known := x.known[stamp]
		if !known {
			hash = hashFile(path, stamp)
		}
		if hashes[path] = hash; time.Since(changed) > settled {
			x.known[stamp], x.seen[stamp] = hash, hash
			x.isStale = x.isStale || !known
		}
	}
	return hashes
}

// hashFile keeps nothing from which a secret could be guessed.
func hashFile(path string, stamp uint64) uint64 {
	if secret.Named(path) {
		return stamp
	}
	text, err := bounded.ReadFile(path, maxHashed, "")
	if err != nil {
		return stamp
	}
	return xxh3.Hash(text)
}

func (x *index) save() {
	if x.path == "" || !x.isStale {
		return
	}
	rows := make([]byte, 0, len(x.seen)*indexRow)
	for stamp, hash := range x.seen {
		rows = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(rows, stamp), hash)
	}
	_ = disk.WritePrivate(x.path, rows) // the files can be read again
	x.isStale = false
}

// differences returns the files that were made, changed or removed between two snapshots.
func (before snapshot) differences(after snapshot) []string {
	all := maps.Clone(before)
	maps.Copy(all, after)
	maps.DeleteFunc(all, func(path string, _ uint64) bool { return before[path] == after[path] })
	return slices.Sorted(maps.Keys(all))
}

// digest stands for the files that count, with texts in place of some.
func (before snapshot) digest(counts func(path string) bool, texts map[string][]byte) (sum uint64) {
	for path, hash := range before {
		if _, isReplaced := texts[path]; !isReplaced && counts(path) {
			sum += xxh3.HashStringSeed(path, hash)
		}
	}
	for path, text := range texts {
		if text != nil && counts(path) {
			sum += xxh3.HashStringSeed(path, xxh3.Hash(text))
		}
	}
	return sum
}
