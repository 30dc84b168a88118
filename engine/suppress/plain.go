package suppress

import (
	"bytes"

	"kelpie/engine/source"
)

// ReadPlain is Read for a file that has no grammar, which a script may still
// check. Whatever follows a usual comment sign is taken for a comment.
func ReadPlain(file *source.File) (directives []Directive) {
	for number := range file.LineCount() {
		line := file.Line(number)
		if !Mentioned(file.Slice(line)) {
			continue
		}
		for _, sign := range []string{"#", "//", "/*", "--", ";", "%"} {
			code, comment, _ := bytes.Cut(file.Slice(line), []byte(sign))
			if directive, ok := parse(comment); ok {
				code = bytes.TrimRight(code, " \t<!")
				directive.Span = source.Span{Start: line.Start + len(code), End: line.End}
				directive.place(file, source.Span{Start: line.Start, End: directive.Span.Start})
				directives = append(directives, directive)
				break
			}
		}
	}
	return directives
}
