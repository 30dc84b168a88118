package category

import (
	"path/filepath"
	"strconv"
	"strings"

	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/glob"
)

// attributes hold, for each category, the patterns in force in a folder. One that unsets it is negated.
type attributes struct{ generated, vendored *glob.Ignore }

// Declared returns the categories that .gitattributes gives a file, and those that it denies it.
func (c *Classifier) Declared(path string) (set, unset rules.Categories) {
	inForce := c.attributesIn(filepath.Dir(path))
	ask := func(patterns *glob.Ignore, category rules.Categories) {
		if is, decided := patterns.Verdict(path, filepath.Base(path), false); is {
			set |= category
		} else if decided {
			unset |= category
		}
	}
	ask(inForce.generated, rules.Generated)
	ask(inForce.vendored, rules.Vendored)
	return set, unset
}

func (c *Classifier) attributesIn(folder string) (inForce attributes) {
	if known, ok := c.attributes.Load(folder); ok {
		return known.(attributes)
	} else if !fspath.Within(c.top, folder) {
		return inForce
	}
	if parent := filepath.Dir(folder); folder != c.top && parent != folder {
		inForce = c.attributesIn(parent)
	}
	if text := string(c.read(filepath.Join(folder, ".gitattributes"))); text != "" {
		inForce.generated = inForce.generated.With(folder, patternsFor("linguist-generated", text))
		inForce.vendored = inForce.vendored.With(folder, patternsFor("linguist-vendored", text))
	}
	c.attributes.Store(folder, inForce)
	return inForce
}

// patternsFor rewrites the lines that mention an attribute in gitignore's format.
func patternsFor(attribute, text string) string {
	var patterns strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(text, source.BOM)) {
		words := strings.Fields(line)
		if len(words) < 2 || strings.HasPrefix(words[0], "!") { // git refuses a negated pattern
			continue
		}
		pattern := words[0]
		if quoted, err := strconv.QuotedPrefix(strings.TrimSpace(line)); err == nil && quoted[0] == '"' {
			pattern, _ = strconv.Unquote(quoted)
		}
		for _, word := range words[1:] {
			switch word {
			case attribute, attribute + "=true":
				patterns.WriteString(pattern + "\n")
			case "-" + attribute, "!" + attribute, attribute + "=false":
				patterns.WriteString("!" + pattern + "\n")
			}
		}
	}
	return patterns.String()
}
