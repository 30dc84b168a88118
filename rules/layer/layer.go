// Package layer adds one folder's files to a set of rules, and settles which rules are in force.
package layer

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/zeebo/xxh3"
	"gopkg.in/yaml.v3"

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
	if text, ok := l.Unsaved[name]; ok && len(text) <= l.Settings.Limits.RuleFile {
		return text, nil
	}
	return bounded.ReadFile(name, l.Settings.Limits.RuleFile, "limits.ruleFile")
}

// Options hold for every layer of one loader.
type Options struct {
	Shared     bool              // nothing is read that is one person's alone
	Unsaved    map[string][]byte // texts that stand in for files
	OpenMemory func(name string) decode.Memory
	Provenance Provenance
}

// A Layer adds one folder's configurations to the set of the folder above.
// All reading goes through it, so Sources and Digest miss nothing.
type Layer struct {
	*rules.Set
	Options

	// These are handed down to the next layer.
	Loaded     []*rules.Rule
	Exclusions []Exclusion
	Taken      []string     // folders that no ruleDirs may read again
	OwnLimits  rules.Limits // as the person's settings alone leave them
	ownUtils   []*rules.Util
	// Withheld says why a rule is off in a folder, where it then shadows no other; or it returns "".
	Withheld func(rule *rules.Rule, root string) (reason string)

	Seen    map[string]bool // a folder that two configurations list is read once
	ids     map[ownedID]*rules.Rule
	memory  decode.Memory
	tracked tracked
}

// New starts the outermost layer of a project, with the default settings.
func New(top, repo string, options Options) *Layer {
	settings := rules.Settings{
		Limits: rules.DefaultLimits, Guard: true, User: rules.UserSettings{Stats: true, Guard: true},
	}
	return &Layer{
		Set: &rules.Set{Root: top, Top: top, Repo: repo, Settings: settings}, Options: options,
		OwnLimits: rules.DefaultLimits,
		Withheld:  func(*rules.Rule, string) string { return "" }, Seen: map[string]bool{},
		ids: map[ownedID]*rules.Rule{},
	}
}

// Extend starts the layer of a folder below. Adding to it leaves this one as it is.
func (l *Layer) Extend(root string) *Layer {
	set := &rules.Set{
		Root: root, Top: l.Top, Repo: l.Repo, Configured: true, Settings: l.Settings, Digest: l.Digest,
		Utils: slices.Clone(l.Utils), Tests: slices.Clip(l.Tests), Packs: slices.Clip(l.Packs),
		Problems: slices.Clip(l.Problems), Remarks: slices.Clip(l.Remarks), Sources: slices.Clip(l.Sources),
	}
	set.Settings.Injections, set.Settings.Ignores = slices.Clip(l.Settings.Injections), slices.Clip(l.Settings.Ignores)
	set.Settings.Conventions = slices.Clip(l.Settings.Conventions)
	return &Layer{
		Set: set, Options: l.Options, Withheld: l.Withheld, Seen: map[string]bool{}, ids: map[ownedID]*rules.Rule{},
		Loaded: slices.Clip(l.Loaded), Exclusions: slices.Clip(l.Exclusions), Taken: slices.Clip(l.Taken),
		OwnLimits: l.OwnLimits, ownUtils: slices.Clip(l.ownUtils),
	}
}

// Done completes the set, which does not change afterwards.
func (l *Layer) Done() {
	l.Problems, l.Remarks = slices.Compact(l.Problems), slices.Compact(l.Remarks)
	l.settle()
	for _, excluded := range l.Exclusions {
		l.ExcludedIDs = append(l.ExcludedIDs, excluded.IDs...)
	}
	if l.memory != nil {
		l.memory.Close()
	}
}

type ownedID struct {
	scope    rules.Scope
	pack, id string
	format   rules.Format
	space    int // in byor's format
}

func (l *Layer) Fail(place rules.Place, format string, args ...any) {
	l.Problems = append(l.Problems, rules.Problem{Place: place, Message: fmt.Sprintf(format, args...)})
}

// Accept records a reader's fault, and reports whether it had none.
func (l *Layer) Accept(r *decode.Reader) bool {
	if r.Problem != nil {
		l.Problems = append(l.Problems, *r.Problem)
	}
	return r.Problem == nil
}

func (l *Layer) Origin(scope rules.Scope) rules.Origin {
	return rules.Origin{Scope: scope, Root: l.Root}
}

// ReadFile returns a file's text. A missing file is no problem, and is not ok.
func (l *Layer) ReadFile(path string) (text []byte, ok bool) {
	text, err := l.ReadSource(path)
	if errors.Is(err, fs.ErrNotExist) && !fspath.Exists(path) {
		return nil, false
	}
	if !packs.IsBuiltin(path) {
		l.Sources = append(l.Sources, path)
	}
	if err != nil {
		l.Fail(rules.Place{File: path}, "not loaded: %v", err)
		return nil, false
	}
	l.Digest = xxh3.HashSeed(text, xxh3.HashStringSeed(path, l.Digest))
	return text, true
}

// ReadSettings hands each top-level key of a configuration file to apply, with a
// reader of its own, so that one bad setting does not cost the others.
func (l *Layer) ReadSettings(path string, of decode.Shape, apply func(r *decode.Reader, key string, value *yaml.Node)) {
	text, _ := l.ReadFile(path)
	l.EachSetting(path, text, of, apply, l.Refuse)
}

// Refuse and ignore are the two things to do with an unknown key.
func (l *Layer) Refuse(key rules.Text, of decode.Shape) {
	l.Fail(key.Place, "%v", rules.Unknown(of.Name+" key", key.Value, of.Keys))
}

func (l *Layer) Ignore(key rules.Text, of decode.Shape) {
	l.Remark(key.Place, "ignored: %v", rules.Unknown(of.Name+" key", key.Value, of.Keys))
}

func (l *Layer) EachSetting(path string, text []byte, of decode.Shape, apply func(*decode.Reader, string, *yaml.Node), unknown func(rules.Text, decode.Shape)) {
	if len(text) == 0 {
		return
	}
	_, problems := decode.EachDocument(l.recall(path), path, text, func(whole *decode.Reader, node *yaml.Node) (none struct{}, id string) {
		for key, value := range whole.Entries(node) {
			r := &decode.Reader{File: path}
			if !slices.Contains(of.Keys, key.Value) {
				unknown(r.Located(key), of)
			} else if !yamltext.IsNull(value) {
				apply(r, key.Value, value)
			}
			l.Accept(r)
		}
		return none, ""
	})
	l.Problems = append(l.Problems, problems...)
}

// eachFile passes on the text of each YAML file below folder that is unread.
func (l *Layer) eachFile(folder string, use func(path string, text []byte)) {
	files, folders, problems := YAMLFiles(folder)
	l.Sources, l.Problems = append(l.Sources, folders...), append(l.Problems, problems...)
	for _, path := range files {
		if l.Seen[path] || fspath.WithinAny(l.Taken, path) {
			continue
		}
		l.Seen[path] = true
		if text, ok := l.ReadFile(path); ok {
			use(path, text)
		}
	}
}

func (l *Layer) ReadRules(folder string, origin rules.Origin) { l.EachRule(folder, origin, l.Add) }

func (l *Layer) EachRule(folder string, origin rules.Origin, use func(*rules.Rule)) {
	scope := origin.Scope
	l.eachFile(folder, func(path string, text []byte) {
		origin.File, origin.Scope = path, l.ScopeOf(path, scope)
		found, problems := decode.RecalledRules(l.recall(path), text, origin)
		l.Problems = append(l.Problems, problems...)
		for _, rule := range found {
			use(rule)
		}
	})
}

func (l *Layer) Add(rule *rules.Rule) {
	key := ownedID{scope: rule.Origin.Scope, pack: rule.Origin.Pack, id: rule.ID, format: rule.Origin.Format}
	if key.format == rules.Byor {
		key.space = idSpace(rule)
	}
	if first := l.ids[key]; first != nil {
		message := fmt.Sprintf("the id is taken by %s; rename one of the two", first.Origin.Place)
		l.Problems = append(l.Problems, rules.Problem{Place: rule.Origin.Place, RuleID: rule.ID, Message: message})
		return
	}
	for _, glob := range slices.Concat(rule.Files, rule.Ignores) {
		if reason := glob.NeverMatches(); reason != "" && rule.Command == nil && rule.Origin.Format != rules.Bully {
			l.Remark(rule.Origin.Place, "rule %q: the glob %q %s", rule.ID, glob.Pattern, reason)
		}
	}
	l.ids[key] = rule
	l.Loaded = append(l.Loaded, rule)
}

// ReadUtils adds global utils. One replaces an outer util of the same id.
func (l *Layer) ReadUtils(folder string, origin rules.Origin) {
	scope := origin.Scope
	l.eachFile(folder, func(path string, text []byte) {
		found, problems := decode.EachDocument(l.recall(path), path, text, func(r *decode.Reader, node *yaml.Node) (*rules.Util, string) {
			util := r.Util(node)
			return util, util.ID
		})
		l.Problems = append(l.Problems, problems...)
		origin.Scope = l.ScopeOf(path, scope)
		for _, util := range found {
			l.addUtil(util, origin.Personal())
		}
	})
}

func (l *Layer) addUtil(util *rules.Util, personal bool) {
	if personal {
		l.ownUtils = append(l.ownUtils, util)
	} else if l.displacesNeeded(util) {
		return
	}
	l.Utils = append(slices.DeleteFunc(l.Utils, func(outer *rules.Util) bool { return outer.ID == util.ID }), util)
}

// recall returns the layer's memory, or nil. file names it if it is not open yet.
func (l *Layer) recall(file string) decode.Memory {
	if l.memory == nil && l.OpenMemory != nil {
		l.memory = l.OpenMemory(file)
	}
	return l.memory
}
