package syntax

// #include "runtime.h"
import "C"

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"kelpie/rules"
)

// A Kind is a type of node. Kinds count up from 1 within a language.
type Kind uint16

// A Field is a child's role in its parent. Zero means that it has none.
type Field uint8

// A grammar is the part of a language that is read from C when first needed.
type grammar struct {
	tables *C.Tables
	// See tablesFor.
	parsed    atomic.Int64
	spreading atomic.Bool
	dense     atomic.Pointer[C.Tables]

	kinds     []kindInfo
	errorKind Kind
	// shown maps a parser's symbol to its kind, or to 0 if it makes no node.
	shown  []Kind
	fields []string // by Field

	aliases      []uint16 // maxAliases symbols for each production
	maxAliases   int
	fieldSlices  []C.FieldSlice // by production
	fieldEntries *C.FieldEntry
}

type kindInfo struct {
	name  string // empty if no node has this number
	flags flags
	mend  mend // if flags say so
}

var installAllocator sync.Once

func (l *Language) grammar() *grammar {
	l.once.Do(func() {
		installAllocator.Do(func() { C.kelpie_start() })
		l.loaded = readGrammar(C.kelpie_load((*C.Tables)(l.tables())))
		l.loaded.bridge(l.Name)
	})
	return l.loaded
}

func readGrammar(tables *C.Tables) *grammar {
	count := int(tables.symbol_count + tables.alias_count)
	g := &grammar{
		tables:       tables,
		kinds:        make([]kindInfo, count, count+8),
		shown:        make([]Kind, count),
		fields:       make([]string, tables.field_count+1),
		maxAliases:   int(tables.max_aliases),
		fieldEntries: tables.field_entries,
	}
	g.aliases = unsafe.Slice((*uint16)(tables.alias_sequences), g.maxAliases*int(tables.production_count))
	if tables.field_count > 0 {
		g.fieldSlices = unsafe.Slice(tables.field_slices, tables.production_count)
		for field, name := range unsafe.Slice(tables.field_names, len(g.fields))[1:] {
			g.fields[field+1] = staticString(name)
		}
	}
	names, public := unsafe.Slice(tables.symbol_names, count), unsafe.Slice(tables.public_symbols, count)
	for symbol, info := range unsafe.Slice(tables.symbol_info, count) {
		if info.visible {
			g.shown[symbol] = Kind(public[symbol])
			g.kinds[public[symbol]] = describeKind(staticString(names[symbol]), bool(info.named))
		} else if info.supertype {
			g.kinds[symbol] = describeKind(staticString(names[symbol]), true)
		}
	}
	g.errorKind = g.addKind("ERROR", true)
	return g
}

func (g *grammar) addKind(name string, named bool) Kind {
	g.kinds = append(g.kinds, describeKind(name, named))
	return Kind(len(g.kinds) - 1)
}

func describeKind(name string, named bool) kindInfo {
	info := kindInfo{name: name}
	if named {
		info.flags = isNamed
		if strings.HasSuffix(name, "comment") && name != "doc_comment" { // which is the text inside one
			info.flags |= isComment
		}
	}
	return info
}

// staticString views a C string that lives as long as the process.
func staticString(text *C.char) string {
	length := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(text), length)) != 0 {
		length++
	}
	return unsafe.String((*byte)(unsafe.Pointer(text)), length)
}

// KindCount is one more than the language's highest Kind.
func (l *Language) KindCount() int { return len(l.grammar().kinds) }

// ErrorKind is the kind of the nodes that hold what could not be parsed.
func (l *Language) ErrorKind() Kind { return l.grammar().errorKind }

// KindName returns a kind's name, which for a keyword or punctuation is its text.
func (l *Language) KindName(kind Kind) string { return l.grammar().kinds[kind].name }

// Kind returns the named kind that is called name.
func (l *Language) Kind(name string) (Kind, error) {
	for kind, info := range l.grammar().kinds {
		if info.name == name && info.flags&isNamed != 0 {
			return Kind(kind), nil
		}
	}
	return 0, rules.Unknown(l.Name+" kind", name, l.Kinds())
}

// Occurs is false for a kind that only groups others, such as expression, so that no node has it.
func (l *Language) Occurs(kind Kind) bool {
	g := l.grammar()
	symbols := unsafe.Slice(g.tables.symbol_info, len(g.shown))
	return int(kind) >= len(symbols) || !bool(symbols[kind].supertype) || slices.Contains(g.shown, kind)
}

// Kinds lists the names that Kind knows, in order.
func (l *Language) Kinds() (names []string) {
	for _, info := range l.grammar().kinds {
		if info.flags&isNamed != 0 {
			names = append(names, info.name)
		}
	}
	slices.Sort(names)
	return names
}

// Field returns the field that is called name.
func (l *Language) Field(name string) (Field, error) {
	if index := slices.Index(l.Fields(), name); index >= 0 {
		return Field(index + 1), nil
	}
	return 0, rules.Unknown(l.Name+" field", name, l.Fields())
}

// Fields lists the names that Field knows. The caller must not change it.
func (l *Language) Fields() []string { return l.grammar().fields[1:] }
