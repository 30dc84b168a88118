package finder

import (
	"bytes"
	"fmt"
	"slices"
	"sort"

	"kelpie/engine/finding"
	"kelpie/engine/match/regex"
	"kelpie/engine/source"
	"kelpie/rules"
)

// A plain is a compiled rules.Plain.
type plain struct {
	rule                              *rules.Rule
	regex, except, lacks, from, until *regex.Search
}

func compilePlain(rule *rules.Rule) (_ *plain, faults []finding.Notice) {
	compile := func(written *rules.Text) *regex.Search {
		if written == nil {
			return nil
		}
		search, err := regex.CompileSearch(written.Value)
		if err != nil {
			faults = append(faults, finding.Notice{Place: written.Place, RuleID: rule.ID, Message: err.Error()})
		}
		return search
	}
	body := rule.Plain
	compiled := &plain{
		rule: rule, regex: compile(body.Regex), except: compile(body.Except), lacks: compile(body.Lacks),
		from: compile(body.From), until: compile(body.Until),
	}
	return compiled, faults
}

// A plainText is a file without its byte order mark, and with LF for each CRLF.
type plainText struct {
	*source.File
	file *source.File // as it is stored
	err  error
}

func readPlain(file *source.File, limit int) *plainText {
	text := &plainText{File: file, file: file, err: file.Searchable(limit)}
	if bytes.IndexByte(file.Text, '\r') >= 0 || bytes.HasPrefix(file.Text, []byte(source.BOM)) {
		text.File = source.New(file.Path, file.Plain())
	}
	return text
}

// stored converts a span of the plain text to one of the file.
func (t *plainText) stored(start, end int) source.Span {
	convert := func(offset int) int {
		if t.File == t.file {
			return offset
		}
		line := t.LineOf(offset)
		return t.file.Line(line).Start + offset - t.Line(line).Start
	}
	return source.Span{Start: convert(start), End: convert(end)}
}

// region returns the lines that the rule looks at, and false if there are none such.
func (p *plain) region(text *plainText) (region source.Span, ok bool) {
	first, end := 0, len(text.Text)
	if p.from != nil {
		starts := p.from.FindAll(text.Text)
		if starts == nil {
			return region, false
		}
		first = text.LineOf(starts[0][0])
		region.Start = text.Line(first).Start
	}
	if p.until != nil {
		for _, match := range p.until.FindAll(text.Text) {
			if line := text.LineOf(match[0]); line > first || p.from == nil {
				end = text.Line(line).Start
				break
			}
		}
	}
	if count := p.rule.Plain.FirstLines; count > 0 {
		end = min(end, text.Line(first+count).Start)
	}
	region.End = end
	return region, true
}

// Lines counts the lines of a text, the last of which need not end.
func Lines(text []byte) int {
	count := bytes.Count(text, []byte{'\n'})
	if len(text) > 0 && text[len(text)-1] != '\n' {
		count++
	}
	return count
}

func (p *plain) find(text *plainText) (findings []finding.Finding) {
	region, ok := p.region(text)
	within, limit := text.Slice(region), p.rule.Plain.MaxLines
	if !ok && p.lacks == nil || limit > 0 && Lines(within) <= limit ||
		p.lacks != nil && p.lacks.FindAll(within) != nil {
		return nil
	}
	if p.regex == nil {
		whole := worded(finding.Finding{Rule: p.rule, File: text.file, Unplaced: true})
		if text.file.Path == "" { // the caller may not know all of such a text
			whole.Span = text.stored(region.Start, region.End)
		}
		if limit > 0 {
			whole.Mark.Size = Lines(within)
			Explain(&whole, fmt.Sprintf("It has %d lines, and may have %d.", whole.Mark.Size, limit))
		} else if p.rule.Message == "" {
			Explain(&whole, fmt.Sprintf("Nothing in it matches `%s`.", p.rule.Plain.Lacks.Value))
		}
		return []finding.Finding{whole}
	}
	for _, match := range p.matches(within) {
		spanOf := func(group int) source.Span {
			return text.stored(region.Start+match[2*group], region.Start+match[2*group+1])
		}
		found := finding.Finding{Rule: p.rule, File: text.file, Span: spanOf(0)}
		for group, name := range p.regex.Groups {
			if name != "" && 2*group < len(match) && match[2*group] >= 0 {
				captured := finding.Variable{Name: name, Spans: []source.Span{spanOf(group)}}
				found.Variables = append(found.Variables, captured)
			}
		}
		for _, fix := range p.rule.Plain.Fixes {
			filled := string(source.WithLineEndsOf([]byte(fill(fix.Template.Value, &found)), text.file.Text))
			found.Fixes = append(found.Fixes, finding.Fix{Title: fix.Title, Span: found.Span, Text: filled})
		}
		findings = append(findings, worded(found))
	}
	return findings
}

// matches returns those that no exception spares.
func (p *plain) matches(text []byte) [][]int {
	matches := p.regex.FindAll(text)
	if matches == nil || p.except == nil {
		return matches
	}
	spared := p.except.FindAll(text)
	return slices.DeleteFunc(matches, func(match []int) bool {
		last := sort.Search(len(spared), func(i int) bool { return spared[i][0] > match[0] }) - 1
		return last >= 0 && match[1] <= spared[last][1]
	})
}
