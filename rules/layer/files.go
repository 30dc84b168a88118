package layer

import (
	"io/fs"
	"slices"

	"github.com/zeebo/xxh3"

	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/packs"
	"kelpie/rules/yamltext"
)

// ReadSource reads a rule, test or configuration file, on disk or built in.
func (l *Layer) ReadSource(name string) ([]byte, error) {
	if packs.IsBuiltin(name) {
		return packs.ReadFile(name)
	}
	if text, ok := l.Unsaved[name]; ok && text == nil {
		return nil, fs.ErrNotExist
	} else if ok && len(text) <= l.Settings.Limits.RuleFile {
		return text, nil
	}
	return bounded.ReadFile(name, l.Settings.Limits.RuleFile, "limits.ruleFile")
}

// ReadFile is ReadSource for a file that becomes part of the set. A missing file is no problem, and is not ok.
func (l *Layer) ReadFile(path string) (text []byte, ok bool) {
	text, err := l.ReadSource(path)
	problem, absent := rules.Problem{}, false
	if err != nil {
		problem, absent = notLoaded(path, err)
	}
	if absent {
		return nil, false
	} else if l.passOver != nil && l.passOver(path) {
		l.Remark(rules.Place{File: path}, "not read in this worktree, as git tracks it in the main one")
		return nil, false
	}
	if err != nil {
		l.Sources, l.Problems = append(l.Sources, path), append(l.Problems, problem)
		return nil, false
	}
	l.takeIn(path, decode.Sum(text))
	return text, true
}

func (l *Layer) takeIn(path string, sum uint64) {
	if !packs.IsBuiltin(path) {
		l.Sources = append(l.Sources, path)
	}
	l.Digest = xxh3.HashStringSeed(path, l.Digest+sum)
}

// A reading is of one file for the person, or for the repository. That the repository lists a folder of the person's
// must not keep it from being read as theirs.
type reading struct {
	path     string
	personal bool
}

// FirstReading reports whether a file is yet to be read for an origin, and notes that it now is.
func (l *Layer) FirstReading(path string, origin rules.Origin) bool {
	key := reading{path, origin.Personal()}
	known := l.read[key] || l.read[reading{path, true}] || !key.personal && fspath.WithinAny(l.Taken, path)
	l.read[key] = true
	return !known
}

// unread returns the origin of each YAML file below folder that is yet to be read.
func (l *Layer) unread(folder string, origin rules.Origin) []rules.Origin {
	files, folders, problems := YAMLFiles(folder)
	l.Sources, l.Problems = append(l.Sources, folders...), append(l.Problems, problems...)
	for path := range l.Unsaved {
		if at, onDisk := slices.BinarySearch(files, path); !onDisk && yamltext.IsYAML(path) &&
			fspath.Within(folder, path) {
			files = slices.Insert(files, at, path) // FirstReading drops it if it is there after all
		}
	}
	scope, origins := origin.Scope, make([]rules.Origin, 0, len(files))
	for _, origin.File = range files {
		if origin.Scope = l.ScopeOf(origin.File, scope); l.FirstReading(origin.File, origin) {
			origins = append(origins, origin)
		}
	}
	return origins
}

// ReadRules adds the rules below a folder.
func (l *Layer) ReadRules(folder string, origin rules.Origin) { l.EachRule(folder, origin, l.Add) }

// EachRule passes on the rules below a folder, for use to add.
func (l *Layer) EachRule(folder string, origin rules.Origin, use func(*rules.Rule)) {
	readEach(l, l.unread(folder, origin), decode.RuleOf, func(rule *rules.Rule, _ *rules.Origin) { use(rule) })
}

// ReadUtils adds the global utils below a folder. One replaces an outer util of the same id.
func (l *Layer) ReadUtils(folder string, origin rules.Origin) {
	utilOf := func(*rules.Origin) decode.Decoder[*rules.Util] { return (*decode.Reader).Util }
	readEach(l, l.unread(folder, origin), utilOf, func(util *rules.Util, origin *rules.Origin) {
		if l.Utils = withUtil(l.Utils, util); origin.Personal() {
			l.own.utils = withUtil(l.own.utils, util)
		}
	})
}

func withUtil(utils []*rules.Util, util *rules.Util) []*rules.Util {
	return append(slices.DeleteFunc(utils, func(outer *rules.Util) bool { return outer.ID == util.ID }), util)
}
