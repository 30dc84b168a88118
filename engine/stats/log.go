// Package stats keeps a local log of what hooks did, and sums it up.
//
// An Entry has no field that could hold code, a path, a command or a prompt.
// The log is best effort: recording takes no lock, reports no failure, and a
// line that cannot be read counts as never written.
package stats

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
	"github.com/zeebo/xxh3"

	"kelpie/engine/disk"
	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

const (
	// Days is how many days the log covers, counting today.
	Days = 30
	// The log is pruned on a day's first entry, and each time it grows by pruneStep.
	pruneStep = 1_000_000
	day       = 24 * time.Hour
)

// An Event is the point of a conversation at which a hook ran.
type Event string

// The events.
const (
	Start      Event = "start"
	BeforeTool Event = "before-tool"
	AfterTool  Event = "after-tool"
	Stop       Event = "stop"
)

// An Entry is one run of a hook.
type Entry struct {
	Time    int64   `json:"time"` // Unix seconds
	Kelpie  string  `json:"kelpie"`
	Event   Event   `json:"event"`
	Micros  int64   `json:"micros"`
	Project Project `json:"project"`
	Rules   Tallies `json:"rules"`
}

// A Project tells one repository's rules from another's with the same ids. It
// is 16 bits of a hash, which is too few to say where the repository is.
type Project uint16

// ProjectOf gives all the work trees of a repository one Project.
func ProjectOf(set *rules.Set) Project {
	home := set.Top
	if set.Repo != "" {
		_, home = fspath.GitFolders(set.Repo)
	}
	return Project(xxh3.HashString(home))
}

// A Tally is what one rule did.
type Tally struct {
	Fired int `json:"fired"` // findings that an agent was told of
	// What had become of those findings when the agent finished its turn.
	Fixed      int `json:"fixed"`
	Suppressed int `json:"suppressed"`
	Left       int `json:"left"`
	// Runs counts the times that its program or judge ran, which took Micros in all.
	Runs   int   `json:"runs"`
	Micros int64 `json:"micros"`
}

// Tallies are by rule id. The zero value is ready.
type Tallies map[string]Tally

// Add counts more towards a rule.
func (t *Tallies) Add(id string, more Tally) {
	if *t == nil {
		*t = Tallies{}
	}
	sum := (*t)[id]
	(*t)[id] = Tally{
		sum.Fired + more.Fired, sum.Fixed + more.Fixed, sum.Suppressed + more.Suppressed, sum.Left + more.Left,
		sum.Runs + more.Runs, sum.Micros + more.Micros,
	}
}

// Folder holds the log, a file for each day.
func Folder() string { return store.Stats.Path() }

func fileOf(when time.Time) string {
	return filepath.Join(Folder(), when.UTC().Format(time.DateOnly)+".jsonl")
}

// Record appends an entry with one write, so hooks that run at once lose nothing.
func Record(entry Entry) {
	file, err := store.Open(fileOf(time.Unix(entry.Time, 0)), os.O_WRONLY|os.O_APPEND)
	if err != nil {
		return
	}
	written, _ := file.Write(entry.line())
	end, _ := file.Seek(0, io.SeekCurrent)
	_ = file.Close()
	if start := end - int64(written); start == 0 || start/pruneStep != end/pruneStep {
		prune()
	}
}

// line is written by hand, since encoding/json would first study the types in
// every hook. The line end leads, so a line that a full disk cut spoils no other.
func (e Entry) line() []byte {
	line := fmt.Appendf(make([]byte, 0, 256),
		"\n"+`{"version":%d,"time":%d,"kelpie":%s,"event":"%s","micros":%d,"project":%d,"rules":{`,
		store.Stats.Version, e.Time, strconv.Quote(e.Kelpie), string(e.Event), e.Micros, int(e.Project))
	separator := ""
	for id, t := range e.Rules {
		line = fmt.Appendf(gjson.AppendJSONString(append(line, separator...), id),
			`:{"fired":%d,"fixed":%d,"suppressed":%d,"left":%d,"runs":%d,"micros":%d}`,
			t.Fired, t.Fixed, t.Suppressed, t.Left, t.Runs, t.Micros)
		separator = ","
	}
	return append(line, "}}"...)
}

func firstDay() time.Time { return time.Now().Truncate(day).Add(-(Days - 1) * day) }

// prune goes by whole days, and leaves room for the log to grow until the next time.
func prune() {
	log := store.Stats
	log.Lifetime, log.MaxBytes = time.Since(firstDay()), log.MaxBytes-pruneStep
	log.Prune(nil)
}

// Clear deletes the log.
func Clear() error { return errors.Join(os.RemoveAll(Folder()), os.RemoveAll(store.StatsName.Path())) }

// Name tells this log's exports from those of any other. It is random, and empty until GiveName.
func Name() string {
	name, _ := os.ReadFile(store.StatsName.Path())
	return string(name)
}

// GiveName names the log, if it has no name and can keep one.
func GiveName() {
	if Name() == "" {
		_ = disk.WritePrivate(store.StatsName.Path(), []byte(rand.Text())) // its exports then go by their content
	}
}

// Read passes on each entry, oldest first. It also prunes the log, which no
// hook does once recording is switched off.
func Read(use func(Entry)) error {
	prune()
	for when := firstDay(); !when.After(time.Now()); when = when.Add(day) {
		if err := readFile(fileOf(when), use); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w; `kelpie stats clear` starts the log afresh", err)
		}
	}
	return nil
}

func readFile(path string, use func(Entry)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, int(store.Stats.MaxBytes))
	for lines.Scan() {
		var line struct {
			Version int `json:"version"`
			Entry
		}
		if json.Unmarshal(lines.Bytes(), &line) == nil && line.Version == store.Stats.Version {
			use(line.Entry)
		}
	}
	return lines.Err()
}
