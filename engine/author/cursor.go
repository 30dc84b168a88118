package author

import (
	"slices"
	"strings"
)

// A cursor is a place in YAML that is being typed. Such text seldom parses, so
// the place is worked out from indentation and brackets alone.
type cursor struct {
	open []level
	// wantsValue is set after a key on the same line, and inside square brackets.
	wantsValue bool
	inText     bool // inside a comment, quotes or a block of text
	textBelow  int  // lines indented further than this are a block of text; -1 for none
}

// A level is an open key or, if bracket is set, an open flow collection.
type level struct {
	key     string
	indent  int
	bracket byte
}

// locate reads the text that lies before the cursor.
func locate(before string) *cursor {
	c := &cursor{textBelow: -1}
	lines := strings.Split(before, "\n")
	for i, line := range lines {
		line = strings.TrimSuffix(line, "\r")
		if blank := strings.TrimSpace(line) == ""; !blank || i == len(lines)-1 {
			c.readLine(line)
		}
	}
	return c
}

// keys is the path of keys that leads to the cursor. Lists add nothing to it.
func (c *cursor) keys() (path []string) {
	for _, level := range c.open {
		if level.bracket == 0 {
			path = append(path, level.key)
		}
	}
	return path
}

// flow returns the index of the innermost open bracket, or -1.
func (c *cursor) flow() int {
	for i, level := range slices.Backward(c.open) {
		if level.bracket != 0 {
			return i
		}
	}
	return -1
}

func (c *cursor) readLine(line string) {
	rest := strings.TrimLeft(line, " ")
	if c.inText = c.textBelow >= 0 && len(line)-len(rest) > c.textBelow || strings.HasPrefix(rest, "#"); c.inText {
		return
	}
	if c.textBelow = -1; strings.HasPrefix(line, "---") {
		c.open = nil
		return
	}
	if c.flow() < 0 {
		for strings.HasPrefix(rest, "- ") {
			rest = strings.TrimLeft(rest[1:], " ")
		}
		for len(c.open) > 0 && c.open[len(c.open)-1].indent >= len(line)-len(rest) {
			c.open = c.open[:len(c.open)-1]
		}
		c.wantsValue = false
	}
	for rest != "" {
		rest = strings.TrimLeft(c.readToken(rest, len(line)-len(rest)), " \t")
	}
}

// readToken takes one token, which begins at column, and returns what follows it.
func (c *cursor) readToken(text string, column int) string {
	flow := c.flow()
	switch first := text[0]; {
	case first == '{' || first == '[':
		c.open, c.wantsValue = append(c.open, level{bracket: first}), first == '['
		return text[1:]
	case flow >= 0 && (first == '}' || first == ']'):
		c.open = c.open[:flow]
		return text[1:]
	case flow >= 0 && first == ',':
		c.open, c.wantsValue = c.open[:flow+1], c.open[flow].bracket == '['
		return text[1:]
	case first == '"' || first == '\'':
		_, rest, closed := strings.Cut(strings.ReplaceAll(text[1:], `\"`, "  "), text[:1])
		c.inText = !closed
		return rest
	case first == '|' || first == '>':
		if c.inText = true; len(c.open) > 0 {
			c.textBelow = c.open[len(c.open)-1].indent
		}
		return ""
	case first == '#':
		c.inText = true
		return ""
	}
	end := len(text)
	if stop := strings.IndexAny(text, ",]}"); flow >= 0 && stop >= 0 {
		end = stop
	}
	for colon := range end {
		if text[colon] == ':' && (colon+1 == end || text[colon+1] == ' ') && !c.wantsValue {
			c.open, c.wantsValue = append(c.open, level{key: text[:colon], indent: column}), true
			return text[colon+1:]
		}
	}
	c.inText = strings.Contains(text[:end], " #")
	return text[end:]
}
