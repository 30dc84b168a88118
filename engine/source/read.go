package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"kelpie/rules/bounded"
)

// Read loads a file of at most limit bytes. Its error gives a reason, without
// the path, and wraps fs.ErrNotExist for a missing file.
func Read(path string, limit int) (*File, error) {
	text, err := bounded.ReadFile(path, limit, "limits.sourceFile")
	if err != nil {
		return nil, err
	}
	return New(path, text), nil
}

// HeadSize is enough of a file to tell what it is: its shebang, a generator's header, or that it is binary.
const HeadSize = 8 << 10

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
	head, _ := io.ReadAll(io.LimitReader(file, HeadSize))
	return head
}

// Checkable says why the file is not text that a rule can judge, or returns nil.
func (f *File) Checkable(limit int) error {
	if err := f.Searchable(limit); err != nil || utf8.Valid(f.Text) {
		return err
	}
	line := 1
	for text := range bytes.Lines(f.Text) {
		if !utf8.Valid(text) {
			break
		}
		line++
	}
	return fmt.Errorf("line %d is not UTF-8; save the file as UTF-8", line)
}

// Searchable is Checkable for a rule on plain text, which stray bytes do not hinder.
func (f *File) Searchable(limit int) error {
	switch {
	case len(f.Text) > limit:
		return bounded.TooLarge(limit, "limits.sourceFile")
	case f.isUTF16():
		return errors.New("it is UTF-16; save it as UTF-8")
	case f.IsBinary():
		return errors.New("it is binary; list it in .ignore if it is not source code")
	case bytes.IndexByte(f.Text, '\n') < 0 && bytes.IndexByte(bytes.TrimSpace(f.Text), '\r') >= 0:
		return errors.New("its lines end in CR alone, which grammars read as one line; save it with LF or CRLF")
	}
	return nil
}

func (f *File) isUTF16() bool {
	return bytes.HasPrefix(f.Text, []byte("\xff\xfe")) || bytes.HasPrefix(f.Text, []byte("\xfe\xff"))
}

// IsBinary reports whether there is a file, and it is no text in any encoding.
func (f *File) IsBinary() bool {
	return f != nil && !f.isUTF16() && bytes.IndexByte(f.Text[:min(len(f.Text), binaryProbe)], 0) >= 0
}

// binaryProbe is how far git looks for the NUL that marks a binary file.
const binaryProbe = 8000
