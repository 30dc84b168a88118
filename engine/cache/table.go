// Package cache remembers findings and parsed rule files between processes.
//
// An answer is reused only for the same content, rules and binary. The cache is
// never needed: when it is missing, corrupt or read-only, the work is done again.
package cache

import (
	"encoding/binary"
	"os"
	"strconv"
	"sync"
	"unsafe"

	"github.com/zeebo/xxh3"

	"kelpie/engine/disk"
	"kelpie/engine/store"
	"kelpie/rules/bounded"
)

const maxFile = 256 << 20

// A table is one file of records. It keeps those that its last user asked for.
type table struct {
	area store.Area
	path string
	old  map[uint64]string

	mutex   sync.Mutex // guards the rest
	used    []record
	changed bool
}

type record struct {
	key   uint64
	value string
}

func (t *table) open(area store.Area, name string) {
	t.area, t.path = area, area.Path(strconv.FormatUint(xxh3.HashString(name), 16))
	data, err := bounded.ReadFile(t.path, maxFile, "")
	if err != nil || len(data) < 8 || binary.LittleEndian.Uint64(data) != xxh3.HashSeed(data[8:], binaryStamp()) {
		return
	}
	in := decoder{unsafe.String(unsafe.SliceData(data), len(data))[8:]} // nothing else holds data
	count := in.number()
	t.old, t.used = make(map[uint64]string, count), make([]record, 0, count)
	for range count {
		key := in.hash()
		t.old[key] = in.string()
	}
}

func (t *table) keep(key uint64, value string) {
	old, known := t.old[key]
	if known = known && old == value; known {
		value = old
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.used, t.changed = append(t.used, record{key, value}), t.changed || !known
}

func (t *table) save() {
	if !t.changed || binaryStamp() == 0 {
		return
	}
	size := 0
	for _, kept := range t.used {
		size += len(kept.value) + 2*binary.MaxVarintLen64
	}
	if size > maxFile {
		return
	}
	out := make(encoder, 8, size+2*binary.MaxVarintLen64)
	encodeList(&out, t.used, func(kept record) { out.hash(kept.key); out.string(kept.value) })
	binary.LittleEndian.PutUint64(out, xxh3.HashSeed(out[8:], binaryStamp()))
	_ = disk.WritePrivate(t.path, out) // the next run is slower, and no more
	if t.old == nil {
		t.area.Prune(nil)
	}
}

var binaryStamp = sync.OnceValue(func() uint64 {
	path, err := os.Executable()
	if err != nil {
		return 0
	}
	stamp, _ := disk.Stamp(path)
	return stamp
})
