package manage

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/ruletest"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/yamltext"
)

// A Draft is a rule file that is not saved yet, and its tests.
type Draft struct {
	Scope rules.Scope
	Text  []byte
	// Source is the file that Text came from, if any. Faults point at it, and a
	// rule without an id takes its name.
	Source         string
	Tests          []byte // a test file
	Valid, Invalid []string
	Replace        bool // a rule of the scope that has the same id
	MadeUpID       bool // nobody chose the id, so it may shadow no other rule
	Trust          bool // run its script, for the tests and the count, without recorded consent
}

// Added is what became of a draft.
type Added struct {
	Rules    []*rules.Rule // as they were drafted
	File     string        // empty if a test failed, since nothing is saved then
	Outcomes []ruletest.Outcome
	// Notices say which tests could not be run, which does not hold the rule back.
	Notices []finding.Notice
	// Hits counts, by id, the findings in the project as it is, of each
	// structural rule and, with Draft.Trust, each script rule that changes nothing.
	Hits map[string]int
}

const unsaved = "draft"

// Add saves a draft in its scope, if it is valid and passes its tests.
func (w *Workspace) Add(ctx context.Context, draft Draft) (added Added, err error) {
	set := w.Project().Set
	if !utf8.Valid(draft.Text) || !utf8.Valid(draft.Tests) {
		return added, errors.New("the draft is not UTF-8; save it as UTF-8 and try again")
	}
	file := cmp.Or(draft.Source, unsaved)
	drafts, problems := decode.Rules(draft.Text, rules.Origin{File: file, Scope: draft.Scope, Root: set.Root})
	e := engine.New(engine.Options{
		Config: w.config, Trust: draft.Trust, Choose: func(*rules.Set) []*rules.Rule { return drafts },
	})
	project := e.Project(w.dir)
	for _, notice := range project.Verify() {
		if notice.Place.File == file && !slices.Contains(set.Problems, notice) {
			problems = append(problems, notice)
		}
	}
	if err := cmp.Or(joined(problems), checkIDs(set, draft, drafts)); err != nil {
		return added, err
	}
	if draft.Tests, err = draft.allTests(drafts); err != nil {
		return added, err
	}
	tests, problems := decode.Tests("tests", draft.Tests, "")
	for _, test := range tests {
		if project.Rule(test.ID.Value) == nil {
			message := fmt.Sprintf("the draft has no rule %q to test", test.ID.Value)
			problems = append(problems, rules.Problem{Place: test.ID.Place, Message: message})
		}
	}
	if err := joined(problems); err != nil {
		return added, err
	}
	for _, rule := range drafts {
		tests = append(tests, testsOf(set, rule)...)
	}
	added.Rules = drafts
	added.Outcomes, added.Notices = ruletest.Run(ctx, e, project, tests, ruletest.Options{SkipSnapshots: true})
	if slices.ContainsFunc(added.Outcomes, func(outcome ruletest.Outcome) bool { return len(outcome.Failures) > 0 }) {
		return added, nil
	}
	added.Hits = countHits(ctx, e, project, draft.Trust)
	if err := ctx.Err(); err != nil {
		return added, err
	}
	added.File, err = w.save(set, draft, drafts)
	return added, err
}

func joined(problems []rules.Problem) error {
	faults := make([]error, len(problems))
	for i, problem := range problems {
		faults[i] = problem
	}
	return errors.Join(faults...)
}

func checkIDs(set *rules.Set, draft Draft, drafts []*rules.Rule) error {
	if len(drafts) == 0 {
		return errors.New("the draft holds no rule")
	}
	for i, rule := range drafts {
		switch old := holder(set, draft.Scope, rule.ID); {
		case draft.Source == "" && rule.ID == unsaved:
			return errors.New("the rule has no id; give it one")
		case slices.ContainsFunc(drafts[:i], func(other *rules.Rule) bool { return other.ID == rule.ID }):
			return fmt.Errorf("two of the rules have the id %q; rename one", rule.ID)
		case old == nil && draft.MadeUpID &&
			slices.ContainsFunc(All(set), func(other *rules.Rule) bool { return other.ID == rule.ID }):
			return fmt.Errorf("another rule has the id %q, which these words would give; choose one with --id", rule.ID)
		case old != nil && !draft.Replace:
			return fmt.Errorf("the %s scope has a rule %q already, in %s; pass --replace, or choose another id",
				draft.Scope, rule.ID, old.Origin.File)
		}
	}
	return nil
}

// holder returns the rule in kelpie's or ast-grep's format that has an id in a
// scope. One in another tool's format, or further up, is merely shadowed.
func holder(set *rules.Set, scope rules.Scope, id string) *rules.Rule {
	for _, rule := range All(set) {
		if origin := rule.Origin; rule.ID == id && origin.Format == rules.Native && isOf(set, origin, scope) {
			return rule
		}
	}
	return nil
}

func isOf(set *rules.Set, origin rules.Origin, scope rules.Scope) bool {
	return origin.Scope == scope && (scope == rules.ScopeGlobal || origin.Root == set.Root)
}

// allTests adds the loose cases to the draft's test file.
func (d Draft) allTests(drafts []*rules.Rule) ([]byte, error) {
	if len(d.Valid)+len(d.Invalid) == 0 {
		return d.Tests, nil
	}
	if len(drafts) > 1 {
		return nil, errors.New("the draft holds several rules, so give their cases in a test file")
	}
	cases := func(texts []string) (nodes []*yaml.Node) {
		for _, text := range texts {
			nodes = append(nodes, yamltext.Exact(text).Node())
		}
		return nodes
	}
	file := newYAML("", d.Tests)
	file.appendDocument(yamltext.Encode(struct {
		ID      string       `yaml:"id"`
		Valid   []*yaml.Node `yaml:"valid,omitempty"`
		Invalid []*yaml.Node `yaml:"invalid,omitempty"`
	}{drafts[0].ID, cases(d.Valid), cases(d.Invalid)}))
	return file.bytes(), nil
}

// testsOf returns the tests that lie in the same scope or pack as a rule.
func testsOf(set *rules.Set, rule *rules.Rule) (tests []rules.Test) {
	everything := *set
	everything.Inactive = nil // so that a shadowed rule's tests are read too
	for _, folder := range set.Tests {
		if origin := folder.Origin; origin.Scope == rule.Origin.Scope && origin.Pack == rule.Origin.Pack &&
			(origin.Root == rule.Origin.Root || origin.Scope == rules.ScopeGlobal) {
			found, _ := everything.ReadTests(folder)
			isOthers := func(test rules.Test) bool { return test.ID.Value != rule.WrittenID() }
			tests = append(tests, slices.DeleteFunc(found, isOthers)...)
		}
	}
	return tests
}

// countHits scans only a project, and never some large folder that a global rule
// happened to be added from.
func countHits(ctx context.Context, e *engine.Engine, project *engine.Project, runScripts bool) map[string]int {
	if project.Repo == "" && !project.Configured && project.Rules[0].Origin.Scope == rules.ScopeGlobal {
		return nil
	}
	runScripts = runScripts && !project.Has(func(needs check.Needs) bool { return needs.Writes })
	hits := map[string]int{}
	for _, rule := range project.Rules {
		needs := e.Needs(rule)
		if needs.Reads.Any(check.Text) && needs.Moments.Any(check.InCheck) &&
			(runScripts || needs.Cost == check.InProcess) {
			hits[rule.ID] = 0
		}
	}
	if len(hits) == 0 {
		return nil
	}
	count := func(findings []finding.Finding) {
		for i := range findings {
			hits[findings[i].Rule.ID]++
		}
	}
	listing := e.List(ctx, []string{project.Root})
	if e.Scan(ctx, listing, count); runScripts {
		result := e.Run(ctx, listing.Subject(), check.Occasion{At: check.InCheck, Costs: check.Program})
		count(result.Findings)
		for _, notice := range result.Notices { // no count is better than a false zero
			delete(hits, notice.RuleID)
		}
	}
	return hits
}

// save writes the rules before it removes those that they replace, so that a
// failure on the way loses nothing.
func (w *Workspace) save(set *rules.Set, draft Draft, drafts []*rules.Rule) (path string, err error) {
	folder, err := w.Folder(draft.Scope)
	if err != nil {
		return "", err
	}
	id := drafts[0].ID
	text := newYAML("", draft.Text)
	if old := holder(set, draft.Scope, id); old != nil && len(drafts) == 1 {
		path, err = old.Origin.File, w.rewrite(set, old, withID(text, drafts[0]))
	} else {
		name := id
		if len(drafts) > 1 && draft.Source != "" { // a rule without an id goes by the file's name
			name = strings.TrimSuffix(filepath.Base(draft.Source), filepath.Ext(draft.Source))
		} else if len(drafts) == 1 {
			draft.Text = withID(text, drafts[0])
		}
		path = freeName(filepath.Join(folder, "rules"), name)
		err = w.write(path, draft.Text)
		for _, rule := range drafts {
			if old := holder(set, draft.Scope, rule.ID); old != nil && err == nil {
				err = w.removeByID(old.Origin.File, old.ID)
			}
		}
	}
	if err != nil || len(draft.Tests) == 0 {
		return path, err
	}
	return path, w.appendTo(set, filepath.Join(folder, "tests", fileName(id)+"-test.yml"), draft.Tests)
}

func (w *Workspace) appendTo(set *rules.Set, path string, document []byte) error {
	file, err := openYAML(set, path)
	if err != nil {
		return err
	}
	file.appendDocument(bytes.TrimPrefix(document, []byte(source.BOM)))
	return w.write(path, file.bytes())
}

// fileName makes an id safe as the name of a file on any system.
func fileName(id string) string {
	name := strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, id)
	return cmp.Or(strings.TrimLeft(name, ".-"), "rule")
}

func freeName(folder, id string) string {
	path := filepath.Join(folder, fileName(id)+".yml")
	for number := 2; exists(path); number++ {
		path = filepath.Join(folder, fmt.Sprintf("%s-%d.yml", fileName(id), number))
	}
	return path
}
