package match

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/names"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/glob"
)

// meaning compiles the keys that go by what a name refers to.
func (c *compiler) meaning(written *rules.Matcher) (parts allMatcher) {
	if written.Refers == nil && written.Calls == nil && written.Imports == nil {
		return nil
	}
	if !names.Knows(c.language) {
		c.fail(written.Place, "refers, calls and imports do not know %s, only %s; use a pattern",
			c.language.Name, names.Languages)
		return allMatcher{anyMatcher{}}
	}
	c.byMeaning = true
	if written.Refers != nil {
		parts = append(parts, &refersMatcher{
			among:    kindsOf(names.Kinds(c.language, names.Naming)),
			patterns: c.seek(written.Refers), longest: written == c.top,
		})
	}
	if written.Calls != nil {
		parts = append(parts, &refersMatcher{
			among: kindsOf(names.Kinds(c.language, names.Calling)), patterns: c.seek(written.Calls), callee: true,
		})
	}
	if imports := written.Imports; imports != nil {
		m := &importsMatcher{language: c.language, patterns: c.names(imports.To), Imports: imports}
		if parts = append(parts, m); imports.Cycle {
			c.cycles = append(c.cycles, m)
		}
		if imports.Cycle && c.language.Name == "Go" {
			c.doubt(written.Place, "cycle never holds in Go, whose compiler refuses one; remove the rule")
		}
	}
	return parts
}

func (c *compiler) names(written []rules.Text) (patterns []*names.Pattern) {
	for _, name := range written {
		checked, err := glob.New(name.Value)
		if c.check(name.Place, err); err != nil {
			continue
		}
		if reason := names.Flaw(c.language, checked.Pattern); reason != "" {
			c.doubt(name.Place, "%q can never match: %s", name.Value, reason)
		}
		patterns = append(patterns, names.NewPatterns(c.language, checked.Pattern)...)
	}
	return patterns
}

func (c *compiler) seek(written []rules.Text) []*names.Pattern {
	patterns := c.names(written)
	c.sought = append(c.sought, patterns...)
	return patterns
}

// A refersMatcher holds for a use of a name or, if callee is set, for a call of it.
type refersMatcher struct {
	among    kindSet
	patterns []*names.Pattern
	callee   bool
	// longest keeps os.* from finding both os.path and os.path.join in one place.
	longest bool
}

func (m *refersMatcher) kinds() kindSet { return m.among }

func (m *refersMatcher) match(r *run, n syntax.Node) bool {
	if !m.among.has(r.tree.Kind(n)) {
		return false
	}
	if m.callee {
		return r.names.Calls(n, r.root, m.patterns)
	}
	return r.names.Uses(n, r.root, m.patterns) && !(m.longest && r.names.Uses(r.names.Longer(n), r.root, m.patterns))
}

func (m *refersMatcher) need(l *literals) *need {
	needs := make([]*need, len(m.patterns))
	for i, p := range m.patterns {
		var spelled *need
		if last := l.of(p.Last(), wholeWord); last != nil {
			spelled = &need{parts: []*need{last, l.ofFile(p, renamed)}, any: true}
		}
		needs[i] = needAll(spelled, l.ofFile(p, used)) // the last part is the rarest
	}
	return needAny(needs...)
}

type importsMatcher struct {
	*rules.Imports
	language *syntax.Language
	patterns []*names.Pattern // nil for any import
}

func (m *importsMatcher) kinds() kindSet { return kindsOf(names.Kinds(m.language, names.Importing)) }

func (m *importsMatcher) match(r *run, n syntax.Node) bool {
	_, ok := m.find(r, n)
	return ok
}

// find reports whether one clause of an import meets every condition.
func (m *importsMatcher) find(r *run, n syntax.Node) (cycle []string, ok bool) {
	for _, to := range r.names.Imports(n) {
		leads := func(p *names.Pattern) bool { return p.Leads(r.root, to) }
		if to.TypeOnly && !m.Types || m.patterns != nil && !slices.ContainsFunc(m.patterns, leads) {
			continue
		}
		if !m.Cycle {
			return nil, true
		}
		if cycle = r.names.Cycle(to); cycle != nil {
			return cycle, true
		}
	}
	return nil, false
}

func (m *importsMatcher) need(l *literals) *need {
	var keywords, spelled []*need
	for _, word := range names.ImportWords(m.language) {
		keywords = append(keywords, l.of(word, wholeWord))
	}
	for _, p := range m.patterns {
		spelled = append(spelled, l.ofFile(p, imported))
	}
	return needAll(needAny(spelled...), needAny(keywords...))
}

// cycleVariable stands for the files of an import cycle in a message or a prompt.
const cycleVariable = "CYCLE"

// withCycle makes sure that the words of a rule about cycles name the one that was found.
func (c *compiler) withCycle(words string) string {
	if c.cycles == nil || strings.Contains(words, "$"+cycleVariable) {
		return words
	}
	return strings.TrimSpace(strings.TrimSpace(words) + " The cycle is $" + cycleVariable + ".")
}

// cycleAt gives the metavariable its value, from the first of some nodes that closes a cycle.
func (r *run) cycleAt(rule *rule, nodes []syntax.Node) []derived {
	for _, n := range nodes {
		for _, m := range rule.cycles {
			if files, ok := m.find(r, n); ok {
				for i, file := range files {
					files[i] = strings.TrimPrefix(file, r.root)
				}
				return []derived{{name: cycleVariable, text: []byte(strings.Join(files, " → "))}}
			}
		}
	}
	return nil
}

// rootOf spells the folder from which a rule names files, as a names.Pattern takes it.
func rootOf(written *rules.Rule) string {
	return strings.TrimSuffix(filepath.ToSlash(cmp.Or(written.Origin.Root, "/")), "/") + "/"
}

// ByMeaning reports whether a selected rule asks what a name refers to.
func (s Selection) ByMeaning() bool {
	return slices.ContainsFunc(s.rules, func(r *rule) bool { return r.byMeaning })
}

// AsksMeaning is ByMeaning of a Select, without a search for the other rules' literals.
func (s *Set) AsksMeaning(file *source.File, wanted func(*rules.Rule) bool) bool {
	search := s.literals.search(file.Path, file.Text)
	return slices.ContainsFunc(s.rules, func(r *rule) bool {
		return r.byMeaning && wanted(r.Rule) && search.satisfies(r.need)
	})
}

// With returns the selection for one tree, whose names its rules by meaning will ask about.
func (s Selection) With(meanings *names.File) Selection {
	if s.names = meanings; meanings != nil {
		meanings.Seeks = func(is func(*names.Pattern) bool) bool {
			return slices.ContainsFunc(s.rules, func(r *rule) bool { return slices.ContainsFunc(r.sought, is) })
		}
	}
	return s
}
