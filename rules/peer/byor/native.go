package byor

import (
	"fmt"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/yamltext"
)

// Native returns one of byor's rules, which is written as text, in kelpie's format.
func Native(rule *rules.Rule, text []byte) ([]byte, error) {
	switch {
	case isCheck(rule):
		return nativeCheck(rule), nil
	case rule.Command != nil && rule.Command.Bash != nil:
		return nativeCommand(rule, text)
	}
	return text, nil
}

// nativeCheck words a check as a script or command rule.
func nativeCheck(rule *rules.Rule) []byte {
	native := struct {
		ID      string         `yaml:"id"`
		Tags    []string       `yaml:"tags,flow,omitempty"`
		Files   []string       `yaml:"files,omitempty"`
		Run     map[string]any `yaml:"run,omitempty"`
		Command map[string]any `yaml:"command,omitempty"`
	}{ID: rule.ID, Tags: rule.Tags}
	for _, glob := range rule.Files {
		native.Files = append(native.Files, glob.Pattern)
	}
	if rule.Command != nil {
		native.Command = map[string]any{"run": rule.Command.Script.Words}
	} else if native.Run = map[string]any{"command": rule.Script.Words}; rule.Script.AgentsOnly {
		native.Run["agentsOnly"] = true
	}
	return yamltext.Encode(native)
}

// nativeCommand moves the matcher of a command rule under "command".
func nativeCommand(rule *rules.Rule, text []byte) ([]byte, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	root, command := document.Content[0], &yaml.Node{Kind: yaml.MappingNode}
	if yamltext.Lookup(root, "command") != nil {
		return text, nil
	}
	for _, key := range []string{"transform", "fix", "rewriters", "labels"} {
		if yamltext.Lookup(root, key) != nil {
			return nil, fmt.Errorf("%s: a command rule in kelpie's format has no %q; remove it and try again",
				rule.Origin.Place, key)
		}
	}
	for _, key := range []string{"rule", "constraints", "utils"} {
		if value := yamltext.Take(root, key); value != nil {
			command.Content = append(command.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
		}
	}
	yamltext.Take(root, "language")
	if rule.Severity != rules.Off { // any other severity denies
		yamltext.Take(root, "severity")
	}
	if id := yamltext.Lookup(root, "id"); id != nil {
		id.Value = rule.ID
	}
	root.Content = append(root.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: "command"}, command)
	return yamltext.Encode(&document), nil
}
