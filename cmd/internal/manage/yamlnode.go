package manage

import (
	"errors"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules/yamltext"
)

func null() *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"} }

// nodeOf takes text, lists, and structs with yaml tags, which always encode.
func nodeOf(value any) *yaml.Node {
	var node yaml.Node
	_ = node.Encode(value)
	return &node
}

// keepLineComments moves a comment from a key to a value that now shares its
// line, where yaml.v3 would drop it.
func keepLineComments(node *yaml.Node) {
	for i, value := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 && value.LineComment == "" &&
			(value.Content == nil || value.Style&yaml.FlowStyle != 0) {
			value.LineComment, node.Content[i-1].LineComment = node.Content[i-1].LineComment, ""
		}
		keepLineComments(value)
	}
}

// child follows keys through mappings, and makes those that are missing.
func child(node *yaml.Node, keys ...string) (*yaml.Node, error) {
	for _, key := range keys {
		if yamltext.IsNull(node) {
			node.Kind, node.Tag, node.Value = yaml.MappingNode, "", ""
		}
		if node.Kind != yaml.MappingNode {
			return nil, errors.New("it is not a plain mapping; change it by hand")
		}
		if yamltext.Lookup(node, key) == nil {
			node.Content = append(node.Content, nodeOf(key), null())
		}
		node = yamltext.Lookup(node, key)
	}
	return node, nil
}

// asList turns nothing, or a lone value, into the list that it stands for.
func asList(node *yaml.Node) error {
	switch {
	case node.Kind == yaml.AliasNode:
		return errors.New("it is an alias; change it by hand")
	case yamltext.IsNull(node):
		node.Kind, node.Tag, node.Value = yaml.SequenceNode, "", ""
	case node.Kind != yaml.SequenceNode:
		*node = yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{new(*node)}}
	}
	return nil
}

// dropItems removes a list's items. A comment on the line of one goes with it;
// one on a line of its own stays.
func dropItems(list *yaml.Node, unwanted func(*yaml.Node) bool) {
	var kept []*yaml.Node
	orphans := ""
	join := func(comments ...string) string {
		return strings.Join(slices.DeleteFunc(comments, func(comment string) bool { return comment == "" }), "\n")
	}
	for _, item := range list.Content {
		if unwanted(item) {
			orphans = join(orphans, item.HeadComment, item.FootComment)
			continue
		}
		item.HeadComment, orphans = join(orphans, item.HeadComment), ""
		kept = append(kept, item)
	}
	if list.Content = kept; len(kept) > 0 {
		kept[len(kept)-1].FootComment = join(kept[len(kept)-1].FootComment, orphans)
	} else {
		list.Style, list.FootComment = yaml.FlowStyle, join(list.FootComment, orphans)
	}
}
