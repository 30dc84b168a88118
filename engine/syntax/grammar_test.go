package syntax

import (
	"testing"
	"unsafe"
)

// asType views memory as the type of like, which a test could not name since it is C's.
func asType[T any](_ *T, memory unsafe.Pointer) *T { return (*T)(memory) }

// The runtime predates reserved words, and would let each through as a name.
func TestNoRelabelledGrammarHasReservedWords(t *testing.T) {
	type lexMode struct{ state, external, reservedWords uint16 }
	type addedIn15 struct {
		name             *byte
		reservedWords    *uint16
		maxReservedWords uint16
	}
	relabelled := 0
	for _, language := range Languages() {
		original := asType(language.grammar().tables, language.tables())
		if original.version <= 14 {
			continue
		}
		relabelled++
		added := (*addedIn15)(unsafe.Add(unsafe.Pointer(original), unsafe.Sizeof(*original)))
		if original.version != 15 || !listed(language.Name, unsafe.String(added.name, len(language.Name))) {
			t.Fatalf("%s has ABI %d, or not the layout of 15", language.Name, original.version)
		}
		if added.maxReservedWords > 0 {
			t.Errorf("%s reserves up to %d words", language.Name, added.maxReservedWords)
		}
		for state, mode := range unsafe.Slice((*lexMode)(unsafe.Pointer(original.lex_modes)), original.state_count) {
			if mode.reservedWords != 0 {
				t.Fatalf("%s has reserved words in state %d", language.Name, state)
			}
		}
	}
	if relabelled == 0 {
		t.Error("no grammar is relabelled any more, so kelpie_load and this test can go")
	}
}
