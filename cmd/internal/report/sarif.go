package report

import (
	"bufio"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// sarif writes SARIF 2.1.0. Results come first, so only the rules are held back.
type sarif struct {
	Options
	index map[string]int // of each id in rules
	rules []object
}

type object = map[string]any

const sarifOpening = `{"version":"2.1.0","$schema":"https://json.schemastore.org/sarif-2.1.0.json",` +
	`"runs":[{"columnKind":"unicodeCodePoints","results":[`

func (s *sarif) add(out *bufio.Writer, found *finding.Finding) {
	if len(s.rules) == 0 {
		out.WriteString(sarifOpening + "\n")
	} else {
		out.WriteString(",\n")
	}
	result := object{
		"ruleId":    found.Rule.ID,
		"ruleIndex": s.describe(found.Rule),
		"level":     level(found.Rule.Severity, "note"),
		"message":   sarifMessage(cmp.Or(found.Message, found.Rule.ID)),
	}
	path, place := found.Path(), object{"startLine": 1}
	if found.File == nil {
		path = s.standIn(found.Rule)
	} else if !found.Unplaced {
		place = region(found.File, found.Span)
	}
	artifact := s.artifact(path)
	result["locations"] = []object{{"physicalLocation": object{"artifactLocation": artifact, "region": place}}}
	if found.File != nil && len(found.Fixes) > 0 {
		result["fixes"] = sarifFixes(found, artifact)
	}
	writeJSON(out, result)
}

// standIn picks a file of the repository for a finding that is about none, since
// GitHub refuses a whole log over one result without a location.
func (s *sarif) standIn(rule *rules.Rule) string {
	paths := []string{rule.Origin.File, filepath.Join(rule.Origin.Root, ".kelpie", "config.yml")}
	entries, _ := os.ReadDir(s.Top)
	for _, entry := range entries {
		if entry.Name() != ".git" {
			paths = append(paths, filepath.Join(s.Top, entry.Name()))
		}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && fspath.Within(s.Top, path) {
			return path
		}
	}
	return rule.Origin.File
}

func sarifFixes(found *finding.Finding, artifact object) (fixes []object) {
	for i, fix := range found.Fixes {
		if slices.Contains(found.Fixes[:i], fix) { // the schema wants them unique
			continue
		}
		replacement := object{
			"deletedRegion":   region(found.File, fix.Span),
			"insertedContent": object{"text": fix.Text},
		}
		fixes = append(fixes, object{
			"description":     sarifMessage(cmp.Or(fix.Title, "Fix "+found.Rule.ID)),
			"artifactChanges": []object{{"artifactLocation": artifact, "replacements": []object{replacement}}},
		})
	}
	return fixes
}

func (s *sarif) end(out *bufio.Writer, notices []finding.Notice) {
	if len(s.rules) == 0 {
		out.WriteString(sarifOpening)
	}
	notifications := []object{}
	for _, notice := range notices {
		level, message := "warning", sarifMessage(finding.Announce([]finding.Notice{notice}, s.Top))
		if notice.Fails() {
			level = "error"
		}
		notifications = append(notifications, object{"level": level, "message": message})
	}
	out.WriteString("\n" + `],"invocations":`)
	whole := !slices.ContainsFunc(notices, finding.Notice.Fails)
	writeJSON(out, []object{{"executionSuccessful": whole, "toolExecutionNotifications": notifications}})
	out.WriteString(`,"tool":`)
	driver := object{"name": "kelpie", "version": s.Version, "rules": append([]object{}, s.rules...)}
	writeJSON(out, object{"driver": driver})
	out.WriteString("}]}\n")
}

// describe returns a rule's index, listing the rule first if it is new.
func (s *sarif) describe(rule *rules.Rule) int {
	if index, known := s.index[rule.ID]; known {
		return index
	}
	described := object{
		"id":                   rule.ID,
		"shortDescription":     sarifMessage(cmp.Or(rule.Message, rule.ID)),
		"help":                 sarifMessage(cmp.Or(rule.Instruction(), rule.ID)),
		"defaultConfiguration": object{"level": level(rule.Severity, "note")},
	}
	if link, err := url.Parse(rule.URL); err == nil && link.IsAbs() {
		described["helpUri"] = link.String()
	}
	s.index[rule.ID], s.rules = len(s.rules), append(s.rules, described)
	return len(s.rules) - 1
}

func (s *sarif) artifact(path string) object {
	link := url.URL{Path: fspath.Relative(s.Top, path)}
	if filepath.IsAbs(link.Path) {
		link.Scheme, link.Path = "file", "/"+strings.TrimPrefix(link.Path, "/")
	}
	return object{"uri": link.String()}
}

func region(file *source.File, span source.Span) object {
	start, end := file.Position(span.Start), file.Position(span.End)
	return object{
		"startLine":   start.Line + 1,
		"startColumn": start.Column + 1,
		"endLine":     end.Line + 1,
		"endColumn":   end.Column + 1,
	}
}

// sarifMessage escapes what SARIF reads as a placeholder or an embedded link.
func sarifMessage(text string) object {
	for _, special := range [][2]string{{"{", "{{"}, {"}", "}}"}, {"[", `\[`}, {"]", `\]`}} {
		text = strings.ReplaceAll(text, special[0], special[1])
	}
	return object{"text": strings.TrimSpace(text)}
}

func writeJSON(out *bufio.Writer, value any) {
	_ = json.MarshalWrite(out, value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // Close reports it
}
