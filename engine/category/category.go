// Package category says what a file is: generated, vendored, a test, an example or a script.
//
// It goes by the file's path, by the start of its text and by .gitattributes. A
// doubtful file is ordinary code, since a category only ever takes rules off it.
package category

import (
	"bytes"
	"sync"

	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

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
// project may itself lie in a folder of examples. source.Head is enough of its text.
func (c *Classifier) Of(root, path string, text []byte) rules.Categories {
	name := fspath.Relative(root, path)
	is := byPath(name) | byText(name, bytes.TrimPrefix(text[:min(len(text), source.HeadSize)], []byte(source.BOM)))
	set, unset := c.Declared(path)
	return is&^unset | set
}
