package cache

import (
	"github.com/zeebo/xxh3"
	"gopkg.in/yaml.v3"

	"kelpie/engine/secret"
	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/decode"
)

// parsedYAML holds the documents of one configuration's files, by their text.
// Parsing them anew would be most of the work of a hook.
type parsedYAML struct {
	table
	// Each file's nodes reuse the memory of the last, since fresh pages are slow.
	nodes    []yaml.Node
	children []*yaml.Node
}

// OpenYAML reads what was kept of the configuration that has a name.
func OpenYAML(name string) decode.Memory {
	p := &parsedYAML{}
	p.open(store.RuleFiles, name)
	return p
}

func (p *parsedYAML) Recall(text []byte, use func([]*yaml.Node)) bool {
	key := xxh3.Hash(text)
	stored, known := p.old[key]
	if !known {
		return false
	}
	p.keep(key, stored)
	in := decoder{stored}
	count := in.number()
	if cap(p.nodes) < count {
		p.nodes, p.children = make([]yaml.Node, count), make([]*yaml.Node, count)
	}
	tree := treeDecoder{in, p.nodes[:0], p.children[:0]}
	p.nodes, p.children = nil, nil // use may read another file
	use(tree.list())
	if cap(tree.nodes) > cap(p.nodes) {
		p.nodes, p.children = tree.nodes, tree.children
	}
	return true
}

func (p *parsedYAML) Remember(text []byte, documents []*yaml.Node) {
	var body, whole encoder
	count, unfit := 0, secret.Holds(text)
	var encode func(*yaml.Node)
	encode = func(node *yaml.Node) {
		count, unfit = count+1, unfit || node.Kind == yaml.AliasNode || mayHoldLogin(node)
		body.number(int(node.Kind))
		body.number(int(node.Style))
		body.number(node.Line)
		body.number(node.Column)
		body.unless(usualTag, node.Tag)
		body.string(node.Value)
		encodeList(&body, node.Content, encode)
	}
	if encodeList(&body, documents, encode); !unfit {
		whole.number(count)
		p.keep(xxh3.Hash(text), string(append(whole, body...)))
	}
}

// mayHoldLogin is true of a URL with a user's name or a query, as a pack's or a judge's may be.
func mayHoldLogin(node *yaml.Node) bool {
	_, secrets := rules.CutLogin(node.Value)
	return len(secrets) > 0
}

func (p *parsedYAML) Close() { p.save() }

const usualTag = "!!str"

// A treeDecoder builds nodes in slices that have room for them all.
type treeDecoder struct {
	decoder
	nodes    []yaml.Node
	children []*yaml.Node
}

func (t *treeDecoder) list() []*yaml.Node {
	first := len(t.children)
	t.children = t.children[:first+t.number()]
	list := t.children[first:len(t.children):len(t.children)]
	for i := range list {
		t.nodes = append(t.nodes, yaml.Node{
			Kind: yaml.Kind(t.number()), Style: yaml.Style(t.number()), Line: t.number(), Column: t.number(),
			Tag: t.unless(usualTag), Value: t.string(),
		})
		list[i] = &t.nodes[len(t.nodes)-1]
		list[i].Content = t.list()
	}
	return list
}
