package baseline

import (
	"cmp"
	"maps"
	"slices"

	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Ledger spends a list's entries on the findings of one check. It is for one goroutine.
type Ledger struct {
	*List
	// Recheck returns a rule's marked findings in files, by path. It leaves out a file that it could not check.
	Recheck func(rule *rules.Rule, paths []string) map[string][]finding.Finding
	// Follow returns the present path of each of paths that git saw move.
	Follow func(paths []string) map[string]string

	// spent holds the path of the file that each entry went to.
	spent map[*Entry]string
}

// Accept calls Accepted those of one file's findings that an entry excuses.
func (l *Ledger) Accept(findings []finding.Finding) []finding.Notice {
	if l.spent == nil {
		l.spent = map[*Entry]string{}
	}
	name := spelled(fspath.Relative(l.root, findings[0].Path()))
	maps.Copy(l.spent, l.pair(l.unspent(l.byFile[name]), name, findings))
	if l.bully.accept(name, findings); slices.ContainsFunc(findings, isOpen) {
		maps.Copy(l.spent, l.pair(l.movedOut(name, findings), name, findings))
	}
	if l.byFile[name] == nil && l.Follow != nil && slices.ContainsFunc(findings, isOpen) {
		former := l.formerName(name, findings)
		maps.Copy(l.spent, l.pair(l.unspent(l.byFile[former]), former, findings))
	}
	return l.faults
}

func isOpen(found finding.Finding) bool { return found.Verdict != finding.Accepted }

func (l *Ledger) unspent(entries []*Entry) []*Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(entry *Entry) bool { return l.spent[entry] != "" })
}

// pair pairs entries with the open findings of one file, and returns those that it
// spent. The entries that stand under the name own are that file's.
func (l *Ledger) pair(entries []*Entry, own string, findings []finding.Finding) map[*Entry]string {
	if len(entries) == 0 || len(findings) == 0 {
		return nil
	}
	spent, byID := map[*Entry]string{}, map[string]*rules.Rule{}
	var open []finding.Finding
	var indexes []int
	for i, found := range findings {
		if isOpen(found) {
			found.Verdict, found.Was, byID[found.Rule.ID] = finding.New, nil, found.Rule
			open, indexes = append(open, found), append(indexes, i)
		}
	}
	past, sources, version1 := make([]finding.Finding, 0, len(entries)), map[*finding.Finding]*Entry{},
		map[Entry][]*Entry{}
	for _, entry := range entries {
		file := source.New(entry.Path(l.root), nil)
		if entry.File == own {
			file = source.New(findings[0].Path(), nil)
		}
		if mark, ok := entry.mark(); !ok {
			key := Entry{Rule: entry.Rule, Code: entry.Code}
			version1[key] = append(version1[key], entry)
		} else if rule := byID[entry.Rule]; rule != nil {
			past = append(past, finding.Finding{Rule: rule, File: file, Mark: mark})
			sources[&past[len(past)-1]] = entry
		}
	}
	delta.Pair(delta.Past{Findings: past}, open, nil)
	for i := range open {
		entry := sources[open[i].Was]
		if entry == nil && len(version1) > 0 {
			key := Entry{Rule: open[i].Rule.ID, Code: firstLineCode(&open[i])}
			if alike := version1[key]; len(alike) > 0 {
				entry, version1[key] = alike[0], alike[1:]
			}
		}
		if entry != nil {
			findings[indexes[i]].Verdict, findings[indexes[i]].Was, spent[entry] = finding.Accepted, open[i].Was,
				findings[i].Path()
		}
	}
	return spent
}

// movedOut returns the entries of other files that an open finding is like, and
// that their own files no longer need.
func (l *Ledger) movedOut(name string, findings []finding.Finding) (spare []*Entry) {
	candidates, seen := map[*rules.Rule][]*Entry{}, map[*Entry]bool{}
	var order []*rules.Rule
	for _, found := range findings {
		if !isOpen(found) || found.Mark.Line == 0 { // a finding about a whole file does not move
			continue
		}
		for _, entry := range l.alike()[entryOf("", &found).likenesses()[0]] {
			mark, _ := entry.mark()
			if seen[entry] || entry.Rule != found.Rule.ID || entry.File == name || l.spent[entry] != "" ||
				!delta.MayHaveMoved(mark, found.Mark) {
				continue
			}
			if candidates[found.Rule] == nil {
				order = append(order, found.Rule)
			}
			candidates[found.Rule], seen[entry] = append(candidates[found.Rule], entry), true
		}
	}
	for _, rule := range order {
		spare = append(spare, l.unneeded(rule, candidates[rule], findings[0].Path())...)
	}
	return spare
}

// unneeded returns those of a rule's entries that their files, under whatever name
// they have now, can do without. The file that asks needs none, since it may be one of them.
func (l *Ledger) unneeded(rule *rules.Rule, entries []*Entry, asking string) (spare []*Entry) {
	homes := map[string]string{} // by name
	for _, entry := range entries {
		homes[entry.File] = entry.Path(l.root)
	}
	if l.Follow != nil {
		moves := l.Follow(slices.Sorted(maps.Values(homes)))
		for name, path := range homes {
			homes[name] = cmp.Or(moves[path], path)
		}
	}
	present, needed := l.Recheck(rule, slices.Sorted(maps.Values(homes))), map[*Entry]string{}
	for name, path := range homes {
		if path != asking {
			maps.Copy(needed, l.pair(l.byFile[name], name, slices.Clone(present[path])))
		}
	}
	for _, entry := range entries {
		if _, checked := present[homes[entry.File]]; checked && needed[entry] == "" {
			spare = append(spare, entry)
		}
	}
	return spare
}

// formerName returns the name under which a renamed file's entries stand, or "".
// Only the files that have an entry like one of its findings are followed.
func (l *Ledger) formerName(name string, findings []finding.Finding) string {
	names := map[string]string{}
	for _, found := range findings {
		for _, hash := range append(entryOf("", &found).likenesses(), firstLineCode(&found)) {
			for _, entry := range l.alike()[hash] {
				if entry.Rule == found.Rule.ID && l.spent[entry] == "" {
					names[entry.Path(l.root)] = entry.File
				}
			}
		}
	}
	for from, to := range l.Follow(slices.Sorted(maps.Keys(names))) {
		if spelled(fspath.Relative(l.root, to)) == name {
			return names[from]
		}
	}
	return ""
}
