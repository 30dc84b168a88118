package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"kelpie/engine"
	"kelpie/engine/author"
	"kelpie/engine/component"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

func (a *app) ruleTreeCommand() *cobra.Command {
	var languageName, code string
	var all bool
	command := &cobra.Command{
		Use:   "tree [FILE]",
		Short: "Print the syntax tree of a file or snippet, with its kinds, its fields and what its names refer to",
		Example: "  kelpie rule tree app.py\n  kelpie rule tree --lang go --code 'x := f(1)'\n" +
			"  git show HEAD:app.py | kelpie rule tree --lang python -",
		Args: cobra.MaximumNArgs(1),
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
			scripts := []component.Script{{Language: project.Language(file.Path, file.Text)}}
			switch {
			case languageName != "":
				scripts[0].Language, err = syntax.Named(languageName)
			case scripts[0].Language == nil && component.Is(file.Path):
				scripts = component.Scripts(file.Path, file.Text)
			case scripts[0].Language == nil:
				err = errors.New("cannot tell the language; name it with --lang")
			}
			if !filepath.IsAbs(file.Path) { // a snippet stands in the working folder
				file = source.New(filepath.Join(a.dir, "snippet"), file.Text)
			}
			for i := 0; i < len(scripts) && err == nil; i++ {
				err = a.printTree(project.Set, file, scripts[i], all)
			}
			return err
		},
	}
	command.Flags().StringVarP(&languageName, "lang", "l", "", "read the code as this `LANGUAGE`")
	command.Flags().StringVar(&code, "code", "", "parse this `SNIPPET` in place of a file")
	command.Flags().BoolVar(&all, "all", false, "show keywords and punctuation too")
	return command
}

func (a *app) printTree(project *rules.Set, file *source.File, code component.Script, all bool) error {
	tree, err := syntax.Parse(code.Language, file.Text, code.Spans...)
	if err != nil {
		return err
	}
	meanings := author.Names(project, file, tree)
	if meanings == nil {
		return tree.Print(a.stdout, all, nil)
	}
	err = tree.Print(a.stdout, all, func(n syntax.Node) string {
		if meaning := meanings.Meaning(n, project.Root); meaning.Key != "" {
			return "  # " + finding.Printable(meaning.String())
		}
		return ""
	})
	if problems := meanings.Problems(); problems != nil {
		fmt.Fprintln(a.stderr, finding.Announce(problems, a.dir))
	}
	return err
}
