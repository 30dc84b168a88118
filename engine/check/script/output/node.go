package output

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"strconv"
	"strings"
)

// A node is any JSON value. Its methods give zero for what is absent or of
// another type, since every tool has a shape of its own.
type node struct{ value any }

// get follows the first of some dotted paths, with spaces between them, that leads somewhere.
func (n node) get(paths string) node {
	for path := range strings.FieldsSeq(paths) {
		value := n.value
		for key := range strings.SplitSeq(path, ".") {
			object, _ := value.(map[string]any)
			value = object[key]
		}
		if value != nil {
			return node{value}
		}
	}
	return node{}
}

func (n node) text() string {
	if value, ok := n.value.(float64); ok {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	text, _ := n.value.(string)
	return text
}

func (n node) number() int { return max(number(n.text()), 0) }

func (n node) items() (items []node) {
	list, _ := n.value.([]any)
	for _, item := range list {
		items = append(items, node{item})
	}
	return items
}

// item returns one of a list's items, by a number that may be absent or out of range.
func (n node) item(index node) node {
	list, _ := n.value.([]any)
	if at, ok := index.value.(float64); ok && at >= 0 && at < float64(len(list)) {
		return node{list[int(at)]}
	}
	return node{}
}

// key returns an object's member, whose name may hold dots.
func (n node) key(name string) node {
	object, _ := n.value.(map[string]any)
	return node{object[name]}
}

// first returns the first of a list's items that passes a test.
func (n node) first(test func(node) bool) node {
	for _, item := range n.items() {
		if test(item) {
			return item
		}
	}
	return node{}
}

// decode reads text that is nothing but JSON objects or arrays.
func decode(text string) (values []node) {
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil
	}
	lenient := json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for decoder := jsontext.NewDecoder(strings.NewReader(text), lenient); ; {
		var next node
		if err := json.UnmarshalDecode(decoder, &next.value); errors.Is(err, io.EOF) {
			return values
		} else if err != nil {
			return nil
		}
		values = append(values, next)
	}
}
