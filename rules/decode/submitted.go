package decode

import (
	"gopkg.in/yaml.v3"

	"kelpie/rules"
)

// submitted reads which submitted texts a rule is for.
func (r *Reader) submitted(fields Mapping) []rules.Submission {
	node := fields.Get("submitted")
	switch {
	case node == nil:
		return nil
	case len(r.List(node)) == 0:
		r.Fail(node, "the list is empty; name a text, such as commit-message")
	case fields.Get("text") == nil:
		r.Fail(node, `"submitted" says what "text" is tried on; add that`)
	}
	for _, key := range []string{"files", "ignores", "skip", "language", "change", "fix"} {
		if other := fields.Get(key); other != nil {
			r.Fail(other, `%q is about files, and does nothing beside "submitted"; remove it`, key)
		}
	}
	return Each(r, node, func(item *yaml.Node) rules.Submission {
		return rules.Submission(rules.SubmissionNames[r.Choice(item, "submitted text", rules.SubmissionNames)])
	})
}
