package powershell

import (
	"strings"
	"unicode/utf8"
)

// argument reads one argument of a command. It gives at least one word, and several for a list in brackets.
func (r *reader) argument() []string {
	start := r.at
	if rest := r.rest(); r.sees(`"'({`) || len(rest) > 1 && rest[0] == '@' && noneOf(" \n;|)}")(rest[1]) {
		return r.members(r.value())
	}
	var word strings.Builder
	if r.take("–", "—") != "" {
		word.WriteByte('-')
	}
	for r.err == nil && !r.atEnd() && !r.sees(" \t,({") && !strings.HasPrefix(r.rest(), "`\n") {
		switch first := r.at == start; {
		case r.sees(`"'`):
			word.WriteString(r.value()[0])
		case r.peek() == '$':
			value := r.value()
			if first {
				if value = r.members(value); r.atEnd() || r.sees(" \t,") {
					return whole(value)
				}
			}
			word.WriteString(strings.Join(value, ""))
		case r.take("`") != "":
			word.WriteString(quote(r.escaped()))
		default:
			text := r.takeWhile(noneOf(" \t\n,(){};|&\"'$`"))
			word.WriteString(quoteArgument(text, first))
		}
	}
	if r.at == start {
		r.fail("a word is missing")
	}
	if word.Len() == 0 {
		return []string{"''"}
	}
	return []string{word.String()}
}

// whole lets a variable that is an argument by itself hold a list.
func whole(words []string) []string {
	if name, isVariable := strings.CutPrefix(words[0], `"${`); isVariable && len(words) == 1 && name != `null}"` &&
		name == strings.ToLower(name) && strings.Count(name, "}") == 1 && strings.HasSuffix(name, `}"`) {
		return []string{`"${` + strings.TrimSuffix(name, `}"`) + `[@]}"`}
	}
	return words
}

// value reads a variable, a string or brackets, and gives at least one word.
func (r *reader) value() []string {
	defer r.ascend()
	if !r.descend() {
		return []string{unknown}
	}
	switch opening := r.take("$(", "@(", "(", "@{", "{", "@'", `@"`, "'", `"`, "$", "@"); opening {
	case "$(", "@(", "(":
		return r.statements(')').words()
	case "@{":
		return r.table()
	case "{":
		return code{commands: r.statements('}').block() + discarded(nil)}.words()
	case "@'":
		r.takeWhile(func(char byte) bool { return char == ' ' || char == '\t' })
		return []string{quote(strings.TrimPrefix(r.takeUntil("\n'@"), "\n"))}
	case `@"`:
		if r.takeUntil("\n"); r.take(`"@`) != "" {
			return []string{"''"}
		}
		return []string{r.expandable("\n\"@")}
	case "'":
		var text strings.Builder
		for text.WriteString(r.takeUntil("'")); r.take("'") != ""; {
			text.WriteString("'" + r.takeUntil("'"))
		}
		return []string{quoteArgument(text.String(), true)}
	case `"`:
		return []string{r.expandable(`"`)}
	default:
		name := r.variableName()
		switch {
		case name == "":
			return []string{quote(opening)}
		case name == "true" || name == "false":
			return []string{name}
		case opening == "@":
			return []string{`"${` + name + `[@]}"`}
		}
		return []string{`"${` + name + `}"`}
	}
}

// expandable reads the inside of a string in double quotes, and its end.
func (r *reader) expandable(end string) string {
	var word, text strings.Builder
	flush := func() {
		if text.Len() > 0 || word.Len() == 0 {
			word.WriteString(quoteArgument(text.String(), word.Len() == 0))
		}
		text.Reset()
	}
	for r.err == nil {
		switch {
		case end == `"` && r.take(`""`) != "":
			text.WriteByte('"')
		case r.take(end) != "":
			flush()
			return word.String()
		case r.peek() == 0:
			r.fail("a string has no end")
		case r.take("`") != "":
			text.WriteString(r.escaped())
		case r.peek() == '$':
			flush()
			word.WriteString(strings.Join(r.value(), "' '"))
		default:
			text.WriteByte(r.peek())
			r.at++
		}
	}
	return unknown
}

// escaped reads the character after a backtick.
func (r *reader) escaped() string {
	char, size := utf8.DecodeRuneInString(r.rest())
	switch r.at += size; {
	case size == 0:
		return "`"
	case char == 'n':
		return "\n"
	case char == 't':
		return "\t"
	}
	return string(char)
}

// variableName reads what follows a "$", and returns a name for Bash, or "". Letter case
// means nothing in PowerShell, so here capitals set the environment's names apart.
func (r *reader) variableName() string {
	var name string
	if r.take("{") != "" {
		name = r.takeUntil("}")
	} else if r.take("?", "^", "$") != "" {
		return "_"
	} else if name = r.takeWhile(isNameChar); name != "" && !strings.HasPrefix(r.rest(), "::") && r.take(":") != "" {
		name += ":" + r.take("?")
		name += r.takeWhile(isNameChar)
	}
	scope, name, scoped := strings.Cut(strings.ToLower(name), ":")
	if !scoped {
		name = scope
	}
	switch {
	case name == "":
		return ""
	case name == "userprofile":
		return "HOME"
	case scope == "env" || name == "home" || name == "pwd":
		name = strings.ToUpper(name)
	}
	name = strings.Map(func(char rune) rune {
		if char > 'z' || !isNameChar(byte(char)) {
			return '_'
		}
		return char
	}, name)
	if name[0] <= '9' {
		return "_" + name
	}
	return name
}

// quote spells text as a part of a Bash word.
func quote(text string) string {
	special := func(char rune) bool {
		return char > 'z' || !isNameChar(byte(char)) && !strings.ContainsRune("-./:=@+%", char)
	}
	if text != "" && !strings.ContainsFunc(text, special) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// quoteArgument leaves wildcards and a leading ~ in force, since a cmdlet expands them even in quotes.
func quoteArgument(text string, first bool) string {
	var word strings.Builder
	if first && (text == "~" || strings.HasPrefix(text, "~/") || strings.HasPrefix(text, `~\`)) {
		word.WriteString(`"${HOME}"`)
		text = text[1:]
	}
	for at := strings.IndexByte(text, '*'); at >= 0; at = strings.IndexByte(text, '*') {
		word.WriteString(quote(text[:at]) + "*")
		text = text[at+1:]
	}
	if text != "" || word.Len() == 0 {
		word.WriteString(quote(text))
	}
	return word.String()
}
