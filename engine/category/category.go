// Package category says what a file is: generated, vendored, a test, an example or a script.
//
// It goes by the file's path, by the start of its text and by .gitattributes. A
// doubtful file is ordinary code, since a category only ever takes rules off it.
package category

import (
	"bytes"
	"io"
	"os"
	"sync"

	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

// headSize is how much of a text can bear on its categories.
const headSize = 8 << 10

// A Classifier knows one work tree's attributes. It is safe for concurrent use.
type Classifier struct {
	top        string
	read       func(path string) []byte
	attributes sync.Map // by folder
}

// New returns the classifier for the files below top. read gives the text of a
// .gitattributes file, or nil. It is OnDisk, unless another commit's are wanted.
func New(top string, read func(path string) []byte) *Classifier {
	return &Classifier{top: top, read: read}
}

// OnDisk reads a .gitattributes file as it is now.
func OnDisk(path string) []byte {
	const maxSize = 16 << 20
	text, _ := bounded.ReadFile(path, maxSize, "") // to git too, one that cannot be read says nothing
	return text
}

// Refresh forgets the attributes that were read.
func (c *Classifier) Refresh() { c.attributes.Clear() }

// Of returns a file's categories. Only the folders below root count, so that a
// project may itself lie in a folder of examples. A nil text is read from disk.
func (c *Classifier) Of(root, path string, text []byte) rules.Categories {
	if text == nil {
		text = Head(path)
	}
	name := fspath.Relative(root, path)
	is := byPath(name) | byText(name, bytes.TrimPrefix(text[:min(len(text), headSize)], []byte(source.BOM)))
	set, unset := c.Declared(path)
	return is&^unset | set
}

// Head returns the start of a regular file, or nil.
func Head(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, headSize))
	return head
}
