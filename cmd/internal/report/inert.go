package report

import (
	"bytes"
	"io"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Inert returns a writer whose text GitHub Actions cannot take for a workflow
// command. Its runner obeys a line that starts with "::", even indented, and
// "##[" anywhere in a line; each gets a space before its last character.
// Several goroutines may write at once.
func Inert(out io.Writer) io.Writer { return &inert{out: out} }

type inert struct {
	out io.Writer

	lock    sync.Mutex // guards the rest
	partial []byte     // the start of a character, which is already written
	begun   bool       // the line holds more than blanks and one colon
	colon   bool       // it holds that colon
	hashes  int        // that it ends with
}

func (w *inert) Write(data []byte) (int, error) {
	w.lock.Lock()
	defer w.lock.Unlock()
	var safe bytes.Buffer
	safe.Grow(len(data))
	for _, next := range data {
		if w.completes(next) {
			safe.WriteByte(' ')
		}
		safe.WriteByte(next)
	}
	if _, err := w.out.Write(safe.Bytes()); err != nil {
		return 0, err
	}
	return len(data), nil
}

// completes reports whether one more byte would end the mark of a command.
func (w *inert) completes(next byte) bool {
	char := rune(next)
	if next >= utf8.RuneSelf {
		if w.partial = append(w.partial, next); !utf8.FullRune(w.partial) {
			return false
		}
		char, _ = utf8.DecodeRune(w.partial)
	}
	w.partial = w.partial[:0]
	marks := char == ':' && w.colon && !w.begun || char == '[' && w.hashes >= 2
	switch {
	case char == '\n' || char == '\r':
		w.begun, w.colon, w.hashes = false, false, 0
	case unicode.IsSpace(char):
		w.begun, w.hashes = w.begun || w.colon, 0
	case !unicode.IsGraphic(char): // the runner's comparison may pass over what is invisible
	case char == '#':
		w.begun, w.hashes = true, w.hashes+1
	default:
		w.begun, w.colon, w.hashes = w.begun || w.colon || char != ':', true, 0
	}
	return marks
}

// inertJSON hides "##[" behind an escape, which leaves each string's value as it is.
type inertJSON struct {
	out    io.Writer
	hashes int // that the text ends with
}

func (w *inertJSON) Write(data []byte) (int, error) {
	done := 0
	for at := 0; at < len(data); at++ {
		if w.hashes == 0 {
			next := bytes.IndexByte(data[at:], '#')
			if next < 0 {
				break
			}
			at += next
		}
		if data[at] == '[' && w.hashes >= 2 {
			if _, err := w.out.Write(append(data[done:at:at], `\u005b`...)); err != nil {
				return done, err
			}
			done = at + 1
		}
		if w.hashes++; data[at] != '#' {
			w.hashes = 0
		}
	}
	if _, err := w.out.Write(data[done:]); err != nil {
		return done, err
	}
	return len(data), nil
}
