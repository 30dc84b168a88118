package agent

import (
	"slices"
	"strings"

	"kelpie/engine/toolcall"
)

const beginPatch = "*** Begin Patch"

func isPatch(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), beginPatch) }

// A filePatch is the part of an apply_patch text that is about one file.
type filePatch struct {
	verb, path, moveTo string
	body               []string
}

// parsePatch reads the patch format of OpenAI's models, whose paths are
// relative to dir. It gives one Write for each file that the patch leaves.
func parsePatch(text, dir string) []toolcall.Write {
	var files []filePatch
	for _, line := range splitLines(unixLines(text)) {
		marker, last := strings.TrimRight(line, " \t"), len(files)-1
		// Inside an update, a space in front makes the line context.
		if last < 0 || files[last].verb != "*** Update File" {
			marker = strings.TrimSpace(marker)
		}
		switch verb, path, _ := strings.Cut(marker, ": "); {
		case verb == "*** Add File", verb == "*** Update File", verb == "*** Delete File":
			files = append(files, filePatch{verb: verb, path: absolute(dir, strings.TrimSpace(path))})
		case last < 0, verb == "*** End Patch", verb == beginPatch:
		case verb == "*** Move to":
			files[last].moveTo = absolute(dir, strings.TrimSpace(path))
		default:
			files[last].body = append(files[last].body, line)
		}
	}
	var writes []toolcall.Write
	place := map[string]int{}
	for _, file := range files {
		write := file.write()
		if index, again := place[file.path]; again {
			writes[index] = then(writes[index], write)
			delete(place, file.path)
			place[write.Path] = index
		} else {
			place[write.Path] = len(writes)
			writes = append(writes, write)
		}
	}
	return writes
}

// then joins two writes to one file, so that the second sees the first's text.
func then(first, second toolcall.Write) toolcall.Write {
	if first.From != "" {
		second.From = first.From
	}
	if apply := second.Apply; apply != nil && first.Apply != nil {
		second.Apply = func(present []byte) ([]byte, bool) {
			between, ok := first.Apply(present)
			if !ok {
				return nil, false
			}
			return apply(between)
		}
	}
	return second
}

func (f filePatch) write() toolcall.Write {
	write := toolcall.Write{Path: f.path}
	switch f.verb {
	case "*** Delete File":
		write.Deleted = true
	case "*** Add File":
		write.Apply = func([]byte) ([]byte, bool) {
			text := []byte{}
			for _, line := range f.body {
				if added, ok := strings.CutPrefix(line, "+"); ok {
					text = append(append(text, added...), '\n')
				}
			}
			return text, true
		}
	default:
		if f.moveTo != "" && f.moveTo != f.path {
			write.From, write.Path = f.path, f.moveTo
		}
		write.Apply = func(present []byte) ([]byte, bool) {
			return asPlainText(present, func(text string) (string, bool) {
				return applyHunks(text, parseHunks(f.body))
			})
		}
	}
	return write
}

// A hunk replaces lines that it finds by their text, after its anchor line.
type hunk struct {
	anchor           string
	old, replacement []string
	atEnd            bool
}

func parseHunks(body []string) []hunk {
	hunks := []hunk{{}}
	for _, line := range body {
		h := &hunks[len(hunks)-1]
		switch {
		case strings.HasPrefix(line, "@@"):
			hunks = append(hunks, hunk{anchor: strings.TrimSpace(line[len("@@"):])})
		case strings.TrimSpace(line) == "*** End of File":
			h.atEnd = true
		case strings.HasPrefix(line, "+"):
			h.replacement = append(h.replacement, line[1:])
		case strings.HasPrefix(line, "-"):
			h.old = append(h.old, line[1:])
		default:
			context := strings.TrimPrefix(line, " ")
			h.old, h.replacement = append(h.old, context), append(h.replacement, context)
		}
	}
	return hunks
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// applyHunks applies hunks in order. One with no old lines adds to the end.
func applyHunks(text string, hunks []hunk) (string, bool) {
	lines := splitLines(text)
	index := newLineIndex(lines)
	var result, appended []string
	copied, cursor := 0, 0
	for _, h := range hunks {
		if h.anchor != "" {
			at := index.find([]string{h.anchor}, cursor)
			if at < 0 {
				return "", false
			}
			cursor = at + 1
		}
		if len(h.old) == 0 {
			appended = append(appended, h.replacement...)
			continue
		}
		at := index.locate(&h, cursor)
		if at < 0 {
			return "", false
		}
		result = append(append(result, lines[copied:at]...), h.replacement...)
		copied = at + len(h.old)
		cursor = copied
	}
	if result = slices.Concat(result, lines[copied:], appended); len(result) == 0 {
		return "", true
	}
	return strings.Join(result, "\n") + "\n", true
}

// A lineIndex finds runs of lines without reading the file again for each.
type lineIndex struct {
	lines, loose []string
	places       map[string][]int // of each loose line, in order
}

func newLineIndex(lines []string) lineIndex {
	index := lineIndex{lines: lines, loose: loosen(lines), places: map[string][]int{}}
	for number, line := range index.loose {
		index.places[line] = append(index.places[line], number)
	}
	return index
}

// locate finds a hunk's old lines. It drops a blank line that only set the
// hunk apart from the next.
func (x lineIndex) locate(h *hunk, from int) int {
	for {
		if end := len(x.lines) - len(h.old); h.atEnd && end >= from && x.find(h.old, end) >= 0 {
			return end
		}
		at, last := x.find(h.old, from), len(h.old)-1
		if at >= 0 || last == 0 || h.old[last] != "" {
			return at
		}
		h.old = trimBlank(h.old)
		h.replacement = trimBlank(h.replacement)
	}
}

// trimBlank drops blank lines from the end, but never the first line.
func trimBlank(lines []string) []string {
	for len(lines) > 1 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// find returns where want first stands at or after line from, or -1. An exact
// match wins over an earlier loose one.
func (x lineIndex) find(want []string, from int) int {
	loose, rarest := loosen(want), 0
	for i, line := range loose {
		if len(x.places[line]) < len(x.places[loose[rarest]]) {
			rarest = i
		}
	}
	places, found := x.places[loose[rarest]], -1
	first, _ := slices.BinarySearch(places, from+rarest)
	for _, place := range places[first:] {
		start, end := place-rarest, place-rarest+len(want)
		switch {
		case end > len(x.lines):
			return found
		case slices.Equal(x.lines[start:end], want):
			return start
		case found < 0 && slices.Equal(x.loose[start:end], loose):
			found = start
		}
	}
	return found
}

// loosen drops what agents forgive: outer space, and typographic quotes and dashes.
func loosen(lines []string) []string {
	loose := make([]string, len(lines))
	for i, line := range lines {
		loose[i] = strings.Map(func(r rune) rune {
			switch {
			case '‘' <= r && r <= '‛':
				return '\''
			case '“' <= r && r <= '‟':
				return '"'
			case '‐' <= r && r <= '―', r == '−':
				return '-'
			case r == '\u00a0':
				return ' '
			}
			return r
		}, strings.TrimSpace(line))
	}
	return loose
}
