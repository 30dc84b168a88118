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
func (w *walker) parse(script *Script) ([]*syntax.Stmt, error) {
	text := w.endComments(script.Text)
	statements, err := parseAs(syntax.LangBash, text)
	if mended := endDocument(text, err); mended != text {
		if statements, err := parseAs(syntax.LangBash, mended); err == nil {
			script.Text = mended
			return statements, nil
		}
	}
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

// endComments blanks a backslash at the end of a comment. The parser would join
// the next line to the command before the comment, which Bash does not.
func (w *walker) endComments(text string) string {
	if !strings.Contains(text, "#") || !strings.Contains(text, "\\\n") {
		return text
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(shallowReader{strings.NewReader(text)}, "")
	if err != nil {
		return text
	}
	mended := []byte(text)
	w.visit([]syntax.Node{file}, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok && strings.HasSuffix(comment.Text, "\\\n") {
			if at := int(comment.Hash.Offset()) + len(comment.Text) - 1; at < len(text) && text[at] == '\\' {
				mended[at] = ' '
			}
		}
		return true
	})
	return string(mended)
}

// endDocument closes a here-document that the parser found open. Bash lets one
// end at "EOF)" or with the text, and runs the line.
func endDocument(text string, err error) string {
	fault, _ := errors.AsType[syntax.ParseError](err)
	quoted, open := strings.CutPrefix(fault.Text, "unclosed here-document ")
	if !open {
		return text
	}
	end := "\n" + strings.Trim(quoted, "`")
	if strings.Contains(text, end+")") {
		return strings.ReplaceAll(text, end+")", end+"\n)")
	}
	return strings.TrimSuffix(text, "\n") + end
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
