package shell

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parse reads Bash or, failing that, Zsh. After a syntax error it returns the
// statements of the lines before it, which a shell would have run by then.
func parse(text string) ([]*syntax.Stmt, error) {
	statements, err := parseAs(syntax.LangBash, text)
	if err == nil {
		return statements, nil
	}
	if errors.Is(err, errTooNested) {
		return completeLines(statements, text), errTooNested
	}
	if statements, err := parseAs(syntax.LangZsh, text); err == nil {
		return statements, nil
	}
	return completeLines(statements, text), fmt.Errorf("it is not valid shell: %w", err)
}

func parseAs(dialect syntax.LangVariant, text string) (statements []*syntax.Stmt, err error) {
	for statement, fault := range syntax.NewParser(syntax.Variant(dialect)).StmtsSeq(shallowReader{strings.NewReader(text)}) {
		if fault == nil && err == nil {
			statements = append(statements, statement)
		} else if err == nil {
			err = fault
		}
	}
	return statements, err
}

// completeLines drops the statements that share a line with the faulty one.
func completeLines(statements []*syntax.Stmt, text string) []*syntax.Stmt {
	for len(statements) > 0 {
		end := min(int(statements[len(statements)-1].End().Offset()), len(text))
		if rest := strings.TrimLeft(text[end:], " \t\r"); strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "#") {
			break
		}
		statements = statements[:len(statements)-1]
	}
	return statements
}

// maxFrames leaves room for a few hundred levels of brackets.
const maxFrames = 4000

var errTooNested = errors.New("its brackets are nested too deep")

// A shallowReader fails once its caller's stack is deep. The parser recurses
// without a limit of its own, but comes back for input every kilobyte.
type shallowReader struct{ text *strings.Reader }

func (r shallowReader) Read(buffer []byte) (int, error) {
	switch left := r.text.Len(); {
	case left == 0:
		return 0, io.EOF
	case int64(left) < r.text.Size() && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0:
		return 0, errTooNested
	}
	return r.text.Read(buffer)
}
