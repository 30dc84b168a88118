package state

import (
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"kelpie/engine/store"
)

func throwawayHome(t *testing.T) {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func TestParallelWritersLoseNothing(t *testing.T) {
	throwawayHome(t)
	const writers = 50
	var group sync.WaitGroup
	var firsts atomic.Int32
	for i := range writers {
		group.Go(func() {
			name, conversation := strconv.Itoa(i), Of("agent", "id")
			check(t, conversation.Append(Record{Edits: []Edit{{Path: name}}}))
			check(t, UpdateOrders(t.Context(), func(orders Orders) { orders.Paused[name] = "" }))
			if conversation.FirstTime("topic") {
				firsts.Add(1)
			}
		})
	}
	group.Wait()
	records, err := Of("agent", "id").Journal(time.Time{})
	check(t, err)
	orders, err := ReadOrders()
	check(t, err)
	if len(records) != writers || len(orders.Paused) != writers || firsts.Load() != 1 {
		t.Errorf("%d records, %d orders, %d firsts", len(records), len(orders.Paused), firsts.Load())
	}
}

func TestATornRecordSpoilsNoOther(t *testing.T) {
	throwawayHome(t)
	conversation := Of("agent", "id")
	check(t, conversation.Append(Record{ByHand: []string{"first"}}))
	first, err := os.ReadFile(conversation.file("journal"))
	check(t, err)
	for cut := range first {
		check(t, os.WriteFile(conversation.file("journal"), append(first[:len(first):len(first)], first[:cut]...),
			0o600))
		check(t, conversation.Append(Record{ByHand: []string{"last"}}))
		if records, _ := conversation.Journal(time.Time{}); len(records) != 2 || records[0].ByHand[0] != "first" ||
			records[1].ByHand[0] != "last" {
			t.Fatalf("cut at %d: %+v", cut, records)
		}
	}
}

func TestADamagedTextIsAnErrorAndCanBeKeptAgain(t *testing.T) {
	throwawayHome(t)
	conversation, text := Of("agent", "id"), []byte("text")
	check(t, conversation.Keep(VersionOf(text), text))
	check(t, os.Truncate(conversation.file("texts", string(VersionOf(text))), 0))
	if got, err := conversation.Text(VersionOf(text)); err == nil {
		t.Errorf("read %q", got)
	}
	check(t, conversation.Keep(VersionOf(text), text))
	if got, err := conversation.Text(VersionOf(text)); string(got) != "text" {
		t.Errorf("read %q, %v", got, err)
	}
}

func TestPruneRemovesOnlyWhatIsOld(t *testing.T) {
	throwawayHome(t)
	old, recent := Of("agent", "../old"), Of("agent", "recent")
	check(t, old.Append(Record{}))
	check(t, recent.Append(Record{}))
	for _, path := range []string{old.folder, old.file("journal"), recent.folder} {
		check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-store.Conversations.Lifetime-time.Hour)))
	}
	Prune()
	if left := Conversations(); len(left) != 1 || left[0] != recent {
		t.Errorf("left: %v", left)
	}
}

func TestAReceiptIsKeptWhenTheHomeIsOutOfReach(t *testing.T) {
	throwawayHome(t)
	home := os.Getenv("XDG_STATE_HOME")
	check(t, SaveReceipt("tests", Receipt{Time: time.Now().Add(-time.Minute), Content: "old"}))
	t.Setenv("XDG_STATE_HOME", filepath.Join(os.DevNull, "state"))
	check(t, SaveReceipt("tests", Receipt{Time: time.Now(), Content: "new"}))
	t.Setenv("XDG_STATE_HOME", home)
	if receipt, _ := LastReceipt("tests"); receipt.Content != "new" {
		t.Errorf("got %+v", receipt)
	}
	check(t, os.Chmod(spareFolder(), 0o777)) //nolint:gosec // the fault under test
	if receipt, _ := LastReceipt("tests"); receipt.Content != "old" {
		t.Errorf("a folder that anyone can write to gave %+v", receipt)
	}
}
