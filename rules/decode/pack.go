package decode

import (
	"gopkg.in/yaml.v3"

	"kelpie/rules"
)

// The shapes of a pack's entry, its pin and its manifest.
var (
	packShape     = Shape{"pack", []string{"name", "git", "ref", "path"}}
	LockShape     = Shape{"lock file", []string{"version", "packs"}}
	PinShape      = Shape{"pin", []string{"git", "ref", "commit"}}
	ManifestShape = Shape{"pack file", []string{"description", "skip"}}
)

// Pack reads an entry of the packs setting.
func (r *Reader) Pack(node *yaml.Node) rules.Pack {
	pack := rules.Pack{Name: node.Value}
	if node.Kind != yaml.ScalarNode {
		fields := r.Fields(node, packShape)
		pack = rules.Pack{Name: r.Text(fields.Need("name")), Path: r.Text(fields.Get("path"))}
		pack.Git, pack.Ref = r.Text(fields.Get("git")), r.Text(fields.Get("ref"))
	}
	r.Check(node, pack.Check())
	return pack
}
