package rules

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"kelpie/rules/yamltext"
)

const (
	// maxValues bounds the work of one document. A file within the size limit
	// reaches it only through aliases that expand over and over.
	maxValues = 500_000
	maxDepth  = 200
)

// A reader turns one YAML document into the model. It keeps the first fault
// and reads on, so decoding code needs no error handling. Every method takes
// a nil node, which stands for an absent key, and returns a zero value for it.
type reader struct {
	file    string
	problem *Problem
	values  int
	depth   int
}

// A shape names a kind of mapping and the keys that it may hold. The JSON
// Schema has a definition for each.
type shape struct {
	name string
	keys []string
}

func (r *reader) place(node *yaml.Node) Place {
	if node == nil {
		return Place{File: r.file}
	}
	return Place{File: r.file, Line: node.Line, Column: node.Column}
}

func (r *reader) fail(node *yaml.Node, format string, args ...any) {
	if r.problem == nil {
		r.problem = &Problem{Place: r.place(node), Message: fmt.Sprintf(format, args...)}
	}
}

func (r *reader) check(node *yaml.Node, err error) {
	if err != nil {
		r.fail(node, "%v", err)
	}
}

// resolve follows an alias and charges the value to the document's budget.
func (r *reader) resolve(node *yaml.Node) *yaml.Node {
	if r.values++; r.values > maxValues {
		r.fail(node, "aliases expand to more than %d values; write the repeated part once, under utils", maxValues)
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// descend guards a recursive decoder against deep nesting and against an
// alias that holds itself. Call ascend afterwards if it returns true.
func (r *reader) descend(node *yaml.Node) bool {
	if r.depth >= maxDepth {
		r.fail(node, "nested more than %d deep; does an alias hold itself?", maxDepth)
		return false
	}
	r.depth++
	return true
}

func (r *reader) ascend() { r.depth-- }

// entries yields a mapping's keys and values in order.
func (r *reader) entries(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node == nil || yamltext.IsNull(node) {
			return
		}
		if node.Kind != yaml.MappingNode {
			r.fail(node, "found %s where a mapping belongs; write `key: value` lines", describe(node))
			return
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if key := node.Content[i]; key.Tag == "!!merge" {
				r.fail(key, "merge keys (<<) are not read, here or by ast-grep; write the keys out, or alias a whole value")
			} else if !yield(r.resolve(key), r.resolve(node.Content[i+1])) {
				return
			}
		}
	}
}

// A mapping is a node whose keys were checked against a shape.
type mapping struct {
	reader *reader
	node   *yaml.Node
	shape  shape
	values []*yaml.Node // by the index of the key in shape
}

func (r *reader) fields(node *yaml.Node, of shape) mapping {
	m := mapping{r, node, of, make([]*yaml.Node, len(of.keys))}
	for key, value := range r.entries(node) {
		switch index := slices.Index(of.keys, key.Value); {
		case index < 0:
			r.check(key, Unknown(of.name+" key", key.Value, of.keys))
		case m.values[index] != nil:
			r.fail(key, "%q is given twice; keep one", key.Value)
		default:
			m.values[index] = value
		}
	}
	return m
}

// get returns the value of key, or nil if it is absent or null.
func (m mapping) get(key string) *yaml.Node {
	if index := slices.Index(m.shape.keys, key); index >= 0 && m.values[index] != nil && !yamltext.IsNull(m.values[index]) {
		return m.values[index]
	}
	return nil
}

// need is get for a key that must be there.
func (m mapping) need(key string) *yaml.Node {
	value := m.get(key)
	if value == nil {
		m.reader.fail(m.node, "%s has no %q; add it", m.shape.name, key)
	}
	return value
}

// list returns a sequence's items. A lone value is a list of one.
func (r *reader) list(node *yaml.Node) []*yaml.Node {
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

func (r *reader) text(node *yaml.Node) string {
	if node == nil {
		return ""
	}
	if node.Kind != yaml.ScalarNode {
		r.fail(node, "found %s where text belongs; put the value in quotes", describe(node))
	}
	return node.Value
}

func (r *reader) located(node *yaml.Node) Text { return Text{r.text(node), r.place(node)} }

func (r *reader) texts(node *yaml.Node) []string { return each(r, node, r.text) }

// each decodes every item of a list.
func each[T any](r *reader, node *yaml.Node, decode func(*yaml.Node) T) (items []T) {
	for _, item := range r.list(node) {
		items = append(items, decode(item))
	}
	return items
}

// choice returns the index in names of the node's text, in any letter case.
func (r *reader) choice(node *yaml.Node, what string, names []string) int {
	if node == nil {
		return 0
	}
	name := r.text(node)
	index := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
	if index < 0 {
		r.check(node, Unknown(what, name, names))
	}
	return max(index, 0)
}

func (r *reader) flag(node *yaml.Node) (value bool) {
	if node != nil && node.Decode(&value) != nil {
		r.fail(node, "found %s; use true or false", describe(node))
	}
	return value
}

func (r *reader) number(node *yaml.Node) int {
	if node == nil {
		return 0
	}
	value, err := strconv.Atoi(r.text(node))
	if err != nil {
		r.fail(node, "found %s; use a whole number", describe(node))
	}
	return value
}

// duration reads a time such as 30s, or a bare number of seconds.
func (r *reader) duration(node *yaml.Node) time.Duration {
	if node == nil {
		return 0
	}
	text := r.text(node)
	if node.Tag != "!!str" {
		text += "s"
	}
	value, err := time.ParseDuration(text)
	if err != nil || value <= 0 {
		r.fail(node, "found %s; use a time such as 30s or 2m", describe(node))
	}
	return value
}

// lookup follows keys through free-form mappings, and is silent if it cannot.
func lookup(node *yaml.Node, keys ...string) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node == nil || len(keys) == 0 {
		return node
	}
	return lookup(yamltext.Lookup(node, keys[0]), keys[1:]...)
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
