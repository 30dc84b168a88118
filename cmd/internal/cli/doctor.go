package cli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/doctor"
	"kelpie/cmd/internal/report"
	"kelpie/engine"
	"kelpie/engine/finding"
)

func (a *app) doctorCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the rules, trust, tools and each agent's hooks",
		Long: "Check the rules, trust and tools, and send a payload through each agent's installed hook.\n" +
			"Each fault comes with its mend. Each trusted linter is shown a fault, outside your files, and must\n" +
			"find it. Nothing else that the repository names is run.\n\nExits 1 if there is a fault.",
		Example: "  kelpie doctor",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := interruptible(command.Context())
			defer stop()
			e := a.engine(engine.Options{})
			examination := doctor.Examine(ctx, e, e.ListProject(ctx, e.Project(a.dir).Top), a.config, a.dir)
			if !asJSON {
				a.printExamination(examination)
			} else if err := json.NewEncoder(a.stdout).Encode(examination.Checks); err != nil {
				return err
			}
			if examination.Faults() > 0 {
				return exitFindings
			}
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the checks as JSON")
	return command
}

func (a *app) printExamination(examination *doctor.Examination) {
	out := report.Inert(a.stdout)
	for _, check := range examination.Checks {
		status := string(check.Status)
		if check.Status == doctor.Fault {
			status = strings.ToUpper(status)
		}
		text := strings.ReplaceAll(check.Text, "\n", "\n"+strings.Repeat(" ", 15))
		fmt.Fprintf(out, "%-6s %-7s %s\n", status, check.Area, text)
	}
	if faults := examination.Faults(); faults > 0 {
		fmt.Fprintf(a.stdout, "\n%s to mend.\n", finding.Plural(faults, "fault"))
	}
}
