// Package yamltext reads and writes YAML as text, lines and nodes, and knows
// nothing of rules.
//
// It stands between kelpie and yaml.v3 where that library falls short: a block
// of code that starts with a tab is read, so is the escape \/, and an Exact
// string reads back as it was written.
package yamltext

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Parse returns the root of each document that is not empty. With a syntax
// error, it returns those that came before it.
func Parse(text []byte) ([]*yaml.Node, error) {
	roots, err := parse(text)
	if err != nil && bytes.Contains(text, []byte(" \t")) {
		text = stateIndents(text)
		roots, err = parse(text)
	}
	if err != nil && bytes.Contains(text, []byte(`\/`)) {
		roots, err = parse(bytes.ReplaceAll(text, []byte(`\/`), []byte(slashStandIn)))
		restoreSlashes(roots)
	}
	return roots, err
}

// slashStandIn takes the place of the escape \/, which yaml.v3 does not know.
// It is a private-use character where it is an escape, and stays as it is elsewhere.
const slashStandIn = `\U0010FFFD`

func restoreSlashes(nodes []*yaml.Node) {
	for _, node := range nodes {
		node.Value = strings.ReplaceAll(strings.ReplaceAll(node.Value, "\U0010FFFD", "/"), slashStandIn, `\/`)
		restoreSlashes(node.Content)
	}
}

func parse(text []byte) (roots []*yaml.Node, _ error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return roots, err
		}
		if root := document.Content[0]; !IsNull(root) {
			roots = append(roots, root)
		}
	}
}

// stateIndents turns | into the likes of |2 above a block whose text starts
// with a tab. That is valid YAML, but yaml.v3 cannot work out its indent.
func stateIndents(text []byte) []byte {
	header := regexp.MustCompile(`^( *(?:[-?:] +)*)(.*: +)?[|>]([-+1-9]*)\s*(?:#.*\s*)?$`)
	spaces := func(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " ")) }
	blank := func(line []byte) bool { return len(bytes.Trim(line, " \r\n")) == 0 }
	lines := Lines(text)
	for at := 0; at < len(lines); at++ {
		parts := header.FindSubmatch(lines[at])
		if parts == nil {
			continue
		}
		lead, key, marks, start := parts[1], parts[2], parts[3], at
		parent := len(lead)
		if key == nil {
			parent = len(bytes.TrimRight(lead, " ")) - 1 // the column of the dash
		}
		for at+1 < len(lines) && (blank(lines[at+1]) || spaces(lines[at+1]) > parent) {
			at++
		}
		block := lines[start+1 : at+1]
		first := slices.IndexFunc(block, func(line []byte) bool { return !blank(line) })
		if first < 0 || bytes.ContainsAny(marks, "123456789") {
			continue
		}
		if indent := spaces(block[first]); block[first][indent] == '\t' && indent-parent <= 9 {
			lines[start] = slices.Insert(slices.Clone(lines[start]), len(lead)+len(key)+1, byte('0'+indent-parent))
		}
	}
	return bytes.Join(lines, nil)
}

// Encode lays out plain data or a node as rule files are.
func Encode(value any) []byte {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(value) // plain data always encodes
	return text.Bytes()
}

// Exact is a string, such as code, whose outer white space must survive Encode.
type Exact string

// Node quotes any text that yaml.v3 would garble in a literal block.
func (e Exact) Node() *yaml.Node {
	text := string(e)
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if text == "\n" || strings.Contains(text, "\n") && strings.TrimSpace(text) != strings.TrimSuffix(text, "\n") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// MarshalYAML implements yaml.Marshaler.
func (e Exact) MarshalYAML() (any, error) { return e.Node(), nil }

// IsNull reports whether a node is null, or a value that was left out.
func IsNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

// Lookup returns the value of a mapping's key, or nil. It follows no alias.
func Lookup(node *yaml.Node, key string) *yaml.Node {
	if node == nil || node.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i+1 < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return node.Content[i+1]
		}
	}
	return nil
}

// Take is Lookup that also removes the key.
func Take(node *yaml.Node, key string) *yaml.Node {
	value := Lookup(node, key)
	if value != nil {
		index := slices.Index(node.Content, value)
		node.Content = slices.Delete(node.Content, index-1, index+1)
	}
	return value
}
