package finding

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"kelpie/rules/fspath"
)

const ellipsis = "…"

// maxQuoted is the most bytes of code that Prompt quotes.
const maxQuoted = 1200

// Prompt asks an agent to fix one finding. It stands alone: it gives the rule,
// the place, the code and the instruction. The path is shown from dir.
func Prompt(found *Finding, dir string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Fix this violation of the rule %s at %s.\n", found.Rule.ID, Where(found, dir))
	message, instruction := strings.TrimSpace(found.Message), strings.TrimSpace(found.Prompt)
	if message != "" && !strings.HasPrefix(instruction, message) {
		text.WriteString("\n" + message + "\n")
	}
	if code := found.Text(); len(code) > 0 {
		text.WriteString("\n" +
			Fence(strings.ToLower(found.Language), Clip(string(code[:min(len(code), maxQuoted+1)]), maxQuoted)) + "\n")
	}
	if instruction != "" {
		text.WriteString("\n" + instruction + "\n")
	}
	if len(found.Fixes) > 0 && found.Fixes[0].Harm == "" {
		text.WriteString("\nThe rule's own fix: " + DescribeFix(found, found.Fixes[0], maxQuoted) + "\n")
	}
	return text.String()
}

// FilePrompt asks an agent to fix the findings of one file, of which there is at least one.
func FilePrompt(findings []Finding, dir string) string {
	lead := fmt.Sprintf("Fix %s in %s.", Plural(len(findings), "rule violation"),
		OneLine(fspath.Relative(dir, findings[0].Path())))
	return Feedback(lead, findings, dir) + "\n"
}

// Fence makes text a Markdown code block that nothing in it can close.
func Fence(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + text + "\n" + fence
}

// Where gives a finding's place as path:line:column, counting from 1.
func Where(found *Finding, dir string) string {
	name := OneLine(fspath.Relative(dir, found.Path()))
	if found.File == nil || found.Unplaced {
		return name
	}
	at := found.File.Position(found.Span.Start)
	return name + ":" + strconv.Itoa(at.Line+1) + ":" + strconv.Itoa(at.Column+1)
}

// DescribeFix says what a fix does, quoting at most limit bytes of code.
func DescribeFix(found *Finding, fix Fix, limit int) string {
	what := "it"
	if old := found.File.Slice(fix.Span); fix.Span != found.Span {
		what = "`" + Clip(string(old[:min(len(old), limit+1)]), limit) + "`"
	}
	if strings.TrimSpace(fix.Text) == "" {
		return "delete " + what
	}
	return "replace " + what + " with `" + Clip(fix.Text, limit) + "`"
}

// Clip trims text, makes it Printable and cuts it to about limit bytes.
func Clip(text string, limit int) string {
	text = strings.TrimSpace(text)
	if text = Printable(text[:min(len(text), limit+1)]); len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + ellipsis
	}
	return text
}

// Printable keeps users' text from steering a terminal: it drops carriage
// returns and replaces every other control character but tab and newline.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return -1
		case r != '\n' && r != '\t' &&
			(unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// OneLine is Printable for a name, which must not begin a line of its own.
func OneLine(text string) string { return strings.ReplaceAll(Printable(text), "\n", `\n`) }

// Fold trims text, and makes each run of white space in it one space.
func Fold(text string) string { return strings.Join(strings.Fields(text), " ") }

// Plural counts a noun whose plural takes an s.
func Plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(count) + " " + noun + "s"
}

// Announce words notices for the person, with paths shown from dir.
func Announce(notices []Notice, dir string) string {
	lines := make([]string, len(notices))
	for i, notice := range notices {
		notice.Place.File = OneLine(fspath.Relative(dir, notice.Place.File))
		lines[i] = "kelpie: " + indent(Printable(notice.Error()), "  ")
	}
	return strings.Join(lines, "\n")
}

func indent(text, margin string) string { return strings.ReplaceAll(text, "\n", "\n"+margin) }
