package finder

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/parallel"
	"kelpie/engine/source"
	"kelpie/rules"
)

// addLister gives the rules' listings a project of their own, since a file that no rule checks may still list names.
func (f *Finder) addLister() {
	var all []*rules.Rule
	for _, rule := range f.Rules {
		if rule.MissingFrom == nil {
			continue
		} else if f.listings == nil {
			f.listings = map[*rules.Rule]*rules.Rule{}
		}
		listing := *rule.MissingFrom.Rule
		listing.ID, listing.Origin = rule.ID, rule.Origin
		all, f.listings[rule] = append(all, &listing), &listing
	}
	if all != nil {
		set := *f.Set
		set.Rules, set.Problems, set.Settings.Ignores = all, nil, nil
		f.lister = New(f.env, check.NewProject(&set), all)
	}
}

// Name returns what a finding captured as rules.NameMark. A string in quotes counts by what it holds.
func Name(found *finding.Finding) (name string, ok bool) {
	name, ok = Value(found, rules.NameMark[1:])
	if len(name) < 2 || name[0] != name[len(name)-1] || !strings.ContainsAny(name[:1], "\"'`") {
		return name, ok
	}
	quote, inner := name[:1], name[1:len(name)-1]
	doubled := strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `\/`, `/`, `\`+quote, quote, `"`, `\"`).Replace(inner)
	if plain, err := strconv.Unquote(`"` + doubled + `"`); err == nil {
		return plain, true
	}
	return inner, true
}

// An index has the names that some files list for one rule.
type index struct {
	paths map[string][]string // by name
	// blind are the texts in which a syntax error may hide a name.
	blind   []*source.File
	notices []finding.Notice
	digest  func() uint64
}

func (f *Finder) indexOf(listing *rules.Rule, paths []string, view *View) *index {
	x := &index{paths: map[string][]string{}}
	x.digest = sync.OnceValue(x.sum)
	type part struct {
		Found
		file   *source.File
		broken bool
	}
	parallel.InOrder(context.Background(), paths, func(path string) part {
		file, notices := f.lister.Read(listing, path, view)
		found := f.lister.Find(file, func(rule *rules.Rule) bool { return rule == listing })
		defer found.Recycle()
		found.Notify(notices...)
		return part{found, file, found.Broken()}
	}, func(p part) {
		for i := range p.Findings {
			if name, ok := Name(&p.Findings[i]); ok {
				x.paths[name] = append(x.paths[name], p.file.Path)
			}
		}
		if x.notices = append(x.notices, p.Notices...); p.broken {
			x.blind = append(x.blind, p.file)
		}
	})
	return x
}

func remembered(memory *sync.Map, key any, work func() *index) *index {
	known, ok := memory.Load(key)
	if !ok {
		known, _ = memory.LoadOrStore(key, sync.OnceValue(work))
	}
	once, _ := known.(func() *index)
	return once()
}

// diskIndex is read once for all the files of a scan.
func (f *Finder) diskIndex(listing *rules.Rule) *index {
	return remembered(&f.env.Looks, listing, func() *index {
		paths, notices := f.lister.onDisk(context.Background(), listing)
		x := f.indexOf(listing, paths, After(check.Subject{}))
		x.notices = append(x.notices, notices...)
		return x
	})
}

// ownIndex has the names in a view's own texts.
func (f *Finder) ownIndex(listing *rules.Rule, view *View) *index {
	return remembered(&view.indexes, listing, func() *index {
		paths, _ := f.lister.Paths(context.Background(), listing, &View{texts: view.texts, imaginary: true})
		return f.indexOf(listing, paths, view)
	})
}

var errBlind = errors.New("it has a syntax error, so what it lists is not known")

// isMissing reports whether a name is known not to be listed. The notices say why that is not known.
func (f *Finder) isMissing(rule *rules.Rule, name string, own *source.File, view *View) (bool, []finding.Notice) {
	listing, replaced := f.listings[rule], view.texts()
	var doubts []finding.Notice
	lists := func(x *index, counts func(path string) bool) bool {
		for _, notice := range x.notices {
			if counts(notice.Place.File) {
				doubts = append(doubts, notice)
			}
		}
		for _, file := range x.blind {
			if counts(file.Path) && bytes.Contains(file.Text, []byte(name)) {
				doubts = append(doubts, finding.NotChecked(file.Path, errBlind))
			}
		}
		return slices.ContainsFunc(x.paths[name], counts)
	}
	all := func(string) bool { return true }
	var listed bool
	if rule.MissingFrom.SameFile {
		listed = lists(remembered(&view.indexes, [2]any{listing, own}, func() *index {
			return f.indexOf(listing, []string{own.Path}, After(check.File(own)))
		}), all)
	} else {
		listed = lists(f.ownIndex(listing, view), all) || !view.imaginary &&
			lists(f.diskIndex(listing), func(path string) bool { _, is := replaced[path]; return !is })
	}
	if listed {
		return false, nil
	}
	return doubts == nil, doubts
}

// KeepUnlisted drops the findings whose name is listed where their rule asks for it.
func (f *Finder) KeepUnlisted(result *finding.Result, view *View) {
	keepUnlisted(result, view, func(string) *Finder { return f })
}

// KeepUnlisted is Finder.KeepUnlisted for the findings of any files.
func (p *Pool) KeepUnlisted(result *finding.Result, view *View) { keepUnlisted(result, view, p.For) }

func keepUnlisted(result *finding.Result, view *View, finderFor func(path string) *Finder) {
	kept := result.Findings[:0]
	for _, found := range result.Findings {
		if found.Rule.MissingFrom == nil {
			kept = append(kept, found)
			continue
		}
		name, named := Name(&found)
		if !named {
			result.Notify(finding.Notice{Place: found.Rule.Origin.Place, RuleID: found.Rule.ID,
				Message: "a match captured no " + rules.NameMark + " to look up; capture it in every alternative"})
			continue
		}
		missing, doubts := finderFor(found.Path()).isMissing(found.Rule, name, found.File, view)
		if result.Notify(doubts...); missing {
			if found.Rule.Message == "" {
				Explain(&found, fmt.Sprintf("`%s` is not listed.", finding.OneLine(name)))
			}
			kept = append(kept, found)
		}
	}
	result.Findings = kept
}

// Lists reports whether a file is one in which a rule looks names up.
func (f *Finder) Lists(rule *rules.Rule, path string, text []byte) bool {
	return !rule.MissingFrom.SameFile && f.lister.IsFor(f.listings[rule], path, text)
}

// Lost returns the names that the texts of one view list, and that another view lacks.
func (f *Finder) Lost(rule *rules.Rule, before, after *View) (lost map[string]bool, notices []finding.Notice) {
	lost = map[string]bool{}
	for name := range f.ownIndex(f.listings[rule], before).paths {
		missing, doubts := f.isMissing(rule, name, nil, after)
		if notices = append(notices, doubts...); missing {
			lost[name] = true
		}
	}
	return lost, notices
}

// ListingDigest changes whenever what the disk lists for a rule does.
func (f *Finder) ListingDigest(rule *rules.Rule) (sum uint64) {
	if rule.MissingFrom.SameFile {
		return 0
	}
	return f.diskIndex(f.listings[rule]).digest()
}

func (x *index) sum() (sum uint64) {
	for name := range x.paths {
		sum += xxh3.HashString(name)
	}
	for _, file := range x.blind {
		sum += xxh3.Hash(file.Text)
	}
	for _, notice := range x.notices {
		sum += xxh3.HashString(notice.Error())
	}
	return sum
}
