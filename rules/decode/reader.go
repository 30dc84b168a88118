// Package decode turns YAML into the rule model, and holds the JSON Schema of what it reads.
//
// A fault costs the document that has it and no other. Nothing here reads a file.
package decode

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/yamltext"
)

const (
	// maxValues bounds the work of one document. A file within the size limit
	// reaches it only through aliases that expand over and over.
	maxValues = 500_000
	// MaxDepth bounds any nesting.
	MaxDepth = 200
)

// A Reader turns one YAML document into the model. It keeps the first fault
// and reads on, so decoding code needs no error handling. Every method takes
// a nil node, which stands for an absent key, and returns a zero value for it.
type Reader struct {
	File    string
	Problem *rules.Problem
	values  int
	depth   int
}

// A Shape names a kind of mapping and the keys that it may hold. The JSON
// Schema has a definition for each.
type Shape struct {
	Name string
	Keys []string
}

// Place says where a node is.
func (r *Reader) Place(node *yaml.Node) rules.Place {
	if node == nil {
		return rules.Place{File: r.File}
	}
	return rules.Place{File: r.File, Line: node.Line, Column: node.Column}
}

// Fail records a fault at a node, unless there is one already.
func (r *Reader) Fail(node *yaml.Node, format string, args ...any) {
	if r.Problem == nil {
		r.Problem = &rules.Problem{Place: r.Place(node), Message: fmt.Sprintf(format, args...)}
	}
}

// Check is Fail for an error, which may be nil.
func (r *Reader) Check(node *yaml.Node, err error) {
	if err != nil {
		r.Fail(node, "%v", err)
	}
}

// resolve follows an alias and charges the value to the document's budget.
func (r *Reader) resolve(node *yaml.Node) *yaml.Node {
	if r.values++; r.values > maxValues {
		r.Fail(node, "aliases expand to more than %d values; write the repeated part once, under utils", maxValues)
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// descend guards a recursive decoder against deep nesting and against an
// alias that holds itself. Call ascend afterwards if it returns true.
func (r *Reader) descend(node *yaml.Node) bool {
	if r.depth >= MaxDepth {
		r.Fail(node, "nested more than %d deep; does an alias hold itself?", MaxDepth)
		return false
	}
	r.depth++
	return true
}

func (r *Reader) ascend() { r.depth-- }

// Entries yields a mapping's keys and values in order.
func (r *Reader) Entries(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node == nil || yamltext.IsNull(node) {
			return
		}
		if node.Kind != yaml.MappingNode {
			r.Fail(node, "found %s where a mapping belongs; write `key: value` lines", describe(node))
			return
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if key := node.Content[i]; key.Tag == "!!merge" {
				r.Fail(key,
					"merge keys (<<) are not read, here or by ast-grep; write the keys out, or alias a whole value")
			} else if !yield(r.resolve(key), r.resolve(node.Content[i+1])) {
				return
			}
		}
	}
}

// A Mapping is a node whose keys were checked against a shape.
type Mapping struct {
	Reader *Reader
	Node   *yaml.Node
	shape  Shape
	values []*yaml.Node // by the index of the key in shape
}

// Fields reads a mapping, in which an unknown or repeated key is a fault.
func (r *Reader) Fields(node *yaml.Node, of Shape) Mapping {
	m := Mapping{r, node, of, make([]*yaml.Node, len(of.Keys))}
	for key, value := range r.Entries(node) {
		switch index := slices.Index(of.Keys, key.Value); {
		case index < 0:
			r.Check(key, rules.Unknown(of.Name+" key", key.Value, of.Keys))
		case m.values[index] != nil:
			r.Fail(key, "%q is given twice; keep one", key.Value)
		default:
			m.values[index] = value
		}
	}
	return m
}

// KnownFields is fields that hands each unknown key to a function, and lets the last of two equal keys win.
func (r *Reader) KnownFields(node *yaml.Node, of Shape, unknown func(key rules.Text)) Mapping {
	m := Mapping{r, node, of, make([]*yaml.Node, len(of.Keys))}
	for key, value := range r.Entries(node) {
		if index := slices.Index(of.Keys, key.Value); index >= 0 {
			m.values[index] = value
		} else {
			unknown(rules.Text{Value: key.Value, Place: r.Place(key)})
		}
	}
	return m
}

// Get returns the value of key, or nil if it is absent or null.
func (m Mapping) Get(key string) *yaml.Node {
	if index := slices.Index(m.shape.Keys, key); index >= 0 && m.values[index] != nil &&
		!yamltext.IsNull(m.values[index]) {
		return m.values[index]
	}
	return nil
}

// Need is get for a key that must be there.
func (m Mapping) Need(key string) *yaml.Node {
	value := m.Get(key)
	if value == nil {
		m.Reader.Fail(m.Node, "%s has no %q; add it", m.shape.Name, key)
	}
	return value
}

// List returns a sequence's items. A lone value is a list of one.
func (r *Reader) List(node *yaml.Node) []*yaml.Node {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	items := make([]*yaml.Node, len(node.Content))
	for i, item := range node.Content {
		items[i] = r.resolve(item)
	}
	return items
}

// Text reads a scalar.
func (r *Reader) Text(node *yaml.Node) string {
	if node == nil {
		return ""
	}
	if node.Kind != yaml.ScalarNode {
		r.Fail(node, "found %s where text belongs; put the value in quotes", describe(node))
	}
	return node.Value
}

// Located is Text with its place.
func (r *Reader) Located(node *yaml.Node) rules.Text {
	return rules.Text{Value: r.Text(node), Place: r.Place(node)}
}

// Texts reads a list of scalars.
func (r *Reader) Texts(node *yaml.Node) []string { return Each(r, node, r.Text) }

// Each decodes every item of a list.
func Each[T any](r *Reader, node *yaml.Node, decode func(*yaml.Node) T) (items []T) {
	if node != nil && node.Kind != yaml.SequenceNode {
		return []T{decode(node)}
	} else if node == nil || len(node.Content) == 0 {
		return nil
	}
	items = make([]T, len(node.Content)) // garbage costs a hook fresh pages
	for i, item := range node.Content {
		items[i] = decode(r.resolve(item))
	}
	return items
}

// Choice returns the index in names of the node's text, in any letter case.
func (r *Reader) Choice(node *yaml.Node, what string, names []string) int {
	if node == nil {
		return 0
	}
	name := r.Text(node)
	index := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
	if index < 0 {
		r.Check(node, rules.Unknown(what, name, names))
	}
	return max(index, 0)
}

// Flag reads true or false.
func (r *Reader) Flag(node *yaml.Node) (value bool) {
	if node != nil && node.Decode(&value) != nil {
		r.Fail(node, "found %s; use true or false", describe(node))
	}
	return value
}

// Number reads a whole number.
func (r *Reader) Number(node *yaml.Node) int {
	if node == nil {
		return 0
	}
	value, err := strconv.Atoi(r.Text(node))
	if err != nil {
		r.Fail(node, "found %s; use a whole number", describe(node))
	}
	return value
}

// duration reads a time such as 30s, or a bare number of seconds.
func (r *Reader) duration(node *yaml.Node) time.Duration {
	if node == nil {
		return 0
	}
	text := r.Text(node)
	if node.Tag != "!!str" {
		text += "s"
	}
	value, err := time.ParseDuration(text)
	if err != nil || value <= 0 {
		r.Fail(node, "found %s; use a time such as 30s or 2m", describe(node))
	}
	return value
}

// Lookup follows keys through free-form mappings, and is silent if it cannot.
func Lookup(node *yaml.Node, keys ...string) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node == nil || len(keys) == 0 {
		return node
	}
	return Lookup(yamltext.Lookup(node, keys[0]), keys[1:]...)
}

func describe(node *yaml.Node) string {
	switch node.Kind {
	case yaml.MappingNode:
		return "a mapping"
	case yaml.SequenceNode:
		return "a list"
	default:
		return fmt.Sprintf("%.60q", node.Value)
	}
}
