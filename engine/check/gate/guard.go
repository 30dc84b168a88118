package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/shell"
	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/glob"
)

// The names that rule files and agents' hook settings have, in a project or in
// the home folder.
const (
	ruleFiles = ".kelpie sgconfig.yml sgconfig.yaml .byor .bully.yml .bully/baseline.json .bully-ignore .ignore " +
		"abide.yaml"
	// These of them are one person's.
	localFiles = ".kelpie/local/** .byor/local.yml"
	hookFiles  = ".claude/settings.json .claude/settings.local.json .codex/hooks.json .codex/config.toml " +
		".gemini/settings.json .cursor/hooks.json hooks/kelpie.json hooks/kelpie-vscode.json " +
		"plugins/kelpie.ts extensions/kelpie.ts .qwen/settings.json .factory/hooks.json " +
		".factory/hooks/hooks.json .factory/settings.json .windsurf/hooks.json " +
		".codeium/windsurf/hooks.json .devin/hooks.v1.json devin/config.json .clinerules/hooks/* " +
		"Cline/Hooks/*"
	// An agent's folder moves to where one of these says.
	hookFolderVariables = "CLAUDE_CONFIG_DIR CODEX_HOME QWEN_HOME"
	hookFolderFiles     = "{settings.json,hooks.json,config.toml}"
)

// personalLooseners are the commands that undo the person's own choices,
// each with the forms of it that do not.
func personalLooseners() [][]string {
	return [][]string{
		{"kelpie trust", "kelpie --show", "kelpie --revoke"},
		{"kelpie --trust"},
		{"kelpie init --linters", "kelpie --dry-run"},
		{"kelpie uninstall", "kelpie --dry-run"},
		{"kelpie rule disable"},
		{"kelpie rule add --scope=global|--scope=local"},
		{"kelpie rule remove|edit|exclude", "kelpie --scope=project"},
		{"kelpie rule profile apply", "kelpie --scope=project"},
		{"kelpie rule promote --to=global"},
		{"kelpie pack add|remove --scope=global|--scope=local"},
		{"kelpie task resume"},
		{"kelpie task waive", "kelpie --clear"},
		{"kelpie task scope *"},
		{"kelpie task scope --clear"},
		{"claude|codex plugin disable|uninstall|remove kelpie|kelpie@*"},
		{"claude|codex plugin marketplace remove|rm kelpie"},
	}
}

// projectLooseners are those that weaken the rules in force in one repository.
func projectLooseners() [][]string {
	return [][]string{
		{"kelpie baseline", "kelpie --prune"},
		{"kelpie init --baseline", "kelpie --dry-run"},
		{"kelpie test --update-all|-U"},
		{"kelpie rule add|remove|edit|exclude"},
		{"kelpie learn --id|--replace", "kelpie --dry-run"},
		{"kelpie rule profile apply"},
		{"kelpie rule promote --replace|--from"},
		{"kelpie pack add|remove|update"},
	}
}

// guard asks the person before an agent loosens the rules. Its rules are
// ordinary ones, built only for a subject that could meet them. A repository can
// lower it for its own rules, but only the person can for what is theirs.
func (j *judgement) guard(set *rules.Set, s *subject) {
	whole := j.home.Settings.Guard || set.Settings.Guard && set.Top != j.home.Top
	if !whole && !j.home.Settings.User.Guard {
		return
	}
	switch {
	case s.path == "" && s.command != nil && slices.Contains([]string{"kelpie", "claude", "codex"}, s.command.Names[0]):
		if j.commandGuards[whole] == nil {
			j.commandGuards[whole] = []*rules.Rule{commandGuard(whole)}
		}
		if hits := j.matching(j.commandGuards[whole], s); hits != nil && !j.commandOnlyAdds(set, s.command) {
			j.hits = append(j.hits, hits...)
		}
	case s.path == "" && s.command != nil && j.mayWaive(s.command):
		j.hits = append(j.hits, j.matching([]*rules.Rule{waiverGuard()}, s)...)
	case s.path != "" && s.access != shell.Read && s.access != shell.MakeFolder && (whole || isPersonal(set, s.path)):
		if j.fileGuards[set] == nil {
			j.fileGuards[set] = []*rules.Rule{ruleGuard(set, j.home.Top), hookGuard(j.home.Top)}
		}
		if hits := j.matching(j.fileGuards[set], s); hits != nil && !writeOnlyAdds(set, s) {
			j.hits = append(j.hits, hits...)
		}
	}
}

func isPersonal(set *rules.Set, path string) bool {
	return !fspath.Within(set.Top, path) || fspath.Within(fspath.ConfigHome(), path) ||
		fspath.Within(store.Home(), path) || anywhere(localFiles).Match(fspath.Relative(set.Top, path))
}

func guardRule(id, message string) *rules.Rule {
	return &rules.Rule{
		ID: id, Severity: rules.Error, Action: rules.Ask, Message: message,
		Prompt: "Only the person may loosen the rules. " +
			"Change your work to meet them, or say which rule is wrong and why.",
	}
}

func commandGuard(whole bool) *rules.Rule {
	looseners := personalLooseners()
	if whole {
		looseners = append(looseners, projectLooseners()...)
	}
	rule := guardRule("kelpie-guard-commands", "This command loosens what kelpie enforces.")
	rule.Command = &rules.Command{}
	for _, forms := range looseners {
		commands := make([]*rules.Command, len(forms))
		for i, form := range forms {
			commands[i], _ = decode.ParseCommand(form)
		}
		commands[0].Except = commands[1:]
		rule.Command.Any = append(rule.Command.Any, commands[0])
	}
	return rule
}

// mayWaive looks in the line itself too, since a message may be put together as the line runs.
func (j *judgement) mayWaive(command *shell.Command) bool {
	if command.Names[0] != "git" || !shell.MaySubmit(command) {
		return false
	}
	waives := func(text string) bool {
		return strings.Contains(strings.ToLower(text), strings.ToLower(rules.WaiverTrailer))
	}
	limits := j.home.Settings.Limits
	read := func(path string) (string, bool) {
		text, err := bounded.ReadFile(path, limits.ShellLine, "")
		return string(text), err == nil
	}
	return waives(j.call.Command) || slices.ContainsFunc(shell.Submissions(j.call, limits, read),
		func(submitted shell.Submission) bool { return waives(submitted.Text) })
}

func waiverGuard() *rules.Rule {
	rule := guardRule("kelpie-guard-waivers", "This commit waives a rule.")
	rule.Command, _ = decode.ParseCommand("git commit|merge")
	return rule
}

func ruleGuard(set *rules.Set, root string) *rules.Rule {
	rule := guardRule("kelpie-guard-rules", "This changes kelpie's rules, settings, baseline or state.")
	rule.Origin.Root, rule.Tool = root, &rules.Tool{Paths: anywhere(ruleFiles)}
	var last string // sources list a folder before what it holds
	for _, source := range slices.Concat([]string{store.Home(), fspath.ConfigHome()}, set.Sources) {
		if filepath.IsAbs(source) && !fspath.Within(last, source) {
			rule.Tool.Paths, last = append(rule.Tool.Paths, literal(source, "")), source
		}
	}
	for _, tests := range set.Tests {
		holds := func(source string) bool { return fspath.Within(tests.Path, source) }
		if filepath.IsAbs(tests.Path) && !slices.ContainsFunc(set.Sources, holds) {
			rule.Tool.Except = append(rule.Tool.Except, literal(tests.Path, ""))
		}
	}
	return rule
}

func hookGuard(root string) *rules.Rule {
	rule := guardRule("kelpie-guard-hooks", "This changes the settings that make an agent call kelpie.")
	rule.Origin.Root, rule.Tool = root, &rules.Tool{Paths: anywhere(hookFiles)}
	for variable := range strings.FieldsSeq(hookFolderVariables) {
		if folder := os.Getenv(variable); filepath.IsAbs(folder) {
			rule.Tool.Paths = append(rule.Tool.Paths, literal(folder, "/"+hookFolderFiles))
		}
	}
	return rule
}

func anywhere(names string) (globs rules.Globs) {
	for name := range strings.FieldsSeq(names) {
		globs = append(globs, rules.Glob{Pattern: "**/" + name, WithinName: true, FoldCase: true})
	}
	return globs
}

// literal makes a glob of an absolute path and a pattern to follow it.
func literal(path, pattern string) rules.Glob {
	return rules.Glob{Pattern: glob.Literally(filepath.ToSlash(path)) + pattern, WithinName: true}
}
