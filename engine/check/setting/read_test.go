package setting

import (
	"slices"
	"strings"
	"testing"

	"kelpie/engine/source"
)

var oneListInEachFormat = map[string]string{
	"tool.toml":      "[lint]\nignore = [\"E1\", 'E2']\n",
	"tool.json":      "{\n// why\n\"lint\": {\"ignore\": [\"E1\", \"E2\",]}}\n",
	".tool":          "{\"lint\": {\"ignore\": [\"E1\", \"E2\"]}}\n",
	"tool.yml":       "lint:\n  ignore:\n    - E1\n    - 'E2'\n",
	"tool.cfg":       "[lint]\n; why\nignore = E1,\n  E2 # why\n",
	"tool.config.ts": "export default { lint: { 'ignore': [`E1`, \"E2\"] } };\n",
}

func TestEveryFormatReadsAlikeHoweverItIsSaved(t *testing.T) {
	for name, text := range oneListInEachFormat {
		for _, saved := range []string{text, source.BOM + strings.ReplaceAll(text, "\n", "\r\n")} {
			file := source.New("/project/"+name, []byte(saved))
			entries, err := read(file)
			var got []string
			for _, one := range entries {
				got = append(got, strings.Join(one.key, ".")+"="+one.value)
				if !strings.Contains(string(file.Slice(one.span)), one.value) {
					t.Errorf("%s: %s is placed at %q", name, one.value, file.Slice(one.span))
				}
			}
			if want := []string{"tool.lint.ignore=E1", "tool.lint.ignore=E2"}; err != nil || !slices.Equal(got, want) {
				t.Errorf("%s holding %q reads as %q, %v", name, saved, got, err)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range oneListInEachFormat {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name := range oneListInEachFormat {
			entries, _ := read(source.New("/project/"+name, []byte(text)))
			for _, one := range entries {
				if one.span.Start < 0 || one.span.Start > one.span.End || one.span.End > len(text) {
					t.Fatalf("%s: %q is placed at %v", name, one.value, one.span)
				}
			}
		}
	})
}
