package doctor

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/cmd/internal/agent"
	"kelpie/cmd/internal/install"
	"kelpie/cmd/internal/instructions"
	"kelpie/engine"
	"kelpie/engine/baseline"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/engine/judge"
	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/layer"
)

func (x *Examination) checkRules(ctx context.Context, config string) {
	x.area = "rules"
	if x.project.Disabled(x.dir) {
		x.say(Fault, "kelpie is switched off in this folder; run `kelpie rule enable`")
	}
	for _, project := range x.projects {
		for _, fault := range slices.Concat(project.Verify(), baseline.Faults(project.Root)) {
			x.notice(Fault, fault)
		}
		x.checkStrays(project)
		for _, remark := range project.Remarks {
			x.notice(Note, remark)
		}
	}
	for _, rule := range x.rules {
		x.checkReach(rule, x.files)
	}
	if len(x.rules) == 0 && x.Faults() == 0 {
		x.say(Fault, "no rule is in force here; run `kelpie init`")
	}
	if len(x.rules) > 0 && !slices.ContainsFunc(x.rules, (*rules.Rule).InAccount) {
		x.say(Note, "nobody is told when an agent weakens a check; run `kelpie pack add loosening`")
	}
	x.passed("%s in force", finding.Plural(len(x.rules), "rule"))
	// The error is a fault that was named above, or about a file that need have no block.
	files, _ := instructions.Compile(ctx, config, x.dir)
	for _, file := range files {
		if file.HasBlock && !file.Current {
			x.say(Note, "the rules in %s are out of date; run `kelpie compile`", x.show(file.Path))
		}
	}
}

// checkStrays names the YAML files in kelpie's folders that nothing reads: any
// beside a config.yml, and rules further down, where a script may keep its own files.
func (x *Examination) checkStrays(project *engine.Project) {
	shared := filepath.Join(project.Root, ".kelpie")
	for _, folder := range []string{shared, filepath.Join(shared, "local"), fspath.ConfigHome()} {
		files, _, _ := layer.YAMLFiles(folder)
		for _, path := range files {
			place, _, nested := strings.Cut(fspath.Relative(folder, path), "/")
			if slices.Contains(project.Sources, path) ||
				slices.Contains([]string{"config.yaml", "local", "packs", "tests"}, place) {
				continue
			}
			text, _ := project.ReadSource(path)
			if found, _ := decode.Rules(text, rules.Origin{}); !nested || found != nil {
				x.say(Fault, "%s is not read; move a rule into %s, or a test into %s",
					x.show(path), x.show(filepath.Join(folder, "rules")), x.show(filepath.Join(folder, "tests")))
			}
		}
	}
}

func (x *Examination) checkTrust() {
	x.area = "trust"
	count := 0
	for _, rule := range x.rules {
		if err := x.engine.Consent(rule); err != nil {
			x.blame(rule, err)
		} else if rule.Scripts() != nil {
			count++
		}
	}
	if count == 0 {
		x.passed("no rule runs a program")
	} else {
		x.passed("%s may run a program", finding.Plural(count, "rule"))
	}
}

func (x *Examination) checkTools(ctx context.Context) {
	x.area = "tools"
	if _, err := exec.LookPath("git"); err != nil {
		x.say(Fault, "git is not on PATH, so what shell commands write goes unchecked; install it")
	} else if x.project.Repo == "" {
		x.say(Note, "this is no git repository, so what shell commands write goes unchecked; run `git init`")
	} else if _, err := git.Open(x.project.Repo).Status(ctx); err != nil {
		x.say(Fault, "%v; `git status` must work here", err)
	}
	for _, rule := range x.rules {
		x.checkPrograms(ctx, rule)
	}
	x.passed("git and each program that a rule starts are there")
}

// checkAgents returns the agents that are wired.
func (x *Examination) checkAgents(ctx context.Context) (wired []agent.Name) {
	x.area = "agents"
	for _, wiring := range install.Wirings(x.project.Top) {
		wired = append(wired, wiring.Agent)
		if err := wiring.Probe(ctx); err != nil {
			x.say(Fault, "%s: %v", wiring.Agent, err)
			continue
		}
		x.say(OK, "%s: the hook in %s stopped a banned command", wiring.Agent, x.show(wiring.File))
		if wiring.Remark != "" {
			x.say(Note, "%s: %s", wiring.Agent, wiring.Remark)
		}
		if wiring.Approval != "" {
			x.say(Note, "%s: %s kelpie cannot see whether you have done so.", wiring.Agent, wiring.Approval)
		}
	}
	status := Note // the person may want kelpie in only one of their agents
	if len(wired) == 0 {
		status = Fault
	}
	detected := install.Detect()
	for _, name := range detected {
		if !slices.Contains(wired, name) {
			x.say(status, "%s: its settings have no kelpie hook; run `kelpie install --agent %[1]s`", name)
		}
	}
	if len(wired)+len(detected) == 0 {
		x.say(Note, "found no coding agent on this machine; `kelpie install --agent NAME` wires one")
	}
	return wired
}

// checkJudge asks the judge nothing, since that would cost money and send code.
func (x *Examination) checkJudge(wired []agent.Name) {
	x.area = "judge"
	if !slices.ContainsFunc(x.rules, func(rule *rules.Rule) bool { return x.engine.Needs(rule).Cost == check.Model }) {
		return
	}
	for _, name := range wired {
		if _, err := judge.Choose(x.project.Settings.User.Judge, string(name), x.project.Top); err != nil {
			x.say(Fault, "%s: prose rules go unjudged: %v", name, err)
		} else {
			x.say(OK, "%s: prose rules have a judge", name)
		}
	}
}

func (x *Examination) checkState() {
	x.area = "state"
	if store.Probe() != nil {
		x.say(
			Fault,
			"%s cannot be written, so hooks remember nothing; make it writable, or set XDG_STATE_HOME",
			store.Home(),
		)
	}
	x.passed("%s can be written", store.Home())
}
