package regex

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A translation is an expression in Go's syntax.
type translation struct {
	text string
	// unicode is set if it would differ for text beyond ASCII, and boundary if a \b is why.
	unicode, boundary bool
}

// modes are the flags that Go's syntax lacks, so the translator applies them.
type modes struct{ verbose, ascii bool }

type translator struct {
	translation
	modes
	rest  string
	wide  bool // spell out the Unicode classes
	depth int
	err   error
}

const maxDepth = 250 // as in Rust

// translate rewrites Rust's syntax. Unless wide is set, the result is right only for ASCII text.
func translate(expression string, wide bool) (translation, error) {
	t := translator{rest: expression, wide: wide}
	t.text = t.sequence()
	if t.rest != "" {
		t.fail(errors.New(`a ")" closes nothing; write \) for the character`))
	}
	return t.translation, t.err
}

func (t *translator) fail(err error) {
	if t.err == nil {
		t.err = err
	}
	t.rest = ""
}

func (t *translator) refuse(what, instead string) {
	t.fail(fmt.Errorf("%s is not supported; %s", what, instead))
}

func (t *translator) accept(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

// until takes the text up to a closing character, which it drops.
func (t *translator) until(closing string) string {
	text, rest, found := strings.Cut(t.rest, closing)
	if t.rest = rest; !found {
		t.fail(fmt.Errorf("a %q is missing; add it, or put a backslash before the opening bracket", closing))
	}
	return text
}

func (t *translator) next() string {
	_, size := utf8.DecodeRuneInString(t.rest)
	character := t.rest[:size]
	t.rest = t.rest[size:]
	return character
}

// more skips what (?x) ignores, and reports whether anything is left.
func (t *translator) more() bool {
	for t.verbose {
		if t.rest = strings.TrimLeftFunc(t.rest, unicode.IsSpace); !t.accept("#") {
			break
		}
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	}
	return t.rest != ""
}

// nest guards a recursive call. Subtract one from depth afterwards.
func (t *translator) nest() {
	if t.depth++; t.depth > maxDepth {
		t.fail(fmt.Errorf("it is nested more than %d deep; simplify it", maxDepth))
	}
}

// sequence translates up to the end of the group at hand.
func (t *translator) sequence() string {
	var out strings.Builder
	for t.more() && t.rest[0] != ')' {
		atom := t.atom()
		for repeats := 0; atom != "|" && t.more() && strings.IndexByte("*+?{", t.rest[0]) >= 0; repeats++ {
			if repeats > maxDepth {
				t.fail(errors.New("it repeats a repetition too often; simplify it"))
			} else if repeats > 0 { // Go refuses a** and a++
				atom = "(?:" + atom + ")"
			}
			atom += t.repetition()
		}
		out.WriteString(atom)
	}
	return out.String()
}

func (t *translator) repetition() string {
	operator := t.next()
	if operator == "{" {
		counts := strings.Join(strings.Fields(t.until("}")), "")
		if counts == "" || counts[0] == ',' || strings.Trim(counts, "0123456789,") != "" {
			t.fail(fmt.Errorf(`"{%s}" is not a count such as {2,5}; write \{ for the character`, counts))
		}
		operator += counts + "}"
	}
	if t.accept("?") {
		operator += "?"
	}
	return operator
}

func (t *translator) atom() string {
	switch character := t.next(); character {
	case "(":
		return t.group()
	case "[":
		body, negated := t.class()
		if negated {
			body = "^" + body
		}
		return "[" + body + "]"
	case `\`:
		text, isClass := t.escape()
		if isClass {
			return "[" + text + "]"
		}
		return text
	default:
		return character
	}
}

func (t *translator) group() string {
	outer, opening := t.modes, "("
	switch {
	case t.accept("?="), t.accept("?!"), t.accept("?<="), t.accept("?<!"):
		t.refuse("look-around", "use not, precedes or follows")
	case t.accept("?P<"), t.accept("?<"):
		opening = "(?P<" + t.until(">") + ">"
	case t.accept("?"):
		flags := t.flags()
		if t.accept(")") { // they last to the end of the enclosing group
			if flags == "" {
				return ""
			}
			return "(?" + flags + ")"
		}
		t.accept(":")
		opening = "(?" + flags + ":"
	}
	t.nest()
	body := t.sequence()
	t.depth--
	t.until(")")
	t.modes = outer
	return opening + body + ")"
}

// flags applies the flags that Go lacks, and returns the others.
func (t *translator) flags() (kept string) {
	for on := true; t.rest != "" && t.rest[0] != ':' && t.rest[0] != ')'; {
		switch flag := t.next(); flag {
		case "x":
			t.verbose = on
		case "u":
			t.ascii = !on
		case "-", "i", "m", "s", "U":
			on, kept = on && flag != "-", kept+flag
		default:
			t.refuse(fmt.Sprintf("the flag %q", flag), "use i, m, s, u, x or U")
		}
	}
	return strings.TrimSuffix(kept, "-")
}

// escape translates what follows a backslash. If isClass is set, text belongs between brackets.
func (t *translator) escape() (text string, isClass bool) {
	switch c := t.next(); c {
	case "d", "s", "w":
		return t.perlClass(c), true
	case "D", "S", "W":
		return t.complement(t.perlClass(strings.ToLower(c))), true
	case "p", "P":
		return t.property(c), true
	case "x", "u", "U":
		return t.codePoint(c), false
	case "b", "B":
		if strings.HasPrefix(t.rest, "{start") || strings.HasPrefix(t.rest, "{end") {
			t.refuse(`\b{start} or \b{end}`, `use \b`)
		}
		t.unicode, t.boundary = t.unicode || !t.ascii, t.boundary || !t.ascii
		return `\` + c, false
	case "<", ">":
		t.refuse(`the word boundary \`+c, `use \b, or `+c+` alone for the character`)
	case "A", "z", "a", "f", "n", "r", "t", "v":
		return `\` + c, false
	default:
		if c != "" && c[0] >= '0' && c[0] <= '9' {
			t.refuse(`the backreference \`+c, "use the same metavariable twice")
		} else if len(c) != 1 || unicode.IsLetter(rune(c[0])) {
			t.refuse(`the escape \`+c, `write \\ for a backslash`)
		}
		return `\` + c, false
	}
	return "", false
}

func (t *translator) perlClass(letter string) string {
	t.unicode = t.unicode || !t.ascii
	narrow, beyond := `0-9A-Za-z_`, `\pL\pM\p{Nd}\p{Nl}\p{Pc}\x{200c}\x{200d}`
	switch letter {
	case "d":
		narrow, beyond = `0-9`, `\p{Nd}`
	case "s":
		narrow, beyond = `\t-\r `, `\x85\pZ`
	}
	if t.wide && !t.ascii {
		return narrow + beyond
	}
	return narrow
}

func (t *translator) property(letter string) string {
	name := t.next()
	if name == "{" {
		name = t.until("}")
	}
	if at := strings.IndexAny(name, "=:"); at > 0 && name[at-1] != '!' {
		name = name[at+1:] // Go tells a script from a category by the value
	}
	class := `\` + letter + "{" + name + "}"
	if _, err := syntax.Parse(class, syntax.Perl); err != nil {
		t.refuse("the Unicode property "+name, `use a general category such as \p{Lu}, or a script such as \p{Greek}`)
	}
	return class
}

func (t *translator) codePoint(letter string) string {
	if t.accept("{") {
		return `\x{` + t.until("}") + "}"
	}
	length := min(len(t.rest), 2<<strings.Index("xuU", letter))
	digits := t.rest[:length]
	t.rest = t.rest[length:]
	return `\x{` + digits + "}"
}
