package lsp

import (
	"bytes"
	"slices"
	"sync"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"kelpie/engine/source"
)

// A mapper converts between the byte offsets of one UTF-8 text and the
// protocol's positions. Nothing else in this package counts columns.
//
// Lines end at "\n", "\r\n" or a lone "\r". A byte order mark that the editor
// sent is a character like any other; one read from disk is not, since the
// editor will hide it.
type mapper struct {
	*source.File
	encoding protocol.PositionEncodingKind
	lines    []int32 // where each line starts

	measure sync.Once
	strides []int32 // the units before each multiple of stride
}

// stride bounds the bytes counted for one position, so that many findings on
// one very long line cost no more than on short ones.
const stride = 256

// newMapper maps a text that the editor sent.
func newMapper(file *source.File, encoding protocol.PositionEncodingKind) *mapper {
	lines := make([]int32, 1, bytes.Count(file.Text, []byte{'\n'})+1)
	for _, end := range []byte{'\n', '\r'} {
		for at := 0; ; {
			length := bytes.IndexByte(file.Text[at:], end) + 1
			if length == 0 {
				break
			}
			if at += length; end == '\n' || at == len(file.Text) || file.Text[at] != '\n' {
				lines = append(lines, int32(at))
			}
		}
	}
	slices.Sort(lines)
	return &mapper{File: file, encoding: encoding, lines: lines}
}

// newDiskMapper maps a file that the editor has not opened.
func newDiskMapper(file *source.File, encoding protocol.PositionEncodingKind) *mapper {
	m := newMapper(file, encoding)
	m.lines[0] = int32(file.Line(0).Start)
	return m
}

// width is how many units a byte adds: a character's first byte counts for all of it.
func (m *mapper) width(b byte) int {
	switch {
	case m.encoding == protocol.PositionEncodingKindUTF8:
		return 1
	case !utf8.RuneStart(b):
		return 0
	case b >= 0xf0 && m.encoding == protocol.PositionEncodingKindUTF16:
		return 2
	}
	return 1
}

func (m *mapper) units(start, end int) (count int) {
	for _, b := range m.Text[start:end] {
		count += m.width(b)
	}
	return count
}

func (m *mapper) unitsBefore(offset int) int {
	m.measure.Do(func() {
		m.strides = make([]int32, len(m.Text)/stride+1)
		for i := 1; i < len(m.strides); i++ {
			m.strides[i] = m.strides[i-1] + int32(m.units((i-1)*stride, i*stride))
		}
	})
	return int(m.strides[offset/stride]) + m.units(offset-offset%stride, offset)
}

// line returns a line without its end. Past the last it is the end of the text.
func (m *mapper) line(number int) source.Span {
	if number >= len(m.lines) {
		return source.Span{Start: len(m.Text), End: len(m.Text)}
	}
	line := source.Span{Start: int(m.lines[number]), End: len(m.Text)}
	if number+1 < len(m.lines) {
		line.End = int(m.lines[number+1]) - 1
		if line.End > line.Start && m.Text[line.End-1] == '\r' {
			line.End--
		}
	}
	return line
}

// position converts an offset. One inside a "\r\n" is the end of its line.
func (m *mapper) position(offset int) protocol.Position {
	offset = max(offset, int(m.lines[0]))
	number, starts := slices.BinarySearch(m.lines, int32(offset))
	if !starts {
		number--
	}
	line := m.line(number)
	if offset = min(offset, line.End); offset-line.Start > stride {
		units := m.unitsBefore(offset) - m.unitsBefore(line.Start)
		return protocol.Position{Line: uint32(number), Character: uint32(units)}
	}
	return protocol.Position{Line: uint32(number), Character: uint32(m.units(line.Start, offset))}
}

// offset converts a position. As the protocol asks, one past the end of its
// line is that end; one inside a character is the character's start.
func (m *mapper) offset(at protocol.Position) int {
	line := m.line(int(at.Line))
	for offset, left := line.Start, int(at.Character); offset < line.End; offset++ {
		if left -= m.width(m.Text[offset]); left < 0 {
			for offset > line.Start && !utf8.RuneStart(m.Text[offset]) {
				offset--
			}
			return offset
		}
	}
	return line.End
}

func (m *mapper) rangeOf(span source.Span) protocol.Range {
	return protocol.Range{Start: m.position(span.Start), End: m.position(span.End)}
}

func (m *mapper) spanOf(r protocol.Range) source.Span {
	start, end := m.offset(r.Start), m.offset(r.End)
	return source.Span{Start: min(start, end), End: max(start, end)}
}

// replace returns the mapper of the text with span replaced.
func (m *mapper) replace(span source.Span, text string) *mapper {
	edited := slices.Concat(m.Text[:span.Start], []byte(text), m.Text[span.End:])
	return newMapper(source.New(m.Path, edited), m.encoding)
}
