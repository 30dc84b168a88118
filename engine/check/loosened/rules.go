package loosened

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"kelpie/engine/baseline"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// compareRules reports what each changed configuration lets pass that it did not.
func (r *review) compareRules() {
	type sides struct{ was, now *check.Project }
	seen := map[sides]bool{}
	for _, change := range r.settings {
		at := sides{r.base.ProjectOf(change.Path()), r.now.ProjectOf(change.Path())}
		if !seen[at] {
			seen[at] = true
			r.weakerRules(at.was, at.now, change)
			r.weakerSettings(at.was, at.now, change)
		}
		r.largerBaseline(at.was, change)
	}
}

// placeOf returns where a change shows, given the places that may bear on it, the likeliest first.
func (r *review) placeOf(fallback source.Change, places ...rules.Place) finding.Finding {
	for _, place := range places {
		for _, change := range r.settings {
			if file := change.Last(); change.Path() == place.File {
				line := file.Line(place.Line - 1)
				return finding.Finding{File: file, Span: line, Unplaced: place.Line == 0, Gone: change.After == nil}
			}
		}
	}
	return finding.Finding{File: fallback.Last(), Unplaced: true, Gone: fallback.After == nil}
}

// settingsFile returns the changed file that most likely holds a project's settings.
func (r *review) settingsFile(project *check.Project, fallback source.Change) source.Change {
	for _, change := range r.settings {
		if filepath.Base(change.Path()) == "config.yml" && r.now.ProjectOf(change.Path()) == project {
			return change
		}
	}
	return fallback
}

func (r *review) weakerRules(was, now *check.Project, fallback source.Change) {
	fallback = r.settingsFile(now, fallback)
	isNew := func(rule *rules.Rule) bool { return was.Rule(rule.ID) == nil }
	gone, places := map[string][]string{}, map[string]finding.Finding{}
	for _, old := range was.Rules {
		if successor := now.Rule(old.ID); successor != nil {
			if how := successor.WeakerThan(old); how != "" {
				r.report(rules.LoosenedRules, r.placeOf(fallback, successor.Origin.Place), "`"+old.ID+"` "+how+".")
			}
			continue
		}
		renamed := func(rule *rules.Rule) bool { return isNew(rule) && rule.WeakerThan(old) == "" }
		if old.Action == rules.Allow || slices.ContainsFunc(now.Rules, renamed) {
			continue
		}
		at := r.placeOf(fallback, append(causes(now, old.ID), rules.Place{File: old.Origin.File})...)
		gone[at.Path()], places[at.Path()] = append(gone[at.Path()], old.ID), at
	}
	for _, path := range slices.Sorted(maps.Keys(gone)) {
		r.report(rules.LoosenedRules, places[path], "No longer in force: "+named(gone[path])+".")
	}
	for _, rule := range now.Rules {
		if rule.Action == rules.Allow && isNew(rule) {
			r.report(rules.LoosenedRules, r.placeOf(fallback, rule.Origin.Place), "`"+rule.ID+"` is a new exception.")
		}
	}
	for _, old := range was.Utils {
		for _, util := range now.Utils {
			if util.ID == old.ID && !rules.Alike(reflect.ValueOf(old), reflect.ValueOf(util)) {
				fact := "The util `" + util.ID + "` was changed, so the rules that call it may find less."
				r.report(rules.LoosenedRules, r.placeOf(fallback, util.Place), fact)
			}
		}
	}
}

// causes returns the places that may say why a rule is not in force.
func causes(project *check.Project, id string) (places []rules.Place) {
	for _, off := range project.Inactive {
		if off.Rule.ID == id {
			places = append(places, rules.Place{File: off.ExcludedIn}, off.Rule.Origin.Place)
		}
	}
	return places
}

func (r *review) weakerSettings(was, now *check.Project, fallback source.Change) {
	change := r.settingsFile(now, fallback)
	report := func(word, fact string) {
		at := finding.Finding{File: change.Last(), Unplaced: true, Gone: change.After == nil}
		if offset := bytes.LastIndex(at.File.Text, []byte(word)); offset >= 0 {
			at.Span, at.Unplaced = source.Span{Start: offset, End: offset + len(word)}, false
		}
		r.report(rules.LoosenedRules, at, fact)
	}
	if was.Settings.Guard && !now.Settings.Guard {
		report("guard", "The guard is off.")
	}
	for _, ignores := range now.Settings.Ignores {
		for _, pattern := range ignores.Globs {
			if was.Rules != nil && !was.Skips(filepath.Join(ignores.Root, pattern.Pattern)) {
				report(pattern.Pattern, "No rule checks `"+finding.OneLine(pattern.Pattern)+"` any more.")
			}
		}
	}
	for _, mapped := range now.Settings.Languages {
		for _, pattern := range mapped.Globs {
			// A pattern read as a name stands for the files that it matches.
			sample := filepath.Join(mapped.Root, pattern.Pattern)
			former, anyName := was.Language(sample, []byte{}), filepath.Base(sample) == "*" ||
				filepath.Base(sample) == "**"
			if language, _ := syntax.Named(mapped.Language.Value); former != language && (former != nil || anyName) {
				report(pattern.Pattern, "`"+finding.OneLine(pattern.Pattern)+"` is now read in another language.")
			}
		}
	}
}

// largerBaseline leaves out a rule that is adopted together with its old findings.
func (r *review) largerBaseline(was *check.Project, change source.Change) {
	var ids []string
	more := 0
	for id, growth := range baseline.Growth(change) {
		if growth > 0 && was.Rule(id) != nil {
			ids, more = append(ids, id), more+growth
		}
	}
	if more > 0 {
		fact := fmt.Sprintf("The baseline accepts %s of %s.", finding.Plural(more, "more finding"), named(ids))
		r.report(rules.LoosenedRules, whole(change.After), fact)
	}
}

// judgeByBase reports what the change's own findings would have been, had it left the rules and the baseline alone.
func (r *review) judgeByBase(baselines []source.Change) {
	if !slices.ContainsFunc(r.subject.Files, func(change source.Change) bool {
		return r.ruleFor(rules.LoosenedRules, change.Path()) != nil
	}) {
		return
	}
	accepting, asBefore := r.subject, r.subject
	// The person made it meanwhile.
	if accepting.Baselines = baselines; !slices.ContainsFunc(r.settings, baseline.IsOne) {
		asBefore = accepting
	}
	for _, found := range lacking(r.base.Run(r.ctx, asBefore, r.on), r.now.Run(r.ctx, accepting, r.on)) {
		if found.File != nil {
			fact := strings.TrimSpace("Before that, `" + found.Rule.ID + "` would have fired here. " + found.Message)
			r.report(rules.LoosenedRules, found, fact)
		}
	}
}
