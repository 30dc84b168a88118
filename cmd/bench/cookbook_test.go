//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// screen is a TypeScript file of about 200 lines, which uses names that the cookbook's rules look up.
func screen() string {
	text := "import { money } from \"./lib/money\";\n\nconst port = process.env.PORT;\n"
	for i := range 40 {
		text += fmt.Sprintf("\nexport function row%d(total: number) {\n  const label = t(\"key%[1]d\");\n"+
			"  return label + money(total);\n}\n", i)
	}
	return text
}

func (w *workbench) writeCookbook(files int) {
	w.check(os.RemoveAll(filepath.Join(w.dir, "sgconfig.yml")))
	w.check(os.CopyFS(filepath.Join(w.dir, ".kelpie"), os.DirFS("../../examples/cookbook/.kelpie")))
	keys := make([]string, 500)
	for i := range keys {
		keys[i] = fmt.Sprintf("  \"key%d\": \"Text %[1]d\"", i)
	}
	w.write("locales/en.json", "{\n"+strings.Join(keys, ",\n")+"\n}\n")
	w.write(".env.example", "PORT=\n")
	w.write("src/lib/money.ts", "export const money = String;\n")
	w.write("src/screen.ts", screen())
	for i := range files {
		w.write(fmt.Sprintf("src/%d/f%d.ts", i/100, i), fmt.Sprintf("export const label = t(\"key%d\");\n", i%100))
	}
}

// replace makes one edit as Claude Code does, and returns what the hook after it says.
func (w *workbench) replace(label, name, old, with string) string {
	before := w.read(name)
	call := map[string]any{"tool_name": "Edit", "tool_input": map[string]any{
		"file_path": filepath.Join(w.dir, name), "old_string": old, "new_string": with,
	}}
	w.hook("before-edit", "PreToolUse", call)
	w.write(name, strings.Replace(before, old, with, 1))
	call["tool_response"] = map[string]any{"originalFile": before}
	return w.hook(label, "PostToolUse", call)
}

// BenchmarkCookbook has every rule of the cookbook in force.
func BenchmarkCookbook(b *testing.B) {
	sizes(b, "files", []int{5000, 50_000}, func(b *testing.B, count int) {
		w := newWorkbench(b, 0)
		w.writeCookbook(count)
		w.commit()
		w.hook("", "SessionStart", nil)
		commit := map[string]any{"tool_name": "Bash", "tool_input": map[string]any{"command": "git commit -m Save"}}
		for round := 0; round%5 != 0 || w.Loop(); round++ {
			w.want(w.replace("after-edit", "src/screen.ts", "(total);", "(total); // TODO"), "todo-has-ticket")
			w.replace("after-edit", "src/screen.ts", " // TODO", "")
			w.want(w.replace("after-new-name", "src/screen.ts", `"key7"`, `"lost"`), "translation-keys-exist")
			w.replace("after-new-name", "src/screen.ts", `"lost"`, `"key7"`)
			w.want(w.hook("before-commit", "PreToolUse", commit), "conventional-commits")
			if round%5 == 0 {
				w.want(w.replace("after-unlisting", ".env.example", "PORT=", "HOST="), "env-is-documented")
				w.replace("", ".env.example", "HOST=", "PORT=")
			}
		}
		w.report()
	})
}
