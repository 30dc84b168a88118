package hook

/*
#include <malloc.h>
#include <string.h>

#ifdef __GLIBC__
// glibc maps 64 MiB for each thread that calls malloc, and the Go runtime starts five before main. That takes time,
// and under a cap on addresses it kills the process at random, before it can answer. So a hook's threads share one
// heap.
__attribute__((constructor)) static void share_heap(int count, char **args) {
	if (count > 1 && strcmp(args[1], "hook") == 0) mallopt(M_ARENA_MAX, 1);
}
#endif
*/
import "C"
