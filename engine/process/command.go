package process

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"kelpie/rules"
	"kelpie/rules/fspath"
)

// placeholder stands for the file in a shell line.
const placeholder = "{file}"

// A Command is a script that is ready to start, once its arguments are added.
type Command struct {
	Name string     // for messages
	Pass rules.Pass // how it takes files, which a line may decide for itself
	// Embeds is set if the line puts the name inside longer quoted text, which
	// may well be code for another interpreter.
	Embeds bool

	script *rules.Script
	dir    string
	argv   []string
}

// Prepare finds the script's program, to be run from dir.
func Prepare(dir string, s *rules.Script) (*Command, error) {
	c := &Command{script: s, dir: dir, Pass: s.Pass}
	if s.Words == nil {
		return c, c.prepareLine()
	}
	for _, word := range s.Words {
		c.argv = append(c.argv, fspath.ExpandHome(word))
	}
	var err error
	c.Name = filepath.Base(s.Words[0])
	c.argv[0], err = Locate(dir, c.argv[0])
	return c, err
}

// Parse reads a script's shell line.
func Parse(line string) (*syntax.File, error) {
	parsed, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, fmt.Errorf("the command is not valid shell: %w", err)
	}
	return parsed, nil
}

// prepareLine makes the files the shell's positional parameters. A lone
// command that does not place them itself gets them at its end.
func (c *Command) prepareLine() error {
	parsed, err := Parse(c.script.Line)
	if err != nil {
		return err
	}
	c.Name = "the script"
	if len(parsed.Stmts) > 0 {
		if err := c.locatePrograms(parsed.Stmts[0]); err != nil {
			return err
		}
	}
	uses := findUses(parsed, c.script.Line)
	switch call := loneCall(parsed); {
	case uses.all:
	case uses.first && c.Pass == rules.PassFiles:
		c.Pass = rules.PassEach
	case uses.first:
	case call != nil && !c.script.Verbatim:
		uses.edits = append(uses.edits, edit{at: int(call.End().Offset()), text: ` "$@"`})
	case c.Pass != rules.PassEach:
		c.Pass = rules.PassNothing
	}
	line := c.script.Line
	slices.SortFunc(uses.edits, func(a, b edit) int { return cmp.Compare(b.at, a.at) })
	for _, e := range uses.edits {
		line = line[:e.at] + e.text + line[e.at+e.length:]
	}
	shell, err := Shell()
	c.argv, c.Embeds = []string{shell, "-c", line, "sh"}, uses.embeds
	return err
}

func loneCall(parsed *syntax.File) *syntax.CallExpr {
	if len(parsed.Stmts) != 1 {
		return nil
	}
	if call, ok := parsed.Stmts[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call
	}
	return nil
}

// builtins are the words that a shell runs without looking for a file.
const builtins = " . : [ alias break cd command continue echo eval exec exit export false" +
	" getopts hash kill printf pwd read readonly return set shift source test trap true type ulimit umask unset wait "

// locatePrograms finds the programs that a line is sure to start. The exit
// code would not show that one is missing inside a pipe or after a "!".
func (c *Command) locatePrograms(statement *syntax.Stmt) error {
	switch first := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		if first.Op == syntax.Pipe {
			return cmp.Or(c.locatePrograms(first.Y), c.locatePrograms(first.X))
		}
		if first.Op == syntax.AndStmt {
			return c.locatePrograms(first.X)
		}
	case *syntax.CallExpr:
		if len(first.Args) == 0 || len(first.Assigns) > 0 {
			return nil
		}
		name := first.Args[0].Lit()
		if name != "" && !strings.ContainsAny(name, `\*?{`) && !strings.Contains(builtins, " "+name+" ") {
			c.Name = filepath.Base(name)
			_, err := Locate(c.dir, fspath.ExpandHome(name))
			return err
		}
	}
	return nil
}

// uses says how a line refers to its files.
type uses struct {
	all, first, embeds bool
	edits              []edit // turn each placeholder into the first parameter
}

type edit struct {
	at, length int
	text       string
}

func findUses(parsed *syntax.File, line string) (found uses) {
	seen := map[syntax.Node]bool{}
	replace := func(part syntax.WordPart, with string, alone bool) {
		start, end := int(part.Pos().Offset()), int(part.End().Offset())
		for !seen[part] {
			offset := strings.Index(line[start:end], placeholder)
			if offset < 0 {
				break
			}
			if !strings.HasSuffix(line[:start+offset], "$") { // ${file} is the line's own variable
				found.first, found.embeds = true, found.embeds || !alone
				found.edits = append(found.edits, edit{start + offset, len(placeholder), with})
			}
			start += offset + len(placeholder)
		}
		seen[part] = true
	}
	quoted := func(parts []syntax.WordPart) {
		for _, part := range parts {
			if text, ok := part.(*syntax.Lit); ok {
				replace(text, "${1}", len(parts) == 1 && text.Value == placeholder)
			}
		}
	}
	syntax.Walk(parsed, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ParamExp:
			if node.Param != nil {
				found.all = found.all || node.Param.Value == "@" || node.Param.Value == "*"
				found.first = found.first || node.Param.Value == "1"
			}
		case *syntax.WordIter:
			found.all = found.all || !node.InPos.IsValid()
		case *syntax.Redirect:
			if node.Hdoc != nil {
				quoted(node.Hdoc.Parts)
			}
		case *syntax.DblQuoted:
			quoted(node.Parts)
		case *syntax.SglQuoted:
			replace(node, `'"${1}"'`, node.Value == placeholder)
		case *syntax.Lit:
			replace(node, `"${1}"`, true)
		}
		return true
	})
	return found
}
