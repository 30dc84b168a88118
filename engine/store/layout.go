// Package store alone knows where kelpie's state and caches lie, which version of each it writes, how they are locked
// and when they are pruned. What a file holds is its owner's business.
//
// Only the user may read what is here. Users keep it across releases, so a name never changes, and a new version of
// state must come with a reader of the old.
package store

import (
	"path/filepath"
	"time"

	"kelpie/rules/fspath"
)

// An Area is one file or folder of the store.
type Area struct {
	name    string
	isCache bool // it can be worked out again

	Version  int           // of the format that is written, if its files state one
	Lifetime time.Duration // after the last change to an entry; zero is for ever
	MaxBytes int64         // of all its files; zero is no bound
}

const day = 24 * time.Hour

// EnvelopeVersion is that of the areas whose files share one envelope.
const EnvelopeVersion = 1

// State, which lies in Home.
var (
	Conversations = Area{name: "conversations", Version: EnvelopeVersion, Lifetime: 14 * day}
	Receipts      = Area{name: "receipts", Version: EnvelopeVersion, Lifetime: 14 * day}
	Orders        = Area{name: "orders.json", Version: EnvelopeVersion}
	RecentHooks   = Area{name: "recent", Lifetime: 14 * day}
	Trust         = Area{name: "trust", Version: 1}
	Stats         = Area{name: "stats", Version: 1, MaxBytes: 100_000_000} // its lifetime is in calendar days
	StatsName     = Area{name: "stats-name"}
	InstallNotes  = Area{name: "install.json", Version: 1}
	HookClaims    = Area{name: "hook-claims-v1"}
	EditLock      = Area{name: "edit.lock"}
	EditorScratch = Area{name: "editor", Lifetime: day, MaxBytes: 64 << 20}
	// Nothing lists the repositories that pin a fetched pack, so only time can tell that none does.
	Packs = Area{name: "packs", Lifetime: 180 * day}
)

// Caches.
var (
	// These two are read only by the binary that wrote them.
	Scans     = Area{name: "scans", isCache: true, Lifetime: 30 * day, MaxBytes: 512 << 20}
	RuleFiles = Area{name: "rules", isCache: true, Lifetime: 30 * day, MaxBytes: 512 << 20}
	// These two have a bounded number of files.
	Answers      = Area{name: "answers", isCache: true, Version: 1}
	BuiltinRules = Area{name: "builtin", isCache: true}
	// Hashes of what scripts said of each version of a file, and the folders that linters are given for their caches.
	ScriptRuns   = Area{name: "script-runs", isCache: true, Version: 1, Lifetime: 3 * day, MaxBytes: 64 << 20}
	LinterCaches = Area{name: "linters", isCache: true, Lifetime: 30 * day}
	// A run deletes its copy of a project, so only a killed run's grows old.
	Copies = Area{name: "copies", isCache: true, Lifetime: day}
)

// Home is the folder that holds all state.
func Home() string { return fspath.UserFolder("XDG_STATE_HOME", ".local/state", "kelpie") }

func cacheHome() string { return fspath.UserFolder("XDG_CACHE_HOME", ".cache", "kelpie") }

// Holds reports whether a path lies among the state or the caches.
func Holds(path string) bool { return fspath.Within(Home(), path) || fspath.Within(cacheHome(), path) }

// Path returns where the area lies or, given names, something in it.
func (a Area) Path(names ...string) string {
	if a.isCache {
		return filepath.Join(cacheHome(), a.name, filepath.Join(names...))
	}
	return filepath.Join(Home(), a.name, filepath.Join(names...))
}
