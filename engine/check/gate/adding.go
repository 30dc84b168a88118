package gate

import (
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/shell"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/packs"
	"kelpie/rules/yamltext"
)

// A new rule loosens nothing, unless it is an allow, takes the id of another, or
// has a script and lies outside the project, where it would need no consent. The
// guard lets it by when its text can be seen beforehand.

func writeOnlyAdds(set *rules.Set, s *subject) bool {
	name := strings.ToLower(filepath.Base(s.path))
	isSettings := name == "config.yml" || slices.Contains(strings.Fields(ruleFiles), name)
	if s.apply == nil || isSettings || !yamltext.IsYAML(name) || fspath.Exists(s.path) {
		return false
	}
	text, known := s.apply(nil)
	return known && textOnlyAdds(set, s.path, text, isPersonal(set, s.path))
}

// commandOnlyAdds knows the kelpie commands that add a rule or a pack.
func (j *judgement) commandOnlyAdds(set *rules.Set, command *shell.Command) bool {
	is := func(form string) bool {
		wanted, _ := decode.ParseCommand(form)
		return j.Holds(wanted, command)
	}
	if is("kelpie pack add") { // any other pack may hold anything
		return !slices.ContainsFunc(command.Operands[2:], func(name shell.Operand) bool {
			return !slices.Contains(packs.Names(), name.Text)
		})
	}
	if !is("kelpie rule add") && !is("kelpie learn") {
		return false
	}
	global := is("kelpie --scope=global")
	for _, option := range command.Options {
		unknown := strings.Contains(option.Value, "$")
		switch name := option.Names[0]; {
		case name == "--replace", name == "--trust",
			name == "--scope" && unknown,
			name == "--run" && global,
			name == "--action" && (unknown || strings.EqualFold(option.Value, rules.Allow.String())),
			name == "--id" && (unknown || taken(set, option.Value)),
			name == "--from" && !textOnlyAdds(set, option.Value, j.draft(set, command, option.Value), global):
			return false
		}
	}
	return true
}

// draft returns the text that a command would read from a file, or nil.
func (j *judgement) draft(set *rules.Set, command *shell.Command, name string) []byte {
	if name == "-" {
		return []byte(command.Stdin)
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(command.Dir, name)
	}
	text, _ := bounded.ReadFile(name, set.Settings.Limits.RuleFile, "")
	for _, file := range j.Line.Files {
		if file.Access == shell.Read || filepath.Clean(file.Path) != filepath.Clean(name) {
			continue
		}
		if file.Text == nil {
			return nil
		}
		text, _ = Proposal(file)(text)
	}
	return text
}

func textOnlyAdds(set *rules.Set, path string, text []byte, personal bool) bool {
	if len(text) > set.Settings.Limits.RuleFile {
		return false
	}
	added, problems := decode.Rules(text, rules.Origin{File: path})
	loosens := func(rule *rules.Rule) bool {
		return rule.Action == rules.Allow || taken(set, rule.ID) || personal && rule.Scripts() != nil
	}
	return len(added) > 0 && len(problems) == 0 && !slices.ContainsFunc(added, loosens)
}

func taken(set *rules.Set, id string) bool {
	return slices.ContainsFunc(set.Rules, func(rule *rules.Rule) bool { return rule.ID == id }) ||
		slices.ContainsFunc(set.Utils, func(util *rules.Util) bool { return util.ID == id })
}
