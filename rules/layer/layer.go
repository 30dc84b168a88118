// Package layer adds one folder's files to a set of rules, and settles which rules are in force.
package layer

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"kelpie/rules"
	"kelpie/rules/decode"
)

// Options hold for every layer of one loader.
type Options struct {
	Shared     bool              // nothing is read that is one person's alone
	Unsaved    map[string][]byte // texts that stand in for files; nil stands for no file
	Fetched    string            // the folder that holds each fetched pack under its commit
	OpenMemory func(name string) decode.Memory
	Provenance Provenance
}

// A Layer adds one folder's configurations to the set of the folder above. All reading goes through it, so Sources
// and Digest miss nothing.
type Layer struct {
	*rules.Set
	Options

	// These are handed down to the next layer.
	Loaded []*rules.Rule
	Taken  []string // folders that no ruleDirs of the repository's may read again
	// Withheld says why a rule is off in a folder, where it then shadows no other; or it returns "". It may be nil.
	Withheld   func(rule *rules.Rule, root string) (reason string)
	exclusions []Exclusion
	raised     []rules.Exclusions
	own        personal

	read     map[reading]bool // a folder that two configurations list is read once
	ids      map[ownedID]*rules.Rule
	memory   decode.Memory
	tracked  tracked
	passOver func(path string) bool // nil unless another work tree's folder is being read
}

type ownedID struct {
	scope    rules.Scope
	pack, id string
	format   rules.Format
	space    int // in byor's format
}

// New starts the outermost layer of a project, with the default settings.
func New(top, repo string, options Options) *Layer {
	user := rules.UserSettings{Stats: true, Guard: true}
	settings := rules.Settings{Limits: rules.DefaultLimits, Guard: true, User: user}
	empty := Layer{Set: &rules.Set{Top: top, Repo: repo, Settings: settings}, Options: options}
	empty.own.settings = settings
	outermost := empty.Extend(top)
	outermost.Configured = false
	return outermost
}

// Extend starts the layer of a folder below. Adding to it leaves this one as it is.
func (l *Layer) Extend(root string) *Layer {
	set := &rules.Set{
		Root: root, Top: l.Top, Repo: l.Repo, Configured: true, Settings: clipped(l.Settings), Digest: l.Digest,
		Utils: slices.Clone(l.Utils), Tests: slices.Clip(l.Tests), Packs: slices.Clip(l.Packs),
		Problems: slices.Clip(l.Problems), Remarks: slices.Clip(l.Remarks), Sources: slices.Clip(l.Sources),
	}
	return &Layer{
		Set: set, Options: l.Options, Loaded: slices.Clip(l.Loaded), Taken: slices.Clip(l.Taken), Withheld: l.Withheld,
		exclusions: slices.Clip(l.exclusions), raised: slices.Clip(l.raised), own: l.own.clone(),
		read: map[reading]bool{}, ids: map[ownedID]*rules.Rule{},
	}
}

func clipped(settings rules.Settings) rules.Settings {
	settings.Injections, settings.Ignores = slices.Clip(settings.Injections), slices.Clip(settings.Ignores)
	settings.Conventions = slices.Clip(settings.Conventions)
	return settings
}

// Done completes the set, which does not change afterwards.
func (l *Layer) Done() {
	l.settle()
	l.Problems, l.Remarks = slices.Compact(l.Problems), slices.Compact(l.Remarks)
	for _, excluded := range l.exclusions {
		l.ExcludedIDs = append(l.ExcludedIDs, excluded.IDs...)
	}
	for _, problem := range l.Problems {
		l.digest(problem.Error())
	}
	l.digest(l.Settings.User.Disabled...) // which depend on where links lead
	if l.memory != nil {
		l.memory.Close()
	}
}

func (l *Layer) digest(parts ...string) {
	for _, part := range parts {
		l.Digest = xxh3.HashStringSeed(part, l.Digest)
	}
}

// Fail records a problem.
func (l *Layer) Fail(place rules.Place, format string, args ...any) {
	l.Problems = append(l.Problems, rules.Problem{Place: place, Message: fmt.Sprintf(format, args...)})
}

// Remark records something that has no effect, or not the one that it seems to.
func (l *Layer) Remark(place rules.Place, format string, args ...any) {
	l.Remarks = append(l.Remarks, rules.Problem{Place: place, Message: fmt.Sprintf(format, args...)})
}

// Accept records a reader's fault, and reports whether it had none.
func (l *Layer) Accept(r *decode.Reader) bool {
	if r.Problem != nil {
		l.Problems = append(l.Problems, *r.Problem)
	}
	return r.Problem == nil
}

// Origin is that of a rule of this layer, less its place.
func (l *Layer) Origin(scope rules.Scope) rules.Origin {
	return rules.Origin{Scope: scope, Root: l.Root}
}

// Add loads a rule, unless its scope has its id already.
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
