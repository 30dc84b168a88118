package walk

import (
	"bytes"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"kelpie/engine/source"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

// An ignoreFile is the patterns of one file in gitignore's format, chained to
// the files that it overrides.
type ignoreFile struct {
	folder   string // what the patterns are relative to
	patterns []pattern
	weaker   *ignoreFile
}

type pattern struct {
	glob        string
	tail        string // what a match must end in, to spare most calls to doublestar
	negated     bool
	foldersOnly bool
	anchored    bool // matches the path from the folder, not the name alone
}

// maxIgnoreFile is the size past which git, too, passes over such a file.
const maxIgnoreFile = 100 << 20

// above returns the chain with the file at path on top, if there is one.
func (file *ignoreFile) above(folder, path string) *ignoreFile {
	text, err := bounded.ReadFile(path, maxIgnoreFile, "")
	if err != nil {
		return file // checking too much is the safe side
	}
	top := &ignoreFile{folder: folder, weaker: file}
	for line := range bytes.Lines(bytes.TrimPrefix(text, []byte(source.BOM))) {
		if parsed, ok := parsePattern(strings.TrimRight(string(line), "\r\n")); ok {
			top.patterns = append(top.patterns, parsed)
		}
	}
	return top
}

func parsePattern(line string) (p pattern, ok bool) {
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

// verdict reports whether the chain ignores a path, and whether it has a say.
func (file *ignoreFile) verdict(path, name string, isFolder bool) (ignored, decided bool) {
	for ; file != nil; file = file.weaker {
		for i := len(file.patterns) - 1; i >= 0; i-- {
			p, subject := &file.patterns[i], name
			if p.foldersOnly && !isFolder || !strings.HasSuffix(name, p.tail) {
				continue
			}
			if p.anchored {
				subject = fspath.Relative(file.folder, path)
			}
			if doublestar.MatchUnvalidated(p.glob, subject) {
				return !p.negated, true
			}
		}
	}
	return false, false
}
