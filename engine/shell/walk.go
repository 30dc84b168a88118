package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"kelpie/engine/source"
)

// Variables, loops and functions let a short line stand for endless work, so
// a walk has a budget, counted roughly in bytes handled.
const (
	baseBudget    = 4 << 20
	budgetPerByte = 40
	statementCost = 24
	wordCost      = 24
	subjectCost   = 128 // of a program or a file, on which every rule will be tried
)

// A walker follows a script as a shell would, and records what it meets.
type walker struct {
	line *Line
	scope
	variables variables
	aliases   map[string]string
	// written has the text of the files that the line itself makes.
	written map[string]string

	maxDepth int
	reached  int // of maxFiles
	// Loops are unrolled only while the budget is above the reserve.
	budget, reserve int
}

// A scope is the part of a shell's state that a subshell cannot hand back.
type scope struct {
	dir, previousDir string
	env              []string
	locals           []change // what the running function has hidden
	stdin, stdout    *stream
	wrapper          *Command
	script           *Script
	span, pipeline   source.Span
	depth            int
	process          int // how many programs lie between this shell and the line's own
}

// A stream is as much as is known of the text in a pipe.
type stream struct {
	text    strings.Builder
	partial bool       // more goes through it than text
	writers []*Command // nearest programs only
	files   []string   // whose text, which the line does not show, goes through it
	found   []Word     // stand for the names of files that go through it
	taken   int        // bytes of text that read has had
}

func (s *stream) rest() string { return s.text.String()[s.taken:] }

type function struct {
	body    *syntax.Stmt
	script  *Script
	process int
	running bool
}

func (w *walker) giveUp(reason error) {
	if w.line.Unread == nil {
		w.line.Unread = reason
	}
}

// spend charges work to the budget and reports whether the walk may go on.
func (w *walker) spend(cost int) bool {
	if w.budget -= cost; w.budget < 0 {
		w.giveUp(errors.New("its variables, functions and wrappers expand too far"))
	}
	return w.budget >= 0
}

// subshell runs body and then forgets its folder, variables and redirections.
func (w *walker) subshell(body func()) {
	outer, mark := w.scope, w.variables.mark()
	body()
	w.scope = outer
	w.variables.undo(mark)
}

// capture runs body in a subshell and returns what it prints.
func (w *walker) capture(body func()) *stream {
	output, first := &stream{}, len(w.line.Commands)
	w.subshell(func() {
		w.stdout = output
		body()
	})
	output.writers = slices.Clip(w.line.Commands[first:])
	return output
}

func (w *walker) runScript(script *Script) {
	if w.depth > w.maxDepth {
		w.giveUp(fmt.Errorf("it nests more than %d shells; raise limits.shellDepth in config.yml", w.maxDepth))
		return
	}
	if !w.spend(len(script.Text)) {
		return
	}
	statements, err := w.parse(script)
	if err != nil {
		w.giveUp(err)
	}
	outer := w.scope
	w.script, w.pipeline, script.caller = script, source.Span{}, w.wrapper
	w.depth++
	w.statements(statements)
	w.script, w.span, w.pipeline, w.depth = outer.script, outer.span, outer.pipeline, outer.depth
}

func (w *walker) statements(statements []*syntax.Stmt) {
	for _, statement := range statements {
		if slices.Contains(w.script.cutPipes, int(statement.Semicolon.Offset())) {
			w.stdin = w.capture(func() { w.statement(statement) })
		} else {
			w.statement(statement)
		}
	}
}

func (w *walker) spanOf(node syntax.Node) source.Span {
	end := min(int(node.End().Offset()), len(w.script.Text))
	return source.Span{Start: min(int(node.Pos().Offset()), end), End: end}
}

func (w *walker) statement(statement *syntax.Stmt) {
	if statement == nil || !w.spend(statementCost) {
		return
	}
	if statement.Background {
		w.subshell(func() { w.eachWay(statement) })
	} else {
		w.eachWay(statement)
	}
}

func (w *walker) compound(command syntax.Command) {
	switch node := command.(type) {
	case nil:
	case *syntax.BinaryCmd:
		w.chain(node)
	case *syntax.Block:
		w.statements(node.Stmts)
	case *syntax.Subshell:
		w.subshell(func() { w.statements(node.Stmts) })
	case *syntax.IfClause:
		w.conditional(node)
	case *syntax.WhileClause:
		for again := true; again; { // once for each line that it reads of known input
			taken := w.stdin.taken
			w.conditional(&syntax.IfClause{Cond: node.Cond, Then: node.Do})
			again = w.stdin.taken > taken && w.stdin.rest() != "" && w.budget > w.reserve
		}
	case *syntax.ForClause:
		w.loop(node)
	case *syntax.CaseClause:
		w.choice(node)
	case *syntax.TimeClause:
		w.statement(node.Stmt)
	case *syntax.CoprocClause:
		w.subshell(func() { w.statement(node.Stmt) })
	case *syntax.FuncDecl:
		w.define(node)
	case *syntax.DeclClause:
		w.declare(node)
	default:
		w.substitutions(node)
	}
}

// substitutions runs the commands inside a node whose value does not matter.
func (w *walker) substitutions(root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		statement, found := node.(*syntax.Stmt)
		if found {
			w.capture(func() { w.statement(statement) })
		}
		return !found && w.spend(1)
	})
}

func isPipe(node *syntax.BinaryCmd) bool { return node.Op == syntax.Pipe || node.Op == syntax.PipeAll }

// A link is a statement of a chain, and the operator before it.
type link struct {
	op        syntax.BinCmdOperator
	statement *syntax.Stmt
}

// links flattens a run of pipes, or of && and ||, which nests to the left.
func links(node *syntax.BinaryCmd) (chain []link) {
	for {
		chain = append(chain, link{node.Op, node.Y})
		left, chained := node.X.Cmd.(*syntax.BinaryCmd)
		if !chained || isPipe(left) != isPipe(node) || len(node.X.Redirs) > 0 {
			chain = append(chain, link{statement: node.X})
			slices.Reverse(chain)
			return chain
		}
		node = left
	}
}

func (w *walker) chain(node *syntax.BinaryCmd) {
	chain := links(node)
	if !isPipe(node) {
		w.andOr(chain)
		return
	}
	w.subshell(func() {
		w.pipeline = w.spanOf(node)
		last := len(chain) - 1
		for _, stage := range chain[:last] {
			w.stdin = w.capture(func() { w.statement(stage.statement) })
		}
		w.statement(chain[last].statement)
	})
}

// loop walks the body once for each value, or just once if there are too many.
func (w *walker) loop(node *syntax.ForClause) {
	over, listed := node.Loop.(*syntax.WordIter)
	if !listed {
		w.substitutions(node.Loop)
		w.statements(node.Do)
		return
	}
	values := w.expandAll(over.Items)
	if !over.InPos.IsValid() {
		values = w.lookup(positional)
	}
	walked := 0
	for ; walked < len(values) && w.budget > w.reserve; walked++ {
		w.variables.set(over.Name.Value, values[walked:walked+1])
		w.statements(node.Do)
	}
	if walked == 0 || walked < len(values) {
		w.variables.set(over.Name.Value, nil)
		w.statements(node.Do)
	}
}

func (w *walker) define(node *syntax.FuncDecl) {
	if node.Name == nil { // Zsh runs a nameless function at once
		w.statement(node.Body)
		return
	}
	defined := &function{body: node.Body, script: w.script, process: w.process}
	w.variables.bind(functionName(node.Name.Value), []binding{{function: defined}})
}

func (w *walker) callFunction(f *function, arguments []Word) {
	if f.running {
		return
	}
	outer := w.scope
	f.running, w.script, w.pipeline = true, f.script, source.Span{}
	w.locals = []change{{positional, w.variables.ways(positional)}}
	w.variables.set(positional, arguments)
	w.statement(f.body)
	w.variables.restore(w.locals)
	f.running, w.script, w.pipeline, w.locals = false, outer.script, outer.pipeline, outer.locals
}

// call runs a simple command. Its words are expanded before its assignments
// and redirections take effect.
func (w *walker) call(node *syntax.CallExpr, words []Word, inputs []*Command) *Command {
	env, mark := w.env, w.variables.mark()
	for _, assign := range node.Assigns {
		if setting := w.assign(assign); len(words) > 0 {
			w.export(setting)
		}
	}
	if len(words) == 0 {
		return nil
	}
	if len(node.Assigns) > 0 {
		passing := slices.Clone(w.variables.log[mark:])
		defer func() {
			w.env = env
			w.variables.restore(passing)
		}()
	}
	if words[0].Written == words[0].Text {
		w.runAlias(words[0].Text, words[1:])
	}
	if f := w.variables.get(functionName(words[0].Text)).function; f != nil {
		// Another shell has the function only if it was exported.
		if w.callFunction(f, words[1:]); f.process == w.process {
			return nil
		}
	}
	command := w.run(words, inputs)
	if len(words) > 1 && w.mayVanish(node.Args[0], words[0]) {
		w.run(words[1:], inputs)
	}
	return command
}

// mayVanish reports whether a command's first word, such as $DRY_RUN or
// ${DRY:+echo}, may be nothing at all, which would make the next the program.
func (w *walker) mayVanish(node *syntax.Word, first Word) bool {
	parameter, ok := node.Parts[0].(*syntax.ParamExp)
	if !ok || len(node.Parts) > 1 || parameter.Param == nil || w.lookup(parameter.Param.Value) != nil {
		return false
	}
	return alternates(parameter) || programName(first) == "$"+parameter.Param.Value
}
