// Package powershell rewrites PowerShell as the Bash that would start the same
// programs with the same words, so that one walk can follow both.
//
// The result is only ever read, never run. Every block counts as entered, and
// what an expression computes stays unknown.
package powershell

import (
	"errors"
	"fmt"
	"strings"
)

// ToBash translates a script. isCmdlet tells the names that take a list as
// several values. After an error it returns the statements before the fault.
func ToBash(text string, isCmdlet func(name string) bool) (string, error) {
	// PowerShell takes typographic quotes for plain ones.
	plain := strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "\r\n", "\n", "\r", "\n", "\x00", "")
	r := &reader{text: plain.Replace(strings.ToValidUTF8(text, "?")), isCmdlet: isCmdlet}
	return r.statements(0).printed(), r.err
}

type reader struct {
	text     string
	at       int
	depth    int
	isCmdlet func(name string) bool
	err      error
}

// A code is some PowerShell, as Bash.
type code struct {
	commands string
	// values are its words instead, if it is no more than a list of values.
	values []string
}

// printed returns commands that give the code's output.
func (c code) printed() string {
	if c.values != nil {
		return "Write-Output " + strings.Join(c.values, " ")
	}
	return c.commands
}

// words returns the code's output as arguments.
func (c code) words() []string {
	if c.values != nil {
		return c.values
	}
	return []string{`"$( ` + c.block() + `)"`}
}

// block returns commands that a closing word may follow.
func (c code) block() string {
	if c.values == nil && c.commands == "" {
		return ":\n"
	}
	return c.printed() + "\n"
}

const maxDepth = 200

var errTooNested = errors.New("its brackets are nested too deep")

// fail stops the reading.
func (r *reader) fail(format string, arguments ...any) {
	if r.err == nil {
		line, fault := 1+strings.Count(r.text[:r.at], "\n"), fmt.Sprintf(format, arguments...)
		r.err = fmt.Errorf("it is not PowerShell that kelpie can read: line %d: %s", line, fault)
	}
	r.at = len(r.text)
}

// descend reports whether one more level may be read. Call ascend after it.
func (r *reader) descend() bool {
	if r.depth++; r.depth > maxDepth && r.err == nil {
		r.err, r.at = errTooNested, len(r.text)
	}
	return r.err == nil
}

func (r *reader) ascend() { r.depth-- }

func (r *reader) rest() string { return r.text[r.at:] }

// peek returns the next byte, or 0 at the end.
func (r *reader) peek() byte {
	if r.at == len(r.text) {
		return 0
	}
	return r.text[r.at]
}

// sees reports whether the next byte is one of chars.
func (r *reader) sees(chars string) bool { return strings.IndexByte(chars, r.peek()) >= 0 }

// take moves past the first of some texts that comes next, and returns it or "".
func (r *reader) take(texts ...string) string {
	for _, text := range texts {
		if strings.HasPrefix(r.rest(), text) {
			r.at += len(text)
			return text
		}
	}
	return ""
}

// takeWhile moves past the bytes that fit, and returns them.
func (r *reader) takeWhile(fits func(byte) bool) string {
	start := r.at
	for r.at < len(r.text) && fits(r.text[r.at]) {
		r.at++
	}
	return r.text[start:r.at]
}

func noneOf(chars string) func(byte) bool {
	return func(char byte) bool { return strings.IndexByte(chars, char) < 0 }
}

// takeUntil returns the text before end, and moves past both.
func (r *reader) takeUntil(end string) string {
	text, _, found := strings.Cut(r.rest(), end)
	if !found {
		r.fail("%q is missing", strings.TrimSpace(end))
		return ""
	}
	r.at += len(text) + len(end)
	return text
}

// skipSpace passes blanks, comments and continued lines.
func (r *reader) skipSpace() {
	for {
		switch r.take(" ", "\t", "\u00a0", "`\n", "<#", "#") {
		case "":
			return
		case "<#":
			r.takeUntil("#>")
		case "#":
			r.takeWhile(noneOf("\n"))
		}
	}
}

func (r *reader) skipLines() {
	for r.skipSpace(); r.take("\n") != ""; {
		r.skipSpace()
	}
}

// atEnd reports whether a command or an expression ends here.
func (r *reader) atEnd() bool { return r.sees("\x00\n;|&)}") }

func isNameChar(char byte) bool {
	return char == '_' || '0' <= char && char <= '9' || 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z'
}
