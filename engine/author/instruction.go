package author

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/source"
)

// InstructionAt returns the instruction that a selection means in a file of instructions for agents: the selection
// itself or, at a cursor, its list item or paragraph. A heading, code and what kelpie compiled are none.
func InstructionAt(file *source.File, selected source.Span) (source.Span, bool) {
	name := strings.ToLower(filepath.Base(file.Path))
	if !slices.Contains([]string{"agents.md", "claude.md", "claude.local.md"}, name) {
		return source.Span{}, false
	}
	lines := readLines(file)
	first := file.LineOf(selected.Start)
	if lines[first].compiled {
		return source.Span{}, false
	}
	// One word is where the cursor happens to be, as in Helix.
	if len(bytes.Fields(file.Slice(selected))) > 1 {
		return selected, true
	}
	if !lines[first].prose {
		return source.Span{}, false
	}
	for first > 0 && !lines[first].item && lines[first-1].prose {
		first--
	}
	// An item takes in those nested in it, and a paragraph the list that it leads into.
	last := first
	for last+1 < len(lines) && lines[last+1].prose {
		if next := lines[last+1]; next.item && lines[first].item && next.indent <= lines[first].indent {
			break
		}
		last++
	}
	return source.Span{Start: file.Line(first).Start, End: file.Line(last).End}, true
}

// A line is what one line of Markdown is.
type line struct {
	prose, item, compiled bool
	indent                int
}

func readLines(file *source.File) []line {
	lines, fence, compiled := make([]line, file.LineCount()), "", false
	for i := range lines {
		whole := string(file.Slice(file.Line(i)))
		text := strings.TrimLeft(whole, " \t")
		compiled = compiled || strings.HasPrefix(text, "<!-- kelpie:begin")
		lines[i] = line{compiled: compiled, indent: len(whole) - len(text)}
		switch {
		case compiled:
			compiled = !strings.HasPrefix(text, "<!-- kelpie:end")
		case fence != "":
			if strings.HasPrefix(text, fence) {
				fence = ""
			}
		case strings.HasPrefix(text, "```"), strings.HasPrefix(text, "~~~"):
			fence = text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
		case strings.Trim(text, "-=*_ \t") != "" && text[0] != '#' && !strings.HasPrefix(text, "<!--"):
			marker, _, _ := strings.Cut(text, " ")
			numbered := slices.Contains([]string{".", ")"}, strings.TrimLeft(marker, "0123456789"))
			lines[i].prose, lines[i].item = true, numbered || marker == "-" || marker == "*" || marker == "+"
		}
	}
	return lines
}
