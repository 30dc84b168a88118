package rules

import (
	"bytes"

	"gopkg.in/yaml.v3"
)

// ToYAML writes plain data as rule files and snapshots are laid out.
func ToYAML(value any) []byte {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(value) // plain data always encodes
	return text.Bytes()
}
