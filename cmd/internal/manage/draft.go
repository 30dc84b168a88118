package manage

import (
	"cmp"

	"kelpie/engine/author"
	"kelpie/rules/yamltext"
)

// A Spec is a simple rule in parts, as flags give them.
type Spec struct {
	ID        string   `yaml:"id"`
	Languages []string `yaml:"language,flow,omitempty"`
	Severity  string   `yaml:"severity,omitempty"`
	Action    string   `yaml:"action,omitempty"`
	Message   string   `yaml:"message,omitempty"`
	Prompt    string   `yaml:"prompt,omitempty"`
	Tags      []string `yaml:"tags,flow,omitempty"`
	Files     []string `yaml:"files,omitempty"`
	Ignores   []string `yaml:"ignores,omitempty"`

	Rule struct {
		Pattern string           `yaml:"pattern,omitempty"`
		Any     []map[string]any `yaml:"any,omitempty"`
	} `yaml:"rule,omitempty"`
	Fix     *string  `yaml:"fix,omitempty"`
	Run     string   `yaml:"run,omitempty"`
	Judge   string   `yaml:"judge,omitempty"`
	Command []string `yaml:"command,omitempty"`
	Tool    struct {
		Names []string `yaml:"name,flow,omitempty"`
		Paths []string `yaml:"paths,omitempty"`
	} `yaml:"tool,omitempty"`
}

// YAML is the rule's file. A pattern is an error unless the spec says otherwise,
// where a file without a severity would make it a hint.
func (s Spec) YAML() []byte {
	if s.Rule.Pattern != "" {
		s.Severity = cmp.Or(s.Severity, "error")
	}
	if call := author.CallReading(s.Languages, s.Rule.Pattern); call != nil {
		inContext := map[string]string{"context": call.Context.Value, "selector": call.Selector.Value}
		s.Rule.Any, s.Rule.Pattern = []map[string]any{{"pattern": s.Rule.Pattern}, {"pattern": inContext}}, ""
	}
	return yamltext.Encode(s)
}
