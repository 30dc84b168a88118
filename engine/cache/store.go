// Package cache remembers findings and parsed rule files between processes.
//
// An answer is reused only for the same content, rules and binary. The cache is
// never needed: when it is missing, corrupt or read-only, the work is done again.
package cache

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"

	"kelpie/engine/disk"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

const (
	maxFile  = 256 << 20
	maxTotal = 512 << 20 // of each folder
	maxAge   = 30 * 24 * time.Hour
)

// A store is one file of records. It keeps those that its last user asked for.
type store struct {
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

func (s *store) open(folder, name string) {
	s.path = filepath.Join(fspath.CacheHome(), folder, strconv.FormatUint(xxh3.HashString(name), 16))
	data, err := bounded.ReadFile(s.path, maxFile, "")
	if err != nil || len(data) < 8 || binary.LittleEndian.Uint64(data) != xxh3.HashSeed(data[8:], binaryStamp()) {
		return
	}
	in := decoder{unsafe.String(unsafe.SliceData(data), len(data))[8:]} // nothing else holds data
	count := in.number()
	s.old, s.used = make(map[uint64]string, count), make([]record, 0, count)
	for range count {
		key := in.hash()
		s.old[key] = in.string()
	}
}

func (s *store) keep(key uint64, value string) {
	old, known := s.old[key]
	if known = known && old == value; known {
		value = old
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.used, s.changed = append(s.used, record{key, value}), s.changed || !known
}

func (s *store) save() {
	if !s.changed || binaryStamp() == 0 {
		return
	}
	size := 0
	for _, kept := range s.used {
		size += len(kept.value) + 2*binary.MaxVarintLen64
	}
	if size > maxFile {
		return
	}
	out := make(encoder, 8, size+2*binary.MaxVarintLen64)
	encodeList(&out, s.used, func(kept record) { out.hash(kept.key); out.string(kept.value) })
	binary.LittleEndian.PutUint64(out, xxh3.HashSeed(out[8:], binaryStamp()))
	_ = disk.WritePrivate(s.path, out) // the next run is slower, and no more
	if s.old == nil {
		disk.Prune(filepath.Dir(s.path), maxAge, maxTotal)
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
