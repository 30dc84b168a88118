package source

import (
	"bytes"

	"github.com/aymanbagabas/go-udiff"
)

// ChangedLines returns the edits, of whole lines and in order, that turn before
// into after. Only what lies between the first and last change is compared.
func ChangedLines(before, after []byte) []udiff.Edit {
	head := 0
	for line := range bytes.Lines(before) {
		if !bytes.HasPrefix(after[head:], line) || line[len(line)-1] != '\n' {
			break
		}
		head += len(line)
	}
	before, after = before[head:], after[head:]
	for len(before) > 0 {
		last := before[bytes.LastIndexByte(before[:len(before)-1], '\n')+1:]
		rest, same := bytes.CutSuffix(after, last)
		if !same || len(rest) > 0 && rest[len(rest)-1] != '\n' {
			break
		}
		before, after = before[:len(before)-len(last)], rest
	}
	edits := udiff.Lines(string(before), string(after))
	for i := range edits {
		edits[i].Start += head
		edits[i].End += head
	}
	return edits
}
