package glob

import "strings"

// Examples returns texts that a glob matches, one for each of its first few ways through braces. star is what a *
// stands for.
func (g Glob) Examples(star string) (texts []string) {
	const enough = 64
	plain := strings.NewReplacer("*", star, "?", "x")
	for ways := []string{g.Pattern}; len(ways) > 0 && len(texts) < enough; {
		way := ways[0]
		ways = ways[1:]
		// The innermost braces come first, and a class stands for its first letter.
		if end := strings.IndexAny(way, "}]"); end >= 0 {
			start := strings.LastIndexAny(way[:end], "{[")
			choices := strings.Split(way[start+1:end], ",")
			if way[end] == ']' {
				choices = []string{way[start+1 : min(start+2, end)]}
			}
			for i, choice := range choices {
				choices[i] = way[:max(start, 0)] + choice + way[end+1:]
			}
			ways = append(choices, ways...)
		} else if text := plain.Replace(way); g.Match(text) {
			texts = append(texts, text)
		} else {
			break // it has escapes or a negated class
		}
	}
	return texts
}
