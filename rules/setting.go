package rules

import "strings"

// A Setting is the body of a rule on what a change does to the values in other tools' settings files.
type Setting struct {
	// Keys match the end of a value's key, which is spelled as SettingKey does.
	Keys Globs
	// Value, if set, makes each of its matches in a value an item. Except leaves out the values that it matches.
	Value, Except *Text
	Is            SettingChange
}

// A SettingChange is what happens to a setting.
type SettingChange int

// The changes. The first two are for the items of a list, the others for switches, levels and numbers.
const (
	SettingAdded SettingChange = iota
	SettingRemoved
	SettingLowered
	SettingRaised
)

// SettingChangeNames are in the order of the constants.
var SettingChangeNames = []string{"added", "removed", "lowered", "raised"}

// SettingKey spells the names of a key as a path, so that globs can match it. Tools take _ for -, and any letter case.
func SettingKey(names ...string) string {
	key := strings.ToLower(strings.Join(names, "\n"))
	return strings.NewReplacer("/", `\`, "\n", "/", "_", "-").Replace(key)
}
