// Package parallel spreads work over the cores, and keeps its results in order.
package parallel

import (
	"context"
	"runtime"
	"sync"
)

// lookahead is how many results may wait behind a slow file. It keeps memory
// from growing with the number of files.
const lookahead = 128

// cores is how many workers to run. It leaves Go one more processor than that:
// with none idle, the scheduler takes each away during a call into the parser,
// and wakes a thread for nothing.
var cores = sync.OnceValue(func() int {
	count := runtime.GOMAXPROCS(0)
	runtime.GOMAXPROCS(count + 1)
	return count
})

// InOrder maps items on every core and emits the results in order. Whoever
// finishes the next result emits it, which spares waking a goroutine per file.
func InOrder[T, R any](ctx context.Context, items []T, work func(T) R, emit func(R)) {
	if len(items) == 1 && ctx.Err() == nil {
		emit(work(items[0]))
		return
	}
	var (
		mutex          sync.Mutex // guards the rest
		room           = sync.NewCond(&mutex)
		waiting        [lookahead]*R
		taken, emitted int
		emitting       bool
	)
	worker := func() {
		mutex.Lock()
		defer mutex.Unlock()
		for taken < len(items) && ctx.Err() == nil {
			if taken-emitted == lookahead {
				room.Wait()
				continue
			}
			index := taken
			taken++
			mutex.Unlock()
			result := work(items[index])
			mutex.Lock()
			if waiting[index%lookahead] = &result; emitting {
				continue
			}
			for emitting = true; waiting[emitted%lookahead] != nil; room.Broadcast() {
				next := waiting[emitted%lookahead]
				mutex.Unlock()
				emit(*next)
				mutex.Lock()
				waiting[emitted%lookahead] = nil
				emitted++
			}
			emitting = false
		}
	}
	var workers sync.WaitGroup
	for started := 1; started < len(items) && started < cores(); started++ {
		workers.Go(worker)
	}
	worker()
	workers.Wait()
}
