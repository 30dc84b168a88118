package command

import (
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/shell"
	"kelpie/rules/bounded"
)

// unknownStatement stands for what only running would tell, as it does for a word.
const unknownStatement = "$_"

// statementsOf returns what a database client would send, from the line and from the files that it names.
func (m *Matcher) statementsOf(command *shell.Command) []string {
	if command.Statements == nil && command.StatementFiles == nil {
		return nil
	}
	all, known := m.sent[command]
	if known {
		return all
	}
	for _, text := range command.Statements {
		all = append(all, splitStatements(text.Text)...)
	}
	for _, path := range command.StatementFiles {
		const maxRead = 1 << 20 // for all the files of a line
		text, err := bounded.ReadFile(path, max(maxRead-m.statementBytes, 0), "")
		if m.statementBytes += len(text); err != nil || !filepath.IsAbs(path) {
			text = []byte(unknownStatement)
		}
		all = append(all, splitStatements(string(text))...)
	}
	all = withoutRolledBack(all)
	remember(&m.sent, command, all)
	return all
}

// splitStatements gives each statement in lower case, with single spaces, and without comments or what its strings
// hold. Some clients end a statement at a line break, so each later line counts as the start of one too.
func splitStatements(text string) (statements []string) {
	var plain strings.Builder
	for text = strings.ToLower(strings.TrimPrefix(text, "\ufeff")); text != ""; {
		switch {
		case strings.HasPrefix(text, "--"):
			_, text, _ = strings.Cut(text, "\n")
			plain.WriteByte('\n')
		case strings.HasPrefix(text, "/*") && strings.Contains(text, "*/"):
			_, text, _ = strings.Cut(text, "*/")
			plain.WriteByte(' ')
		case text[0] == '\'' && strings.Contains(text[1:], "'"):
			_, text, _ = strings.Cut(text[1:], "'")
			plain.WriteString("''")
		default:
			plain.WriteByte(text[0])
			text = text[1:]
		}
	}
	for statement := range strings.SplitSeq(plain.String(), ";") {
		if words := strings.Fields(statement); len(words) > 0 {
			statements = append(statements, strings.Join(words, " "))
		}
		_, later, _ := strings.Cut(strings.TrimSpace(statement), "\n")
		for line := range strings.Lines(later) {
			if words := strings.Fields(line); len(words) > 0 {
				statements = append(statements, strings.Join(words, " "))
			}
		}
	}
	return statements
}

// withoutRolledBack drops the changes to rows that a transaction only tries out. Not every database can take back
// other changes.
func withoutRolledBack(statements []string) (kept []string) {
	begun := -1
	for _, statement := range statements {
		switch verb, _, _ := strings.Cut(statement, " "); {
		case verb == "begin" || statement == "start transaction":
			begun = len(kept)
		case statement == "rollback" && begun >= 0:
			kept, begun = kept[:begun], -1
		case !slices.Contains(strings.Fields("select insert update delete set where from and explain"), verb):
			begun = -1
		}
		kept = append(kept, statement)
	}
	return kept
}
