package decode

import "gopkg.in/yaml.v3"

// A Memory keeps one configuration's parsed YAML from one process to the next.
// It goes by the text, so it cannot be stale.
type Memory interface {
	// Recall hands text's documents to use, if it has them. use must not keep them.
	Recall(text []byte, use func([]*yaml.Node)) bool
	Remember(text []byte, documents []*yaml.Node)
	Close()
}
