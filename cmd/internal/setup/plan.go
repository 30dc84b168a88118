// Package setup works out what `kelpie init` adds to a project.
//
// A plan only makes files that do not exist, so it overwrites nothing, and
// carrying it out a second time changes nothing.
package setup

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/cmd/internal/manage"
	"kelpie/engine/disk"
	"kelpie/engine/trust"
	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/load"
)

// Presets are in order: each has the rules of those before it.
var Presets = []string{"solo", "team", "oss"}

//go:embed presets
var presetFiles embed.FS

// Choices are the person's answers.
type Choices struct {
	Preset  string
	Private bool // write only what git ignores
	Linters []*Linter
	Gate    bool
	Tidy    bool   // with Gate, the workflow that proposes to remove what is stale
	Source  string // URL or URL#REF of kelpie's source, for the workflow
}

// A Plan is what init would do.
type Plan struct {
	Choices
	Scope rules.Scope
	Files []File // to make
	// Packs are for a config.yml that exists and lists none.
	Packs []string
	// Unhide is a file from a private init that a shared one removes.
	Unhide string
	// Exposed is set if a baseline would show in git status, though the plan is private.
	Exposed bool
	Steps   []string // left to the person

	stack *Stack
}

// A File is one to make.
type File struct {
	Path, Text string
}

// NewPlan plans for a project whose present rules are set.
func NewPlan(set *rules.Set, stack *Stack, choices Choices) (*Plan, error) {
	switch {
	case !slices.Contains(Presets, choices.Preset):
		return nil, rules.Unknown("preset", choices.Preset, Presets)
	case choices.Tidy && !choices.Gate:
		return nil, errors.New("--tidy adds to the gate; give --gate too")
	case choices.Gate && set.Repo == "":
		return nil, errors.New("--gate compares commits, and this is no git repository; run `git init` first")
	case choices.Gate && choices.Private:
		return nil, errors.New("--gate writes files to commit, and --private writes none; choose one")
	}
	if err := checkSource(choices.Source); err != nil {
		return nil, err
	}
	p, folder := &Plan{Choices: choices, Scope: ScopeOf(choices.Private), stack: stack}, ".kelpie"
	if choices.Private {
		folder = ".kelpie/local"
		p.Exposed = !p.create(load.PrivateMark, load.PrivateText) && !load.IsPrivate(stack.root)
	} else if load.IsPrivate(stack.root) {
		p.Unhide = filepath.Join(stack.root, load.PrivateMark)
	}
	// Packs that somebody chose are not second-guessed.
	if config := folder + "/config.yml"; !p.create(config, configText(choices.Preset, stack.Packs)) &&
		!stack.says("packs:", config) {
		p.Packs = stack.Packs
	}
	for _, preset := range Presets[:slices.Index(Presets, choices.Preset)+1] {
		ruleFiles, _ := fs.Glob(presetFiles, "presets/"+preset+"/rules/*.yml")
		for _, name := range ruleFiles {
			id := strings.TrimSuffix(path.Base(name), ".yml")
			rule, _ := presetFiles.ReadFile(name)
			tests, _ := presetFiles.ReadFile("presets/" + preset + "/tests/" + id + ".yml")
			if p.addRule(set, folder, id, string(rule)) {
				p.create(folder+"/tests/"+id+".yml", string(tests))
			}
		}
	}
	var inForce []*Linter
	for _, linter := range stack.Linters {
		wanted := slices.Contains(choices.Linters, linter)
		if wanted && p.addRule(set, folder, linter.ID, linter.rule()) || Has(set, linter.ID, rules.ScopeProject) {
			inForce = append(inForce, linter)
		}
	}
	if choices.Gate {
		p.gate(inForce)
	}
	return p, p.checkPaths()
}

// Has reports whether a rule with the id was read at a scope or a stronger
// one, even if it is switched off.
func Has(set *rules.Set, id string, scope rules.Scope) bool {
	isIt := func(rule *rules.Rule) bool { return rule.ID == id && rule.Origin.Scope >= scope }
	return slices.ContainsFunc(manage.All(set), isIt)
}

func (p *Plan) addRule(set *rules.Set, folder, id, text string) bool {
	return !Has(set, id, p.Scope) && p.create(folder+"/rules/"+id+".yml", text)
}

// create plans a file, unless something has its name.
func (p *Plan) create(name, text string) bool {
	path := filepath.Join(p.stack.root, filepath.FromSlash(name))
	if _, err := os.Lstat(path); err == nil {
		return false
	}
	p.Files = append(p.Files, File{path, text})
	return true
}

// checkPaths keeps a clone's links from steering a write.
func (p *Plan) checkPaths() error {
	for _, file := range p.Files {
		if _, err := disk.RootOf(p.stack.root).Resolve(file.Path); err != nil {
			return err
		}
	}
	return nil
}

func configText(preset string, packs []string) string {
	roles := map[string]rules.Roles{
		"solo": {
			Agent: "Makes the change, tests it and says what is left undone.",
			Human: "Decides what to build, and approves what cannot be undone.",
		},
		"team": {
			Agent: "Works on a branch, in changes small enough to review.",
			Human: "Reviews and merges.",
		},
		"oss": {
			Agent: "Prepares changes and drafts, and publishes nothing unasked.",
			Human: "Reviews, merges, releases and speaks for the project.",
		},
	}[preset]
	return fmt.Sprintf(`version: %d

# Bundles of rules. "kelpie rule list" shows what they hold.
packs: [%s]

# "kelpie compile" writes these into AGENTS.md and CLAUDE.md. Nothing enforces them.
roles:
  agent: %s
  human: %s
`, decode.FormatVersion, strings.Join(packs, ", "), roles.Agent, roles.Human)
}

// ScopeOf returns the scope of a private set-up, or of a shared one.
func ScopeOf(private bool) rules.Scope {
	if private {
		return rules.ScopeLocal
	}
	return rules.ScopeProject
}

// Apply carries out the plan. The person has seen the linters' commands and
// chosen them, so it records consent to the rules that it wrote, and to no other.
func (p *Plan) Apply() error {
	workspace := manage.Open(p.stack.root, "")
	if _, err := workspace.Folder(p.Scope); err != nil {
		return err
	}
	for _, file := range p.Files {
		if err := disk.RootOf(p.stack.root).Write(file.Path, []byte(file.Text)); err != nil {
			return err
		}
	}
	if p.Packs != nil {
		if err := workspace.Append(p.Scope, []string{"packs"}, p.Packs...); err != nil {
			return err
		}
	}
	var faults []error
	if p.Unhide != "" {
		faults = append(faults, disk.RootOf(p.stack.root).Remove(p.Unhide))
	}
	set := workspace.Project().Set
	for _, rule := range set.Rules {
		holdsIt := func(file File) bool { return fspath.Real(file.Path) == fspath.Real(rule.Origin.File) }
		if slices.ContainsFunc(p.Files, holdsIt) {
			faults = append(faults, trust.Examine(set, rule).Grant())
		}
	}
	return errors.Join(faults...)
}
