package hook

import "runtime/debug"

// surviveCrashes can only change the exit status on Windows, where no handler
// runs after a fatal error: 2, the default, is the one that denies a tool. The
// installed command turns any other into a notice.
func surviveCrashes(_, _ string) { debug.SetTraceback("wer") }
