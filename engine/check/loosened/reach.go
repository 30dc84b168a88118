package loosened

import (
	"bytes"
	"path/filepath"
	"slices"

	"kelpie/engine/category"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/walk"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// reach reports the files that a change takes away from rules.
func (r *review) reach() {
	inHand, ignoresMore := map[string]bool{}, false
	for _, change := range r.subject.Files {
		inHand[change.Path()] = change.After != nil
		ignoresMore = ignoresMore || filepath.Base(change.Path()) == ".gitignore"
		if change.Before != nil && change.After != nil && r.ruleFor(rules.LoosenedReach, change.Path()) != nil {
			r.moved(change.Before.Path, change.After)
			r.marked(change)
		}
	}
	if r.subject.Paths == nil {
		return
	}
	filter := walk.NewFilter(r.ctx)
	for _, changed := range r.subject.Paths() { // no rule reads these where they are now
		if inHand[changed.Path] || changed.Deleted || changed.From == "" && !(ignoresMore && changed.Aside) ||
			r.ruleFor(rules.LoosenedReach, changed.Path) == nil {
			continue
		}
		project := r.now.ProjectOf(changed.Path)
		file, err := source.Read(changed.Path, project.Settings.Limits.SourceFile)
		if err == nil && filter.Ignores(project.Top, file.Path) {
			r.ignored(changed.From, file)
		} else if err == nil {
			r.moved(changed.From, file)
		}
	}
}

// findingsAt returns what the rules would find in a text, were it at a path.
func (r *review) findingsAt(path string, file *source.File) []finding.Finding {
	subject := check.File(source.New(path, file.Text))
	subject.Nested = true
	findings := r.now.Run(r.ctx, subject, check.Occasion{At: check.InCheck, Costs: check.InProcess})
	for i := range findings {
		findings[i].File = file
	}
	return findings
}

// moved goes by what a rule would find in the file. For the team's own errors, it is enough that the file has left
// them.
func (r *review) moved(from string, file *source.File) {
	if from == "" || from == file.Path {
		return
	}
	lead := "It was " + finding.OneLine(fspath.Relative(r.now.ProjectOf(from).Top, from)) + ", where "
	if there := r.findingsAt(from, file); there != nil {
		if escaped := lacking(there, r.findingsAt(file.Path, file)); len(escaped) > 0 {
			r.report(rules.LoosenedReach, escaped[0], lead+named(idsOf(escaped))+" would fire.")
			return
		}
	}
	var left []string
	for _, rule := range r.now.ProjectOf(from).Rules {
		isSame := func(other *rules.Rule) bool { return other.ID == rule.ID }
		if rule.Origin.Scope == rules.ScopeProject && rule.Severity == rules.Error &&
			r.now.Needs(rule).Reads == check.Text &&
			r.now.Covers(from, isSame) && !r.now.Covers(file.Path, isSame) {
			left = append(left, rule.ID)
		}
	}
	if left != nil {
		r.report(rules.LoosenedReach, whole(file), lead+named(left)+" applied.")
	}
}

// marked reports a file that a person wrote, and that now says that it is generated.
func (r *review) marked(change source.Change) {
	if !bytes.Contains(bytes.ToLower(change.After.Text), []byte("generated")) {
		return
	}
	project := r.now.ProjectOf(change.Path())
	kinds := category.New(project.Top, category.OnDisk)
	isGenerated := func(text []byte) bool { return kinds.Of(project.Root, change.Path(), text)&rules.Generated != 0 }
	if isGenerated(change.After.Text) && !isGenerated(change.Before.Text) {
		at := finding.Finding{File: change.After, Span: change.After.Line(0)}
		r.report(rules.LoosenedReach, at, "It was written by hand, and now says that it is generated.")
	}
}

// ignored reports a file of the change that git now ignores, if an error goes with it.
func (r *review) ignored(from string, file *source.File) {
	if from == "" {
		from = file.Path
	}
	escaped := slices.DeleteFunc(r.findingsAt(from, file), func(found finding.Finding) bool {
		return found.Rule.Severity < rules.Error
	})
	if len(escaped) > 0 {
		r.report(rules.LoosenedReach, escaped[0], "It is ignored, or "+named(idsOf(escaped))+" would fire.")
	}
}
