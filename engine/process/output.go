package process

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"kelpie/engine/source"
)

// maxExcerpt is how much of a failed program's output an error quotes.
const maxExcerpt = 800

// Output is how a process ended.
type Output struct {
	Code           int
	Stdout, Stderr []byte
	Cut            bool // a stream went past MaxOutput
}

type patterns struct{ escape, stackFrame, absent *regexp.Regexp }

var compiled = sync.OnceValue(func() patterns {
	return patterns{
		escape:     regexp.MustCompile(`\x1b(?:\[[0-9;]*[A-Za-z]|\]8;[^\x07\x1b]*(?:\x07|\x1b\\))`),
		stackFrame: regexp.MustCompile(`(?m)^[ \t]+at .*\n?`),
		// How Python, dash, Perl, Node and npm say that they lack what they were to run.
		absent: regexp.MustCompile(`^(?:\S+: (?:No module named |can't open file |0: (?:cannot|Can't) open )|` +
			`Can't open perl script |node:internal/modules/cjs/loader|` +
			`npm error (?:code E|npx canceled|Missing script|could not determine))`),
	}
})

// Plain makes a stream into text, without colours, links or carriage returns.
func Plain(stream []byte) string {
	text := strings.ReplaceAll(strings.ToValidUTF8(string(stream), "\uFFFD"), "\r\n", "\n")
	if strings.Contains(text, "\x1b") {
		text = compiled().escape.ReplaceAllString(text, "")
	}
	return strings.TrimPrefix(text, source.BOM)
}

// Text returns both streams, without colours.
func (o Output) Text() string {
	return strings.TrimSpace(strings.TrimRight(Plain(o.Stdout), "\n") + "\n" + Plain(o.Stderr))
}

// Failure is the error for a process that ended without doing its job. Programs
// say why at the start of their output or at its end, so it quotes both.
func (o Output) Failure(what string) error {
	text := strings.TrimSpace(compiled().stackFrame.ReplaceAllString(o.Text(), ""))
	if text == "" {
		return errors.New(what)
	}
	if len(text) > maxExcerpt {
		text = strings.ToValidUTF8(text[:maxExcerpt/2]+"…"+text[len(text)-maxExcerpt/2:], "")
	}
	return fmt.Errorf("%s: %s", what, text)
}

// lacksProgram reports whether an interpreter or a launcher found nothing to run.
func (o Output) lacksProgram() bool {
	return o.Code != 0 && len(o.Stdout) == 0 && compiled().absent.Match(o.Stderr)
}
