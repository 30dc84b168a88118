package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"kelpie/engine"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

func (a *app) ruleTreeCommand() *cobra.Command {
	var languageName, code string
	var all bool
	command := &cobra.Command{
		Use:     "tree [FILE]",
		Short:   "Print the syntax tree of a file or snippet, with its node kinds and fields",
		Example: "  kelpie rule tree app.py\n  kelpie rule tree --lang go --code 'x := f(1)'\n  git show HEAD:app.py | kelpie rule tree --lang python -",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) (err error) {
			if command.Flags().Changed("code") == (len(paths) == 1) {
				return errors.New("give either a FILE, - for standard input, or --code")
			}
			project, file := a.engine(engine.Options{}).Project(a.dir), source.New("", []byte(code))
			limit := project.Settings.Limits.SourceFile
			if len(paths) == 1 {
				if file, err = a.readArgument(paths[0], limit, "limits.sourceFile"); err != nil {
					return err
				}
				if err := file.Checkable(limit); err != nil {
					return fmt.Errorf("%s: %w", paths[0], err)
				}
			}
			language := project.Language(file.Path, file.Text)
			if languageName != "" {
				if language, err = syntax.Named(languageName); err != nil {
					return err
				}
			} else if language == nil {
				return errors.New("cannot tell the language; name it with --lang")
			}
			tree, err := syntax.Parse(language, file.Text)
			if err != nil {
				return err
			}
			return tree.Print(a.stdout, all)
		},
	}
	command.Flags().StringVarP(&languageName, "lang", "l", "", "read the code as this `LANGUAGE`")
	command.Flags().StringVar(&code, "code", "", "parse this `SNIPPET` in place of a file")
	command.Flags().BoolVar(&all, "all", false, "show keywords and punctuation too")
	return command
}
