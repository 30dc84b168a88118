package track

import (
	"bytes"
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// A sketch is kept in place of a secret file's text: a short hash of each line. That
// is enough to tell which lines of a later text were there, and too little to read one back.
const sketchWidth = 3

func lineHash(line []byte) [sketchWidth]byte {
	return [sketchWidth]byte(binary.BigEndian.AppendUint64(nil, xxh3.Hash(bytes.TrimRight(line, "\r\n"))))
}

func sketchOf(text []byte) (sketch []byte) {
	for line := range bytes.Lines(text) {
		hash := lineHash(line)
		sketch = append(sketch, hash[:]...)
	}
	return sketch
}

// fillIn returns the sketched text as far as a later one still has its lines. The rest are blank.
func fillIn(sketch, later []byte) []byte {
	lines, text := map[[sketchWidth]byte][]byte{}, []byte{}
	for line := range bytes.Lines(later) {
		lines[lineHash(line)] = bytes.TrimSuffix(line, []byte{'\n'})
	}
	for ; len(sketch) >= sketchWidth; sketch = sketch[sketchWidth:] {
		text = append(append(text, lines[[sketchWidth]byte(sketch)]...), '\n')
	}
	return text
}
