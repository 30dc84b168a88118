package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kelpie/engine/disk"
	"kelpie/rules"
	"kelpie/rules/hometest"
)

// fill writes ten bytes under each name, each a day older than the one before, and returns a lister of those left.
func fill(t *testing.T, area Area, newest time.Duration, names ...string) (left func() string) {
	hometest.New(t)
	for i, name := range names {
		when := time.Now().Add(-newest - time.Duration(i)*day)
		err := disk.WritePrivate(area.Path(name), make([]byte, 10))
		if err = errors.Join(err, os.Chtimes(area.Path(name), when, when)); err != nil {
			t.Fatal(err)
		}
	}
	return func() (list string) {
		entries, _ := os.ReadDir(area.Path())
		for _, entry := range entries {
			list += entry.Name() + " "
		}
		return strings.TrimSpace(list)
	}
}

func TestPruningGoesByAgeAndSize(t *testing.T) {
	for area, want := range map[Area]string{
		{name: "kept"}: "a b c d",
		{name: "aged", Lifetime: day + time.Hour}: "a b d",
		{name: "sized", MaxBytes: 15}:             "a d",
	} {
		left := fill(t, area, 0, "a", "b", "c", "d")
		if area.Prune(func(name string) bool { return name == "d" }); left() != want {
			t.Errorf("%s: %s are left, want %s", area.name, left(), want)
		}
	}
}

func TestOnlyPacksLongOutOfUseArePruned(t *testing.T) {
	left := fill(t, Packs, Packs.Lifetime+time.Hour, "used", "forgotten")
	UsePacks(rules.Pack{Commit: "used"}, rules.Pack{Name: "built-in"})
	if Packs.Prune(nil); left() != "used" {
		t.Errorf("%s are left, want only the pack in use", left())
	}
}

func TestALockHasOneHolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "lock")
	unlock, err := Lock(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	brief, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := Lock(brief, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second holder got %v", err)
	}
	unlock()
	if unlock, err = Lock(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	unlock()
}
