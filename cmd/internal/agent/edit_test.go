package agent

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"kelpie/engine/source"
	"kelpie/rules/seeded"
)

const misfit = "(does not fit)"

func proposed(text []byte, ok bool) string {
	if !ok {
		return misfit
	}
	return string(text)
}

func clineArgs(text string) object { return object{gjson.Parse(text).Map(), &cline.keys} }

func TestAnEditGivesTheProposedText(t *testing.T) {
	tests := []struct{ name, args, present, want string }{
		{"a whole file", `{"file_text":"new"}`, "old", "new"},
		{"an emptied file", `{"content":""}`, "old", ""},
		{"the first match", `{"old_string":"a","new_string":"b"}`, "a a", "b a"},
		{"every match", `{"oldString":"a","newString":"b","replaceAll":true}`, "a a", "b b"},
		{"a deletion", `{"old_str":"a ","new_str":""}`, "a b", "b"},
		{"several edits", `{"edits":[{"oldText":"a","newText":"x"},{"oldText":"b","newText":"y"}]}`, "a b", "x y"},
		{"a new file", `{"old_string":"","new_string":"a"}`, "", "a"},
		{"no old text for an old file", `{"old_string":"","new_string":"a"}`, "b", misfit},
		{"a line put in", `{"new_text":"x","insert_line":"2"}`, "a\nb\n", "a\nx\nb\n"},
		{"a line put in past the end", `{"new_text":"x","insert_line":9}`, "a\n", misfit},
		{"absent text", `{"old_string":"c","new_string":"d"}`, "a\nb\n", misfit},
		{"arguments that say nothing", `{}`, "", misfit},
		{"LF edits of a CRLF file", `{"old_string":"a\nb","new_string":"a\nx\nb"}`,
			source.BOM + "a\r\nb\r\n", source.BOM + "a\r\nx\r\nb\r\n"},
		{"other indentation and quotes", `{"old_string":"f(\"a\")\ng()","new_string":"h()"}`,
			"  f(“a”)\n  g()\nz\n", "h()\nz\n"},
	}
	for _, test := range tests {
		if got := proposed(applyEdit(clineArgs(test.args), []byte(test.present))); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestANotebookEditChangesOneCell(t *testing.T) {
	const notebook = `{"cells":[{"cell_type":"code","id":"a","source":["1"]},` +
		`{"cell_type":"markdown","source":"2"}],"nbformat":4}`
	for args, want := range map[string]string{
		`"cell_id":"a"`:                         `[["code","x"],["markdown","2"]]`,
		`"cell_id":"cell-1","cell_type":"code"`: `[["code",["1"]],["code","x"]]`,
		`"cell_id":"a","edit_mode":"insert"`:    `[["code",["1"]],["code","x"],["markdown","2"]]`,
		`"edit_mode":"insert"`:                  `[["code","x"],["code",["1"]],["markdown","2"]]`,
		`"cell_id":"a","edit_mode":"delete"`:    `[["markdown","2"]]`,
		`"cell_id":"b"`:                         misfit,
		`"cell_id":"cell-2"`:                    misfit,
	} {
		text, ok := applyEdit(clineArgs(`{"notebook_path":"n.ipynb","new_source":"x",`+args+`}`), []byte(notebook))
		if got := proposed([]byte(gjson.GetBytes(text, "cells.#.[cell_type,source]").Raw), ok); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

func patched(body, present string) string {
	writes := parsePatch("*** Begin Patch\n"+body+"*** End Patch\n", "/p")
	if len(writes) != 1 {
		return fmt.Sprintf("(%d writes)", len(writes))
	}
	return proposed(writes[0].Apply([]byte(present)))
}

func TestAPatchGivesTheProposedText(t *testing.T) {
	const update = "*** Update File: a\n"
	tests := []struct{ name, body, present, want string }{
		{"a new file", "*** Add File: a\n+x\n+\n+y\n", "old", "x\n\ny\n"},
		{"a header as content", "*** Add File: a\n+*** Delete File: b\n", "", "*** Delete File: b\n"},
		{"a header as context", update + " *** Delete File: b\n+x\n", "*** Delete File: b\n",
			"*** Delete File: b\nx\n"},
		{"an anchor", update + "@@ def g():\n-  a\n+  b\n",
			"def f():\n  a\ndef g():\n  a\n", "def f():\n  a\ndef g():\n  b\n"},
		{"two anchors", update + "@@ B\n@@ f\n-a\n+b\n", "f\na\nB\na\nf\na\n", "f\na\nB\na\nf\nb\n"},
		{"hunks in order", update + "@@\n-a\n+x\n@@\n-a\n+y\n", "a\nb\na\n", "x\nb\ny\n"},
		{"the end of the file", update + "@@\n-a\n+b\n*** End of File\n", "a\na\n", "a\nb\n"},
		{"only additions", update + "@@\n+z\n", "a", "a\nz\n"},
		{"an exact match before a loose one", update + "-a\n+b\n", " a\na\n", " a\nb\n"},
		{"a loose match", update + "-s = 'x'\n+b\n", "\ts = ‘x’ \n", "b\n"},
		{"a blank line after a hunk", update + "-a\n+b\n\n", "a\nc\n", "b\nc\n"},
		{"a CRLF file", update + " a\n-b\n+c\n", source.BOM + "a\r\nb\r\n", source.BOM + "a\r\nc\r\n"},
		{"a CRLF patch", "*** Update File: a\r\n-b\r\n+c\r\n", "b\n", "c\n"},
		{"one file twice", update + "-a\n+b\n" + update + "-b\n+c\n", "a\n", "c\n"},
		{"a file deleted and made again", "*** Delete File: a\n*** Add File: a\n+x\n", "a\n", "x\n"},
		{"absent lines", update + "-z\n+y\n", "a\n", misfit},
		{"an absent anchor", update + "@@ z\n-a\n", "a\n", misfit},
	}
	for _, test := range tests {
		if got := patched(test.body, test.present); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAPatchOfAnyRunOfLinesApplies(t *testing.T) {
	line := rapid.StringMatching(`[ \t]?[a-z*@+-]{0,4}`)
	seeded.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(line, 1, 12).Draw(t, "lines")
		for i := range lines {
			lines[i] += fmt.Sprintln(i) // so that the run stands in one place only
		}
		start := rapid.IntRange(0, len(lines)-1).Draw(t, "start")
		end := rapid.IntRange(start+1, len(lines)).Draw(t, "end")
		added := line.Draw(t, "added") + "\n"
		got := patched("*** Update File: a\n@@\n-"+strings.Join(lines[start:end], "-")+"+"+added,
			strings.Join(lines, ""))
		if want := strings.Join(slices.Replace(lines, start, end, added), ""); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func FuzzPatch(f *testing.F) {
	f.Add("*** Update File: a\n*** Move to: b\n@@ x\n y\n-z\n+w\n\n*** End of File\n"+
		"*** Add File: c\n+d\n*** Delete File: e\n", "x\ny\nz\n")
	f.Fuzz(func(t *testing.T, patch, present string) {
		for _, write := range parsePatch(patch, "/p") {
			if write.Deleted != (write.Apply == nil) {
				t.Fatalf("%+v", write)
			}
			if write.Deleted {
				continue
			}
			if first := proposed(write.Apply([]byte(present))); proposed(write.Apply([]byte(present))) != first {
				t.Fatal("applying a patch changed it")
			}
		}
	})
}
