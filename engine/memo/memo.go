// Package memo remembers answers that were slow to get, between processes.
//
// Any answer may be forgotten at any time. Each key has one place in a table of
// fixed size, so the store is bounded without ever being listed or locked.
package memo

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"kelpie/engine/disk"
	"kelpie/engine/store"
	"kelpie/rules/bounded"
)

const (
	places   = 4096
	maxEntry = 64 << 10
)

// A Key stands for everything that an answer depends on.
type Key [sha256.Size]byte

// KeyOf makes a key from texts, whose order and boundaries count.
func KeyOf(parts ...string) (key Key) {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	hash.Sum(key[:0])
	return key
}

func (k Key) String() string { return hex.EncodeToString(k[:]) }

func (k Key) path() string {
	return store.Answers.Path(fmt.Sprintf("%03x.json", binary.BigEndian.Uint16(k[:])%places))
}

type entry[T any] struct {
	Version int    `json:"version"`
	Key     string `json:"key"`
	Value   T      `json:"value"`
}

// Get returns what was last put under key, if it is still there.
func Get[T any](key Key) (value T, ok bool) {
	var held entry[T]
	data, err := bounded.ReadFile(key.path(), maxEntry, "")
	if err != nil || json.Unmarshal(data, &held) != nil || held.Version != store.Answers.Version ||
		held.Key != key.String() {
		return value, false
	}
	return held.Value, true
}

// Put remembers a value if it can.
func Put[T any](key Key, value T) {
	data, err := json.Marshal(entry[T]{store.Answers.Version, key.String(), value})
	if err == nil && len(data) <= maxEntry {
		_ = disk.WritePrivate(key.path(), data) // the answer can be worked out again
	}
}
