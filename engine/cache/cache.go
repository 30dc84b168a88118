// Package cache remembers findings between scans.
//
// An answer is reused only for the same content, rules and binary. The cache is
// never needed: when it is missing, corrupt or read-only, the scan does the work.
package cache

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"kelpie/engine/disk"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

const (
	maxFile  = 256 << 20
	maxTotal = 512 << 20
	maxAge   = 30 * 24 * time.Hour
)

// A Cache holds the findings of one scan's files. It is safe for concurrent use.
type Cache struct {
	path   string
	binary uint64
	old    map[string]entry

	mutex   sync.Mutex // guards the rest
	next    []byte     // the entries that this scan used, encoded
	count   int
	changed bool
}

type entry struct {
	rules    uint64
	stamp    uint64 // zero when the timestamps cannot vouch for the content
	content  uint64
	findings string
}

// Open reads what the last scan of the same folders left.
func Open(folders []string) *Cache {
	name := fmt.Sprintf("%016x", xxh3.HashString(strings.Join(folders, "\x00")))
	c := &Cache{path: filepath.Join(rules.CacheHome(), "scans", name), binary: binaryStamp()}
	data, err := rules.ReadFile(c.path, maxFile, "")
	if err != nil || len(data) < 8 || binary.LittleEndian.Uint64(data) != xxh3.HashSeed(data[8:], c.binary) {
		return c
	}
	in := decoder{text: string(data[8:])}
	count := in.number()
	c.old, c.next = make(map[string]entry, count), make([]byte, 0, len(data))
	for range count {
		path := in.string()
		c.old[path] = entry{in.hash(), in.hash(), in.hash(), in.string()}
	}
	return c
}

// A Checker is what a Cache stands in front of.
type Checker interface {
	// Fingerprint changes whenever Check might answer differently.
	Fingerprint() uint64
	// Read returns nil for a file that no rule looks at.
	Read(path string) (*source.File, error)
	Check(file *source.File) finding.Result
	Rule(id string) *rules.Rule
}

// Check returns what checker finds in a file. Failures are not remembered. A
// nil Cache remembers nothing.
func (c *Cache) Check(checker Checker, path string) (result finding.Result) {
	var old, now entry
	if c != nil {
		// The stamp comes before the read, so a write between the two shows next time.
		old, now = c.old[path], entry{rules: checker.Fingerprint(), stamp: settledStamp(path, time.Now())}
	}
	if now.stamp != 0 && old == (entry{now.rules, now.stamp, old.content, ""}) {
		c.keep(path, old)
		return result
	}
	file, err := checker.Read(path)
	if err != nil {
		return finding.Result{Notices: []finding.Notice{finding.NotChecked(path, err)}}
	}
	if file != nil && c != nil {
		now.content = xxh3.Hash(file.Text)
	}
	switch {
	case file == nil:
	case c == nil:
		return checker.Check(file)
	case old.rules == now.rules && old.content == now.content:
		result.Findings, now.findings = decodeFindings(old.findings, file, checker.Rule), old.findings
	default:
		result = checker.Check(file)
		now.findings = encodeFindings(result.Findings)
	}
	if c != nil && len(result.Notices) == 0 {
		c.keep(path, now)
	}
	return result
}

// Passes runs a test of the rules themselves, unless it passed last time.
func (c *Cache) Passes(name string, fingerprint uint64, test func() bool) {
	if passed := (entry{rules: fingerprint}); c == nil {
		test()
	} else if c.old["\x00"+name] == passed || test() {
		c.keep("\x00"+name, passed)
	}
}

func (c *Cache) keep(path string, e entry) {
	changed := c.old[path] != e
	c.mutex.Lock()
	defer c.mutex.Unlock()
	out := encoder(c.next)
	out.string(path)
	out.hash(e.rules)
	out.hash(e.stamp)
	out.hash(e.content)
	out.string(e.findings)
	c.next, c.count, c.changed = out, c.count+1, c.changed || changed
}

// Save replaces the stored entries with those that this scan used.
func (c *Cache) Save() {
	if c == nil || !c.changed && c.count == len(c.old) || c.binary == 0 || len(c.next) > maxFile {
		return
	}
	data := append(binary.AppendUvarint(make([]byte, 8, len(c.next)+20), uint64(c.count)), c.next...)
	binary.LittleEndian.PutUint64(data, xxh3.HashSeed(data[8:], c.binary))
	_ = disk.WritePrivate(c.path, data) // the next scan is slower, and no more
	if c.old == nil {
		disk.Prune(filepath.Dir(c.path), maxAge, maxTotal)
	}
}

func binaryStamp() uint64 {
	path, err := os.Executable()
	if err != nil {
		return 0
	}
	stamp, _ := disk.Stamp(path)
	return stamp
}

// settledStamp is the file's stamp, or zero if it changed so recently that
// another write could leave the same timestamps.
func settledStamp(path string, now time.Time) uint64 {
	stamp, changed := disk.Stamp(path)
	tick := 50 * time.Millisecond
	if changed.Nanosecond()%int(10*time.Millisecond) == 0 { // a file system with a coarse clock
		tick = 2 * time.Second
	}
	if now.Sub(changed) <= tick {
		return 0
	}
	return stamp
}
