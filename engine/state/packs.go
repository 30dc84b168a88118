package state

import (
	"os"
	"time"

	"kelpie/engine/disk"
	"kelpie/rules"
	"kelpie/rules/packs"
)

// packLifetime is how long a fetched pack outlives its last use. Nothing lists
// the repositories that pin one, so only time can tell that none does.
const packLifetime = 180 * 24 * time.Hour

// UsePacks notes that the fetched ones among some packs are still wanted.
func UsePacks(listed ...rules.Pack) {
	for _, pack := range listed {
		if pack.Commit != "" {
			_ = os.Chtimes(packs.Checkout(pack.Commit), time.Time{}, time.Now()) // at worst it is fetched again
		}
	}
}

// PrunePacks removes the fetched packs that are long out of use.
func PrunePacks() { disk.RemoveOlder(packs.Checkout(""), packLifetime, nil) }
