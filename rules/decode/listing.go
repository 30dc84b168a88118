package decode

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
)

var listingShape = Shape{"listing", []string{
	"files", "ignores", "sameFile", "language", "rule", "text", "path", "constraints", "utils", "transform",
}}

// listing reads "missingFrom". The rest of the rule is read already.
func (r *Reader) listing(outer Mapping, rule *rules.Rule) *rules.Listing {
	node := outer.Get("missingFrom")
	if node == nil {
		return nil
	}
	fields := r.Fields(node, listingShape)
	finds := &rules.Rule{
		Languages: Each(r, fields.Get("language"), r.Located),
		Files:     r.globs(fields.Get("files")), Ignores: r.globs(fields.Get("ignores")),
		Paths: r.pathPatterns(fields.Get("path")),
	}
	listing := &rules.Listing{Rule: finds, SameFile: r.Flag(fields.Get("sameFile"))}
	if text := fields.Get("text"); text != nil {
		finds.Plain = r.plain(text)
	}
	if fields.Get("rule") != nil {
		if finds.Structural = r.structural(fields); finds.Languages == nil && listing.SameFile {
			finds.Languages = rule.Languages
		} else {
			fields.Need("language")
		}
	}
	switch {
	case len(finders(fields)) != 1:
		r.Fail(node, `say how the names are found there, with one of "rule", "text" and "path"`)
	case finds.Paths == nil && finds.Files == nil && !listing.SameFile:
		r.Fail(node, `say where the names are listed, with "files" or "sameFile: true"`)
	case listing.SameFile && rule.Submitted != nil:
		r.Fail(fields.Get("sameFile"), `a submitted text is in no file; give "files"`)
	case len(finders(outer)) == 0:
		r.Fail(node, `"missingFrom" goes with "rule", "text" or "path", which find the names to look up`)
	}
	for _, side := range []Mapping{outer, fields} {
		if found := finders(side); len(found) == 1 && !capturesName(found[0], side) {
			r.Fail(found[0],
				"this captures no name to compare; write %s in a pattern or a path, or (?<NAME>…) in a text",
				rules.NameMark)
		}
	}
	return listing
}

func finders(fields Mapping) []*yaml.Node {
	nodes := []*yaml.Node{fields.Get("rule"), fields.Get("text"), fields.Get("path")}
	return slices.DeleteFunc(nodes, func(node *yaml.Node) bool { return node == nil })
}

// capturesName gives a rule that uses a utility the benefit of the doubt.
func capturesName(finder *yaml.Node, fields Mapping) bool {
	return mentions(finder, rules.NameMark) || mentions(finder, "<NAME>") || mentions(finder, "matches") ||
		mentions(fields.Get("constraints"), rules.NameMark) || Lookup(fields.Get("transform"), "NAME") != nil
}

func mentions(node *yaml.Node, text string) bool {
	return node != nil && (node.Kind == yaml.AliasNode || strings.Contains(node.Value, text) ||
		slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return mentions(child, text) }))
}
