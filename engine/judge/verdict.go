package judge

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

const (
	maxReason = 600
	maxQuoted = 200 // of an answer, in an error
	// minExcerpt is the shortest part of a line that can stand for the line.
	minExcerpt = 8
)

// A claim is a violation as the model states it.
type claim struct {
	Rule, File, Quote, Reason string
	Line                      int
}

// A violation is a claim that was found to be about a changed row of a piece.
type violation struct {
	Row    int    `json:"row"`
	Reason string `json:"reason"`
}

type question struct {
	piece *piece
	rule  *rules.Rule
}

// validate returns the claims of an answer that hold up, and the first fault in the rest.
func (c Call) validate(answer string) (verdicts map[question][]violation, fault error) {
	var parsed struct{ Violations []claim }
	text := strings.TrimSpace(answer)
	if fenced, ok := strings.CutPrefix(text, "```"); ok {
		text = strings.TrimSuffix(strings.TrimPrefix(fenced, "json"), "```")
	}
	if unmarshal([]byte(text), &parsed) != nil || parsed.Violations == nil {
		return nil, fmt.Errorf("the judge gave no verdict; it said %q", finding.Clip(answer, maxQuoted))
	}
	verdicts = map[question][]violation{}
	for _, next := range parsed.Violations {
		about, index, err := c.locate(next)
		fault = cmp.Or(fault, err)
		repeats := func(known violation) bool { return known.Row == index }
		// A claim about an unchanged line is about old code, which is not on trial.
		if err == nil && about.piece.rows[index].mark != ' ' && !slices.ContainsFunc(verdicts[about], repeats) {
			verdicts[about] = append(verdicts[about], violation{index, finding.Clip(next.Reason, maxReason)})
		}
	}
	return verdicts, fault
}

// locate finds the row that a claim quotes. Models miscount, so the line number
// only chooses among rows that read alike.
func (c Call) locate(of claim) (about question, index int, err error) {
	if !slices.ContainsFunc(c.rules(), func(rule *rules.Rule) bool { return rule.ID == of.Rule }) {
		return about, 0, fmt.Errorf("the judge named the rule %q, which it was not given",
			finding.Clip(of.Rule, maxQuoted))
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(of.Quote), "\n")
	quote, best := finding.Fold(firstLine), 0
	for _, next := range c.pieces {
		applies := slices.IndexFunc(next.rules, func(rule *rules.Rule) bool { return rule.ID == of.Rule })
		if applies < 0 || of.File != "" && of.File != next.Name {
			continue
		}
		for i, candidate := range next.rows {
			if score := candidate.fit(quote, of.Line); score > best {
				about, index, best = question{next, next.rules[applies]}, i, score
			}
		}
	}
	if best == 0 {
		err = fmt.Errorf("the judge quoted %q, which is not in the diff that %s applies to",
			finding.Clip(of.Quote, maxQuoted), of.Rule)
	}
	return about, index, err
}

// fit scores how well a row answers to a quote; zero is not at all.
func (r row) fit(quote string, line int) int {
	text := finding.Fold(r.text)
	if quote == "" || text != quote && (len(quote) < minExcerpt || !strings.Contains(text, quote)) {
		return 0
	}
	score := 1
	for _, better := range []bool{r.line == line, r.mark != ' ', text == quote, r.mark == '+'} { // weightiest first
		if score *= 2; better {
			score++
		}
	}
	return score
}

func (p *piece) findings(rule *rules.Rule, violations []violation) (findings []finding.Finding) {
	for _, next := range violations {
		if next.Row < 0 || next.Row >= len(p.rows) {
			continue // a damaged cache
		}
		at := p.rows[next.Row]
		found := finding.Finding{
			Rule: rule, File: p.file(), Unplaced: p.After == nil,
			Message: cmp.Or(next.Reason, rule.Message, rule.Prose.Text),
			Prompt:  cmp.Or(rule.Instruction(), rule.Prose.Text),
		}
		if p.After != nil {
			line := p.After.Line(at.line - 1)
			found.Span = source.Span{Start: line.End - len(bytes.TrimLeft(p.After.Slice(line), " \t")), End: line.End}
		}
		if at.mark == '-' {
			found.Span.End = found.Span.Start
			found.Message += "\nRemoved: " + finding.Clip(at.text, maxQuoted)
		}
		findings = append(findings, found)
	}
	return findings
}
