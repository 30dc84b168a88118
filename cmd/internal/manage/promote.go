package manage

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"kelpie/engine/ruletest"
	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/load"
	"kelpie/rules/peer/byor"
	"kelpie/rules/yamltext"
)

// A Promotion copies a rule into another scope.
type Promotion struct {
	To      rules.Scope
	Replace bool // a rule there that has the same id
	// Keep leaves a local rule where it was. Others always stay, since other
	// repositories or other people use them.
	Keep bool
}

// Find is the package's Find, but prefers a rule that is not in the target scope yet.
func (p Promotion) Find(set *rules.Set, id string, from ...rules.Scope) (*rules.Rule, error) {
	if len(from) == 0 {
		all := []rules.Scope{rules.ScopeGlobal, rules.ScopePack, rules.ScopeLocal, rules.ScopeProject}
		others := slices.DeleteFunc(all, func(scope rules.Scope) bool { return scope == p.To })
		if rule, err := Find(set, id, others...); err == nil {
			return rule, nil
		}
	}
	return Find(set, id, from...)
}

// Promote copies a rule with its tests, their snapshots and the utils that it
// calls, and returns its new file.
func (w *Workspace) Promote(set *rules.Set, rule *rules.Rule, how Promotion) (string, error) {
	for _, off := range set.Inactive {
		if off.ShadowedBy == rule && off.Rule.Origin == rule.Origin { // a safeguard that runs under another id
			rule = off.Rule
		}
	}
	if rule.Origin.Scope == rules.ScopeLocal && rule.Origin.Root != set.Root { // its globs start further up
		w = Open(rule.Origin.Root, w.config)
		set = w.Project().Set
	}
	if isOf(set, rule.Origin, how.To) && rule.Origin.Format == rules.Native {
		return "", fmt.Errorf("%q is in the %s scope already", rule.ID, how.To)
	}
	text, err := nativeText(set, rule)
	if err != nil {
		return "", err
	}
	if bytes.Contains(text, []byte("{pack}")) && rule.Scripts() != nil {
		return "", fmt.Errorf("%q runs a file of its pack, so it cannot leave it; list the pack with `kelpie pack add`",
			rule.ID)
	}
	draft, tests := Draft{Scope: how.To, Text: text, Source: rule.Origin.File, Replace: how.Replace}, testsOf(set, rule)
	if isOf(set, rule.Origin, how.To) { // only its format changes, so its tests are in place
		tests = nil
	}
	if err := checkIDs(set, draft, []*rules.Rule{rule}); err != nil {
		return "", err
	}
	testFile := newYAML("", nil)
	for _, test := range tests {
		document, err := documentAt(set, test.ID.Place)
		if err != nil {
			return "", err
		}
		testFile.appendDocument(document)
	}
	draft.Tests = testFile.bytes()
	if err := w.copyUtils(set, text, how.To); err != nil {
		return "", err
	}
	if old := holder(set, how.To, rule.ID); old != nil && len(tests) > 0 { // its tests are replaced with it
		if err := w.removeTests(set, old); err != nil {
			return "", err
		}
	}
	path, err := w.save(set, draft, []*rules.Rule{rule})
	if err == nil && len(tests) > 0 {
		err = w.copySnapshots(set, tests[0], how.To)
	}
	if err == nil && rule.Origin.Scope == rules.ScopeLocal && !how.Keep {
		err = w.Remove(set, rule)
	}
	return path, err
}

func (w *Workspace) copySnapshots(set *rules.Set, test rules.Test, to rules.Scope) error {
	if !exists(snapshotOf(test)) {
		return nil
	}
	text, err := set.ReadSource(snapshotOf(test))
	if err != nil {
		return fmt.Errorf("%s: %w", snapshotOf(test), err)
	}
	snapshots := filepath.Join(folderOf(set, to), "tests", rules.SnapshotFolder)
	return w.write(ruletest.SnapshotFile(snapshots, test.ID.Value), text)
}

// copyUtils copies the utils that text names, directly or not, and that others
// who have the scope would lack.
func (w *Workspace) copyUtils(set *rules.Set, text []byte, to rules.Scope) error {
	shared := load.New(w.config).Shared().WithFetched(store.Packs.Path()).Load(w.dir).Utils
	missing := slices.DeleteFunc(slices.Clone(set.Utils), func(util *rules.Util) bool {
		if to != rules.ScopeProject {
			return to == rules.ScopeLocal || fspath.Within(fspath.ConfigHome(), util.Place.File)
		}
		return slices.ContainsFunc(shared, func(other *rules.Util) bool { return other.Place == util.Place })
	})
	for pending := [][]byte{text}; len(pending) > 0; pending = pending[1:] {
		roots, err := yamltext.Parse(pending[0])
		if err != nil {
			return err
		}
		for i, util := range missing {
			if util == nil || !calls(&yaml.Node{Content: roots}, util.ID) {
				continue
			}
			document, err := documentAt(set, util.Place)
			if err == nil {
				document = withID(newYAML("", document), &rules.Rule{ID: util.ID})
				err = w.write(freeName(filepath.Join(folderOf(set, to), "utils"), util.ID), document)
			}
			if err != nil {
				return err
			}
			missing[i], pending = nil, append(pending, document)
		}
	}
	return nil
}

func calls(node *yaml.Node, id string) bool {
	if call := yamltext.Lookup(node, "matches"); call != nil && (call.Value == id || yamltext.Lookup(call, id) != nil) {
		return true
	}
	return slices.ContainsFunc(node.Content, func(inner *yaml.Node) bool { return calls(inner, id) })
}

// nativeText returns a rule as a file in kelpie's format.
func nativeText(set *rules.Set, rule *rules.Rule) ([]byte, error) {
	text, err := Text(set, rule)
	switch {
	case err != nil:
		return nil, err
	case rule.Origin.Format == rules.Bully || rule.Origin.Format == rules.Abide:
		return nil, fmt.Errorf("%q is a project rule in %s's format, and works as it is; "+
			"to rewrite it, add a rule with the same id",
			rule.ID, rule.Origin.Format)
	case rule.Origin.Format == rules.Byor:
		if text, err = byor.Native(rule, text); err != nil {
			return nil, err
		}
	}
	return withID(newYAML("", text), rule), nil
}
