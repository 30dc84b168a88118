package suppress

import (
	"bytes"
	"slices"
	"strings"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// A comment is one of a file's, less any line end that its grammar gives it.
type comment struct {
	source.Span
	node syntax.Node // None if it was found without a grammar
}

// Read returns the directives among the comments of a file's tree.
func Read(file *source.File, tree *syntax.Tree) []Directive {
	r := reader{file: file, tree: tree, skipsBlanks: tree.Language.Name == "Markdown"}
	for n := syntax.Root; int(n) < tree.Len(); n++ {
		switch kind := tree.Language.KindName(tree.Kind(n)); {
		case tree.IsComment(n) || kind == "marginalia":
			r.add(tree.Span(n), n)
		case r.skipsBlanks && (kind == "html_block" || kind == "inline" || kind == "pipe_table_cell"):
			r.addMarkup(tree.Span(n))
		case r.skipsBlanks && kind == "link_reference_definition" && bytes.Contains(tree.Bytes(n), []byte("]: # (")):
			r.add(tree.Span(n), syntax.None)
		case kind == "preproc_arg" || kind == "shell_fragment": // their grammars read to the end of the line
			r.addPlain(tree.Span(n))
		default:
			continue
		}
		n = tree.After(n) - 1
	}
	return r.directives()
}

// Near returns the parts of a file whose comments Read needs: the lines within reach of a directive's word.
func Near(file *source.File) (spans []source.Span) {
	for number := range file.LineCount() {
		if !Mentioned(file.Slice(file.Line(number))) {
			continue
		}
		first, last := max(number-maxStack-1, 0), min(number+3*maxStack, file.LineCount()-1)
		near := source.Span{Start: file.Line(first).Start, End: file.Line(last).End}
		if latest := len(spans) - 1; latest >= 0 && spans[latest].End >= near.Start {
			spans[latest].End = near.End
		} else {
			spans = append(spans, near)
		}
	}
	return spans
}

// ReadPlain is Read for a file that has no grammar. Whatever follows a usual
// comment sign is taken for a comment, and so is a line that starts as a directive.
func ReadPlain(file *source.File) []Directive {
	r := reader{file: file}
	if Mentioned(file.Text) {
		r.addPlain(source.Span{Start: file.Line(0).Start, End: len(file.Text)})
	}
	return r.directives()
}

func (r *reader) add(span source.Span, node syntax.Node) {
	span.End = span.Start + len(bytes.TrimRight(r.file.Slice(span), "\r\n"))
	r.comments = append(r.comments, comment{span, node})
}

// addMarkup adds the HTML comments in some Markdown, but not those in its code spans.
func (r *reader) addMarkup(span source.Span) {
	text := r.file.Text[:span.End]
	unclosed := map[int]bool{} // by the number of backquotes
	for at := span.Start; at < len(text); at++ {
		switch rest := text[at:]; {
		case rest[0] == '\\':
			at++
		case rest[0] == '`':
			count := len(rest) - len(bytes.TrimLeft(rest, "`"))
			if at += count - 1; !unclosed[count] {
				length := bytes.Index(rest[count:], rest[:count])
				if unclosed[count] = length < 0; length >= 0 {
					at += length + count
				}
			}
		case bytes.HasPrefix(rest, []byte("<!--")):
			length := bytes.Index(rest, []byte("-->"))
			if length < 0 {
				return
			}
			r.add(source.Span{Start: at, End: at + length + len("-->")}, syntax.None)
			at += length + len("-->") - 1
		}
	}
}

// plainSigns open comments in files without a grammar. Those after the first
// few are too common in text to count anywhere but at the start of a line.
var plainSigns = [...]syntax.Comment{
	{Open: "<!--", Close: "-->"},
	{Open: "/*", Close: "*/"},
	{Open: "{#", Close: "#}"},
	{Open: "{{!", Close: "}}"},
	{
		Open:  "(*",
		Close: "*)",
	},
	{Open: "{-", Close: "-}"},
	{Open: "#"},
	{Open: "//"},
	{Open: "--"},
	{Open: ";"},
	{Open: "%"},
	{Open: ".. "},
	{Open: "REM "},
	{Open: "rem "},
	{Open: ":: "},
	{Open: "' "},
	{Open: `" `},
	{Open: "! "},
}

const signsAfterCode = 11

// addPlain adds the lines that are comments, and the comments after code that hold a directive.
func (r *reader) addPlain(span source.Span) {
	const maxBlock = 4096 // an unclosed comment costs no search of the whole file
	text := r.file.Text[:span.End]
	for at := span.Start; at < len(text); at++ {
		line, _, _ := bytes.Cut(text[at:], []byte("\n"))
		start, sign, ok := plainComment(line)
		if start += at; ok {
			at += len(line)
			if length := bytes.Index(text[start:min(start+maxBlock, len(text))], []byte(sign.Close)); length > 0 {
				at = start + length + len(sign.Close)
			}
			r.add(source.Span{Start: start, End: at}, syntax.None)
		} else {
			at += len(line)
		}
	}
}

func plainComment(line []byte) (start int, sign syntax.Comment, ok bool) {
	indent, mentioned := len(line)-len(bytes.TrimLeft(line, " \t")), Mentioned(line)
	if bytes.HasPrefix(line[indent:], []byte(Word+":")) {
		return indent, sign, true
	}
	for start = indent; start < len(line) && (start == indent || mentioned); start++ {
		rest := line[start:]
		i := slices.IndexFunc(
			plainSigns[:],
			func(s syntax.Comment) bool { return bytes.HasPrefix(rest, []byte(s.Open)) },
		)
		if i < 0 {
			continue
		}
		head := string(rest[:min(len(rest), 64)])
		if start == indent || i < signsAfterCode && wordAt(strings.TrimLeftFunc(head, isMark)) != "" {
			return start, plainSigns[i], true
		}
	}
	return 0, sign, false
}
