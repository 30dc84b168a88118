package rules

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/zeebo/xxh3"
	"gopkg.in/yaml.v3"

	"kelpie/rules/fspath"
	"kelpie/rules/yamltext"
)

// A layer adds one folder's configurations to the set of the folder above.
// All reading goes through it, so Sources and Digest miss nothing.
type layer struct {
	*Set
	root string
	read map[string]bool // a folder that two configurations list is read once
	ids  map[ownedID]*Rule

	memory     Memory
	tracked    tracked
	standalone bool // its settings say to leave out the configurations above

	outerProblems, outerRemarks int // how many it began with
}

type ownedID struct {
	scope    Scope
	pack, id string
	format   Format
	space    int // in byor's format
}

// userSet starts a set with the user's own settings and rules.
func (l *Loader) userSet(top, repo string) *layer {
	base := Set{Top: top, Repo: repo, ownLimits: DefaultLimits, shared: l.shared, unsaved: l.unsaved, openMemory: l.openMemory}
	base.provenance = l.provenance
	base.Settings = Settings{Limits: DefaultLimits, Guard: true, User: UserSettings{Stats: true, Guard: true}}
	user := base.extend(top)
	user.Configured = false
	if home := fspath.ConfigHome(); !l.shared && fspath.Exists(home) {
		user.readFolder(home, ScopeGlobal)
	}
	if home := ByorHome(); !l.shared && fspath.Exists(home) {
		user.readByorHome(home)
	}
	user.outerProblems, user.outerRemarks = len(user.Problems), len(user.Remarks) // no repository chose these files
	return user
}

func (s *Set) extend(root string) *layer {
	l := &layer{Set: s.clone(), root: root, read: map[string]bool{}, ids: map[ownedID]*Rule{}}
	l.Root, l.Configured, l.outerProblems, l.outerRemarks = root, true, len(s.Problems), len(s.Remarks)
	return l
}

func (l *layer) done() *Set {
	l.discreet(l.Problems[l.outerProblems:])
	l.discreet(l.Remarks[l.outerRemarks:])
	l.Problems, l.Remarks = slices.Compact(l.Problems), slices.Compact(l.Remarks)
	l.settle()
	if l.memory != nil {
		l.memory.Close()
	}
	return l.Set
}

func (l *layer) fail(place Place, format string, args ...any) {
	l.Problems = append(l.Problems, Problem{Place: place, Message: fmt.Sprintf(format, args...)})
}

// accept records a reader's fault, and reports whether it had none.
func (l *layer) accept(r *reader) bool {
	if r.problem != nil {
		l.Problems = append(l.Problems, *r.problem)
	}
	return r.problem == nil
}

func (l *layer) origin(scope Scope) Origin { return Origin{Scope: scope, Root: l.root} }

// file returns a file's text. A missing file is no problem, and is not ok.
func (l *layer) file(path string) (text []byte, ok bool) {
	text, err := l.ReadSource(path)
	if errors.Is(err, fs.ErrNotExist) && !fspath.Exists(path) {
		return nil, false
	}
	if !IsBuiltin(path) {
		l.Sources = append(l.Sources, path)
	}
	if err != nil {
		l.fail(Place{File: path}, "not loaded: %v", err)
		return nil, false
	}
	l.Digest = xxh3.HashSeed(text, xxh3.HashStringSeed(path, l.Digest))
	return text, true
}

// settings hands each top-level key of a configuration file to apply, with a
// reader of its own, so that one bad setting does not cost the others.
func (l *layer) settings(path string, of shape, apply func(r *reader, key string, value *yaml.Node)) {
	text, _ := l.file(path)
	l.eachSetting(path, text, of, apply, l.refuse)
}

// refuse and ignore are the two things to do with an unknown key.
func (l *layer) refuse(key Text, of shape) {
	l.fail(key.Place, "%v", Unknown(of.name+" key", key.Value, of.keys))
}

func (l *layer) ignore(key Text, of shape) {
	l.remark(key.Place, "ignored: %v", Unknown(of.name+" key", key.Value, of.keys))
}

func (l *layer) eachSetting(path string, text []byte, of shape, apply func(*reader, string, *yaml.Node), unknown func(Text, shape)) {
	if len(text) == 0 {
		return
	}
	_, problems := parseEach(l.recall(path), path, text, func(whole *reader, node *yaml.Node) (none struct{}, id string) {
		for key, value := range whole.entries(node) {
			r := &reader{file: path}
			if !slices.Contains(of.keys, key.Value) {
				unknown(r.located(key), of)
			} else if !yamltext.IsNull(value) {
				apply(r, key.Value, value)
			}
			l.accept(r)
		}
		return none, ""
	})
	l.Problems = append(l.Problems, problems...)
}

// eachFile passes on the text of each YAML file below folder that is unread.
func (l *layer) eachFile(folder string, use func(path string, text []byte)) {
	files, folders, problems := YAMLFiles(folder)
	l.Sources, l.Problems = append(l.Sources, folders...), append(l.Problems, problems...)
	for _, path := range files {
		if l.read[path] || fspath.WithinAny(l.taken, path) {
			continue
		}
		l.read[path] = true
		if text, ok := l.file(path); ok {
			use(path, text)
		}
	}
}

func (l *layer) readRules(folder string, origin Origin) { l.eachRule(folder, origin, l.add) }

func (l *layer) eachRule(folder string, origin Origin, use func(*Rule)) {
	scope := origin.Scope
	l.eachFile(folder, func(path string, text []byte) {
		origin.File, origin.Scope = path, l.scopeOf(path, scope)
		found, problems := parseRules(l.recall(path), text, origin)
		l.Problems = append(l.Problems, problems...)
		for _, rule := range found {
			use(rule)
		}
	})
}

func (l *layer) add(rule *Rule) {
	key := ownedID{scope: rule.Origin.Scope, pack: rule.Origin.Pack, id: rule.ID, format: rule.Origin.Format}
	if key.format == Byor {
		key.space = idSpace(rule)
	}
	if first := l.ids[key]; first != nil {
		message := fmt.Sprintf("the id is taken by %s; rename one of the two", first.Origin.Place)
		l.Problems = append(l.Problems, Problem{Place: rule.Origin.Place, RuleID: rule.ID, Message: message})
		return
	}
	for _, glob := range slices.Concat(rule.Files, rule.Ignores) {
		if reason := glob.neverMatches(); reason != "" && rule.Command == nil && rule.Origin.Format != Bully {
			l.remark(rule.Origin.Place, "rule %q: the glob %q %s", rule.ID, glob.Pattern, reason)
		}
	}
	l.ids[key] = rule
	l.loaded = append(l.loaded, rule)
}

// readUtils adds global utils. One replaces an outer util of the same id.
func (l *layer) readUtils(folder string, origin Origin) {
	scope := origin.Scope
	l.eachFile(folder, func(path string, text []byte) {
		found, problems := parseEach(l.recall(path), path, text, func(r *reader, node *yaml.Node) (*Util, string) {
			util := r.util(node)
			return util, util.ID
		})
		l.Problems = append(l.Problems, problems...)
		origin.Scope = l.scopeOf(path, scope)
		for _, util := range found {
			l.addUtil(util, origin.Personal())
		}
	})
}

func (l *layer) addUtil(util *Util, personal bool) {
	if personal {
		l.ownUtils = append(l.ownUtils, util)
	} else if l.displacesNeeded(util) {
		return
	}
	l.Utils = append(slices.DeleteFunc(l.Utils, func(outer *Util) bool { return outer.ID == util.ID }), util)
}
