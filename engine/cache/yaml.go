package cache

import (
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
	"gopkg.in/yaml.v3"

	"kelpie/engine/secret"
	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/packs"
)

// parsedYAML holds the documents of one configuration's files, by their text, and each
// file's text by its stamp.
// Parsing them anew would be most of the work of a hook.
type parsedYAML struct {
	table
	opened time.Time
	// Each file's nodes reuse the memory of the last, since fresh pages are slow.
	decoders sync.Pool
}

// OpenYAML reads what was kept of the configuration that has a name.
func OpenYAML(name string) decode.Memory {
	p := &parsedYAML{opened: time.Now()}
	p.open(store.RuleFiles, name)
	return p
}

func (p *parsedYAML) Look(file string, limit int) (sum, stamp uint64) {
	if stamp = settledStamp(file, p.opened); stamp == 0 {
		return 0, 0
	}
	stamp = xxh3.HashStringSeed(file, stamp+uint64(limit))
	stored, known := p.old[stamp]
	if known {
		p.keep(stamp, stored)
	}
	return (&decoder{stored}).hash(), stamp
}

func (p *parsedYAML) Learn(stamp, sum uint64) {
	var stored encoder
	stored.hash(sum)
	p.keep(stamp, string(stored))
}

func (p *parsedYAML) Recall(sum uint64, use func([]*yaml.Node)) bool {
	stored, known := p.old[sum]
	if !known {
		return false
	}
	p.keep(sum, stored)
	tree, ok := p.decoders.Get().(*treeDecoder)
	if !ok {
		tree = &treeDecoder{}
	}
	defer p.decoders.Put(tree)
	tree.text = stored
	count := tree.number()
	tree.nodes, tree.children = slices.Grow(tree.nodes[:0], count), slices.Grow(tree.children[:0], count)
	use(tree.list())
	return true
}

func (p *parsedYAML) Remember(file string, text []byte, documents []*yaml.Node) {
	var body, whole encoder
	count, unfit := 0, secret.Holds(text) || !packs.IsBuiltin(file) && isSecret(file)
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
		p.keep(decode.Sum(text), string(append(whole, body...)))
	}
}

// isSecret spares a team's rules about secrets, unless a link leads to them.
func isSecret(file string) bool {
	target := fspath.Real(file)
	return secret.Named(target) && (target != file || filepath.Base(filepath.Dir(file)) != "rules")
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
