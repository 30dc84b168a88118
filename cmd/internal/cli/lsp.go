package cli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"kelpie/cmd/internal/skills"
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
			options := lsp.Options{
				Config: a.config, Version: version, Log: log,
				Program: programOffPath(), RuleGuide: ruleGuide(), SetUp: a.initIn,
			}
			if err := lsp.Serve(ctx, a.stdin, a.stdout, options); err != nil {
				fmt.Fprintln(a.stderr, "kelpie:", err)
				return exitCode(1) // as the protocol asks
			}
			return nil
		},
	}
	command.Flags().Bool("stdio", true, "use standard input and output, which is the only way; some editors pass it")
	return command
}

// programOffPath names this program if a shell would not find it, as when it came inside an editor's extension.
func programOffPath() string {
	if _, err := exec.LookPath("kelpie"); err == nil {
		return ""
	}
	path, _ := os.Executable() // without one, the name will have to do
	return path
}

// ruleGuide is the steps of the skill that teaches an agent to write a rule.
func ruleGuide() string {
	skill, _ := skills.Files.ReadFile("kelpie-turn-feedback-into-rule/SKILL.md") // it is embedded
	_, steps, _ := strings.Cut(string(skill), "\n## ")
	return "## " + steps
}

// initIn runs `kelpie init` in a folder with no question asked, and returns what it prints.
func (a *app) initIn(ctx context.Context, dir string, dryRun bool) (string, error) {
	var output strings.Builder
	root := (&app{stdin: strings.NewReader(""), stdout: &output, stderr: &output, dir: dir}).rootCommand()
	root.SetArgs([]string{"init", "--config=" + a.config, fmt.Sprint("--dry-run=", dryRun)})
	err := root.ExecuteContext(ctx)
	return output.String(), err
}
