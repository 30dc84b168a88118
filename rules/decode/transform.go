package decode

import (
	"fmt"
	"math"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
)

// separators has a character for each of separatorNames but the last.
const separators = "-./ _"

var (
	caseNames = []string{
		"lowerCase", "upperCase", "capitalize", "camelCase", "snakeCase", "kebabCase", "pascalCase",
	}
	separatorNames = []string{"dash", "dot", "slash", "space", "underscore", "caseChange"}

	transformShape = Shape{"transform", []string{"substring", "replace", "convert", "rewrite"}}
	substringShape = Shape{"substring", []string{"source", "startChar", "endChar"}}
	replaceShape   = Shape{"replace", []string{"source", "replace", "by"}}
	convertShape   = Shape{"convert", []string{"source", "toCase", "separatedBy"}}
	rewriteShape   = Shape{"rewrite", []string{"source", "rewriters", "joinBy"}}
)

func (r *Reader) transforms(node *yaml.Node) (transforms []rules.Transform) {
	for name, value := range r.Entries(node) {
		if value.Kind == yaml.ScalarNode {
			value = r.spelledOut(value)
		}
		transform := r.transform(value)
		transform.Name = r.Located(name)
		transforms = append(transforms, transform)
	}
	return transforms
}

func (r *Reader) transform(node *yaml.Node) (transform rules.Transform) {
	var fields Mapping
	switch operations := r.Fields(node, transformShape); {
	case len(node.Content) != 2:
		r.Fail(node, "a transform takes exactly one of substring, replace, convert and rewrite")
		return transform
	case operations.Get("substring") != nil:
		fields = r.looseFields(operations.Get("substring"), substringShape)
		transform.Substring = &rules.Substring{Start: r.Number(fields.Get("startChar")), End: math.MaxInt}
		if end := fields.Get("endChar"); end != nil {
			transform.Substring.End = r.Number(end)
		}
	case operations.Get("replace") != nil:
		fields = r.looseFields(operations.Get("replace"), replaceShape)
		transform.Replace = &rules.Replace{Regex: r.Located(fields.Need("replace")), By: r.Text(fields.Need("by"))}
	case operations.Get("convert") != nil:
		fields = r.looseFields(operations.Get("convert"), convertShape)
		transform.Convert = r.convert(fields)
	default:
		fields = r.looseFields(operations.Need("rewrite"), rewriteShape)
		transform.Rewrite = &rules.Rewrite{
			Rewriters: Each(r, fields.Need("rewriters"), r.Located), JoinBy: r.optional(fields.Get("joinBy")),
		}
	}
	transform.Source = r.Located(fields.Need("source"))
	return transform
}

func (r *Reader) convert(fields Mapping) *rules.Convert {
	convert := &rules.Convert{To: rules.LetterCase(r.Choice(fields.Need("toCase"), "case", caseNames))}
	if fields.Get("separatedBy") == nil {
		convert.Separators, convert.AtCaseChange = separators, true
	}
	for _, item := range r.List(fields.Get("separatedBy")) {
		if index := r.Choice(item, "separator", separatorNames); index < len(separators) {
			convert.Separators += separators[index : index+1]
		} else {
			convert.AtCaseChange = true
		}
	}
	return convert
}

// spelledOut turns the string form, `replace($A, replace=x, by=y)`, into the
// mapping that it stands for. Each value is YAML.
func (r *Reader) spelledOut(call *yaml.Node) *yaml.Node {
	node := func(kind yaml.Kind, value string, content ...*yaml.Node) *yaml.Node {
		return &yaml.Node{Kind: kind, Value: value, Content: content, Line: call.Line, Column: call.Column}
	}
	operation, rest, opened := strings.Cut(call.Value, "(")
	rest, closed := strings.CutSuffix(strings.TrimSpace(rest), ")")
	if !opened || !closed {
		r.Fail(call, "%s is not a transform; write one such as substring($A, startChar=1)", describe(call))
	}
	source, rest, _ := strings.Cut(rest, ",")
	arguments := []*yaml.Node{node(yaml.ScalarNode, "source"), node(yaml.ScalarNode, strings.TrimSpace(source))}
	for strings.TrimSpace(rest) != "" {
		var key, text string
		key, rest, _ = strings.Cut(rest, "=")
		text, rest = cutArgument(strings.TrimSpace(rest))
		value, err := argumentValue(text, call)
		if err != nil {
			r.Fail(call, "argument %q: %v; write key=value, with quotes round a value that holds a comma or bracket",
				strings.TrimSpace(key), err)
			break
		}
		arguments = append(arguments, node(yaml.ScalarNode, strings.TrimSpace(key)), value)
	}
	return node(yaml.MappingNode, "", node(yaml.ScalarNode, strings.TrimSpace(operation)),
		node(yaml.MappingNode, "", arguments...))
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
