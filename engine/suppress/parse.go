package suppress

import (
	"slices"
	"strings"
	"unicode"

	"kelpie/engine/source"
)

// isMark is true of what may stand between a comment's start and its first word.
func isMark(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '`' && r != '"' }

// body returns what a comment says, without the signs that open and close it.
func body(comment string) string {
	if _, title, ok := strings.Cut(comment, "]: # ("); ok && comment[0] == '[' {
		return strings.TrimSuffix(title, ")")
	}
	for _, opener := range []string{"=begin", "REM ", "rem ", `" `} {
		comment = strings.TrimPrefix(comment, opener)
	}
	comment = strings.TrimSpace(strings.TrimLeftFunc(comment, isMark))
	for _, closer := range []string{"*/", "-->", "]]", "]=]", "]==]", "-}", "*)", "#}", "}}", "=end"} {
		comment = strings.TrimSuffix(comment, closer)
	}
	return comment
}

// wordAt returns the directive's word that text starts with, or "".
func wordAt(text string) string {
	for _, word := range words {
		if strings.HasPrefix(text, word) {
			return word
		}
	}
	return ""
}

// remarks cuts a comment where a sign starts another on its first line, as in "# noqa  # type: ignore".
func remarks(comment string) (parts []source.Span) {
	line, _, _ := strings.Cut(comment, "\n")
	start := 0
	for at := len(line) - len(strings.TrimLeftFunc(line, isMark)) + 1; at < len(line); at++ {
		sign := line[at]
		if !strings.ContainsRune("#/-;%", rune(sign)) || line[at-1] == sign {
			continue
		}
		said := strings.TrimLeft(strings.TrimLeft(line[at:], line[at:at+1]), " \t")
		doubled, spaced := strings.HasPrefix(line[at+1:], line[at:at+1]), line[at-1] == ' ' || line[at-1] == '\t'
		if said == "" || !unicode.IsLetter(rune(said[0])) && said[0] != '@' ||
			!doubled && (sign == '/' || sign == '-') ||
			strings.ContainsAny(line[at-1:at], "`\"'") {
			continue
		}
		word := wordAt(said)
		if spaced && (sign == '#' || sign == '/') || word != "" && (spaced || strings.HasPrefix(said, word+":")) {
			parts, start = append(parts, source.Span{Start: start, End: at}), at
		}
	}
	return append(parts, source.Span{Start: start, End: len(comment)})
}

// instructsATool reports whether text has what looks like a directive to a linter, formatter or type checker.
func instructsATool(text string) bool {
	text = strings.ReplaceAll(strings.ToLower(text), ": ", ":")
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		word = strings.TrimLeft(word, "#/*;([")
		startsWith := func(text, list string) bool {
			return slices.ContainsFunc(
				strings.Fields(list),
				func(prefix string) bool { return strings.HasPrefix(text, prefix) },
			)
		}
		at := strings.IndexAny(word, "-:_")
		return startsWith(
			word,
			"noqa nolint nosec nosonar nosem nopmd noinspection nocov pragma: type: lgtm[ @ shellcheck "+
				"istanbul hadolint ast-grep-ignore deno-lint- deno-fmt- clang-format eslint",
		) ||
			at > 0 && startsWith(word[at+1:], "disable enable ignore allow skip off excl suppress todo")
	})
}

// parse reads what a remark says, if that is a directive.
func parse(said string) (d Directive, ok bool) {
	if d.Word = wordAt(said); d.Word == "" {
		return d, false
	}
	raw := said[len(d.Word):]
	var lines []string
	for line := range strings.Lines(raw) { // those of a block comment may each start with a star
		lines = append(lines, strings.TrimSpace(strings.TrimLeft(line, " \t*")))
	}
	rest := strings.TrimSpace(strings.Join(lines, " "))
	if d.Word == bullyWord {
		if rest, ok = d.readBully(raw, rest); !ok {
			return d, false
		}
	} else if rest, ok = strings.CutPrefix(rest, ":"); ok {
		d.IDs, rest = idList(rest)
	}
	d.Reason = strings.Trim(rest, " \t\r\n-—:*")
	return d, true
}

// idList reads ids as long as commas join them, and returns what follows.
func idList(text string) (ids []string, rest string) {
	ids = []string{}
	for more := true; more; {
		text = strings.TrimSpace(text)
		end := strings.IndexFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		if end < 0 {
			end = len(text)
		}
		if end > 0 {
			ids = append(ids, text[:end])
		}
		text, more = strings.CutPrefix(strings.TrimSpace(text[end:]), ",")
	}
	return ids, text
}
