package walk

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kelpie/rules/fspath"

	"github.com/google/go-cmp/cmp"
)

func TestFilesAreThoseThatGitDoesNotIgnore(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	root := fspath.Real(t.TempDir())
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-C", root}, args...)...).Output()
		if err != nil {
			t.Fatal(args, err)
		}
		return string(out)
	}
	write := func(name, text string) {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	git("init", "-q")
	var all []string
	for _, folder := range []string{"", "a", "b", "a/a", "a/b", "b/a/b"} {
		for _, name := range []string{"x", "x.go", "y.js", "{x}", "#x", "!x", "é z"} {
			all = append(all, filepath.Join(folder, name))
			write(filepath.Join(folder, name), "")
		}
	}
	git("add", "x.go", "a/b/x", "b/a/b/{x}")
	write("b/a/.git/HEAD", "") // which makes no repository
	parts := []string{
		"a", "b", "x", "*", "**", "*.go", "?", "[ab]", "[!a]", "x*", "{x}", `\#x`, "#x", `\!x`, "*.{go,js}", "é z",
		"y.j?",
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	for range 150 {
		var files []string
		for _, folder := range []string{"", "a"} {
			var text string
			for range random.IntN(4) {
				text += pick("", "", "!") + pick("", "", "/") + pick(parts...)
				for range random.IntN(3) {
					text += "/" + pick(parts...)
				}
				text += pick("", "", "/", " ") + pick("\n", "\r\n")
			}
			write(filepath.Join(folder, ".gitignore"), text)
			files = append(files, text)
		}
		want := strings.FieldsFunc(git("ls-files", "-coz", "--exclude-standard"), func(r rune) bool { return r == 0 })
		entries, notices := Files(t.Context(), root, root)
		if !slices.IsSortedFunc(entries, Compare) || len(notices) > 0 {
			t.Fatalf("out of order, or notices: %v %v", entries, notices)
		}
		got := []string{}
		for _, entry := range entries {
			got = append(got, fspath.Relative(root, entry.Path))
		}
		slices.Sort(got)
		slices.Sort(want)
		filter := NewFilter(t.Context())
		for _, name := range all {
			if filter.Ignores(root, filepath.Join(root, name)) == slices.Contains(want, filepath.ToSlash(name)) {
				t.Fatalf("with %q, the filter is wrong about %s", files, name)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("with %q (-git +walk):\n%s", files, diff)
		}
	}
}
