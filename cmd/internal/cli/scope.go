package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/manage"
	"kelpie/cmd/internal/setup"
	"kelpie/engine/trust"
	"kelpie/rules"
	"kelpie/rules/load"
)

// This file holds what the commands that change a scope share.

func (a *app) workspace() *manage.Workspace { return manage.Open(a.dir, a.config) }

// A scopeFlag is a flag that names a scope, of which it holds one or none.
type scopeFlag struct {
	chosen []rules.Scope
	packs  bool // may be chosen too
}

func addScopeFlag(command *cobra.Command, name, usage string, otherwise ...rules.Scope) *scopeFlag {
	flag := &scopeFlag{chosen: otherwise}
	command.Flags().Var(flag, name, usage)
	return flag
}

func (f *scopeFlag) Type() string { return "SCOPE" }

func (f *scopeFlag) String() string {
	if len(f.chosen) == 0 {
		return ""
	}
	return f.scope().String()
}

func (f *scopeFlag) Set(name string) error {
	scope, err := manage.ParseScope(name)
	if f.packs && name == rules.ScopePack.String() {
		scope, err = rules.ScopePack, nil
	}
	f.chosen = []rules.Scope{scope}
	return err
}

func (f *scopeFlag) scope() rules.Scope { return f.chosen[0] }

func (f *scopeFlag) admits(scope rules.Scope) bool {
	return len(f.chosen) == 0 || slices.Contains(f.chosen, scope)
}

const scopeChoice = "project (the default), local (the default after init --private) or global"

// scopeOrUsual keeps a private set-up private unless the person names a scope.
func (a *app) scopeOrUsual(flag *scopeFlag) rules.Scope {
	if len(flag.chosen) > 0 {
		return flag.scope()
	}
	return setup.ScopeOf(load.StaysPrivate(a.workspace().Project().Set))
}

// change makes a change, and prints which rules it switched on and off.
func (a *app) change(do func(w *manage.Workspace) error) error {
	w := a.workspace()
	effect, err := w.Measure(func() error { return do(w) })
	if err != nil {
		return err
	}
	if len(effect.On) > 0 {
		a.say("now on: %s", strings.Join(effect.On, ", "))
	}
	if len(effect.Off) > 0 {
		a.say("now off: %s", strings.Join(effect.Off, ", "))
	}
	if len(effect.On)+len(effect.Off) == 0 {
		a.say("no rule was switched on or off here")
	}
	return nil
}

// sayStanding tells the person what keeps a rule that was just written from
// taking effect, and what it hides.
func (a *app) sayStanding(file string, ids ...string) {
	set := a.workspace().Project().Set
	for _, rule := range manage.All(set) {
		if !slices.Contains(ids, rule.ID) {
			continue
		}
		switch off := manage.WhyInactive(set, rule); {
		case rule.Origin.File == file && off.Rule != nil:
			a.say("%s is not in force here: %s", rule.ID, off.Reason)
		case off.ShadowedBy != nil && off.ShadowedBy.Origin.File == file:
			a.say("%s shadows the %s rule in %s", rule.ID, rule.Origin.Scope, rule.Origin.File)
		case rule.Origin.File == file && trust.Examine(set, rule).Err() != nil:
			a.say("%s runs a program, so it waits for `kelpie trust`", rule.ID)
		}
	}
}
