package rules

import "gopkg.in/yaml.v3"

// A Transform derives a metavariable's text from another's.
type Transform struct {
	Name Text
}

func (r *reader) transforms(node *yaml.Node) (transforms []Transform) {
	for name := range r.entries(node) {
		transforms = append(transforms, Transform{Name: r.located(name)})
	}
	return transforms
}
