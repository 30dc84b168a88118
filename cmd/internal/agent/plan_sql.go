package agent

import (
	"slices"
	"strings"
	"unicode"

	"kelpie/engine/plan"
)

// readTodoSQL follows Copilot CLI, whose to-do list is the table todos of a SQLite database.
// It reads the statements that name their rows by id, or that change them all.
func readTodoSQL(_ string, args, _ object) *plan.Update {
	update := &plan.Update{}
	for _, statement := range splitSQL(args.at("query").Str) {
		steps, followed := statement.steps()
		if !followed {
			return &plan.Update{Unread: true}
		}
		update.Steps = append(update.Steps, steps...)
	}
	if update.Steps == nil {
		return nil
	}
	return update
}

// A statement is the tokens that are still to be read. A string keeps its opening
// quote, and all else is in lower case.
type statement []string

func splitSQL(query string) []statement {
	statements := []statement{nil}
	for query = strings.TrimSpace(query); query != ""; query = strings.TrimSpace(query) {
		var token string
		switch first := query[0]; {
		case first == ';':
			statements, query = append(statements, nil), query[1:]
			continue
		case strings.HasPrefix(query, "--"):
			_, query, _ = strings.Cut(query, "\n")
			continue
		case strings.HasPrefix(query, "/*"):
			_, query, _ = strings.Cut(query[2:], "*/")
			continue
		case first == '\'':
			token, query = cutQuoted(query)
			token = "'" + token
		case first == '"', first == '`':
			token, query = cutQuoted(query)
			token = strings.ToLower(token)
		default:
			end := max(1, len(query)-len(strings.TrimLeftFunc(query, isWordCharacter)))
			token, query = strings.ToLower(query[:end]), query[end:]
		}
		statements[len(statements)-1] = append(statements[len(statements)-1], token)
	}
	return statements
}

func isWordCharacter(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// cutQuoted reads from an opening quote to its closing one. Two together stand for one.
func cutQuoted(text string) (inside, rest string) {
	var parts []string
	quote := text[:1]
	for rest = text; strings.HasPrefix(rest, quote); {
		inside, rest, _ = strings.Cut(rest[1:], quote)
		parts = append(parts, inside)
	}
	return strings.Join(parts, quote), rest
}

// take consumes some words, if the statement goes on with them all.
func (s *statement) take(words ...string) bool {
	if len(*s) < len(words) || !slices.Equal((*s)[:len(words)], words) {
		return false
	}
	*s = (*s)[len(words):]
	return true
}

// items consumes a list parted by commas, up to a closing bracket or a WHERE of its own.
func (s *statement) items() []statement {
	items, depth := []statement{nil}, 0
	for ; len(*s) > 0 && (depth > 0 || (*s)[0] != ")" && (*s)[0] != "where"); *s = (*s)[1:] {
		switch token := (*s)[0]; {
		case token == "," && depth == 0:
			items = append(items, nil)
			continue
		case token == "(":
			depth++
		case token == ")":
			depth--
		}
		items[len(items)-1] = append(items[len(items)-1], (*s)[0])
	}
	return items
}

// bracketed consumes a list in brackets, or returns nil.
func (s *statement) bracketed() []statement {
	if s.take("(") {
		if items := s.items(); s.take(")") {
			return items
		}
	}
	return nil
}

// literal returns the statement's value, if it is one string or number.
func (s *statement) literal() (value string, ok bool) {
	if len(*s) != 1 {
		return "", false
	}
	value, quoted := strings.CutPrefix((*s)[0], "'")
	return value, value != "" && (quoted || strings.Trim(value, "0123456789") == "")
}

// set gives a step a column's value, and reports whether that is known or does not matter.
func set(step *plan.Step, column string, expression statement) bool {
	value, known := expression.literal()
	switch column {
	case "id":
		step.ID = value
	case "title":
		step.Text = value
	case "status":
		step.Status = plan.ParseStatus(value)
	default:
		return true
	}
	return known
}

func (s *statement) steps() (steps []plan.Step, followed bool) {
	switch {
	case s.take("insert", "into", "todos"), s.take("insert", "or", "replace", "into", "todos"),
		s.take("replace", "into", "todos"):
		return s.inserted()
	case s.take("update", "todos", "set"):
		var change plan.Step
		for _, item := range s.items() {
			if len(item) < 2 || item[0] == "id" || !set(&change, item[0], item[2:]) {
				return nil, false
			}
		}
		if change == (plan.Step{}) {
			return nil, true
		}
		return s.where(change)
	case s.take("delete", "from", "todos"):
		return s.where(plan.Step{Status: plan.Dropped})
	}
	for i := 1; i < len(*s); i++ {
		writes := slices.Contains([]string{"into", "update", "table", "exists"}, (*s)[i-1]) && (*s)[0] != "create" ||
			i > 1 && (*s)[i-2] == "delete" || (*s)[0] == "update" && i == 3
		if (*s)[i] == "todos" && writes {
			return nil, false
		}
	}
	return nil, true
}

func (s *statement) inserted() (steps []plan.Step, followed bool) {
	columns := s.bracketed()
	for more := s.take("values"); more; more = s.take(",") {
		step, values := plan.Step{Status: plan.Open}, s.bracketed()
		if len(values) != len(columns) {
			return nil, false
		}
		for i, column := range columns {
			if len(column) != 1 || !set(&step, column[0], values[i]) {
				return nil, false
			}
		}
		if steps = append(steps, step); step.ID == "" {
			return nil, false
		}
	}
	return steps, steps != nil && len(*s) == 0
}

// where makes a change to each row that the rest of the statement picks.
func (s *statement) where(change plan.Step) (steps []plan.Step, followed bool) {
	var ids []statement
	switch {
	case len(*s) == 0:
		return []plan.Step{change}, true
	case s.take("where", "id", "="):
		ids = s.items()
	case s.take("where", "id", "in"):
		ids = s.bracketed()
	}
	for _, id := range ids {
		if !set(&change, "id", id) {
			return nil, false
		}
		steps = append(steps, change)
	}
	return steps, ids != nil && len(*s) == 0
}
