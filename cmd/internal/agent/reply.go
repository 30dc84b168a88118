package agent

import "github.com/tidwall/gjson"

// A reply is the members of a JSON object, written without reflection, whose
// first use would cost a fresh process more than the rest of a hook.
type reply []byte

// with adds a string, unless it is empty.
func (r reply) with(key, value string) reply {
	if value == "" {
		return r
	}
	return gjson.AppendJSONString(r.key(key), value)
}

// nest adds an object.
func (r reply) nest(key string, inner reply) reply {
	return append(append(append(r.key(key), '{'), inner...), '}')
}

func (r reply) key(name string) reply {
	if len(r) > 0 {
		r = append(r, ',')
	}
	return append(gjson.AppendJSONString(r, name), ':')
}

// line is the whole object, or "" if it has no members.
func (r reply) line() string {
	if len(r) == 0 {
		return ""
	}
	return "{" + string(r) + "}\n"
}
