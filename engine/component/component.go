// Package component finds the scripts of Vue, Svelte and Astro components.
//
// Their markup is not HTML, since it holds expressions, so no grammar reads it.
// A script's offsets are those of the component's file.
package component

import (
	"bytes"
	"path/filepath"
	"strings"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// Is reports whether a file is a component, by its name.
func Is(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".vue", ".svelte", ".astro":
		return true
	}
	return false
}

// Languages lists those that a script can have.
func Languages() []*syntax.Language {
	return []*syntax.Language{named("js"), named("ts"), named("tsx")}
}

func named(lang string) *syntax.Language {
	language, _ := syntax.Named(lang) // all are in every build
	return language
}

// A Script is code with one scope. Parse it with syntax.Parse(Language, text, Spans...).
type Script struct {
	Language *syntax.Language
	Spans    []source.Span
}

// Holding returns the span in which a piece of the script's code starts.
func (s Script) Holding(code source.Span) source.Span {
	for _, span := range s.Spans {
		if code.Start <= span.End {
			return span
		}
	}
	return source.Span{}
}

// Scripts returns a component's scripts, in order.
func Scripts(path string, text []byte) (scripts []Script) {
	framework := strings.ToLower(filepath.Ext(path))
	add := func(language *syntax.Language, span source.Span) {
		// Vue's and Svelte's second script sees the imports of the first.
		if last := len(scripts) - 1; last >= 0 && framework != ".astro" && scripts[last].Language == language &&
			endsStatement(text[:scripts[last].Spans[len(scripts[last].Spans)-1].End]) {
			scripts[last].Spans = append(scripts[last].Spans, span)
		} else if language != nil && span.Start < span.End {
			scripts = append(scripts, Script{language, []source.Span{span}})
		}
	}
	at, usual := 0, "js"
	if framework == ".astro" {
		var code source.Span
		code, at = frontMatter(text)
		usual = "ts"
		add(named(usual), code)
	}
	for {
		next := bytes.IndexByte(text[at:], '<')
		if next < 0 {
			return scripts
		}
		at += next
		if bytes.HasPrefix(text[at:], []byte("<!--")) {
			at = min(find(text, at, "-->")+1, len(text))
			continue
		}
		var open tag
		if open, at = readTag(text, at); !open.selfClosing && (open.name == "script" || open.name == "style") {
			body := source.Span{Start: at, End: find(text, at, "</"+open.name)}
			if at = body.End; open.name == "script" {
				add(open.language(usual), body)
			}
		}
	}
}

// endsStatement reports whether more code can follow text without running into it.
func endsStatement(text []byte) bool {
	text = bytes.TrimRight(text, " \t")
	return bytes.HasSuffix(text, []byte("\n"))
}

// find returns where the next marker starts, in any letter case, or else the end of text.
func find(text []byte, from int, marker string) int {
	for ; ; from++ {
		next := bytes.IndexByte(text[from:], marker[0])
		if next < 0 {
			return len(text)
		}
		if from += next; bytes.EqualFold(text[from:min(from+len(marker), len(text))], []byte(marker)) {
			return from
		}
	}
}

// frontMatter returns the code between Astro's fences, and where the markup starts.
func frontMatter(text []byte) (code source.Span, markup int) {
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(text, source.BOM+" \t\r\n"), []byte("---"))
	if !ok {
		return code, 0
	}
	code.Start = len(text) - len(rest)
	code.End = code.Start
	inTemplate := false // a template string may hold a line of dashes
	for line := range bytes.Lines(rest) {
		if code.End > code.Start && string(bytes.TrimSpace(line)) == "---" {
			if !inTemplate || !bytes.Contains(text[code.End+len(line):], []byte("\n---")) {
				break
			}
		}
		inTemplate = inTemplate != (bytes.Count(line, []byte("`"))%2 == 1)
		code.End += len(line)
	}
	return code, code.End
}

type tag struct {
	name, lang, mediaType string
	selfClosing           bool
}

// readTag reads the tag that may start at a <, and returns where it ends.
func readTag(text []byte, at int) (t tag, end int) {
	word := func(stops string) string {
		start := at
		for at < len(text) && text[at] > ' ' && strings.IndexByte(stops, text[at]) < 0 {
			at++
		}
		return string(text[start:at])
	}
	at++
	// A capital starts another component, such as <Script>.
	if t.name = word("/><"); t.name == "SCRIPT" || t.name == "STYLE" {
		t.name = strings.ToLower(t.name)
	}
	if t.name == "" || t.name[0]|0x20 < 'a' || t.name[0]|0x20 > 'z' {
		return tag{}, at
	}
	for key := ""; at < len(text) && text[at] != '>' && text[at] != '<'; {
		var value string
		switch c := text[at]; {
		case c <= ' ' || c == '=' || c == '/':
			t.selfClosing, at = c == '/', at+1
			continue
		case (c == '"' || c == '\'') && bytes.HasSuffix(bytes.TrimRight(text[:at], " "), []byte("=")):
			closing := find(text, at+1, string(c))
			value, at = string(text[at+1:closing]), min(closing+1, len(text))
		case c == '{':
			at = pastBraces(text, at)
		default:
			value = word("=><")
		}
		switch t.selfClosing = strings.HasSuffix(value, "/") && text[at-1] == '/'; key {
		case "lang":
			t.lang = strings.ToLower(value)
		case "type":
			t.mediaType = strings.ToLower(value)
		}
		key = strings.ToLower(value)
	}
	if at < len(text) && text[at] == '>' {
		at++
	}
	return t, at
}

// pastBraces returns the end of the expression that starts at a brace, or else of the brace.
func pastBraces(text []byte, at int) int {
	const longest = 4096
	depth := 0
	for i, c := range text[at:min(at+longest, len(text))] {
		switch c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return at + i + 1
			}
		}
	}
	return at + 1
}

// language is nil for data, such as JSON, and for a language that only compiles to JavaScript.
func (t tag) language(usual string) *syntax.Language {
	switch {
	case t.lang == "js", t.lang == "jsx", t.lang == "javascript", t.lang == "ts", t.lang == "tsx",
		t.lang == "typescript":
		return named(t.lang)
	case t.lang != "":
		return nil
	case strings.HasSuffix(t.mediaType, "typescript"):
		return named("ts")
	case t.mediaType == "", t.mediaType == "module", strings.HasSuffix(t.mediaType, "javascript"):
		return named(usual)
	}
	return nil
}
