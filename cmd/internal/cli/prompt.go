package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A dialog asks the person at the terminal. Once input ends, err is set and
// every answer is the safe one.
type dialog struct {
	in  *bufio.Reader
	out io.Writer
	err error
}

// dialog returns nil unless there is a terminal to ask at.
func (a *app) dialog() *dialog {
	if !isTerminal(a.stdin) || !isTerminal(a.stdout) {
		return nil
	}
	return &dialog{in: bufio.NewReader(a.stdin), out: a.stdout}
}

// choose asks until it gets the start of an option. Enter alone is the first.
func (d *dialog) choose(question string, options ...string) string {
	for d.err == nil {
		fmt.Fprintf(d.out, "%s (%s) [%s] ", question, strings.Join(options, "/"), options[0])
		line, err := d.in.ReadString('\n')
		if err != nil {
			fmt.Fprintln(d.out)
			d.err = errors.New("stopped, as a question got no answer")
			break
		}
		answer := strings.ToLower(strings.TrimSpace(line))
		if index := slices.IndexFunc(options,
			func(option string) bool { return strings.HasPrefix(option, answer) }); index >= 0 {
			return options[index]
		}
	}
	return ""
}

// agree asks a question whose answer, with Enter alone, is usual.
func (d *dialog) agree(question string, usual bool) bool {
	if usual {
		return d.choose(question, "yes", "no") == "yes"
	}
	return d.choose(question, "no", "yes") == "yes"
}
