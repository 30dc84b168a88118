package manage

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/yamltext"
)

// A yamlFile is a file's lines, each with its ending, for changes that leave
// all other lines byte for byte.
type yamlFile struct {
	path   string
	lines  [][]byte
	marked bool
}

// openYAML takes a missing file for an empty one.
func openYAML(set *rules.Set, path string) (*yamlFile, error) {
	text, err := set.ReadSource(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !utf8.Valid(text) {
		return nil, fmt.Errorf("%s is not UTF-8; save it as UTF-8 and try again", path)
	}
	return newYAML(path, text), nil
}

func newYAML(path string, text []byte) *yamlFile {
	text, marked := bytes.CutPrefix(text, []byte(source.BOM))
	return &yamlFile{path, yamltext.Lines(text), marked}
}

func (f *yamlFile) bytes() []byte {
	if f.marked {
		return append([]byte(source.BOM), bytes.Join(f.lines, nil)...)
	}
	return bytes.Join(f.lines, nil)
}

// text returns some lines, each ending in a line feed.
func (f *yamlFile) text(start, end int) []byte {
	return endLines(bytes.Join(f.lines[start:end], nil), "\n")
}

func endLines(text []byte, ending string) (ended []byte) {
	lines := yamltext.Lines(text)
	for i, line := range lines {
		bare := bytes.TrimRight(line, "\r\n")
		if ended = append(ended, bare...); len(bare) < len(line) || i == len(lines)-1 { // Unicode's own separators stay
			ended = append(ended, ending...)
		}
	}
	return ended
}

// replace puts text, with the file's line endings, in the place of some lines.
func (f *yamlFile) replace(start, end int, text []byte) {
	ending := "\n"
	if len(f.lines) > 0 {
		ending = cmp.Or(string(f.lines[0][len(bytes.TrimRight(f.lines[0], "\r\n")):]), ending)
	}
	if start > 0 && !bytes.ContainsAny(f.lines[start-1], "\r\n") {
		f.lines[start-1] = endLines(f.lines[start-1], ending)
	}
	f.lines = slices.Replace(f.lines, start, end, yamltext.Lines(endLines(text, ending))...)
}

// roots parses the file, and leaves out empty documents.
func (f *yamlFile) roots() (roots []*yaml.Node, err error) {
	if roots, err = yamltext.Parse(f.bytes()); err != nil {
		return nil, fmt.Errorf("%s is left as it was, since it does not parse: %w", f.path, err)
	}
	return roots, nil
}

// document returns the extent of the document that holds a line, with its
// comments. A marker is a part of it only if the document starts on that line.
func (f *yamlFile) document(line int) (start, end int) {
	line = min(line, len(f.lines)-1)
	for start = line; start > 0 && !yamltext.MarksDocument(f.lines[start]) &&
		!yamltext.MarksDocument(f.lines[start-1]); {
		start--
	}
	for end = line + 1; end < len(f.lines) && !yamltext.MarksDocument(f.lines[end]); {
		end++
	}
	return start, end
}

// removeDocument takes one of the markers beside the document with it.
func (f *yamlFile) removeDocument(line int) {
	start, end := f.document(line)
	if end < len(f.lines) && bytes.HasPrefix(f.lines[end], []byte("...")) {
		end++
	}
	switch {
	case yamltext.MarksDocument(f.lines[start]):
	case start > 0:
		start--
	case end < len(f.lines) && len(bytes.TrimSpace(f.lines[end])) == len("---"):
		end++
	}
	f.replace(start, end, nil)
}

func (f *yamlFile) appendDocument(text []byte) {
	if len(f.lines) > 0 {
		text = append([]byte("---\n"), text...)
	}
	f.replace(len(f.lines), len(f.lines), text)
}

// edit lets change alter the value of a top-level key, which is null if absent.
// Only that key's lines are written anew.
func (f *yamlFile) edit(key string, change func(value *yaml.Node) error) error {
	roots, err := f.roots()
	if err != nil {
		return err
	}
	start, end := len(f.lines), len(f.lines)
	if len(roots) > 1 || len(roots) == 1 && roots[0].Kind != yaml.MappingNode {
		return fmt.Errorf("%s is left as it was, since it is not one mapping of settings", f.path)
	} else if len(roots) == 1 {
		start, end = f.section(roots[0], key)
	}
	var document yaml.Node
	if err := yaml.Unmarshal(f.text(start, end), &document); err != nil {
		return err
	}
	if document.Content == nil {
		document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{null()}}
	}
	before := yamltext.Encode(&document)
	value, err := child(document.Content[0], key)
	if err == nil {
		err = change(value)
	}
	if err != nil {
		return fmt.Errorf("%s is left as it was: %s: %w", f.path, key, err)
	}
	if !yamltext.IsNull(value) && !bytes.Equal(before, yamltext.Encode(&document)) {
		keepLineComments(&document)
		f.replace(start, end, yamltext.Encode(&document))
	}
	return nil
}

// section returns the lines to write anew for a key: its own, an empty extent
// where it can be added, or the whole document if its lines do not stand alone.
func (f *yamlFile) section(root *yaml.Node, key string) (start, end int) {
	first, last := f.document(root.Line - 1)
	if root.Style&yaml.FlowStyle != 0 || root.Column > 1 {
		return first, last
	}
	for i := 0; i < len(root.Content); i += 2 {
		if root.Content[i].Value == key {
			start = root.Content[i].Line - 1
			end = yamltext.BlockEnd(f.lines, start)
			if yaml.Unmarshal(f.text(start, end), new(yaml.Node)) != nil {
				return first, last
			}
			return start, end
		}
	}
	return last, last
}
