package author

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kelpie/engine"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules/decode"
)

// A Suggestion is a word that may stand at the cursor.
type Suggestion struct {
	Word   string
	Key    bool // it is followed by a colon
	Detail string
}

// Complete returns what may stand at an offset in a file that project owns, and
// the span of the word that a suggestion would replace.
func Complete(project *engine.Project, file *source.File, offset int) (source.Span, []Suggestion) {
	text := string(file.Text)
	inWord := func(r rune) bool { return r == '_' || 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' }
	word := source.Span{
		Start: len(strings.TrimRightFunc(text[:offset], inWord)),
		End:   len(text) - len(strings.TrimLeftFunc(text[offset:], inWord)),
	}
	at := locate(strings.TrimPrefix(text[:word.Start], source.BOM))
	definition := map[role]string{
		ruleFile: "ruleFile", testFile: "test", configFile: "config", astGrepFile: "sgconfig",
	}[roleOf(project, file.Path)]
	if at.inText || definition == "" {
		return word, nil
	}
	whole := schema{gjson.ParseBytes(decode.Schema())}
	keys, shapes := at.keys(), whole.choices(whole.Get("definitions."+definition))
	for _, key := range keys {
		shapes = whole.below(shapes, key)
	}
	var all []Suggestion
	add := func(next Suggestion) {
		if !slices.ContainsFunc(all, func(s Suggestion) bool { return s.Word == next.Word }) {
			all = append(all, next)
		}
	}
	if len(keys) > 0 && len(shapes) > 0 {
		for _, name := range grammarWords(keys[len(keys)-1], text, offset) {
			add(Suggestion{Word: name})
		}
	}
	for _, shape := range shapes {
		for _, choice := range append(shape.Get("enum").Array(), shape.Get("examples").Array()...) {
			add(Suggestion{Word: choice.String()})
		}
		for key, property := range shape.Get("properties").ForEach {
			if key.Exists() && !at.wantsValue {
				add(Suggestion{key.Str, true, property.Get("description").Str})
			}
		}
	}
	return word, all
}

// grammarWords returns the values of a key that only the grammars know.
func grammarWords(key, text string, offset int) (words []string) {
	if key == "language" || key == "hostLanguage" || key == "injected" {
		for _, language := range syntax.Languages() {
			words = append(words, language.Name)
		}
	}
	for _, language := range languagesAround(text, offset) {
		switch key {
		case "kind", "selector":
			words = append(words, language.Kinds()...)
		case "field":
			words = append(words, language.Fields()...)
		}
	}
	return words
}

// languagesAround reads the language key of the YAML document that holds offset.
func languagesAround(text string, offset int) (languages []*syntax.Language) {
	document, _, _ := strings.Cut(text[strings.LastIndex(text[:offset], "\n---")+1:], "\n---")
	_, value, _ := strings.Cut(document, "language:")
	isPunctuation := func(r rune) bool { return strings.ContainsRune(" \t\r\n[],-'\"}", r) }
	for _, name := range strings.FieldsFunc(value, isPunctuation) {
		language, err := syntax.Named(name)
		if err != nil {
			break // the next key
		}
		languages = append(languages, language)
	}
	return languages
}

// A schema is the JSON Schema of kelpie's files.
type schema struct{ gjson.Result }

// choices lists the shapes that a value may take, seeing through references,
// alternatives and lists.
func (s schema) choices(shape gjson.Result) []gjson.Result {
	if !shape.IsObject() {
		return nil
	}
	if name, ok := strings.CutPrefix(shape.Get("$ref").Str, "#/definitions/"); ok {
		return s.choices(s.Get("definitions." + name))
	}
	all := []gjson.Result{shape}
	for _, part := range []string{"anyOf", "oneOf", "allOf", "items"} {
		for _, inner := range shape.Get(part).Array() {
			all = append(all, s.choices(inner)...)
		}
	}
	return all
}

// below lists the shapes of a key's value.
func (s schema) below(shapes []gjson.Result, key string) (inner []gjson.Result) {
	for _, shape := range shapes {
		value := shape.Get("properties." + gjson.Escape(key))
		if !value.Exists() {
			value = shape.Get("additionalProperties")
		}
		inner = append(inner, s.choices(value)...)
	}
	return inner
}
