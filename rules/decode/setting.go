package decode

import (
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/glob"
)

var settingShape = Shape{"setting", []string{"key", "is", "value", "except"}}

func (r *Reader) setting(node *yaml.Node) *rules.Setting {
	fields := r.Fields(node, settingShape)
	setting := &rules.Setting{
		Is:     rules.SettingChange(r.Choice(fields.Need("is"), "change of a setting", rules.SettingChangeNames)),
		Value:  r.expression(fields.Get("value")),
		Except: r.expression(fields.Get("except")),
	}
	for _, item := range r.List(fields.Need("key")) {
		key, err := glob.NewText(rules.SettingKey(strings.Split(r.Text(item), ".")...))
		r.Check(item, err)
		key.WithinName = true
		setting.Keys = append(setting.Keys, key.Anywhere())
	}
	return setting
}

func (r *Reader) loosened(node *yaml.Node) rules.Loosened {
	return rules.LoosenedRules + rules.Loosened(r.Choice(node, "thing to loosen", rules.LoosenedNames))
}
