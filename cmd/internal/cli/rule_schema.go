package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"kelpie/rules/decode"
)

func (a *app) ruleSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "schema [" + strings.Join(decode.SchemaFiles, "|") + "]",
		Short:     "Print the JSON Schema of rule files, or of another of kelpie's files",
		Example:   "  kelpie rule schema > rule.schema.json\n  kelpie rule schema config",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: decode.SchemaFiles,
		RunE: func(_ *cobra.Command, files []string) error {
			schema, err := decode.SchemaFor(append(files, "rule")[0])
			if err == nil {
				_, err = a.stdout.Write(schema)
			}
			return err
		},
	}
}
