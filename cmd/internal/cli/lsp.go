package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"kelpie/lsp"
)

func (a *app) lspCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor as a language server",
		Long: "Speak the Language Server Protocol on standard input and output. An editor starts this;\n" +
			"docs/editors.md has the set-up for each. The log goes to standard error.",
		Example: "  kelpie lsp\n  kelpie lsp -c ~/team-rules/sgconfig.yml",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if isTerminal(a.stdin) {
				fmt.Fprintln(a.stderr, "kelpie: waiting for an editor on standard input; press Ctrl-C to leave")
			}
			encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
			log := zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(a.stderr)), zap.WarnLevel))
			ctx, stop := interruptible(command.Context())
			defer stop()
			if err := lsp.Serve(ctx, a.stdin, a.stdout, lsp.Options{Config: a.config, Version: version, Log: log}); err != nil {
				fmt.Fprintln(a.stderr, "kelpie:", err)
				return exitCode(1) // as the protocol asks
			}
			return nil
		},
	}
	command.Flags().Bool("stdio", true, "use standard input and output, which is the only way; some editors pass it")
	return command
}
