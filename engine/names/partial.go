package names

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// ReadsParts reports whether a File of a language can be opened on only some of its items.
func ReadsParts(language *syntax.Language) bool {
	return language.Name != "Java" && language.Name != "Rust"
}

// complete adds a name's bindings from the items that were not parsed. It parses
// those that might have one, or the whole file if they do not parse alone.
func (f *File) complete(of *bindings, name string) {
	of.complete = true
	rest := f.whole
	if rest == nil {
		items, ok := f.itemsBinding(name)
		if ok && items == nil {
			return
		}
		if rest = f.parse(items); rest == nil || items != nil && rest.Broken() {
			rest = f.parse(nil)
			f.whole = rest
		}
	}
	if rest == nil {
		return
	}
	for key, more := range rest.bindingsOf(name).byScope {
		more = slices.DeleteFunc(slices.Clone(more), func(b binding) bool { return covers(f.parsed, b.start) })
		for i := range more {
			more[i].elsewhere = true
		}
		all := slices.Concat(of.byScope[key], more)
		slices.SortStableFunc(all, inOrder)
		of.byScope[key] = all
	}
}

func (f *File) parse(spans []source.Span) *File {
	tree, err := syntax.Parse(f.Language, f.Text, spans...)
	if err != nil {
		return nil
	}
	return Open(f.resolver, f.path, tree, nil)
}

// itemsBinding returns the items in whose unparsed text a name might be bound.
func (f *File) itemsBinding(name string) (items []source.Span, ok bool) {
	if f.outline == nil {
		if f.outline = f.Language.Outline(f.Text); f.outline == nil {
			return nil, false
		}
	}
	code, parsed, isGo := f.outline.Code, f.parsed, f.Language.Name == "Go"
	for _, item := range f.outline.Items {
		for len(parsed) > 0 && parsed[0].End <= item.Start {
			parsed = parsed[1:]
		}
		// A Go import does not spell the name that it binds, and the outline blanks its path.
		wanted := isGo && !covers(parsed, item.Start) && holdsWord(code[item.Start:item.End], "import")
		if !wanted {
			for at := range occurrences(code[item.Start:item.End], name) {
				if wanted = !covers(parsed, item.Start+at) && f.mayBind(item.Start+at, name); wanted {
					break
				}
			}
		}
		if wanted {
			items = append(items, item)
		}
	}
	return items, true
}

func covers(spans []source.Span, offset int) bool {
	for _, span := range spans {
		if span.End > offset {
			return span.Start <= offset
		}
	}
	return false
}

// mayBind is false where the text round a word shows that it binds nothing.
func (f *File) mayBind(at int, name string) bool {
	code := f.outline.Code
	before, after := bytes.TrimRight(code[:at], blanks), bytes.TrimLeft(code[at+len(name):], " \t")
	if name == wildcard {
		return f.Language.Name == "Python" && bytes.HasSuffix(before, []byte("import"))
	}
	if at > 1 && code[at-1] == '.' && code[at-2] != '.' { // a member
		return false
	}
	if len(before) == 0 || len(after) == 0 || after[0] != '.' && after[0] != '(' {
		return true
	}
	line := before[bytes.LastIndexByte(before[max(len(before)-maxLine, 0):], '\n')+1+max(len(before)-maxLine, 0):]
	if len(line) == maxLine || bytes.Contains(line, []byte("//")) || bytes.ContainsAny(line[len(line)-1:], "*/") {
		return true // a comment may hide the keyword
	}
	if after[0] == '(' {
		return listed("def class func function type var", lastWord(before))
	}
	continued := bytes.HasSuffix(bytes.TrimRight(before[:len(before)-len(line)], "\r\n"), []byte(`\`))
	sameLine := bytes.IndexByte(code[len(before):at], '\n') < 0 || bytes.IndexByte(code[len(before):at], '\\') >= 0
	return listed("namespace module", lastWord(before)) || sameLine && (continued || holdsWord(line, "import"))
}

const maxLine = 400

// Bindings describe all that some top-level items bind in the module. They outlive their tree.
type Bindings struct {
	Language *syntax.Language
	byName   map[string]string
}

// Rebind reports whether putting the items in the place of earlier ones could change
// what a name in another item refers to. They stand at a span of text.
func (b *Bindings) Rebind(earlier *Bindings, text []byte, at source.Span) bool {
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(earlier.byName)), maps.Keys(b.byName)) {
		if earlier.byName[name] != b.byName[name] &&
			(name == wildcard || holdsWord(text[:at.Start], name) || holdsWord(text[at.End:], name)) {
			return true
		}
	}
	return false
}

// Bindings returns those of the items that were parsed.
func (f *File) Bindings() *Bindings {
	f.index()
	described := map[string]string{}
	describe := func(name string) {
		if _, done := described[name]; done {
			return
		}
		var text strings.Builder
		for _, b := range f.bindingsOf(name).byScope[scopeKey{}] {
			if b.elsewhere {
				continue
			}
			if text.WriteByte(byte(b.space)); b.branch != (source.Span{}) {
				text.WriteByte('?')
			}
			if c := b.imported; c != nil {
				text.WriteString(c.module + "\x00" + c.member + "\x00" + c.bound)
			}
		}
		described[name] = text.String()
	}
	for name := range f.imported {
		describe(name)
	}
	for n := range syntax.Node(f.Len()) {
		if f.roles[f.Kind(n)]&word != 0 && len(f.Bytes(n)) > 0 {
			if b, ok := f.dialect.declares(f, n); ok && (b.scope == syntax.Root || b.passes != "") {
				describe(f.text(n))
			}
		}
	}
	return &Bindings{f.Language, described}
}
