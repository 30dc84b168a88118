package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/shell"
	"kelpie/rules"
)

// The names that rule files and agents' hook settings have, in a project or in
// the home folder.
const (
	ruleFiles = ".kelpie sgconfig.yml sgconfig.yaml .byor .bully.yml .bully/baseline.json .bully-ignore abide.yaml"
	hookFiles = ".claude/settings.json .claude/settings.local.json .codex/hooks.json .codex/config.toml .gemini/settings.json " +
		".cursor/hooks.json hooks/kelpie.json plugins/kelpie.ts extensions/kelpie.ts"
	// An agent's folder moves to where one of these says.
	hookFolderVariables = "CLAUDE_CONFIG_DIR CODEX_HOME"
	hookFolderFiles     = "{settings.json,hooks.json,config.toml}"
)

// looseners are the kelpie commands that weaken enforcement, each with the
// forms of it that do not.
func looseners() [][]string {
	return [][]string{
		{"kelpie trust", "kelpie --show"},
		{"kelpie --trust"},
		{"kelpie baseline", "kelpie --prune"},
		{"kelpie uninstall", "kelpie --dry-run"},
		{"kelpie init --baseline|--linters", "kelpie --dry-run"},
		{"kelpie test --update-all|-U"},
		{"kelpie rule remove|edit|exclude|disable"},
		{"kelpie rule add"},
		{"kelpie learn --id|--replace", "kelpie --dry-run"},
		{"kelpie rule profile apply"},
		{"kelpie rule promote --replace"},
		{"kelpie pack remove|update"},
		{"kelpie task resume"},
		{"kelpie task scope *"},
		{"kelpie task scope --clear"},
	}
}

// guard asks the person before an agent loosens the rules. Its rules are
// ordinary ones, built only for a subject that could meet them.
func (j *judgement) guard(set *rules.Set, s *subject) {
	switch {
	case s.path == "" && s.command != nil && s.command.Names[0] == "kelpie":
		if hits := j.matching([]*rules.Rule{commandGuard()}, s); hits != nil && !j.commandOnlyAdds(set, s.command) {
			j.hits = append(j.hits, hits...)
		}
	case s.path != "" && s.access != shell.Read && s.access != shell.MakeFolder:
		if j.guards[set] == nil {
			remember(&j.guards, set, []*rules.Rule{ruleGuard(set, j.home.Top), hookGuard(j.home.Top)})
		}
		if hits := j.matching(j.guards[set], s); hits != nil && !writeOnlyAdds(set, s) {
			j.hits = append(j.hits, hits...)
		}
	}
}

func guardRule(id, message string) *rules.Rule {
	return &rules.Rule{
		ID: id, Severity: rules.Error, Action: rules.Ask, Message: message,
		Prompt: "Only the person may loosen the rules. Change your work to meet them, or say which rule is wrong and why.",
	}
}

func commandGuard() *rules.Rule {
	rule := guardRule("kelpie-guard-commands", "This command loosens what kelpie enforces.")
	rule.Command = &rules.Command{}
	for _, forms := range looseners() {
		commands := make([]*rules.Command, len(forms))
		for i, form := range forms {
			commands[i], _ = rules.ParseCommand(form)
		}
		commands[0].Except = commands[1:]
		rule.Command.Any = append(rule.Command.Any, commands[0])
	}
	return rule
}

func ruleGuard(set *rules.Set, root string) *rules.Rule {
	rule := guardRule("kelpie-guard-rules", "This changes kelpie's rules, settings, baseline or state.")
	rule.Origin.Root, rule.Tool = root, &rules.Tool{Paths: anywhere(ruleFiles)}
	var last string // sources list a folder before what it holds
	for _, source := range slices.Concat([]string{rules.StateHome(), rules.ConfigHome()}, set.Sources) {
		if filepath.IsAbs(source) && !rules.Within(last, source) {
			rule.Tool.Paths, last = append(rule.Tool.Paths, literal(source, "")), source
		}
	}
	for _, tests := range set.Tests {
		if filepath.IsAbs(tests.Path) && !slices.ContainsFunc(set.Sources, func(source string) bool { return rules.Within(tests.Path, source) }) {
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
	var escaped strings.Builder
	for _, char := range filepath.ToSlash(path) {
		if strings.ContainsRune(`\*?[]{}`, char) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(char)
	}
	return rules.Glob{Pattern: escaped.String() + pattern, WithinName: true}
}
