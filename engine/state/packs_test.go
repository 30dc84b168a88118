package state

import (
	"errors"
	"os"
	"testing"
	"time"

	"kelpie/rules"
	"kelpie/rules/packs"
)

func TestOnlyPacksLongOutOfUseArePruned(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	long := time.Now().Add(-packLifetime - time.Hour)
	for _, commit := range []string{"used", "forgotten"} {
		if err := errors.Join(os.MkdirAll(packs.Checkout(commit), 0o700), os.Chtimes(packs.Checkout(commit), long, long)); err != nil {
			t.Fatal(err)
		}
	}
	UsePacks(rules.Pack{Commit: "used"}, rules.Pack{Name: "built-in"})
	PrunePacks()
	if left, _ := os.ReadDir(packs.Checkout("")); len(left) != 1 || left[0].Name() != "used" {
		t.Errorf("got %v, want only the pack in use", left)
	}
}
