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
		Meaning `yaml:",inline"`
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

// A Meaning picks code by what its names refer to.
type Meaning struct {
	Calls   []string `yaml:"calls,flow,omitempty"`
	Refers  []string `yaml:"refers,flow,omitempty"`
	Imports []string `yaml:"imports,flow,omitempty"`
}

// Given reports whether any name is.
func (m Meaning) Given() bool { return len(m.Calls)+len(m.Refers)+len(m.Imports) > 0 }

// Structural reports whether the rule is about code.
func (s Spec) Structural() bool { return s.Rule.Pattern != "" || s.Rule.Given() }

// YAML is the rule's file. A structural rule is an error unless the spec says otherwise,
// where a file without a severity would make it a hint.
func (s Spec) YAML() []byte {
	if s.Structural() {
		s.Severity = cmp.Or(s.Severity, "error")
	}
	if call := author.CallReading(s.Languages, s.Rule.Pattern); call != nil {
		inContext := map[string]string{"context": call.Context.Value, "selector": call.Selector.Value}
		s.Rule.Any, s.Rule.Pattern = []map[string]any{{"pattern": s.Rule.Pattern}, {"pattern": inContext}}, ""
	}
	return yamltext.Encode(s)
}
