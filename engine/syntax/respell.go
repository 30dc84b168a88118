package syntax

import (
	"bytes"
	"slices"

	"kelpie/engine/source"
)

// orRespelled gives a broken tree a second try, on a copy of its text in which sound code that the grammar is too old
// for is spelled another way. The copy has the same length, so its tree fits the real text.
func orRespelled(tree *Tree, spans []source.Span) *Tree {
	if tree == nil || !tree.broken {
		return tree
	}
	var respell func(text []byte, damaged source.Span)
	switch tree.Language.Name {
	case "Go":
		respell = hideNewOfValue
	case "TypeScript", "Tsx":
		respell = func(text []byte, damaged source.Span) {
			endMemberBeforeSignature(text, damaged)
			blankVariance(text, damaged)
		}
	default:
		return tree
	}
	damages, text := tree.Damages(), slices.Clone(tree.Text)
	for i, damage := range damages {
		if i == 0 || damage.Item != damages[i-1].Item {
			respell(text, damage.Item)
		}
	}
	if bytes.Equal(text, tree.Text) {
		return tree
	}
	parser := Parser{language: tree.Language}
	defer parser.Close()
	second, err := parser.run(text, nil, ranges(text, spans))
	if err != nil || len(second.Damages()) >= len(damages) {
		return tree
	}
	second.Text = tree.Text
	return second
}

// hideNewOfValue makes new(f(x)) and new(1) plain calls, since the grammar knows only new(T).
func hideNewOfValue(text []byte, damaged source.Span) {
	const call = "new("
	for code := text[damaged.Start:damaged.End]; ; code = code[len(call):] {
		at := bytes.Index(code, []byte(call))
		if at < 0 {
			return
		}
		code = code[at:]
		argument := code[len(call):]
		name := argument[:len(argument)-len(bytes.TrimLeft(argument, nameBytes+".*[]"))]
		isType := among("chan func interface struct", string(bytes.TrimLeft(name, "*[]"))) ||
			bytes.HasPrefix(argument[len(name):], []byte(")")) && len(name) > 0 && (name[0] < '0' || name[0] > '9')
		if !isType {
			code[0] = 'N'
		}
	}
}

const nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// endMemberBeforeSignature puts in the semicolon that the grammar needs before a line such as <T>(a: T): T. It
// would take the angle bracket for the type arguments of the line before.
func endMemberBeforeSignature(text []byte, damaged source.Span) {
	follows := false // a line that may end with a type
	for line := range bytes.Lines(text[damaged.Start:damaged.End]) {
		code := bytes.TrimSpace(line)
		if len(code) == 0 || code[0] == '*' || code[0] == '/' {
			continue
		}
		opens := code[0] == '<' && (len(code) == 1 || bytes.Contains(code, []byte(">(")))
		if follows && opens && (line[0] == ' ' || line[0] == '\t') {
			line[0] = ';'
		}
		follows = bytes.ContainsAny(code[len(code)-1:], nameBytes+`>])}"'`) && !bytes.HasSuffix(code, []byte("=>"))
	}
}

// blankVariance takes the modifiers out of <in out T>.
func blankVariance(text []byte, damaged source.Span) {
	code := text[damaged.Start:damaged.End]
	for at := range code {
		if code[at] != '<' && code[at] != ',' {
			continue
		}
		for _, modifier := range []string{"in ", "out "} {
			word := bytes.TrimLeft(code[at+1:], " \t\r\n")
			name, ok := bytes.CutPrefix(word, []byte(modifier))
			if ok && (bytes.HasPrefix(name, []byte("out ")) || len(name) > 0 && name[0] >= 'A' && name[0] <= 'Z') {
				copy(word, "    "[:len(modifier)])
			}
		}
	}
}
