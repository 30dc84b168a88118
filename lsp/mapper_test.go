package lsp

import (
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"kelpie/engine/source"
)

var encodings = []protocol.PositionEncodingKind{
	protocol.PositionEncodingKindUTF8, protocol.PositionEncodingKindUTF16, protocol.PositionEncodingKindUTF32,
}

// positions is the protocol's definition, a character at a time: the position
// of every offset at which a cursor can stand.
func positions(text string, encoding protocol.PositionEncodingKind) map[int]protocol.Position {
	var at protocol.Position
	all := map[int]protocol.Position{0: at}
	for offset, r := range text {
		switch {
		case strings.HasPrefix(text[offset:], "\r\n"):
			continue
		case r == '\n' || r == '\r':
			at = protocol.Position{Line: at.Line + 1}
		case encoding == protocol.PositionEncodingKindUTF8:
			at.Character += uint32(utf8.RuneLen(r))
		case encoding == protocol.PositionEncodingKindUTF16:
			at.Character += uint32(utf16.RuneLen(r))
		default:
			at.Character++
		}
		all[offset+utf8.RuneLen(r)] = at
	}
	return all
}

func FuzzMapper(f *testing.F) {
	for _, text := range []string{
		"", "a\nb", "é🚀 x\r\ny\rz\r", "\r\r\n\n\r", source.BOM + "a\n",
		"x\n" + strings.Repeat("aé🚀", 200) + "\r\nb",
	} {
		f.Add(text, uint32(0), uint32(2))
		f.Add(text, uint32(1), uint32(1<<31))
	}
	f.Fuzz(func(t *testing.T, text string, line, character uint32) {
		text = strings.ToValidUTF8(text, "\ufffd")
		for _, encoding := range encodings {
			m, want := newMapper(source.New("", []byte(text)), encoding), positions(text, encoding)
			for offset, at := range want {
				if got := m.position(offset); got != at {
					t.Fatalf("%s: position(%d) = %v, want %v", encoding, offset, got, at)
				}
				if got := m.offset(at); got != offset {
					t.Fatalf("%s: offset(%v) = %d, want %d", encoding, at, got, offset)
				}
			}
			offset := m.offset(protocol.Position{Line: line, Character: character})
			if _, ok := want[offset]; !ok {
				t.Fatalf("%s: %d:%d is offset %d, where no cursor can stand", encoding, line, character, offset)
			}
		}
	})
}

func TestMarkOnDiskIsNoCharacter(t *testing.T) {
	m := newDiskMapper(source.New("", []byte(source.BOM+"ab")), protocol.PositionEncodingKindUTF16)
	if got, want := m.rangeOf(source.Span{Start: 0, End: 4}), between(0, 0, 0, 1); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
