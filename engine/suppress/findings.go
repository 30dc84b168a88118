package suppress

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

// The rules about directives themselves.
var (
	UnusedRule = &rules.Rule{
		ID:       "unused-suppression",
		Severity: rules.Hint,
		Message:  "This directive silences nothing.",
		Prompt:   "Delete the comment, or move it to the line above the code that it is for.",
	}
	UnexplainedRule = &rules.Rule{
		ID:       "unexplained-suppression",
		Severity: rules.Error,
		Message:  "A suppression must name its rule and give a reason.",
		Prompt: "Fix the code and delete the comment. If the rule really does not suit this line, write `" +
			Word + ": RULE-ID why it does not`.",
	}
)

// Unused is the finding for a directive that silenced nothing under a set of rules.
func (d Directive) Unused(file *source.File, language string, set *rules.Set) finding.Finding {
	found := d.breach(UnusedRule, file, language)
	found.Message = fmt.Sprintf("Unused '%s' directive.", d.Word)
	found.Fixes = []finding.Fix{{Span: d.Span, Harm: d.servesOthers(set)}}
	return found
}

// servesOthers says how the directive may be of use to another tool or to someone with other rules, if it may.
func (d Directive) servesOthers(set *rules.Set) string {
	if d.shared {
		return "the comment seems to hold another tool's directive too"
	}
	known := map[string]bool{}
	for _, off := range set.Inactive {
		known[off.Rule.ID] = true
		if by := off.ShadowedBy; by != nil && by.Origin.Scope != off.Rule.Origin.Scope && isPersonal(by) &&
			d.names(off.Rule) {
			return fmt.Sprintf("others may need the comment, since only you override %q", off.Rule.ID)
		}
	}
	for _, id := range d.IDs {
		if !known[id] && !slices.ContainsFunc(set.Rules, func(rule *rules.Rule) bool { return rule.ID == id }) {
			return fmt.Sprintf("others may need the comment, since %q is not among the rules loaded here", id)
		}
	}
	return ""
}

func isPersonal(rule *rules.Rule) bool {
	return rule.Origin.Scope == rules.ScopeLocal || rule.Origin.Scope == rules.ScopeGlobal || rule.Origin.OwnPack
}

// WithItsSpace widens the span of a directive that is to be deleted, so that it leaves no blank line or trailing space.
func WithItsSpace(file *source.File, span source.Span) source.Span {
	first, last := file.Line(file.LineOf(span.Start)), file.LineOf(span.End)
	before := bytes.TrimRight(file.Text[first.Start:span.Start], " \t")
	after := bytes.TrimSpace(file.Text[span.End:max(file.Line(last).End, span.End)])
	switch rest := string(bytes.TrimSpace(before)) + string(after); {
	case rest == "" || rest == "{}" && len(after) == 1 && isJSX(file.Path):
		return source.Span{Start: first.Start, End: file.Line(last + 1).Start}
	case len(after) == 0:
		return source.Span{Start: first.Start + len(before), End: file.Line(last).End}
	}
	return span
}

func isJSX(path string) bool {
	return strings.HasSuffix(path, ".jsx") || strings.HasSuffix(path, ".tsx")
}

// Unexplained returns a finding for each directive that lacks an id or a reason.
func Unexplained(directives []Directive, file *source.File, language string) (findings []finding.Finding) {
	for _, directive := range directives {
		if len(directive.IDs) == 0 || directive.Reason == "" {
			findings = append(findings, directive.breach(UnexplainedRule, file, language))
		}
	}
	return findings
}

func (d Directive) breach(rule *rules.Rule, file *source.File, language string) finding.Finding {
	return finding.Finding{
		Rule: rule, File: file, Span: d.Span, Language: language, Message: rule.Message, Prompt: rule.Prompt,
		Labels: []finding.Label{{Span: d.Span, Primary: true}},
	}
}
