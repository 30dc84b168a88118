// Package cli is the command line: flags in, exit code out.
//
// Each command has a file, and holds no policy of its own: it asks the engine
// or a package beside this one, and prints the answer.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"kelpie/cmd/internal/report"
	"kelpie/engine"
	"kelpie/engine/finding"
	"kelpie/rules/fspath"
)

// version is stamped by the Makefile.
var version = "dev"

// Version returns the release that this binary is.
func Version() string { return version }

// An exitCode is an error that has already been explained.
type exitCode int

func (code exitCode) Error() string { return fmt.Sprintf("exit status %d", int(code)) }

const (
	exitFindings   exitCode = 1
	exitNotChecked exitCode = 2 // also any other error
)

// An app is what every command has at hand.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	dir            string // the working folder, with links followed
	config         string // the -c flag
}

// Run runs one command and returns the process's exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if !isTerminal(stderr) { // it quotes tools, and may be a CI log
		stderr = report.Inert(stderr)
	}
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, dir: fspath.Real(".")}
	root := a.rootCommand()
	root.SetArgs(args)
	err := root.Execute()
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	fmt.Fprintln(stderr, "kelpie:", finding.Printable(err.Error()))
	return int(exitNotChecked)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "kelpie",
		Short:         "Keep coding agents, and the people beside them, to the rules of a code base",
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,

		PersistentPreRunE: checkFlagGroups,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(withHelp)
	root.PersistentFlags().StringVarP(&a.config, "config", "c", "",
		"use the rules of this `CONFIG`: a .kelpie folder, an sgconfig.yml or their parent")
	root.AddCommand(
		a.checkCommand(),
		a.initCommand(),
		a.learnCommand(),
		a.guideCommand(),
		a.compileCommand(),
		a.doctorCommand(),
		a.statsCommand(),
		a.baselineCommand(),
		a.taskCommand(),
		a.testCommand(),
		a.explainCommand(),
		a.ruleCommand(),
		a.packCommand(),
		a.trustCommand(),
		a.installCommand(),
		a.uninstallCommand(),
		a.hookCommand(),
		a.lspCommand(),
	)
	fitHelp(root)
	explainMisuse(root)
	return root
}

// engine opens the rules, honouring -c.
func (a *app) engine(options engine.Options) *engine.Engine {
	options.Config = a.config
	return engine.New(options)
}

// announce tells the person what could not be checked, which fails the run.
func (a *app) announce(notices []finding.Notice) error {
	if len(notices) == 0 {
		return nil
	}
	if fmt.Fprintln(a.stderr, finding.Announce(notices, a.dir)); !slices.ContainsFunc(notices, finding.Notice.Fails) {
		return nil
	}
	return exitNotChecked
}

// interruptible returns a context that ends on Ctrl-C or when the terminal closes,
// for a command that starts programs which must not outlive it.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && (isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd()))
}

func wantsColor(stream io.Writer) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(stream)
}
