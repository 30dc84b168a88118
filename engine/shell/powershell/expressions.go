package powershell

import "strings"

// unknown is a word that only running would tell.
const unknown = `"$_"`

// expression reads to the end of an expression or an assignment. It keeps the
// values, and of the operators only that there were some.
func (r *reader) expression() code {
	var values, redirected []string
	isList, variable := true, ""
	for r.skipSpace(); r.err == nil && !r.atEnd(); r.skipSpace() {
		if redirection, found := r.redirection(); found {
			redirected = append(redirected, redirection)
			continue
		}
		if operator := r.take("=", "+=", "-=", "*=", "/=", "%=", "??="); operator != "" {
			r.skipLines()
			if len(values) != 1 || values[0] != `"${`+variable+`}"` {
				variable = ""
			}
			return r.assignment(variable, operator, values)
		}
		switch start := r.at; {
		case r.take(",") != "":
			r.skipLines()
		case r.peek() == '[':
			values = append(values, r.typed()...)
			isList = isList && !strings.EqualFold(r.text[start:r.at], "[bool]") // other casts show the value
		case r.sees(`$"'(@{`):
			if r.take("$") != "" {
				variable = r.variableName()
			}
			r.at = start
			values = append(values, r.members(r.value())...)
		case isNameChar(r.peek()):
			values = append(values, r.takeWhile(isNameChar))
		default: // an operator, after which the line may break
			if r.at++; r.text[start] == '-' {
				r.takeWhile(isNameChar)
			}
			if isList = false; r.text[start] != '+' && r.text[start] != '-' || r.at > start+1 || r.peek() == ' ' {
				r.skipLines()
			} else {
				r.take("+", "-")
			}
		}
	}
	if !isList || values == nil {
		return code{commands: discarded(append(values, redirected...))}
	}
	if redirected != nil {
		return code{commands: code{values: append(values, redirected...)}.printed()}
	}
	return code{values: values}
}

// assignment reads the right side of one. The variable is "" if the left side is more than a name.
func (r *reader) assignment(variable, operator string, left []string) code {
	if r.atEnd() && r.peek() != '&' {
		r.fail("%q needs a value after it", operator)
	}
	words := r.statement().words()
	switch {
	case variable == "" || operator != "=" && operator != "+=":
		return code{commands: discarded(append(left, words...))}
	case variable != strings.ToLower(variable):
		return code{commands: "export " + variable + operator + strings.Join(words, "' '")}
	}
	return code{commands: variable + operator + "(" + strings.Join(words, " ") + ")"}
}

// typed reads a cast or an attribute, which has no words, or the use of a type's static member.
func (r *reader) typed() []string {
	start := r.at
	inner := r.bracketed()
	name := strings.ToLower(r.text[start:r.at])
	if r.take("::") == "" {
		return inner
	}
	member := strings.ToLower(r.takeWhile(isNameChar))
	if r.take("(") == "" {
		return r.members([]string{unknown})
	}
	class := strings.Trim(name[strings.LastIndexByte(name, '.')+1:], "[]")
	return r.members(r.call(class + "." + member))
}

// call reads a method's arguments. It stands as a program, since it may do anything.
func (r *reader) call(name string) []string {
	return code{commands: quote(name) + " " + strings.Join(r.statements(')').words(), " ")}.words()
}

// bracketed reads [...] and returns the words of the values in it.
func (r *reader) bracketed() (words []string) {
	for open := 0; r.err == nil; {
		switch {
		case r.sees(`$"'(@{`):
			words = append(words, r.value()...)
			continue
		case r.peek() == 0:
			r.fail(`"]" is missing`)
			return nil
		case r.peek() == '[':
			open++
		case r.peek() == ']':
			open--
		}
		if r.at++; open == 0 {
			break
		}
	}
	return words
}

// members reads the properties, methods and indexes after a value.
func (r *reader) members(words []string) []string {
	plain := true
	for r.err == nil {
		if start := r.at; r.peek() == '[' {
			words = append(words, r.bracketed()...)
		} else if r.take(".", "?.", "::") == "" || !isNameChar(r.peek()) {
			r.at = start
			break
		} else if name := r.takeWhile(isNameChar); r.take("(") != "" {
			words = append(words, r.call("object."+strings.ToLower(name))...)
		}
		plain = false
	}
	if plain {
		return words
	}
	return code{commands: discarded(words)}.words()
}

// table reads the entries of @{...}.
func (r *reader) table() (words []string) {
	for r.skipLines(); r.err == nil && r.take("}") == ""; r.skipLines() {
		if r.take(";") != "" {
			continue
		}
		if r.sees(`$"'(`) {
			words = append(words, r.value()...)
		}
		r.takeWhile(noneOf("=\n}"))
		if r.take("=") == "" {
			r.fail(`a table's key needs "=" after it`)
		}
		r.skipLines()
		words = append(words, r.statement().words()...)
	}
	return code{commands: discarded(words)}.words()
}
