package component

import (
	"slices"
	"testing"

	"kelpie/engine/source"
)

var examples = []struct {
	name, text string
	want       []string
}{
	{"a.vue", "<script>a</script>", []string{"JavaScript:a"}},
	{"a.VUE", source.BOM + "<SCRIPT\r\n  LANG=TS>\r\na\r\n</SCRIPT>", []string{"TypeScript:\r\na\r\n"}},
	{"a.vue", "<script lang=\"tsx\">a\n</script><script lang='tsx' setup>b</script>", []string{"Tsx:a\n+b"}},
	{"a.vue", "<script>a // c</script><script>b</script>", []string{"JavaScript:a // c", "JavaScript:b"}},
	{"a.vue", `<script lang="coffee">a</script><script lang="ts" src="./a.ts"></script>`, nil},
	{"a.vue", "<script>a", []string{"JavaScript:a"}},
	{"a.svelte", `<a on:click={() => b < c} title="<script>">it's</a><script type="module">a</script>`,
		[]string{"JavaScript:a"}},
	{"a.svelte", "<!-- <script>a</script> --><style>/* <script> */</style><scripts>b</scripts>", nil},
	{"a.astro", "\n---\r\na = `\n---\n<script>`\r\n---\r\n<script>b</script>",
		[]string{"TypeScript:\r\na = `\n---\n<script>`\r\n", "TypeScript:b"}},
	{"a.astro", "<p>\n---\na\n---\n</p>", nil},
}

func TestScripts(t *testing.T) {
	for _, e := range examples {
		var got []string
		for _, script := range Scripts(e.name, []byte(e.text)) {
			code := script.Language.Name
			for i, span := range script.Spans {
				code += string(":+"[min(i, 1)]) + e.text[span.Start:span.End]
			}
			got = append(got, code)
		}
		if !slices.Equal(got, e.want) {
			t.Errorf("%q\ngot %q, want %q", e.text, got, e.want)
		}
	}
}

func FuzzScripts(f *testing.F) {
	for _, e := range examples {
		f.Add(e.name, []byte(e.text))
	}
	f.Fuzz(func(t *testing.T, name string, text []byte) {
		end := 0
		for _, script := range Scripts(name, text) {
			for _, span := range script.Spans {
				if span.Start < end || span.End < span.Start || span.End > len(text) {
					t.Fatalf("%v is out of order", span)
				}
				end = span.End
			}
		}
	})
}
