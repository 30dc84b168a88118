package rules

import "gopkg.in/yaml.v3"

// A Memory keeps one configuration's parsed YAML from one process to the next.
// It goes by the text, so it cannot be stale.
type Memory interface {
	// Recall hands text's documents to use, if it has them. use must not keep them.
	Recall(text []byte, use func([]*yaml.Node)) bool
	Remember(text []byte, documents []*yaml.Node)
	Close()
}

// WithMemory has a loader that has read nothing yet open a Memory for each
// configuration, under the name of its first file.
func (l *Loader) WithMemory(open func(name string) Memory) *Loader {
	l.openMemory = open
	return l
}

// recall returns the layer's memory, or nil. file names it if it is not open yet.
func (l *layer) recall(file string) Memory {
	if l.memory == nil && l.openMemory != nil {
		l.memory = l.openMemory(file)
	}
	return l.memory
}
