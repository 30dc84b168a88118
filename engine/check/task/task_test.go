package task_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kelpie/engine/check/task"
	"kelpie/rules"
	"kelpie/rules/decode"
)

func TestUnaccompanied(t *testing.T) {
	const (
		plain  = "task: {when: src/**, require: [tests/**, src/*.test.js]}"
		paired = "task: {when: db/$NAME.up.sql, require: db/$NAME.down.sql}"
		deep   = "task: {when: src/**/$NAME.py, require: tests/**/test_$NAME.py}"
	)
	for _, test := range []struct {
		rule, changes string // - marks a deletion, and + somebody else's change
		want          []string
	}{
		{plain, "README.md", nil},
		{plain, "src/a.js src/b/c.js",
			[]string{"src/a.js and 1 other file changed, but tests/** or src/*.test.js did not."}},
		{plain, "src/a.js tests/a.js", nil},
		{plain, "src/a.test.js", nil},
		{plain, "src/a.js +tests/a.js", nil},
		{plain, "+src/a.js", nil},
		{plain, "-src/a.js -tests/a.js", nil},
		{plain, "src/a.js -tests/a.js", []string{"src/a.js changed, but tests/** or src/*.test.js did not."}},
		{plain + "\nignores: [src/gen/**]", "src/gen/a.js", nil},
		{"task: {require: NEWS}", "../elsewhere/a.js", nil},
		{paired, "db/1.up.sql db/2.up.sql db/1.down.sql", []string{"db/2.up.sql changed, but db/2.down.sql did not."}},
		{deep, "src/x/y/a.py tests/unit/test_a.py", nil},
		{deep, "src/a.py tests/test_ab.py", []string{"src/a.py changed, but tests/**/test_a.py did not."}},
		{"task: {when: $NAME.go, require: $NAME_test.go}", "p/a.go p/a_test.go q/a.go",
			[]string{"q/a.go changed, but q/a_test.go did not."}},
	} {
		root := filepath.FromSlash("/project")
		parsed, problems := decode.Rules([]byte(test.rule), rules.Origin{Root: root})
		if problems != nil {
			t.Fatal(problems)
		}
		var changes []task.Change
		for name := range strings.FieldsSeq(test.changes) {
			changes = append(changes, task.Change{
				Path: filepath.Join(root, strings.TrimLeft(name, "+-")), Deleted: name[0] == '-', Aside: name[0] == '+',
			})
		}
		var got []string
		for _, found := range task.Unaccompanied(parsed[0], changes) {
			got = append(got, found.Message)
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s on %s: %s", test.rule, test.changes, diff)
		}
	}
}

func TestFaultyTasksAreExplained(t *testing.T) {
	for rule, want := range map[string]string{
		"task: {when: a}":                              "asks for nothing",
		"task: {require: a, run: b}":                   "split the rule",
		"task: {when: $NAME.c, require: tests/**}":     "must hold $NAME once",
		"task: {when: '{$NAME,b}', require: $NAME.h}":  "outside any braces",
		"task: {when: $NAME.c, run: make}":             "give both",
		"task: {run: make, before: 'git add && stop'}": "more than one program",
	} {
		if _, problems := decode.Rules([]byte(rule), rules.Origin{}); len(problems) != 1 ||
			!strings.Contains(problems[0].Message, want) {
			t.Errorf("%s gave %v, want %q", rule, problems, want)
		}
	}
}
