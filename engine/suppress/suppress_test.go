package suppress

import (
	"strings"
	"testing"
	"unicode"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// FuzzRead holds directives to lying in the text, with ids that are single words of it.
func FuzzRead(f *testing.F) {
	f.Add("x // kelpie-ignore: a, b why\r\n/* ast-grep-ignore:a*/\n<a>\n{/* kelpie-ignore */}\n</a>")
	f.Add(source.BOM + "// bully-disable-next-line a,b -- why\n\nx // noqa // bully-disable-line: a")
	f.Fuzz(func(t *testing.T, text string) {
		file := source.New("a.js", []byte(text))
		tree, err := syntax.Parse(syntax.ForFile(file.Path, nil), file.Text)
		if err != nil {
			return
		}
		for _, directive := range Read(file, tree) {
			comment := string(file.Slice(directive.Span))
			if !Mentioned(file.Text) || !strings.Contains(comment, directive.Word) || len(directive.lines) == 0 {
				t.Fatalf("%+v is read from %q", directive, comment)
			}
			for _, id := range directive.IDs {
				if id == "" || !strings.Contains(comment, id) || strings.ContainsFunc(id, unicode.IsSpace) {
					t.Fatalf("the id %q is read from %q", id, comment)
				}
			}
		}
	})
}
