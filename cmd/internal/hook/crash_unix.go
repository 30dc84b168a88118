//go:build unix

package hook

/*
#include <signal.h>
#include <string.h>
#include <unistd.h>

static char *words;
static int stream;

static void leave(int signal) {
	static int speaking;
	if (__atomic_exchange_n(&speaking, 1, __ATOMIC_SEQ_CST)) {
		for (;;) pause();
	}
	ssize_t ignored = write(stream, words, strlen(words));
	(void)ignored;
	_exit(0);
}

static void leave_with(int descriptor, char *text) {
	stream = descriptor;
	words = text;
	struct sigaction action = {.sa_handler = leave, .sa_flags = SA_ONSTACK};
	sigfillset(&action.sa_mask);
	sigaction(SIGABRT, &action, NULL);
	sigaction(SIGQUIT, &action, NULL);
}
*/
import "C"

import "runtime/debug"

// surviveCrashes makes the process print one of two texts and exit with status
// 0 when it dies of what recover cannot catch: a panic on another goroutine, a
// fatal error of the runtime, or a fault or abort in a C grammar.
//
// Told to crash, the Go runtime ends each of these by raising SIGQUIT or
// SIGABRT. No Go code runs after that, so the handler is in C.
func surviveCrashes(stdout, stderr string) {
	debug.SetTraceback("crash")
	if stdout != "" {
		C.leave_with(1, C.CString(stdout))
	} else {
		C.leave_with(2, C.CString(stderr))
	}
}
