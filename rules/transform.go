package rules

import (
	"fmt"
	"math"
	"strings"

	"gopkg.in/yaml.v3"
)

// A Transform derives a metavariable's text from another's.
type Transform struct {
	Name   Text
	Source Text // with its dollar signs

	// Exactly one of these is set.
	Substring *Substring
	Replace   *Replace
	Convert   *Convert
	Rewrite   *Rewrite
}

// Substring keeps the characters from Start up to End. A negative position
// counts from the end.
type Substring struct{ Start, End int }

// Replace swaps each match of a regex for By, which may name its groups.
type Replace struct {
	Regex Text
	By    string
}

// Convert changes letter case, and how words are joined.
type Convert struct {
	To LetterCase
	// Words end at each of Separators and, if AtCaseChange is set, where the case changes.
	Separators   string
	AtCaseChange bool
}

// A LetterCase is a way to write a name.
type LetterCase int

// The cases, in the order of caseNames.
const (
	LowerCase LetterCase = iota
	UpperCase
	Capitalize
	CamelCase
	SnakeCase
	KebabCase
	PascalCase
)

// Rewrite applies rewriters to the nodes in a metavariable. With JoinBy, only
// their results are kept.
type Rewrite struct {
	Rewriters []Text
	JoinBy    *Text
}

// separators has a character for each of separatorNames but the last.
const separators = "-./ _"

var (
	caseNames      = []string{"lowerCase", "upperCase", "capitalize", "camelCase", "snakeCase", "kebabCase", "pascalCase"}
	separatorNames = []string{"dash", "dot", "slash", "space", "underscore", "caseChange"}

	transformShape = shape{"transform", []string{"substring", "replace", "convert", "rewrite"}}
	substringShape = shape{"substring", []string{"source", "startChar", "endChar"}}
	replaceShape   = shape{"replace", []string{"source", "replace", "by"}}
	convertShape   = shape{"convert", []string{"source", "toCase", "separatedBy"}}
	rewriteShape   = shape{"rewrite", []string{"source", "rewriters", "joinBy"}}
)

func (r *reader) transforms(node *yaml.Node) (transforms []Transform) {
	for name, value := range r.entries(node) {
		if value.Kind == yaml.ScalarNode {
			value = r.spelledOut(value)
		}
		transform := r.transform(value)
		transform.Name = r.located(name)
		transforms = append(transforms, transform)
	}
	return transforms
}

func (r *reader) transform(node *yaml.Node) (transform Transform) {
	var fields mapping
	switch operations := r.fields(node, transformShape); {
	case len(node.Content) != 2:
		r.fail(node, "a transform takes exactly one of substring, replace, convert and rewrite")
		return transform
	case operations.get("substring") != nil:
		fields = r.looseFields(operations.get("substring"), substringShape)
		transform.Substring = &Substring{r.number(fields.get("startChar")), math.MaxInt}
		if end := fields.get("endChar"); end != nil {
			transform.Substring.End = r.number(end)
		}
	case operations.get("replace") != nil:
		fields = r.looseFields(operations.get("replace"), replaceShape)
		transform.Replace = &Replace{r.located(fields.need("replace")), r.text(fields.need("by"))}
	case operations.get("convert") != nil:
		fields = r.looseFields(operations.get("convert"), convertShape)
		transform.Convert = r.convert(fields)
	default:
		fields = r.looseFields(operations.need("rewrite"), rewriteShape)
		transform.Rewrite = &Rewrite{each(r, fields.need("rewriters"), r.located), r.optional(fields.get("joinBy"))}
	}
	transform.Source = r.located(fields.need("source"))
	return transform
}

func (r *reader) convert(fields mapping) *Convert {
	convert := &Convert{To: LetterCase(r.choice(fields.need("toCase"), "case", caseNames))}
	if fields.get("separatedBy") == nil {
		convert.Separators, convert.AtCaseChange = separators, true
	}
	for _, item := range r.list(fields.get("separatedBy")) {
		if index := r.choice(item, "separator", separatorNames); index < len(separators) {
			convert.Separators += separators[index : index+1]
		} else {
			convert.AtCaseChange = true
		}
	}
	return convert
}

// spelledOut turns the string form, `replace($A, replace=x, by=y)`, into the
// mapping that it stands for. Each value is YAML.
func (r *reader) spelledOut(call *yaml.Node) *yaml.Node {
	node := func(kind yaml.Kind, value string, content ...*yaml.Node) *yaml.Node {
		return &yaml.Node{Kind: kind, Value: value, Content: content, Line: call.Line, Column: call.Column}
	}
	operation, rest, opened := strings.Cut(call.Value, "(")
	rest, closed := strings.CutSuffix(strings.TrimSpace(rest), ")")
	if !opened || !closed {
		r.fail(call, "%s is not a transform; write one such as substring($A, startChar=1)", describe(call))
	}
	source, rest, _ := strings.Cut(rest, ",")
	arguments := []*yaml.Node{node(yaml.ScalarNode, "source"), node(yaml.ScalarNode, strings.TrimSpace(source))}
	for strings.TrimSpace(rest) != "" {
		var key, text string
		key, rest, _ = strings.Cut(rest, "=")
		text, rest = cutArgument(strings.TrimSpace(rest))
		value, err := argumentValue(text, call)
		if err != nil {
			r.fail(call, "argument %q: %v; write key=value, with quotes round a value that holds a comma or bracket", strings.TrimSpace(key), err)
			break
		}
		arguments = append(arguments, node(yaml.ScalarNode, strings.TrimSpace(key)), value)
	}
	return node(yaml.MappingNode, "", node(yaml.ScalarNode, strings.TrimSpace(operation)), node(yaml.MappingNode, "", arguments...))
}

// cutArgument splits text at the first comma after its opening quotes or list.
func cutArgument(text string) (value, rest string) {
	skip := 0
	if text != "" {
		if kind := strings.IndexByte(`"'[`, text[0]); kind >= 0 {
			skip = strings.IndexByte(text[1:], `"']`[kind]) + 1
		}
	}
	value, rest, _ = strings.Cut(text[skip:], ",")
	return text[:skip] + value, rest
}

// argumentValue parses text, and gives the result the position of call.
func argumentValue(text string, call *yaml.Node) (*yaml.Node, error) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
		return nil, fmt.Errorf("%q is not a value", text)
	}
	value := document.Content[0]
	for _, node := range append([]*yaml.Node{value}, value.Content...) {
		node.Line, node.Column = call.Line, call.Column
	}
	return value, nil
}
