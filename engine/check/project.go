package check

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kelpie/engine/category"
	"kelpie/engine/finding"
	"kelpie/engine/match"
	"kelpie/engine/notebook"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/glob"
)

// A Project is a set of rules, and what it says of the languages of its files.
type Project struct {
	*rules.Set
	// Notices are the faults that are known without compiling anything.
	Notices []finding.Notice
	// Safeguards is the project of the person's safeguards alone, under their own ignores, languageGlobs and
	// injections.
	// It is nil unless the repository adds some of those.
	Safeguards *Project
	// Classifier says what its files are, which matters only if some rule has a skip.
	Classifier *category.Classifier
	HasSkips   bool

	byKind     map[rules.Kind][]*rules.Rule
	byID       func() map[string]*rules.Rule
	named      map[string]*syntax.Language
	globbed    []globbedLanguage
	guests     map[*syntax.Language][]*syntax.Language
	embeddings map[*syntax.Language]func() (*match.Embedding, []finding.Notice)
}

type globbedLanguage struct {
	glob.Rooted
	language *syntax.Language
}

// NewProject compiles nothing.
func NewProject(set *rules.Set) *Project {
	p := &Project{
		Set: set, Notices: slices.Clip(set.Problems), Classifier: category.New(set.Top, category.OnDisk),
		byKind: map[rules.Kind][]*rules.Rule{}, named: map[string]*syntax.Language{},
	}
	for _, rule := range set.Rules {
		p.byKind[rule.Kind()] = append(p.byKind[rule.Kind()], rule)
		p.HasSkips = p.HasSkips || rule.Skip != 0
		for _, name := range rule.Languages {
			p.resolve(name, rule.ID)
		}
	}
	for _, mapped := range set.Settings.Languages {
		if language := p.resolve(mapped.Language, ""); language != nil {
			p.globbed = append(p.globbed, globbedLanguage{mapped.Rooted, language})
		}
	}
	p.readInjections()
	if own := set.Safeguards(); own != nil {
		p.Safeguards = NewProject(own)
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

func (p *Project) resolve(name rules.Text, ruleID string) *syntax.Language {
	if p.named[name.Value] == nil {
		var err error
		if p.named[name.Value], err = syntax.Named(name.Value); err != nil {
			p.Notices = append(p.Notices, finding.Notice{Place: name.Place, RuleID: ruleID, Message: err.Error()})
		}
	}
	return p.named[name.Value]
}

// inHTML names what HTML embeds with no configuration.
var inHTML = rules.Injection{
	Host:     rules.Text{Value: "html"},
	Injected: []rules.Text{{Value: "js"}, {Value: "ts"}, {Value: "tsx"}, {Value: "css"}},
}

func (p *Project) readInjections() {
	p.guests = map[*syntax.Language][]*syntax.Language{}
	p.embeddings = map[*syntax.Language]func() (*match.Embedding, []finding.Notice){}
	for _, injection := range append([]rules.Injection{inHTML}, p.Settings.Injections...) {
		host := p.resolve(injection.Host, "")
		if host == nil {
			continue
		}
		for _, name := range injection.Injected {
			if guest, err := syntax.Named(name.Value); err == nil { // compiling names a wrong one
				p.guests[host] = append(p.guests[host], guest)
			}
		}
		p.embeddings[host] = sync.OnceValues(func() (*match.Embedding, []finding.Notice) {
			return match.CompileEmbedding(host, p.Settings.Injections, p.Utils)
		})
	}
}

// Of returns the rules in force of one kind.
func (p *Project) Of(kind rules.Kind) []*rules.Rule { return p.byKind[kind] }

// Rule returns the rule in force that has an id, or nil.
func (p *Project) Rule(id string) *rules.Rule { return p.byID()[id] }

// LanguagesOf returns the languages that one of the project's rules names, each once.
func (p *Project) LanguagesOf(rule *rules.Rule) (languages []*syntax.Language) {
	for _, name := range rule.Languages {
		if language := p.named[name.Value]; language != nil && !slices.Contains(languages, language) {
			languages = append(languages, language)
		}
	}
	return languages
}

// Guests returns the languages that files of another may embed.
func (p *Project) Guests(host *syntax.Language) []*syntax.Language { return p.guests[host] }

// Embedding finds the code of guests in files of a language. It is nil if there are none.
func (p *Project) Embedding(host *syntax.Language) (*match.Embedding, []finding.Notice) {
	if compile := p.embeddings[host]; compile != nil {
		return compile()
	}
	return nil, nil
}

// Language returns the language of a file, or nil. text is needed only for a
// shebang; if it is nil, that is read from disk.
func (p *Project) Language(path string, text []byte) *syntax.Language {
	for _, globbed := range p.globbed {
		if globbed.Match(path) {
			return globbed.language
		}
	}
	if notebook.Is(path) {
		return notebook.Language()
	}
	language := syntax.ForFile(path, text)
	if language == nil && text == nil && filepath.Ext(path) == "" {
		language = syntax.ForFile(path, source.Head(path))
	}
	return language
}

// Parse returns a file's whole tree, for the caller to recycle, or nil if there is none to be had.
func (p *Project) Parse(file *source.File) *syntax.Tree {
	language := p.Language(file.Path, file.Text)
	if language == nil || notebook.Is(file.Path) {
		return nil
	}
	tree, _ := syntax.Parse(language, file.Text)
	return tree
}

// IsFor reports whether a file of the project is among those that a rule names,
// by its files and languages. text is as for Language.
func (p *Project) IsFor(rule *rules.Rule, path string, text []byte) bool {
	if !fspath.Within(p.Top, path) || !p.Counts(rule, path) || p.Omits(rule, path, text) {
		return false
	}
	return len(rule.Languages) == 0 || slices.Contains(p.LanguagesOf(rule), p.Language(path, text)) ||
		rule.IsSafeguard() && p.Safeguards != nil && p.Safeguards.IsFor(rule, path, text)
}

// AnyIsFor is IsFor for the wanted rules of a kind.
func (p *Project) AnyIsFor(kind rules.Kind, path string, wanted Filter) bool {
	return slices.ContainsFunc(p.Of(kind), func(rule *rules.Rule) bool {
		return wanted(rule) && p.IsFor(rule, path, nil)
	})
}

// Example makes a test's case a new file. If the case names none, the file gets a
// name that fits the rule's first glob and language.
func (p *Project) Example(rule *rules.Rule, example rules.Case) Subject {
	name := example.File
	if name == "" {
		name = "case"
		if len(rule.Files) > 0 && !strings.ContainsAny(rule.Files[0].Pattern, `[{?\`) {
			name = strings.NewReplacer("**/", "", "**", name, "*", name).Replace(rule.Files[0].Pattern)
		}
		if languages := p.LanguagesOf(rule); languages != nil && filepath.Ext(name) == "" {
			name += languages[0].Extension()
		}
	}
	text := strings.TrimSuffix(example.Value, "\n") + "\n"
	return File(source.New(filepath.Join(rule.Origin.Root, name), []byte(text)))
}
