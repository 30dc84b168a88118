package powershell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// statements reads up to and past a closing bracket, or to the end if that is 0.
func (r *reader) statements(closer byte) code {
	var all []code
	for {
		for r.skipLines(); r.take(";") != ""; {
			r.skipLines()
		}
		if r.sees("\x00)}") {
			break
		}
		start := r.at
		if next := r.statement(); r.at == start {
			r.fail("%q cannot start a statement", r.peek())
		} else if r.err == nil {
			all = append(all, next)
		}
	}
	switch {
	case r.peek() == closer:
		r.at = min(r.at+1, len(r.text))
	case r.peek() == 0:
		r.fail("%q is missing", closer)
	default:
		r.fail("%q closes nothing", r.peek())
	}
	if len(all) == 1 {
		return all[0]
	}
	lines := make([]string, len(all))
	for i, statement := range all {
		lines[i] = statement.printed()
	}
	return code{commands: strings.TrimSpace(strings.Join(lines, "\n"))}
}

// Each of these is followed by no more than names, brackets and blocks.
const keywords = " if elseif else while do until for foreach switch try catch finally trap function filter param " +
	"begin process end clean default "

func (r *reader) statement() code {
	defer r.ascend()
	if !r.descend() {
		return code{}
	}
	start := r.at
	if r.take(":") != "" { // a loop's label
		r.takeWhile(isNameChar)
		r.skipLines()
	}
	word := strings.ToLower(r.takeWhile(isNameChar))
	switch isWhole := r.sees("\x00 \t\n({[;)}"); {
	case isWhole && (word == "return" || word == "throw" || word == "exit"):
		if r.skipSpace(); r.atEnd() {
			return code{}
		}
		return r.statement()
	case isWhole && (word == "class" || word == "enum"):
		r.fail("it defines a type")
	case isWhole && strings.Contains(keywords, " "+word+" "):
		return r.clause(word)
	}
	r.at = start
	return r.chain()
}

// clause reads what follows a keyword, up to the end of its block. An "else" is then a statement of its own.
func (r *reader) clause(keyword string) code {
	head := "if :; then "
	for r.skipLines(); r.err == nil && !r.atEnd(); r.skipSpace() {
		switch {
		case keyword == "foreach" && r.take("(") != "":
			head = r.loopHead()
			r.skipLines()
		case r.take("(") != "":
			head = "if " + discarded(r.statements(')').words()) + "; then "
			if keyword == "param" || keyword == "until" {
				return code{commands: head + ":; fi"}
			}
			// The condition of a "do" has no block.
			if end := r.at; !r.blockFollows() {
				r.at = end
				return code{commands: head + ":; fi"}
			}
		case r.take("{") != "":
			var body code
			if keyword == "switch" {
				body.commands = discarded(r.cases())
			} else {
				body = r.statements('}')
			}
			if strings.HasPrefix(head, "for") {
				return code{commands: head + body.block() + "done"}
			}
			return code{commands: head + body.block() + "fi"}
		case r.take(",") != "":
		default: // a function's name, a type to catch or an option
			r.argument()
			r.skipLines()
		}
	}
	r.fail("%s has no block", keyword)
	return code{}
}

func (r *reader) blockFollows() bool {
	r.skipLines()
	return r.peek() == '{'
}

// loopHead reads "$item in LIST)".
func (r *reader) loopHead() string {
	r.skipLines()
	name := "_"
	if r.take("$") != "" {
		name = r.variableName()
	}
	if r.skipLines(); !strings.EqualFold(r.takeWhile(isNameChar), "in") || name == "" {
		r.fail(`foreach needs "$item in"`)
	}
	return "for " + name + " in " + strings.Join(r.statements(')').words(), " ") + "; do "
}

// cases reads the labels and blocks of a switch.
func (r *reader) cases() (words []string) {
	for r.skipLines(); r.err == nil && r.take("}") == ""; r.skipLines() {
		if r.take(";") == "" {
			words = append(words, r.argument()...)
		}
	}
	return words
}

// discarded returns a command that works out some words, and whose output is unknown.
func discarded(words []string) string { return "test " + strings.Join(words, " ") }

// chain reads pipelines joined by && and ||.
func (r *reader) chain() code {
	first := r.stage()
	var rest strings.Builder
	for r.err == nil {
		r.skipSpace()
		end := r.at
		if r.skipLines(); r.peek() != '|' { // a pipe may start the next line
			r.at = end
		}
		operator := r.take("&&", "||", "|")
		if operator == "" {
			r.take("&")
			break
		}
		if r.skipLines(); r.atEnd() && r.peek() != '&' {
			r.fail("%q needs a command after it", operator)
		}
		rest.WriteString(" " + operator + " " + r.stage().printed())
	}
	if rest.Len() == 0 {
		return first
	}
	return code{commands: first.printed() + rest.String()}
}

// stage reads one command or expression of a pipeline.
func (r *reader) stage() code {
	if r.take("&", ". ", ".\t") != "" || strings.HasPrefix(r.rest(), ".{") && r.take(".") != "" {
		if r.skipSpace(); r.take("{") != "" {
			body := r.statements('}')
			return code{commands: "{ " + body.block() + "}" + redirections(r.arguments(false))}
		}
		return r.command()
	}
	digits := strings.TrimLeft(r.rest(), "0123456789")
	isNumber := len(digits) < len(r.rest()) && (digits == "" || !isNameChar(digits[0]))
	if isNumber || r.sees(`$"'(@[{-+!,`) {
		return r.expression()
	}
	return r.command()
}

// redirections keeps those among a block's arguments, which Bash would not let it have.
func redirections(arguments []string) string {
	isValue := func(word string) bool { return !strings.HasPrefix(strings.TrimLeft(word, "0123456789"), ">") }
	return " " + strings.Join(slices.DeleteFunc(arguments, isValue), " ")
}

func (r *reader) command() code {
	name := strings.Join(r.argument(), " ")
	const declarers = "declare export let local nameref readonly typeset"
	if syntax.IsKeyword(name) || slices.Contains(strings.Fields(declarers), name) {
		name = "'" + name + "'"
	} else if strings.ContainsAny(name, "=*?") {
		name = "''" + name
	}
	return code{commands: strings.Join(append([]string{name}, r.arguments(r.isCmdlet(name))...), " ")}
}

// arguments reads to the end of a command.
func (r *reader) arguments(ofCmdlet bool) (words []string) {
	const maxParameter = 32
	for r.skipSpace(); !r.atEnd(); r.skipSpace() {
		if redirection, found := r.redirection(); found {
			words = append(words, redirection)
			continue
		}
		if r.take("--% ") != "" { // the rest is passed on as it stands
			rest := r.takeWhile(noneOf("\n|"))
			for word := range strings.FieldsSeq(rest) {
				words = append(words, quote(word))
			}
			continue
		}
		separator := ","
		if last := len(words) - 1; ofCmdlet && last >= 0 && words[last][0] == '-' && len(words[last]) < maxParameter {
			separator = " " + words[last] + " "
		} else if ofCmdlet {
			separator = " "
		}
		words = append(words, strings.Join(r.list(), separator))
	}
	return words
}

// list reads arguments that commas join.
func (r *reader) list() (items []string) {
	for {
		if r.peek() != ',' {
			items = append(items, strings.Join(r.argument(), " "))
		}
		if r.skipSpace(); r.take(",") == "" {
			return items
		}
		if r.skipLines(); r.atEnd() {
			r.fail("a list ends in a comma")
			return items
		}
	}
}

func (r *reader) redirection() (text string, found bool) {
	start := r.at
	stream := r.take("*", "1", "2", "3", "4", "5", "6")
	operator := r.take(">&1", ">&2", ">>", ">")
	if operator == "" {
		if r.at = start; r.peek() == '<' {
			r.fail(`PowerShell has no "<"`)
		}
		return "", false
	}
	if text = strings.Trim(stream, "*") + operator; strings.Contains(operator, "&") {
		return text, true
	}
	r.skipSpace()
	if target := r.argument()[0]; target != `"${null}"` {
		return text + " " + target, true
	}
	return text + " /dev/null", true
}
