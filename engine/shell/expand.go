package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The library's expand package is not used: it needs a value for everything,
// bounds little of its work, and slows the start of every process.

// unknownText stands for output that only running would tell. A nested shell
// reads it as one more unknown variable.
const unknownText = "$_"

// A quoting lists the characters that a backslash escapes; bare means all.
type quoting string

const (
	bare         quoting = ""
	doubleQuoted quoting = "$`\"\\\n"
	hereDocument quoting = "$`\\\n"
)

// An expansion gathers the arguments that one word of a script becomes.
type expansion struct {
	*walker
	split bool // at the blanks in unquoted values
	words []Word

	current Word
	text    strings.Builder
	started bool
}

func (w *walker) expandAll(nodes []*syntax.Word) []Word {
	words := make([]Word, 0, len(nodes))
	for _, node := range nodes {
		words = append(words, w.expand(node)...)
	}
	return words
}

func (w *walker) expand(node *syntax.Word) []Word {
	if node == nil || !w.spend(wordCost) {
		return nil
	}
	e := expansion{walker: w, split: true}
	span, braced := w.spanOf(node), *node
	e.current.Written = w.script.Text[span.Start:span.End]
	if strings.Count(e.current.Written, "{") <= maxBraces {
		syntax.SplitBraces(&braced)
	}
	for _, parts := range w.alternatives(braced.Parts) {
		e.parts(e.tilde(parts), bare)
		e.finish()
	}
	return e.words
}

// expandWhole gives one value, as in an assignment or a here-document.
func (w *walker) expandWhole(node *syntax.Word, within quoting) Word {
	w.spend(wordCost)
	e := expansion{walker: w, started: true}
	if node != nil && within == bare {
		e.parts(e.tilde(node.Parts), within)
	} else if node != nil {
		e.parts(node.Parts, within)
	}
	e.finish()
	return e.words[0]
}

const maxBraces = 8

// alternatives multiplies out {a,b}. A range stands for its two ends.
func (w *walker) alternatives(parts []syntax.WordPart) (all [][]syntax.WordPart) {
	for i, part := range parts {
		if braces, ok := part.(*syntax.BraceExp); ok {
			for _, element := range braces.Elems {
				if w.spend(statementCost + len(parts)) {
					all = append(all, w.alternatives(slices.Concat(parts[:i], element.Parts, parts[i+1:]))...)
				}
			}
			return all
		}
	}
	return [][]syntax.WordPart{parts}
}

// tilde expands a leading ~ and returns the parts that are left.
func (e *expansion) tilde(parts []syntax.WordPart) []syntax.WordPart {
	if len(parts) == 0 {
		return nil
	}
	first, literal := parts[0].(*syntax.Lit)
	if !literal || first.Value != "~" && !strings.HasPrefix(first.Value, "~/") {
		return parts
	}
	e.value(e.lookup("HOME"), "~", doubleQuoted)
	e.literal(first.Value[1:], bare)
	return parts[1:]
}

func (e *expansion) add(text string) {
	if e.spend(len(text) + 1) {
		e.text.WriteString(text)
	}
	e.started = true
}

func (e *expansion) finish() {
	if e.started {
		e.current.Text = e.text.String()
		e.words = append(e.words, e.current)
	}
	e.current, e.started = Word{Written: e.current.Written}, false
	e.text.Reset()
}

func (e *expansion) parts(parts []syntax.WordPart, within quoting) {
	for _, part := range parts {
		switch node := part.(type) {
		case *syntax.Lit:
			e.literal(node.Value, within)
		case *syntax.SglQuoted:
			if node.Dollar {
				e.add(unescape(node.Value))
			} else {
				e.add(node.Value)
			}
		case *syntax.DblQuoted:
			e.started = e.started || len(node.Parts) == 0
			e.parts(node.Parts, doubleQuoted)
		case *syntax.ParamExp:
			e.parameter(node, within)
		case *syntax.CmdSubst:
			output := e.capture(func() { e.statements(node.Stmts) })
			text := strings.TrimRight(output.rest(), "\n")
			if output.partial {
				text += unknownText
			}
			e.value([]Word{{Text: text, Unknown: output.partial}}, "", within)
		case *syntax.ProcSubst:
			e.current.content = e.capture(func() { e.statements(node.Stmts) })
			e.add("/dev/fd/63")
		default:
			e.substitutions(node)
			e.value(nil, unknownText, within)
		}
	}
}

func (e *expansion) literal(text string, within quoting) {
	for text != "" {
		plain, rest, escaped := strings.Cut(text, `\`)
		e.current.glob = e.current.glob || within == bare && strings.ContainsAny(plain, "*?[")
		e.add(plain)
		switch {
		case !escaped:
		case rest == "" || within != bare && !strings.Contains(string(within), rest[:1]):
			e.add(`\`)
		case rest[0] == '\n':
			rest = rest[1:]
		default:
			e.add(rest[:1])
			rest = rest[1:]
		}
		text = rest
	}
}

// value adds the items of a variable, or the placeholder if they are unknown.
func (e *expansion) value(items []Word, placeholder string, within quoting) {
	if items == nil {
		items = []Word{{Text: placeholder, Unknown: true}}
	}
	for i, item := range items {
		if i > 0 && e.split {
			e.finish()
		} else if i > 0 {
			e.add(" ")
		}
		for text := item.Text; e.spend(1); {
			blank := -1
			if e.split && within == bare {
				blank = strings.IndexAny(text, " \t\n")
			}
			e.current.Unknown = e.current.Unknown || item.Unknown
			e.current.glob = e.current.glob || item.glob
			e.shows(item.variables)
			if blank < 0 {
				if text != "" || within != bare {
					e.add(text)
				}
				break
			}
			if blank > 0 {
				e.add(text[:blank])
			}
			e.finish()
			text = text[blank+1:]
		}
	}
}

func hasOperator(node *syntax.ParamExp, operators ...syntax.ParExpOperator) bool {
	return node.Exp != nil && slices.Contains(operators, node.Exp.Op)
}

func alternates(node *syntax.ParamExp) bool {
	return hasOperator(node, syntax.AlternateUnset, syntax.AlternateUnsetOrNull)
}

// laterArguments returns the N of ${@:N}, or 0.
func laterArguments(node *syntax.ParamExp) (first int) {
	if node.Param != nil && node.Param.Value == positional && node.Slice != nil && node.Slice.Length == nil {
		if offset, plain := node.Slice.Offset.(*syntax.Word); plain {
			first, _ = strconv.Atoi(offset.Lit())
		}
	}
	return first
}

// parameter knows $X, ${X[i]}, ${X[@]}, ${@:N}, ${X:-default}, ${X:=default}
// and ${X:+alternative}.
func (e *expansion) parameter(node *syntax.ParamExp, within quoting) {
	if first := laterArguments(node); first > 0 {
		arguments := e.lookup(positional)
		e.value(arguments[min(first-1, len(arguments)):], unknownText, within)
		return
	}
	assigns := hasOperator(node, syntax.AssignUnset, syntax.AssignUnsetOrNull)
	defaults := assigns || hasOperator(node, syntax.DefaultUnset, syntax.DefaultUnsetOrNull)
	index, _ := node.Index.(*syntax.Word)
	if node.Param == nil || node.Excl || node.Length || node.Slice != nil || node.Repl != nil ||
		node.Exp != nil && !defaults && !alternates(node) || node.Index != nil && (index == nil || index.Lit() == "") {
		if node.Param != nil && !node.Excl && !node.Length && (node.Slice == nil || node.Slice.Length == nil) {
			e.showsValueOf(node.Param.Value)
		}
		e.substitutions(node)
		e.value(nil, unknownText, within)
		return
	}
	name := node.Param.Value
	items, all := e.lookup(name), name
	if !alternates(node) {
		e.showsValueOf(name)
	}
	if index != nil {
		all = index.Lit()
	}
	switch {
	case all == "*" && items != nil:
		items = []Word{join(items)}
	case index != nil && all != "@":
		number, _ := strconv.Atoi(all)
		items = item(items, number)
	case all != "@":
		items = item(items, 0)
	}
	empty := len(items) > 0 && items[0].Text == ""
	if defaults && node.Exp.Word != nil && (empty || len(items) == 0) || alternates(node) && !empty {
		if items = []Word{e.expandWhole(node.Exp.Word, within)}; assigns {
			e.variables.set(name, items)
		}
	}
	e.value(items, "$"+name, within)
}

// showsValueOf notes that the word may hold a variable's value, unless the line spells that out.
func (e *expansion) showsValueOf(name string) {
	if value := e.lookup(name); len(value) == 0 || value[0].Unknown {
		e.shows(" " + name)
	}
}

func (e *expansion) shows(variables string) {
	const maxNames = 1024 // bytes
	if len(e.current.variables) < maxNames && !strings.HasSuffix(e.current.variables, variables) {
		e.current.variables += variables
	}
}

// join makes one word of many, as eval does.
func join(words []Word) Word { return joinWith(" ", words) }

func joinWith(separator string, words []Word) (joined Word) {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i], joined.Unknown = word.Text, joined.Unknown || word.Unknown
	}
	joined.Text = strings.Join(texts, separator)
	return joined
}

// unescape reads the backslash sequences of $'...', printf and echo -e.
func unescape(text string) string {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		quote := cmp.Or(after, " ")[0] // lets both \' and \" through
		char, _, rest, err := strconv.UnquoteChar(text[len(before):], quote)
		if err != nil {
			char, rest = '\\', after
		}
		plain.WriteRune(char)
		text = rest
	}
}
