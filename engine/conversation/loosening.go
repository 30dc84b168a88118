package conversation

import (
	"fmt"
	"slices"
	"strconv"

	"kelpie/engine/finding"
	"kelpie/engine/state"
	"kelpie/rules"
)

func isLoosening(found finding.Finding) bool {
	return found.Rule.InAccount() && found.Rule.Severity < rules.Error
}

// takeLoosenings takes the advice on what was loosened out of a result, and returns what the person has not heard.
func (c *Conversation) takeLoosenings(result *finding.Result) (untold []finding.Finding) {
	times := map[string]int{}
	result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool {
		if !isLoosening(found) {
			return false
		}
		topic := state.Digest(found.Rule.ID, found.Path(), found.Message)
		if found.File != nil {
			topic = state.Digest(topic, string(found.Text()))
		}
		if times[topic]++; c.tracker.State.FirstTime(topic + strconv.Itoa(times[topic])) {
			untold = append(untold, found)
		}
		return true
	})
	return untold
}

// folded gives one line to all that a rule says alike of one file, so that a rewritten file hides no other.
func folded(findings []finding.Finding) (lines []finding.Finding) {
	for len(findings) > 0 {
		first, count := findings[0], len(findings)
		findings = slices.DeleteFunc(findings, func(found finding.Finding) bool {
			return found.Rule == first.Rule && found.Path() == first.Path() && found.Message == first.Message
		})
		if more := count - len(findings) - 1; more > 0 {
			first.Message += fmt.Sprintf(" This file has %d more.", more)
		}
		lines = append(lines, first)
	}
	return lines
}
