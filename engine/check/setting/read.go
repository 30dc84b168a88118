package setting

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules/yamltext"
)

// An entry is one plain value of a settings file. Each item of a list is one.
type entry struct {
	// key has the names that lead to it, after the first word of the file's name.
	key   []string
	value string
	span  source.Span
}

// A reader gathers the entries of one file.
type reader struct {
	*source.File
	tree    *syntax.Tree
	entries []entry
}

// read goes by the file's name. Whatever has no grammar is JSON if it looks so, and otherwise INI.
func read(file *source.File) ([]entry, error) {
	r := &reader{File: file}
	stem, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(file.Path), "."), ".")
	language := syntax.ForFile(file.Path, nil)
	if language == nil && bytes.HasPrefix(bytes.TrimSpace(file.Plain()), []byte("{")) ||
		strings.HasPrefix(filepath.Ext(file.Path), ".json") {
		language = syntax.ForFile("settings.json", nil)
	}
	var err error
	switch {
	case yamltext.IsYAML(file.Path):
		err = r.yamlDocuments([]string{stem})
	case language == nil:
		r.ini([]string{stem})
	default:
		if r.tree, err = syntax.Parse(language, file.Text); err == nil {
			r.node([]string{stem}, syntax.Root)
			r.tree.Recycle()
		}
	}
	return r.entries, err
}

func below(key []string, names ...string) []string { return append(key[:len(key):len(key)], names...) }

func unquoted(text []byte) string { return strings.Trim(string(text), "\"'`") }

// node reads TOML, JSON, and the literals of a JavaScript module, whose grammars name their nodes alike.
func (r *reader) node(key []string, n syntax.Node) {
	first := r.tree.FirstChild(n)
	switch r.tree.Language.KindName(r.tree.Kind(n)) {
	case "string", "template_string", "regex", "number", "integer", "float", "boolean", "true", "false":
		if text := r.tree.Bytes(n); len(text) > 0 { // the parser makes up a value after a trailing comma
			r.entries = append(r.entries, entry{key, unquoted(text), r.tree.Span(n)})
		}
		return
	case "table", "table_array_element":
		first = r.tree.Next(first) // past the bracket
		fallthrough
	case "pair", "call_expression":
		if first != syntax.None {
			key, first = below(key, r.names(first)...), r.tree.Next(first)
		}
	}
	for ; first != syntax.None; first = r.tree.Next(first) {
		if r.tree.IsNamed(first) {
			r.node(key, first)
		}
	}
}

func (r *reader) names(n syntax.Node) (names []string) {
	if r.tree.Language.KindName(r.tree.Kind(n)) != "dotted_key" {
		return []string{unquoted(r.tree.Bytes(n))}
	}
	for part := range r.tree.Children(n) {
		if r.tree.IsNamed(part) {
			names = append(names, r.names(part)...)
		}
	}
	return names
}

func (r *reader) yamlDocuments(key []string) error {
	for decoder := yaml.NewDecoder(bytes.NewReader(r.Text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		r.yaml(key, &document)
	}
}

// yaml follows no alias: its anchor has the values.
func (r *reader) yaml(key []string, node *yaml.Node) {
	switch node.Kind {
	case yaml.ScalarNode:
		start := r.Offset(source.Position{Line: node.Line - 1, Column: node.Column - 1})
		r.entries = append(r.entries, entry{key, node.Value, source.Span{Start: start, End: r.Line(node.Line - 1).End}})
	case yaml.MappingNode:
		for i := 0; i+1 < len(node.Content); i += 2 {
			r.yaml(below(key, node.Content[i].Value), node.Content[i+1])
		}
	default:
		for _, item := range node.Content {
			r.yaml(key, item)
		}
	}
}

// ini takes commas, and indented lines, to part the items of a list.
func (r *reader) ini(root []string) {
	section, key := root, []string(nil)
	for number := range r.LineCount() {
		span := r.Line(number)
		line := string(r.Slice(span))
		text, _, _ := strings.Cut(strings.TrimSpace(line), " #")
		sign := strings.IndexAny(text, "=:")
		switch {
		case text == "" || text[0] == '#' || text[0] == ';':
			continue
		case text[0] == '[' && line[0] == '[':
			parts := func(r rune) bool { return strings.ContainsRune("[].: ", r) }
			section, key = below(root, strings.FieldsFunc(text, parts)...), nil
			continue
		case sign > 0 && (key == nil || line[0] != ' ' && line[0] != '\t'):
			key, text = below(section, strings.TrimSpace(text[:sign])), text[sign+1:]
		}
		for item := range strings.SplitSeq(text, ",") {
			if item = strings.TrimSpace(item); item != "" && key != nil {
				start := span.Start + strings.LastIndex(line, item)
				r.entries = append(r.entries, entry{key, item, source.Span{Start: start, End: start + len(item)}})
			}
		}
	}
}
