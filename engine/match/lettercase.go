package match

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"kelpie/rules"
)

func convertCase(text string, how *rules.Convert) string {
	switch how.To {
	case rules.LowerCase:
		return strings.ToLower(text)
	case rules.UpperCase:
		return upper(text)
	case rules.Capitalize:
		return capitalize(text)
	case rules.SnakeCase:
		return strings.ToLower(strings.Join(words(text, how), "_"))
	case rules.KebabCase:
		return strings.ToLower(strings.Join(words(text, how), "-"))
	default:
		parts := words(text, how)
		for i, word := range parts {
			if parts[i] = capitalize(word); i == 0 && how.To == rules.CamelCase {
				parts[i] = strings.ToLower(word)
			}
		}
		return strings.Join(parts, "")
	}
}

// upper knows the one common letter whose capital is two letters.
func upper(text string) string { return strings.ToUpper(strings.ReplaceAll(text, "ß", "SS")) }

func capitalize(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return upper(text[:size]) + text[size:]
}

// words splits at separators, before a capital that follows a small letter, and
// before the last of several characters that are not small letters, as in XML|Http.
func words(text string, how *rules.Convert) (all []string) {
	separates := func(c rune) bool { return strings.ContainsRune(how.Separators, c) }
	for part := range strings.FieldsFuncSeq(text, separates) {
		start, previous, others := 0, 0, 0 // others counts back to the last small letter
		for at, c := range part {
			cut := start
			if unicode.IsUpper(c) && others == 0 {
				cut = at
			} else if unicode.IsLower(c) && others > 1 {
				cut = previous
			}
			if how.AtCaseChange && cut > start {
				all, start = append(all, part[start:cut]), cut
			}
			if previous, others = at, others+1; unicode.IsLower(c) {
				others = 0
			}
		}
		all = append(all, part[start:])
	}
	return all
}
