package glob

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"kelpie/rules/fspath"
)

// An Ignore is the patterns of one file in gitignore's format, chained to the files that it overrides. Nil is the empty
// chain.
type Ignore struct {
	folder string // what the patterns are relative to
	lines  []ignoreLine
	weaker *Ignore
}

type ignoreLine struct {
	glob        string
	tail        string // what a match must end in, to spare most calls to doublestar
	negated     bool
	foldersOnly bool
	anchored    bool // matches the path from the folder, not the name alone
}

// With returns the chain with one more file on top, whose patterns are relative to folder.
func (chain *Ignore) With(folder, text string) *Ignore {
	top := &Ignore{folder: folder, weaker: chain}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if parsed, ok := parseIgnoreLine(strings.TrimRight(line, "\r\n")); ok {
			top.lines = append(top.lines, parsed)
		}
	}
	slices.Reverse(top.lines) // the last to match decides
	return top
}

func parseIgnoreLine(line string) (p ignoreLine, ok bool) {
	for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
		line = line[:len(line)-1]
	}
	if strings.HasPrefix(line, "#") {
		return p, false
	}
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.foldersOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	line = strings.TrimPrefix(line, "/")
	if strings.HasSuffix(line, "/**") {
		line += "/*" // everything inside, but not the folder itself
	}
	p.tail = line[strings.LastIndexAny(line, `*?]\/`)+1:]
	var glob strings.Builder
	for i := 0; i < len(line); i++ {
		if line[i] == '\\' && i+1 < len(line) {
			glob.WriteByte(line[i])
			i++
		} else if line[i] == '{' || line[i] == '}' { // plain characters to git
			glob.WriteByte('\\')
		}
		glob.WriteByte(line[i])
	}
	p.glob = glob.String()
	return p, line != "" && doublestar.ValidatePattern(p.glob)
}

// Verdict reports whether the chain ignores a path, whose last part is name, and whether it has a say. The folders
// above the path are the caller's to ask about.
func (chain *Ignore) Verdict(path, name string, isFolder bool) (ignored, decided bool) {
	for ; chain != nil; chain = chain.weaker {
		for i := range chain.lines {
			p, subject := &chain.lines[i], name
			if p.foldersOnly && !isFolder || !strings.HasSuffix(name, p.tail) {
				continue
			}
			if p.anchored {
				subject = fspath.Relative(chain.folder, path)
			}
			if doublestar.MatchUnvalidated(p.glob, subject) {
				return !p.negated, true
			}
		}
	}
	return false, false
}
