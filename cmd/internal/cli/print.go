package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"kelpie/engine/finding"
	"kelpie/rules/fspath"
)

// say prints a line that may hold users' text, with its paths made short.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stdout, finding.OneLine(a.shorten(fmt.Sprintf(format, args...))))
}

// confirm says that something was done, unless it failed.
func (a *app) confirm(err error, done string) error {
	if err == nil {
		a.say("%s", done)
	}
	return err
}

// shorten spells the paths in text from the working folder or the home.
func (a *app) shorten(text string) string {
	separator := string(os.PathSeparator)
	from := func(folder, short string) {
		if len(folder) > len(separator) {
			text = strings.ReplaceAll(" "+text, " "+folder+separator, " "+short)[1:]
		}
	}
	from(a.dir, "")
	if home, err := os.UserHomeDir(); err == nil {
		from(home, "~"+separator)
	}
	return text
}

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (a *app) printTable(rows [][]string) error {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = strings.ReplaceAll(finding.OneLine(a.shorten(cmp.Or(cell, "-"))), "\t", " ")
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}

// name spells a path from the working folder, safe to print.
func (a *app) name(path string) string { return finding.OneLine(fspath.Relative(a.dir, path)) }
