package script

import (
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"kelpie/engine/check/script/output"
	"kelpie/engine/finding"
	"kelpie/rules"
)

// finish hands on what the script printed beside its findings, under a warning if
// that counts old ones too. With no new finding to go with, only lines of a new
// shape are news, and they are only advice: they may be a package manager's chatter.
func (s *scriptRun) finish(result *finding.Result) {
	if s.rest == "" {
		return
	}
	isOwn := func(found finding.Finding) bool { return found.Rule.ID == s.ID }
	rest, older := s.rest, len(s.findings)
	for _, found := range result.Findings {
		if isOwn(found) {
			older--
		}
	}
	if first := slices.IndexFunc(result.Findings, isOwn); first >= 0 {
		if older > 0 {
			rest = "(This takes in " + finding.Plural(older, "older finding") + ", not shown.)\n" + rest
		}
		result.Findings[first].Output = finding.Clip(rest, maxMessage)
		return
	}
	isKnown := func(line string) bool { return slices.Contains(s.past.Rest, shapeOf(line)) }
	rest = strings.Join(slices.DeleteFunc(strings.Split(rest, "\n"), isKnown), "\n")
	if rest != "" && s.round.Compare && s.past.Rest != nil && s.earlier.Gaps == nil && !s.unverified {
		advice := scriptFinding(s.graded(rules.Info), nil, output.Report{Message: rest}, "")
		result.Findings = append(result.Findings, advice)
	}
}

// shapeOf is the same for "Found 1 error." and "Found 12 errors.".
func shapeOf(line string) uint32 {
	return uint32(xxh3.HashString(strings.Map(func(r rune) rune {
		if r == 's' || unicode.IsDigit(r) {
			return -1
		}
		return r
	}, line)))
}
