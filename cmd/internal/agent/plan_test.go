package agent

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"kelpie/engine/plan"
)

func describePlan(update *plan.Update) string {
	switch {
	case update == nil:
		return "nothing"
	case update.Unread:
		return "unread"
	case update.Whole:
		return fmt.Sprint("only ", update.Steps)
	}
	return fmt.Sprint(update.Steps)
}

func readQuery(query string) *plan.Update {
	args := object{map[string]gjson.Result{"query": {Str: query}}, &copilot.keys}
	return readTodoSQL("sql", args, args)
}

var queries = [][2]string{
	{"INSERT INTO todos (id, title) VALUES ('a', 'It''s; -- A'), (2, 'B')", "[{a It's; -- A open} {2 B open}]"},
	{"-- it's a plan\ninsert or replace into \"todos\"(status,title,id,description) values('done','A','a',f(1,2));",
		"[{a A done}]"},
	{"UPDATE todos SET status = 'done', updated_at = datetime('now') WHERE id = 'a'", "[{a  done}]"},
	{"UPDATE todos SET status='blocked' /* why */ WHERE id IN ('a','b'); SELECT 1", "[{a  blocked} {b  blocked}]"},
	{"UPDATE todos SET status = 'done'", "[{  done}]"},
	{"DELETE FROM todos WHERE id = 'a'", "[{a  dropped}]"},
	{"UPDATE todos SET description = 'more' WHERE title LIKE 'A%'", "nothing"},
	{"SELECT * FROM todos; INSERT INTO todo_deps SELECT id, 'a' FROM todos", "nothing"},
	{"CREATE TABLE IF NOT EXISTS todos (id TEXT); INSERT INTO notes VALUES ('update todos')", "nothing"},
	{"UPDATE todos SET status = 'done' WHERE status = 'in_progress'", "unread"},
	{"UPDATE todos SET status = 'done' WHERE id = 'a' OR id = 'b'", "unread"},
	{"UPDATE todos SET status = CASE id WHEN 'a' THEN 'done' END", "unread"},
	{"UPDATE OR IGNORE todos SET status = 'done'", "unread"},
	{"INSERT INTO todos VALUES ('a', 'A')", "unread"},
	{"INSERT OR IGNORE INTO todos (id, title) VALUES ('a', 'A')", "unread"},
	{"INSERT INTO todos (id, title) SELECT name, name FROM files", "unread"},
	{"WITH old AS (SELECT 1) DELETE FROM todos", "unread"},
	{"DROP TABLE IF EXISTS todos", "unread"},
}

func TestCopilotsPlanIsReadFromItsSQL(t *testing.T) {
	for _, test := range queries {
		if got := describePlan(readQuery(test[0])); got != test[1] {
			t.Errorf("%s: got %s, want %s", test[0], got, test[1])
		}
	}
}

func FuzzTodoSQL(f *testing.F) {
	for _, test := range queries {
		f.Add(test[0])
	}
	f.Fuzz(func(t *testing.T, query string) {
		if update := readQuery(query); update != nil && (update.Whole || update.Unread == (update.Steps != nil)) {
			t.Errorf("%+v", update)
		}
	})
}
