package decode

import (
	"github.com/zeebo/xxh3"
	"gopkg.in/yaml.v3"

	"kelpie/rules"
)

// A Memory keeps one configuration's parsed YAML from one process to the next, under the Sum of each text. It is safe
// for concurrent use.
type Memory interface {
	// Recall hands a text's documents to use, if it has them. use must not keep them.
	Recall(sum uint64, use func([]*yaml.Node)) bool
	Remember(file string, text []byte, documents []*yaml.Node)

	// Look returns the sum of a file without reading it, if it was read within a limit and has not changed since.
	// Otherwise that is zero, and the stamp is for Learn, with the sum of what is read afterwards.
	Look(file string, limit int) (sum, stamp uint64)
	Learn(stamp, sum uint64)

	Close()
}

// Sum names a text.
func Sum(text []byte) uint64 { return xxh3.Hash(text) }

// A Decoder makes an item of one document.
type Decoder[T any] func(*Reader, *yaml.Node) (item T, id string)

// EachDocument decodes every document of a file, and keeps those without a fault. memory may be nil.
func EachDocument[T any](memory Memory, file string, text []byte, decode Decoder[T]) ([]T, []rules.Problem) {
	if memory != nil {
		if items, problems, ok := Recalled(memory, file, Sum(text), decode); ok {
			return items, problems
		}
	}
	nodes, broken := soundDocuments(file, text)
	if memory != nil && broken == nil {
		memory.Remember(file, text, nodes)
	}
	items, problems := decode.each(file, nodes)
	return items, append(problems, broken...)
}

// Recalled is EachDocument for a text that the memory has, and is not ok for any other.
func Recalled[T any](
	memory Memory, file string, sum uint64, decode Decoder[T],
) (items []T, problems []rules.Problem, ok bool) {
	ok = memory.Recall(sum, func(nodes []*yaml.Node) { items, problems = decode.each(file, nodes) })
	return items, problems, ok
}

func (decode Decoder[T]) each(file string, nodes []*yaml.Node) (items []T, problems []rules.Problem) {
	for _, node := range nodes {
		r := &Reader{File: file}
		if item, id := decode(r, node); r.Problem == nil {
			items = append(items, item)
		} else {
			r.Problem.RuleID = id
			problems = append(problems, *r.Problem)
		}
	}
	return items, problems
}
