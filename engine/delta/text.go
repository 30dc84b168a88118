package delta

import (
	"slices"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

// MarkText marks a finding in plain text, or about a whole file. A match is often
// one word, so its line counts too: a TODO that goes excuses no other.
func MarkText(found *finding.Finding) {
	if found.Unplaced {
		found.Mark.Print = hash(0, nil)
		return
	}
	file, code := found.File, found.Span
	code.End = min(code.End, code.Start+maxCode)
	line, matched := linesOf(file, code), hash(0, appendTokens(nil, file.Slice(code)))
	mark := finding.Mark{Code: line, Scope: matched, Line: hash(0, appendTokens(nil, file.Slice(line)))}
	onwards := source.Span{Start: code.Start, End: max(line.End, code.End)}
	mark.Gist = hash(matched, appendTokens(nil, file.Slice(onwards)))
	if mark.Print = hash(matched, appendTokens(nil, file.Slice(line))); found.Rule.Action != rules.NoAction {
		mark.Print = matched // which no edit of its line makes a new secret
	} else if code.End-code.Start >= (line.End-line.Start)/2 {
		mark.Scope = 0 // it is most of its line, so an edit changes the match itself
	}
	found.Mark = mark
}

// MarkName marks a finding about a name, which is the same however the code round it changes, and never another name.
func MarkName(found *finding.Finding, name string) {
	MarkText(found)
	sum := hash(0, []byte(name))
	found.Mark.Print, found.Mark.Scope, found.Mark.Gist = sum, sum, sum
	if !found.Unplaced {
		found.Mark.Line = hash(sum, appendTokens(nil, found.File.Slice(found.Mark.Code)))
	}
}

// outgrown leaves new the findings about a size that is greater than it ever was.
func (p *pairing) outgrown() {
	largest := map[key]int{}
	for _, old := range p.old {
		if old.Mark.Size > 0 {
			largest[old.key(old.path)] = max(largest[old.key(old.path)], old.Mark.Size)
		}
	}
	p.now = slices.DeleteFunc(p.now, func(now party) bool {
		size, known := largest[now.key(now.path)]
		return known && now.Mark.Size > size
	})
}
