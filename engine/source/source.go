// Package source holds the text of a file and finds places in it.
//
// A File never changes, so any goroutine may read it. Offsets count bytes from
// the start of the file as it is stored, byte order mark included.
package source

import (
	"bytes"
	"slices"
	"sort"
	"sync"
	"unicode/utf8"
)

// BOM is the byte order mark that some editors put before UTF-8 text.
const BOM = "\xef\xbb\xbf"

// A File is a text and the absolute path that it has, or would have if saved.
type File struct {
	Path string
	Text []byte

	index      sync.Once
	lineStarts []int32

	longLines  sync.Once
	characters []int32 // how many begin before each multiple of stride
}

// stride bounds the bytes counted for one column, however long its line.
const stride = 1024

// New wraps text, which the caller must not change afterwards.
func New(path string, text []byte) *File { return &File{Path: path, Text: text} }

// A Span is the bytes from Start up to, but not including, End.
type Span struct{ Start, End int }

// Slice returns the text of a span.
func (f *File) Slice(span Span) []byte { return f.Text[span.Start:span.End] }

// A Position counts lines and characters from 0. Lines end at "\n", and a byte
// order mark is not a character.
type Position struct{ Line, Column int }

// Position converts an offset.
func (f *File) Position(offset int) Position {
	line := f.LineOf(offset)
	start := min(f.Line(line).Start, offset)
	if offset-start <= stride {
		return Position{line, countCharacters(f.Text[start:offset])}
	}
	return Position{line, f.charactersBefore(offset) - f.charactersBefore(start)}
}

func (f *File) charactersBefore(offset int) int {
	f.longLines.Do(func() {
		f.characters = []int32{0}
		for block := range slices.Chunk(f.Text, stride) {
			f.characters = append(f.characters, f.characters[len(f.characters)-1]+int32(countCharacters(block)))
		}
	})
	return int(f.characters[offset/stride]) + countCharacters(f.Text[offset-offset%stride:offset])
}

// countCharacters counts first bytes, so text may begin or end mid-character.
func countCharacters(text []byte) (count int) {
	for _, b := range text {
		if utf8.RuneStart(b) {
			count++
		}
	}
	return count
}

// Widen grows a span to the ends of its lines, but by no more than reach bytes
// on either side, and never into the middle of a character.
func (f *File) Widen(span Span, reach int) Span {
	start := max(min(f.Line(f.LineOf(span.Start)).Start, span.Start), span.Start-reach)
	end := min(max(f.Line(f.LineOf(span.End)).End, span.End), span.End+reach)
	for start < span.Start && !utf8.RuneStart(f.Text[start]) {
		start++
	}
	for end > span.End && end < len(f.Text) && !utf8.RuneStart(f.Text[end]) {
		end--
	}
	return Span{start, end}
}

// Offset converts a position, clamped to its line and to the file.
func (f *File) Offset(at Position) int {
	line := f.Line(at.Line)
	offset := line.Start
	for column := 0; column < at.Column && offset < line.End; column++ {
		_, size := utf8.DecodeRune(f.Text[offset:])
		offset += size
	}
	return offset
}

// LineOf returns the number, from 0, of the line that holds offset.
func (f *File) LineOf(offset int) int {
	starts := f.starts()
	return sort.Search(len(starts), func(i int) bool { return int(starts[i]) > offset }) - 1
}

// LineCount is one more than the number of line ends.
func (f *File) LineCount() int { return len(f.starts()) }

// Line returns a line's span without its line end or a byte order mark. A
// line past the last is the empty span at the end of the file.
func (f *File) Line(number int) Span {
	starts, number := f.starts(), max(number, 0)
	if number >= len(starts) {
		return Span{len(f.Text), len(f.Text)}
	}
	line := Span{int(starts[number]), len(f.Text)}
	if number+1 < len(starts) {
		line.End = int(starts[number+1]) - 1
		if line.End > line.Start && f.Text[line.End-1] == '\r' {
			line.End--
		}
	}
	if number == 0 && bytes.HasPrefix(f.Text, []byte(BOM)) {
		line.Start = len(BOM)
	}
	return line
}

// LineEnd returns "\r\n" if the first line ends so, and otherwise "\n".
func (f *File) LineEnd() string {
	if end := bytes.IndexByte(f.Text, '\n'); end > 0 && f.Text[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func (f *File) starts() []int32 {
	f.index.Do(func() {
		f.lineStarts = make([]int32, 1, bytes.Count(f.Text, []byte{'\n'})+1)
		for offset := 0; ; {
			length := bytes.IndexByte(f.Text[offset:], '\n') + 1
			if length == 0 {
				return
			}
			offset += length
			f.lineStarts = append(f.lineStarts, int32(offset))
		}
	})
	return f.lineStarts
}

// Plain returns the text without a byte order mark, and with LF for each CRLF.
func (f *File) Plain() []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(f.Text, []byte(BOM)), []byte("\r\n"), []byte("\n"))
}
