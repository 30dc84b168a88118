package author

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules/fspath"
)

// maxUnsaved is how many bytes of a text without a file a prompt quotes.
const maxUnsaved = 16 << 10

// A Prompter words what the editor hands to an agent.
type Prompter struct {
	Dir     string // that the agent starts in
	Program string // how a shell there runs kelpie; empty for its name
	// Cells are those of a notebook, whose findings are placed by cell.
	Cells []*source.File
	// Untitled says that the text has no file, so the agent must be shown it.
	Untitled bool
}

// One asks for one finding to be fixed.
func (p Prompter) One(found *finding.Finding) string {
	return finding.Prompt(&p.placed([]finding.Finding{*found})[0], p.Dir) + p.untitledText(found.File)
}

// All asks for the findings of one file, of which there is at least one, to be fixed.
func (p Prompter) All(findings []finding.Finding) string {
	count, name := finding.Plural(len(findings), "rule violation"), fspath.Relative(p.Dir, findings[0].Path())
	if p.Untitled {
		return finding.Feedback("Fix "+count+" in the text below.", p.placed(findings), p.Dir) + "\n" +
			p.untitledText(findings[0].File)
	}
	lead, argument := fmt.Sprintf("Fix %s in %s.", count, finding.OneLine(name)), name
	if strings.HasPrefix(name, "-") {
		argument = "./" + name
	}
	return fmt.Sprintf("%s\n\n`%s check %s` lists every finding that is left, those not shown here too.\n",
		finding.Feedback(lead, p.placed(findings), p.Dir), p.program(), quote(argument))
}

// Rule asks for an instruction in a file to become a rule. guide says how a rule is written and tested.
func (p Prompter) Rule(file *source.File, instruction source.Span, guide string) string {
	text := fmt.Sprintf("Make this instruction, from %s:%d, a tested kelpie rule, so that it is enforced.\n\n%s\n\n",
		finding.OneLine(fspath.Relative(p.Dir, file.Path)), file.LineOf(instruction.Start)+1,
		finding.Fence("markdown", finding.Printable(string(file.Slice(instruction)))))
	if p.Program != "" {
		text += fmt.Sprintf("Where the commands below say `kelpie`, run `%s`.\n\n", p.program())
	}
	return text + guide
}

func (p Prompter) program() string { return quote(cmp.Or(p.Program, "kelpie")) }

func quote(word string) string {
	quoted, _ := shell.Quote(word, shell.LangBash) // it fails only for a NUL, which no path holds
	return quoted
}

// placed renames the findings' files to what an agent can find them by.
func (p Prompter) placed(findings []finding.Finding) []finding.Finding {
	findings = slices.Clone(findings)
	for i, found := range findings {
		name := found.File.Path
		if p.Untitled {
			name = "(text)"
		}
		if index := slices.Index(p.Cells, found.File); index >= 0 {
			name = filepath.Clean(name) + fmt.Sprintf(" (code cell %d)", index+1)
		}
		findings[i].File = source.New(name, found.File.Text)
	}
	return findings
}

func (p Prompter) untitledText(file *source.File) string {
	if !p.Untitled {
		return ""
	}
	code := string(file.Text)
	if p.Cells != nil {
		code = ""
		for i, cell := range p.Cells {
			code += fmt.Sprintf("# code cell %d\n%s\n", i+1, cell.Text)
		}
	}
	if code = finding.Printable(code); len(code) > maxUnsaved {
		return "\nThe text is in no file, and too long to show whole. Answer with the corrected lines.\n"
	}
	return "\nThe text is in no file, so answer with the corrected code:\n\n" +
		finding.Fence("", strings.TrimRight(code, "\n")) + "\n"
}
