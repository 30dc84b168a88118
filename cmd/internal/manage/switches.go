package manage

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"kelpie/engine/suppress"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// Exclude switches rules off for a scope. It refuses a name that would change nothing.
func (w *Workspace) Exclude(scope rules.Scope, names rules.Exclusions) error {
	set := w.Project().Set
	if err := known(set, names); err != nil {
		return err
	}
	for _, id := range names.IDs {
		if rule, _ := Find(set, id); rule != nil && scope == rules.ScopeGlobal && rule.Origin.Scope > rules.ScopePack {
			return fmt.Errorf("%q is a %s rule, which a global exclusion does not reach; use --scope local", id,
				rule.Origin.Scope)
		}
	}
	return w.addExclusions(scope, []string{"exclude"}, names)
}

func known(set *rules.Set, names rules.Exclusions) error {
	for _, id := range names.IDs {
		if _, err := Find(set, id); err != nil && id != suppress.UnusedRule.ID {
			return err
		}
	}
	var tags []string
	for _, rule := range All(set) {
		tags = append(tags, rule.Tags...)
	}
	slices.Sort(tags)
	for _, tag := range names.Tags {
		if !slices.Contains(tags, tag) {
			return rules.Unknown("tag", tag, slices.Compact(tags))
		}
	}
	return nil
}

func (w *Workspace) addExclusions(scope rules.Scope, keys []string, names rules.Exclusions) error {
	if err := w.Append(scope, append(slices.Clip(keys), "ids"), names.IDs...); err != nil {
		return err
	}
	return w.Append(scope, append(slices.Clip(keys), "tags"), names.Tags...)
}

// Include takes names out of a scope's exclusions. byor's local.yml counts as local.
func (w *Workspace) Include(scope rules.Scope, names rules.Exclusions) error {
	type list struct {
		path        string
		keys, names []string
	}
	config := w.ConfigFile(scope)
	lists := []list{{config, []string{"exclude", "ids"}, names.IDs}, {config, []string{"exclude", "tags"}, names.Tags}}
	if byor := filepath.Join(w.Project().Root, ".byor", "local.yml"); scope == rules.ScopeLocal {
		lists = append(lists,
			list{byor, []string{"global", "excluded_rule_ids"}, names.IDs},
			list{byor, []string{"global", "excluded_tags"}, names.Tags},
			list{byor, []string{"checks", "excluded"}, names.IDs},
			list{byor, []string{"checks", "excluded_tags"}, names.Tags})
	}
	for _, l := range lists {
		if err := w.drop(l.path, l.keys, among(l.names)); err != nil {
			return err
		}
	}
	return nil
}

// StillOff says why any of the named rules is not in force.
func (w *Workspace) StillOff(names rules.Exclusions) error {
	project := w.Project()
	faults := []error{known(project.Set, names)}
	for _, off := range project.Inactive {
		if off.ShadowedBy == nil &&
			(slices.Contains(names.IDs, off.Rule.ID) || names.Cover(off.Rule) && off.ExcludedIn != "") {
			faults = append(faults, fmt.Errorf("%q is still off: %s", off.Rule.ID, off.Reason))
		}
	}
	return errors.Join(faults...)
}

// Profile returns one of the user's profiles.
func (w *Workspace) Profile(name string) (rules.Profile, error) {
	profiles := w.Project().Settings.User.Profiles
	if profile, ok := profiles[name]; ok {
		return profile, nil
	}
	return rules.Profile{}, rules.Unknown("profile", name, slices.Sorted(maps.Keys(profiles)))
}

// ApplyProfile copies a profile into a scope's exclusions. A profile serves many
// repositories, so it may name rules that this one lacks.
func (w *Workspace) ApplyProfile(scope rules.Scope, profile rules.Exclusions) error {
	return w.addExclusions(scope, []string{"exclude"}, profile)
}

// ExtendProfile adds to a profile in the user's settings, or makes it.
func (w *Workspace) ExtendProfile(name string, names rules.Exclusions) error {
	old := w.Project().Settings.User.Profiles[name] // which may be byor's, and is about to be hidden
	return w.addExclusions(rules.ScopeGlobal, []string{"profiles", name},
		rules.Exclusions{IDs: slices.Concat(old.IDs, names.IDs), Tags: slices.Concat(old.Tags, names.Tags)})
}

// Disable switches kelpie off, for this user, at and below a path.
func (w *Workspace) Disable(path string) error {
	if !exists(path) {
		return fmt.Errorf("%s does not exist; to switch off one rule, use `kelpie rule exclude ID`", path)
	}
	return w.Append(rules.ScopeGlobal, []string{"disabled"}, path)
}

// Enable undoes Disable for a path and for all below it.
func (w *Workspace) Enable(path string) error {
	err := w.drop(w.ConfigFile(rules.ScopeGlobal), []string{"disabled"}, func(item *yaml.Node) bool {
		return fspath.Within(path, fspath.Real(fspath.ExpandHome(item.Value)))
	})
	for _, folder := range w.Project().Settings.User.Disabled {
		if err == nil && fspath.Within(folder, path) {
			return fmt.Errorf("kelpie is still off in %s, as it is for all of %s; enable that folder", path, folder)
		}
	}
	return err
}
