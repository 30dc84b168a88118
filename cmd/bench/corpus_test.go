//go:build unix

package bench

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// The code is Go's own library, which whoever builds kelpie has.
var goSource = sync.OnceValue(func() string {
	root, _ := exec.Command("go", "env", "GOROOT").Output()
	return filepath.Join(strings.TrimSpace(string(root)), "src")
})

func (w *workbench) library(name string) string {
	text, err := os.ReadFile(filepath.Join(goSource(), name))
	w.check(err)
	return string(text)
}

// writeFiles writes real files of up to 16 KB, a hundred to a folder, going
// round the library as often as it takes.
func (w *workbench) writeFiles(count int) {
	var texts []string
	w.check(fs.WalkDir(os.DirFS(goSource()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.Contains(name, "test") {
			return err
		}
		if info, err := entry.Info(); err == nil && info.Size() <= 16<<10 && len(texts) < count {
			texts = append(texts, w.library(name))
		}
		return nil
	}))
	for i := range count {
		w.write(fileName(i), fmt.Sprintf("%s// copy %d\n", texts[i%len(texts)], i))
	}
}

func fileName(i int) string { return fmt.Sprintf("code/%d/f%d.go", i/100, i) }

// violation breaks the first of the shapes.
func violation(n int) string { return fmt.Sprintf("\nfunc added%d() { println(%[1]d) }\n", n) }

// namingShapes is how many of the shapes name a word. The rest have no rare
// literal, so they make kelpie parse nearly every file.
const namingShapes = 4

// shapes are rules of the kinds that people write.
var shapes = []string{
	"rule: {pattern: 'println($$$A)'}\nfix: log.Println($$$A)",
	"rule: {pattern: 'panic($A)', not: {inside: {stopBy: end, kind: function_declaration, has: {field: name, regex: " +
		"'^(init|[Mm]ust)'}}}}",
	"rule: {kind: defer_statement, inside: {stopBy: end, kind: for_statement}}",
	"rule: {kind: comment, regex: '\\b(TODO|FIXME)\\b'}",
	"rule: {kind: parameter_list, has: {kind: parameter_declaration, nthChild: 7}}",
	"rule: {pattern: '$A == $A'}",
}

// writeRules writes count rules, one to a file, each with a test. Beyond the
// shapes, they ban calls that net/http makes, in four languages in turn.
func (w *workbench) writeRules(count int) {
	servers := w.library("net/http/internal/http2/server.go") + w.library("net/http/server.go")
	calls := regexp.MustCompile(`\b([a-z]+)\.([A-Z]\w+)\(`).FindAllStringSubmatch(servers, -1)
	seen := map[string]bool{}
	for i, next := 0, 0; i < count; i++ {
		language, body := "go", ""
		if i < len(shapes) {
			body = shapes[i]
		} else {
			for next < len(calls) && seen[calls[next][0]] {
				next++
			}
			owner, name := "pkg", fmt.Sprint("Call", i)
			if next < len(calls) {
				owner, name, seen[calls[next][0]] = calls[next][1], calls[next][2], true
			}
			language = []string{"go", "python", "typescript", "javascript"}[i%4]
			code := fmt.Sprintf("%s.%s(1)", owner, name)
			body = fmt.Sprintf("rule: {pattern: '%s.%s($$$A)'}", owner, name)
			if language == "go" {
				code, body = "func f() { "+code+" }", fmt.Sprintf("rule: {pattern: {context: 'func f() { "+
					"%s.%s($$$A) }', selector: call_expression}}", owner, name)
			}
			w.write(fmt.Sprintf("tests/r%d.yml", i), fmt.Sprintf("id: r%d\nvalid: [x]\ninvalid: ['%s']\n", i, code))
		}
		w.write(fmt.Sprintf("rules/r%d.yml", i),
			fmt.Sprintf("id: r%d\nlanguage: %s\nseverity: error\nmessage: This breaks convention %[1]d.\n"+
				"note: |\n  The team agreed on another way to do this, which is easier to test.\n  Use that.\n%[3]s\n",
				i,
				language, body))
	}
}
