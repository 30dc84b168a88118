package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// A short scan ends before the heap reaches firstCollection, and so never waits for one.
	firstCollection = 5 << 20
	// After that, garbage may take up this much, or a third of what is live.
	garbageRoom = 2 << 20
	// Go collects first at this size times GOGC/100.
	smallestHeap = 4 << 20
)

// paceCollections keeps a scan's peak memory near its live heap. No one GOGC
// suits both a short scan and one with thousands of rules.
func paceCollections() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const most = 100 * firstCollection / smallestHeap
	debug.SetGCPercent(most)
	var afterCollection func(struct{})
	watch := func() { runtime.AddCleanup(new([32]byte), afterCollection, struct{}{}) }
	afterCollection = func(struct{}) {
		var heap runtime.MemStats // every hook would pay for the initialiser of runtime/metrics
		runtime.ReadMemStats(&heap)
		debug.SetGCPercent(min(max(int(100*garbageRoom/(heap.HeapAlloc+1)), 33), most))
		watch()
	}
	watch()
}
