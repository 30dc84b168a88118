package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func freshRoot() *cobra.Command {
	root := (&app{}).rootCommand()
	root.InitDefaultVersionFlag()
	return root
}

func TestEveryCommandHasAnExampleAndALineInTheManual(t *testing.T) {
	rows := strings.Split(readPage(t, "../../../docs/commands.md"), "\n")
	for queue := freshRoot().Commands(); len(queue) > 0; queue = append(queue[1:], queue[0].Commands()...) {
		command := queue[0]
		if !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("the help of %s has no example of it", command.CommandPath())
		}
		checkScript(t, command.CommandPath(), command.Example)
		words := strings.Fields(command.CommandPath())
		verb := regexp.MustCompile("[` ]" + words[min(2, len(words)-1)] + "[` ]")
		if !slices.ContainsFunc(rows, func(row string) bool {
			return strings.HasPrefix(row, "| `kelpie "+words[1]) && verb.MatchString(row)
		}) {
			t.Errorf("docs/commands.md has no row for %s", command.CommandPath())
		}
	}
}

func TestTheManualShowsOnlyRealCommandsAndFlags(t *testing.T) {
	pages, _ := filepath.Glob("../../../docs/*.md")
	examples, _ := filepath.Glob("../../../examples/*/README.md")
	for _, page := range slices.Concat(pages, examples, []string{"../../../README.md"}) {
		text := readPage(t, page)
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(text, -1) {
			checkScript(t, page, block[1])
		}
		// A sentence may leave out arguments and values.
		for _, mention := range regexp.MustCompile("(?:`|run: )kelpie ([^`\n]+)").FindAllStringSubmatch(text, -1) {
			root := freshRoot()
			root.AddCommand(&cobra.Command{Use: "completion"}) // which cobra adds as it runs
			command, rest, _ := root.Find(strings.Fields(mention[1]))
			command.InitDefaultHelpFlag()
			for i, word := range rest {
				name, _, _ := strings.Cut(strings.TrimPrefix(word, "--"), "=")
				unknownFlag := strings.HasPrefix(word, "--") && word != "--" && command.Flag(name) == nil
				unknownVerb := i == 0 && unicode.IsLower(rune(word[0])) && command.HasSubCommands()
				if unknownFlag || unknownVerb {
					t.Errorf("%s: `kelpie %s`: there is no %s", page, mention[1], word)
				}
			}
		}
	}
}

// checkScript parses each call of kelpie in shell text as a run would.
func checkScript(t *testing.T, where, script string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), where)
	if err != nil {
		t.Fatal(err)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 &&
			filepath.Base(call.Args[0].Lit()) == "kelpie" {
			words, err := expand.Fields(nil, call.Args[1:]...)
			if err == nil {
				err = parseOnly(words)
			}
			if err != nil {
				t.Errorf("%s: kelpie %s: %v", where, strings.Join(words, " "), err)
			}
		}
		return true
	})
}

func parseOnly(words []string) error {
	command, rest, err := freshRoot().Find(words)
	if err != nil {
		return err
	}
	if err := command.ParseFlags(rest); err != nil {
		return err
	}
	if err := command.ValidateArgs(command.Flags().Args()); err != nil {
		return err
	}
	return command.ValidateFlagGroups()
}

func readPage(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
