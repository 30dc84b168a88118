package shell

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"kelpie/engine/shell/powershell"
)

var errTooNested = errors.New("its brackets are nested too deep")

// parse reads Bash or, failing that, Zsh. After a syntax error it returns the
// statements of the lines before it, which a shell would have run by then.
func (w *walker) parse(script *Script) ([]*syntax.Stmt, error) {
	if script.powerShell {
		var err error
		if script.Text, err = powershell.ToBash(script.Text, isCmdlet); err != nil {
			w.giveUp(err)
		}
	}
	if mended := endDocuments(script.Text); mended != script.Text {
		if statements, err := parseAs(syntax.LangBash, mended); err == nil {
			script.Text = mended
			return statements, nil
		}
	}
	statements, err := parseAs(syntax.LangBash, script.Text)
	for ; err != nil; statements, err = parseAs(syntax.LangBash, script.Text) {
		fault, _ := errors.AsType[syntax.ParseError](err)
		if !strings.HasPrefix(fault.Text, "nesting is deeper") {
			break
		}
		if !w.spend(len(script.Text)) || !script.cutChain(int(fault.Pos.Offset())) {
			return completeLines(statements, script.Text), errTooNested
		}
	}
	if err == nil {
		return statements, nil
	}
	if statements, err := parseAs(syntax.LangZsh, script.Text); err == nil {
		return statements, nil
	}
	return completeLines(statements, script.Text), fmt.Errorf("it is not valid shell: %w", err)
}

// endDocuments gives the last word of a here-document a line of its own.
// Inside a substitution Bash lets one end at "EOF)", and the parser does not.
func endDocuments(text string) string {
	_, rest, found := strings.Cut(text, "<<")
	if !found {
		return text
	}
	ends := map[string]bool{}
	for opening := range strings.SplitSeq(rest, "<<") {
		word := strings.TrimLeft(opening, "- \t'\"\\")
		if length := strings.IndexAny(word, " \t\n'\";|&<>)"); length > 0 {
			ends[word[:length]] = true
		}
	}
	var mended strings.Builder
	for line := range strings.Lines(text) {
		if word, after, closes := strings.Cut(line, ")"); closes && ends[strings.Trim(word, " \t")] {
			line = strings.TrimRight(word, " \t") + "\n)" + after
		}
		mended.WriteString(line)
	}
	return mended.String()
}

// cutChain ends a run of operators at the last one before offset. The parser
// counts each as a level of nesting, and Bash has no such limit.
func (s *Script) cutChain(offset int) bool {
	const reach = 256 // beyond it, the depth is not the chain's
	at := strings.LastIndexAny(s.Text[:min(offset+1, len(s.Text))], "&|+")
	if at <= 0 || offset-at > reach {
		return false
	}
	start, end, cut := at, at+1, ";"
	if s.Text[start-1] == s.Text[at] {
		start--
	} else if strings.HasPrefix(s.Text[end:], s.Text[at:end]) {
		end++
	}
	switch s.Text[start:end] {
	case "+":
		cut = "))$(("
	case "|":
		s.cutPipes = append(s.cutPipes, start)
	}
	s.Text = s.Text[:start] + cut + s.Text[end:]
	return true
}

func parseAs(dialect syntax.LangVariant, text string) (statements []*syntax.Stmt, err error) {
	for statement, fault := range syntax.NewParser(syntax.Variant(dialect)).StmtsSeq(strings.NewReader(text)) {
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
		rest := strings.TrimLeft(text[end:], " \t\r")
		if strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "#") {
			break
		}
		statements = statements[:len(statements)-1]
	}
	return statements
}
