package notebook

import (
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"kelpie/engine/source"
)

// FuzzRead holds each character of the code to a place in the notebook that spells it.
func FuzzRead(f *testing.F) {
	f.Add(`{"cells": [{"cell_type": "code", "source": ["a = \"\u00e9\ud83d\ude80\"\n", "é\\"]}, ` +
		`{"cell_type": "code", "source": "b"}]}`)
	f.Add(source.BOM + ` {"cells": [{"source": ["\ud83d", 1, "\udc00\u0041"], "cell_type": "code"}], "metadata": {}}`)
	f.Add(`{"cells": [{"cell_type": "code", "source": ["\uE000\ud800\u0000é"]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		code, err := Read(source.New("a.ipynb", []byte(text)))
		if err != nil || !utf8.ValidString(text) {
			return
		}
		for at, character := range string(code.Text) {
			place := code.span(source.Span{Start: at, End: at + utf8.RuneLen(character)})
			spelled := gjson.Parse(`"` + text[place.Start:place.End] + `"`).Str
			if first, _ := utf8.DecodeRuneInString(spelled); first != character && character != '\n' {
				t.Fatalf("%q is placed at %q", character, text[place.Start:place.End])
			}
		}
	})
}
