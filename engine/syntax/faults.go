package syntax

import (
	"bytes"
	"slices"
	"strings"
)

// Faults counts a tree's syntax errors. Grammars are lenient, so it also counts
// what an edit is likely to leave that they accept and the language does not.
func (t *Tree) Faults() (count int) {
	if t.broken {
		count++ // a token that the parser made up may have no node
	}
	brackets, previous := 0, None
	for n := Root; int(n) < t.Len(); n++ {
		if t.IsComment(n) {
			n = t.After(n) - 1
			continue
		}
		if t.Kind(n) == t.Language.ErrorKind() || t.IsMissing(n) || t.misshapen(n) {
			count++
		}
		if !t.IsLeaf(n) || len(t.Bytes(n)) == 0 {
			continue
		}
		if previous != None && (t.nothingBetween(previous, n) || brackets == 0 && t.breaksStatement(previous, n)) {
			count++
		}
		switch previous = n; t.name(n) {
		case "(", "[", "{":
			brackets++
		case ")", "]", "}":
			brackets--
		}
	}
	return count
}

func (t *Tree) name(n Node) string { return t.Language.KindName(t.Kind(n)) }

// parts returns a node's named children, less comments and the like.
func (t *Tree) parts(n Node) (parts []Node) {
	for child := range t.Children(n) {
		if t.IsNamed(child) && !t.IsExtra(child) {
			parts = append(parts, child)
		}
	}
	return parts
}

// nothingBetween reports whether two tokens need some code between them.
func (t *Tree) nothingBetween(a, b Node) bool {
	switch {
	case t.IsNamed(b) || t.IsNamed(a) || t.Language.loose && t.Language.Name != "Php":
		return false
	case t.Language.Name == "Bash":
		return among("then else do {", t.name(a)) && among("elif else fi done }", t.name(b))
	}
	return t.name(b) == "," && among("( [ { ,", t.name(a)) &&
		!among("array_pattern list_literal token_tree array_rank_specifier type_argument_list", t.name(t.Parent(b)))
}

// misshapen reports whether a node has parts that are missing or out of order.
func (t *Tree) misshapen(n Node) bool {
	switch t.name(n) {
	case "variadic_argument", "rest_pattern", "dictionary_splat_pattern":
		parts := t.parts(t.Parent(n))
		return parts[len(parts)-1] != n
	case "lexical_declaration": // as all of a branch or loop
		return among("if_statement else_clause while_statement do_statement for_in_statement", t.name(t.Parent(n))) ||
			t.name(t.Parent(n)) == "for_statement" && t.Next(n) == None
	}
	if t.Language.Name != "Python" {
		return false
	}
	switch t.name(n) {
	case "module":
		return t.unaligned(t.parts(n), []byte{})
	case "block":
		parts := t.parts(n)
		return len(parts) == 0 || t.unaligned(parts, t.indentation(parts[0]))
	case "argument_list":
		return t.argumentsOutOfOrder(t.parts(n))
	case "parameters":
		return t.parametersOutOfOrder(t.parts(n))
	case "list_splat":
		for t.Parent(n) == n-1 && among("call attribute subscript binary_operator", t.name(n-1)) {
			n = t.Parent(n) // the grammar may take the star for a part of the first operand
		}
		return !among("argument_list list tuple set expression_list subscript", t.name(t.Parent(n))) &&
			(t.Next(n) == None && t.Previous(n) == None || t.name(t.Parent(n)) != "expression_statement")
	case "for_in_clause": // a generator without brackets of its own, before another argument
		return slices.ContainsFunc(slices.Collect(t.Children(n)), func(child Node) bool { return t.name(child) == "," })
	}
	return false
}

// indentation returns the white space before a node that starts its line, and nil for any other.
func (t *Tree) indentation(n Node) []byte {
	before := t.Text[:t.nodes[n].start]
	code := bytes.TrimRight(before, " \t")
	if n != Root && len(code) > int(t.nodes[Root].start) && code[len(code)-1] != '\n' {
		return nil
	}
	return before[len(code):]
}

func (t *Tree) unaligned(statements []Node, want []byte) bool {
	return slices.ContainsFunc(statements, func(n Node) bool {
		got := t.indentation(n)
		return got != nil && !bytes.Equal(got, want)
	})
}

func (t *Tree) argumentsOutOfOrder(arguments []Node) bool {
	keywords, unpacked := map[string]bool{}, false
	for _, n := range arguments {
		switch name := t.name(n); {
		case name == "keyword_argument":
			keyword := string(t.Bytes(n + 1))
			if keywords[keyword] {
				return true
			}
			keywords[keyword] = true
		case name == "dictionary_splat":
			unpacked = true
		case unpacked || len(keywords) > 0 && name != "list_splat":
			return true
		}
	}
	return false
}

func (t *Tree) parametersOutOfOrder(parameters []Node) bool {
	defaulted := false
	for _, n := range parameters {
		switch text := t.Bytes(n); {
		case bytes.HasPrefix(text, []byte("*")):
			return false
		case strings.HasSuffix(t.name(n), "default_parameter"):
			defaulted = true
		case defaulted && string(text) != "/":
			return true
		}
	}
	return false
}

// breaksStatement reports whether a line ends between two tokens of one Python statement.
func (t *Tree) breaksStatement(a, b Node) bool {
	if t.Language.Name != "Python" || t.nodes[a].end > t.nodes[b].start {
		return false
	}
	gap := t.Text[t.nodes[a].end:t.nodes[b].start]
	if end := bytes.LastIndexByte(
		gap,
		'\n',
	); end < 0 ||
		bytes.HasSuffix(bytes.TrimRight(gap[:end], "\r"), []byte(`\`)) {
		return false
	}
	for t.Parent(b) > a { // up to where the two part
		b = t.Parent(b)
	}
	return !among("block elif_clause else_clause except_clause finally_clause", t.name(b)) &&
		!among("module block decorated_definition string string_content ERROR", t.name(t.Parent(b)))
}
