package gate

import (
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/shell"
	"kelpie/rules"
)

// A new rule loosens nothing, unless it is an allow or takes the id of another.
// The guard lets it by when its text can be seen beforehand.

func writeOnlyAdds(set *rules.Set, s *subject) bool {
	name := strings.ToLower(filepath.Base(s.path))
	if s.apply == nil || exists(s.path) || name == "config.yml" || slices.Contains(strings.Fields(ruleFiles), name) {
		return false
	}
	text, known := s.apply(nil)
	return known && textOnlyAdds(set, s.path, text)
}

// commandOnlyAdds knows "kelpie rule add" and "kelpie learn".
func (j *judgement) commandOnlyAdds(set *rules.Set, command *shell.Command) bool {
	adding, _ := rules.ParseCommand("kelpie rule add")
	learning, _ := rules.ParseCommand("kelpie learn")
	if !j.holds(adding, command, 0) && !j.holds(learning, command, 0) {
		return false
	}
	for _, option := range command.Options {
		switch name := option.Names[0]; {
		case name == "--replace", name == "--trust",
			name == "--action" && strings.EqualFold(option.Value, rules.Allow.String()),
			name == "--id" && taken(set, option.Value),
			name == "--from" && !textOnlyAdds(set, option.Value, j.draft(set, command, option.Value)):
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
	text, _ := rules.ReadFile(name, set.Settings.Limits.RuleFile, "")
	for _, file := range j.line.Files {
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

func textOnlyAdds(set *rules.Set, path string, text []byte) bool {
	if len(text) > set.Settings.Limits.RuleFile {
		return false
	}
	added, problems := rules.Parse(text, rules.Origin{Place: rules.Place{File: path}})
	return len(added) > 0 && len(problems) == 0 &&
		!slices.ContainsFunc(added, func(rule *rules.Rule) bool { return rule.Action == rules.Allow || taken(set, rule.ID) })
}

func taken(set *rules.Set, id string) bool {
	return slices.ContainsFunc(set.Rules, func(rule *rules.Rule) bool { return rule.ID == id }) ||
		slices.ContainsFunc(set.Utils, func(util *rules.Util) bool { return util.ID == id })
}
