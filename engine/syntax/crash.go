package syntax

import (
	"errors"
	"sync/atomic"
)

// Crashed is what is said of the text on which a grammar crashed.
const Crashed = "the parser crashed on it; list it in .ignore if it is generated"

var (
	errCrashed        = errors.New(Crashed)
	errCrashedEarlier = errors.New("the parser has crashed, and kelpie must be restarted")
)

// A crash in C may have damaged memory outside its own parse. A short run goes on
// to its end all the same, and fails for the file that was not checked.
var crash struct {
	watcher atomic.Pointer[func()]
	final   atomic.Bool
}

// StopAtCrash is for a process that lives long. After a grammar has crashed,
// nothing more is parsed, and end is called once, on a goroutine of its own.
func StopAtCrash(end func()) { crash.watcher.Store(&end) }

func noteCrash() {
	if end := crash.watcher.Load(); end != nil && crash.final.CompareAndSwap(false, true) {
		go (*end)()
	}
}
