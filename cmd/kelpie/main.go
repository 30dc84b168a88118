// Command kelpie keeps coding agents, and the people beside them, to the rules
// of a code base.
package main

import (
	"os"

	"kelpie/cmd/internal/cli"
	"kelpie/cmd/internal/hook"
)

func main() {
	// An agent waits on every hook, so a hook does not build the command tree.
	if cli.IsHook(os.Args[1:]) {
		os.Exit(hook.Run(cli.Version(), os.Args[2:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
