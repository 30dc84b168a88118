// Command kelpie keeps coding agents, and the people beside them, to the rules
// of a code base.
package main

import (
	"os"

	"kelpie/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
