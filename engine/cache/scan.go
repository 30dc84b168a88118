package cache

import (
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"kelpie/engine/disk"
	"kelpie/engine/finding"
	"kelpie/engine/names"
	"kelpie/engine/source"
	"kelpie/engine/store"
	"kelpie/rules"
)

// A Scan holds the findings of one scan's files. It is safe for concurrent use.
// A nil Scan remembers nothing.
type Scan struct{ table }

// OpenScan reads what the last scan of the same folders left.
func OpenScan(folders []string) *Scan {
	s := &Scan{}
	s.open(store.Scans, strings.Join(folders, "\x00"))
	return s
}

// A Checker is what a Scan stands in front of.
type Checker interface {
	// Fingerprint changes whenever Check might answer differently for a file's text and premises.
	Fingerprint(path string) uint64
	// Read returns nil for a file that no rule looks at.
	Read(path string) (*source.File, error)
	// Check also says what its findings owe to other files, and Holds whether that is still true.
	Check(file *source.File) (finding.Result, names.Premises)
	Holds(path string, premises names.Premises) bool
	Rule(id string) *rules.Rule
}

// Check returns what checker finds in a file. Failures are not remembered.
func (s *Scan) Check(checker Checker, path string) (result finding.Result) {
	if s == nil {
		file, result := read(checker, path)
		if file != nil {
			result, _ = checker.Check(file)
		}
		return result
	}
	// The stamp comes before the read, so a write between the two shows next time.
	key, stamp := xxh3.HashStringSeed(path, checker.Fingerprint(path)), settledStamp(path, time.Now())
	old := decoder{s.old[key]}
	oldStamp, oldContent, premises := old.hash(), old.hash(), old.premises()
	holds := func() bool { return premises.Questions == nil || checker.Holds(path, premises) }
	if stamp != 0 && stamp == oldStamp && old.text == "" && holds() {
		s.keep(key, s.old[key])
		return result
	}
	file, result := read(checker, path)
	var now encoder
	now.hash(stamp)
	if file != nil {
		content := xxh3.Hash(file.Text)
		if now.hash(content); content == oldContent && holds() {
			now.premises(premises)
			result.Findings, now = decodeFindings(old.text, file, checker.Rule), append(now, old.text...)
		} else {
			result, premises = checker.Check(file)
			now.premises(premises)
			now.findings(result.Findings)
		}
	}
	if len(result.Notices) == 0 {
		s.keep(key, string(now))
	}
	return result
}

func read(checker Checker, path string) (file *source.File, result finding.Result) {
	file, err := checker.Read(path)
	if err != nil {
		result.Notify(finding.NotChecked(path, err))
	}
	return file, result
}

// Passes runs a test of the rules themselves, unless it passed last time.
func (s *Scan) Passes(fingerprint uint64, test func() bool) {
	if s == nil {
		test()
	} else if _, passed := s.old[fingerprint]; passed || test() {
		s.keep(fingerprint, "")
	}
}

// Save replaces the stored findings with those of this scan.
func (s *Scan) Save() {
	if s != nil {
		s.save()
	}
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
