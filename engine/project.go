package engine

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"kelpie/engine/check/gate"
	"kelpie/engine/finding"
	"kelpie/engine/match"
	"kelpie/engine/notebook"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/glob"
)

// A Project is a set of rules, ready to run. A language's structural rules are
// compiled when a file of that language is first checked.
type Project struct {
	*rules.Set
	// Notices are the faults that are known without compiling anything.
	Notices []finding.Notice

	chosen    bool // the rules are not those in force
	languages map[*syntax.Language]*languageRules
	globbed   []globbedLanguage
	byID      func() map[string]*rules.Rule
}

type languageRules struct {
	rules   []*rules.Rule
	guests  []*syntax.Language // that its files may embed
	compile func() *compiled
}

type compiled struct {
	set       *match.Set
	embedding *match.Embedding // nil if the language embeds none
	problems  []rules.Problem
	unfit     []rules.Problem // see setAside
}

type globbedLanguage struct {
	glob.Rooted
	language *syntax.Language
}

// inHTML names what HTML embeds with no configuration.
var inHTML = rules.Injection{Host: rules.Text{Value: "html"}, Injected: []rules.Text{{Value: "js"}, {Value: "ts"}, {Value: "tsx"}, {Value: "css"}}}

func newProject(set *rules.Set, choose func(*rules.Set) []*rules.Rule) *Project {
	if choose != nil {
		narrowed := *set
		narrowed.Rules = choose(set)
		set = &narrowed
	}
	p := &Project{Set: set, Notices: slices.Clip(set.Problems), chosen: choose != nil, languages: map[*syntax.Language]*languageRules{}}
	for _, rule := range set.Rules {
		for _, name := range rule.Languages {
			if language := p.named(name, rule.ID); language != nil && rule.Structural != nil {
				p.file(rule, language)
			}
		}
		if rule.Structural != nil && rule.Languages == nil {
			for _, language := range byExtension(rule) {
				p.file(rule, language)
			}
		}
	}
	for _, mapped := range set.Settings.Languages {
		if language := p.named(mapped.Language, ""); language != nil {
			p.globbed = append(p.globbed, globbedLanguage{mapped.Rooted, language})
		}
	}
	for _, injection := range append([]rules.Injection{inHTML}, set.Settings.Injections...) {
		p.host(injection)
	}
	p.byID = sync.OnceValue(func() map[string]*rules.Rule {
		byID := make(map[string]*rules.Rule, len(set.Rules))
		for _, rule := range set.Rules {
			byID[rule.ID] = rule
		}
		return byID
	})
	return p
}

func (p *Project) named(name rules.Text, ruleID string) *syntax.Language {
	language, err := syntax.Named(name.Value)
	if err != nil {
		p.Notices = append(p.Notices, finding.Notice{Place: name.Place, RuleID: ruleID, Message: err.Error()})
	}
	return language
}

func (p *Project) group(language *syntax.Language) *languageRules {
	if p.languages[language] == nil {
		group := &languageRules{}
		group.compile = sync.OnceValue(func() *compiled {
			set, problems := match.Compile(language, group.rules, p.Utils)
			embedding, more := match.CompileEmbedding(language, p.Settings.Injections, p.Utils)
			ready := &compiled{set: set, embedding: embedding, problems: append(problems, more...)}
			ready.setAside(group.rules)
			return ready
		})
		p.languages[language] = group
	}
	return p.languages[language]
}

// host notes which languages with rules an injection may bring into a file.
func (p *Project) host(injection rules.Injection) {
	host := p.named(injection.Host, "")
	for _, name := range injection.Injected {
		if guest, _ := syntax.Named(name.Value); host != nil && p.languages[guest] != nil {
			p.group(host).guests = append(p.group(host).guests, guest)
		}
	}
}

// file puts a structural rule under one of its languages.
func (p *Project) file(rule *rules.Rule, language *syntax.Language) {
	group := p.group(language)
	if len(group.rules) == 0 || group.rules[len(group.rules)-1] != rule { // "js" and "javascript" may both be listed
		group.rules = append(group.rules, rule)
	}
}

// Rule returns the rule in force that has an id, or nil.
func (p *Project) Rule(id string) *rules.Rule { return p.byID()[id] }

// Verify compiles every rule, and returns all the project's faults.
func (p *Project) Verify() []finding.Notice {
	var result finding.Result
	result.Notify(p.Notices...)
	result.Notify(gate.Verify(p.Set)...)
	for _, language := range syntax.Languages() {
		if group := p.languages[language]; group != nil {
			result.Notify(group.compile().problems...)
		}
	}
	result.Notify(p.unfitEverywhere()...)
	return result.Notices
}

// Language returns the language of a file, or nil. text may be nil, and is
// needed only for a shebang.
func (p *Project) Language(path string, text []byte) *syntax.Language {
	for _, globbed := range p.globbed {
		if globbed.Match(path) {
			return globbed.language
		}
	}
	if notebook.Is(path) {
		return notebook.Language()
	}
	return syntax.ForFile(path, text)
}

// Read loads a file that structural rules look at. For any other it returns
// nil, having read no more than a shebang.
func (p *Project) Read(path string) (*source.File, error) {
	if len(p.languages) == 0 {
		return nil, nil
	}
	language := p.Language(path, nil)
	if language == nil && filepath.Ext(path) == "" {
		language = p.Language(path, firstBytes(path))
	}
	if !p.looksAt(path, language) {
		return nil, nil
	}
	return source.Read(path, p.Settings.Limits.SourceFile)
}

// looksAt reports whether any structural rule could have a finding in a file.
func (p *Project) looksAt(path string, language *syntax.Language) bool {
	if p.languages[language] == nil || p.Skips(path) {
		return false
	}
	covered := func(language *syntax.Language) bool {
		return slices.ContainsFunc(p.languages[language].rules, func(rule *rules.Rule) bool { return rule.Covers(path) })
	}
	return covered(language) || slices.ContainsFunc(p.languages[language].guests, covered)
}

// firstBytes returns enough of a regular file to hold a shebang.
func firstBytes(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head := make([]byte, 256)
	count, err := file.Read(head)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil
	}
	return head[:count]
}

// Reads reports whether any rule needs a file's text.
func (p *Project) Reads(path string) bool {
	language := p.Language(path, nil)
	if language == nil && filepath.Ext(path) == "" {
		language = p.Language(path, firstBytes(path))
	}
	return p.looksAt(path, language) || slices.ContainsFunc(p.Rules, func(rule *rules.Rule) bool {
		return (rule.Script != nil || rule.Prose != nil) && p.Subjects(rule, path, nil)
	})
}

// Subjects reports whether a file is among those that an external rule is for.
// text may be nil, and is needed only for a shebang.
func (p *Project) Subjects(rule *rules.Rule, path string, text []byte) bool {
	if !fspath.Within(p.Top, path) || !rule.Covers(path) || p.Skips(path) {
		return false
	}
	if len(rule.Languages) == 0 {
		return true
	}
	if text == nil && filepath.Ext(path) == "" {
		text = firstBytes(path)
	}
	language := p.Language(path, text)
	return language != nil && slices.ContainsFunc(rule.Languages, func(name rules.Text) bool {
		named, _ := syntax.Named(name.Value) // the project has the notice for a wrong name
		return named == language
	})
}
