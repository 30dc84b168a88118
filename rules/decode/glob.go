package decode

import (
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules/fspath"
	"kelpie/rules/glob"
)

var globShape = Shape{"glob", []string{"glob", "caseInsensitive"}}

// Ignores reads the globs of the setting, in which a folder takes in all that
// it holds. A leading slash is the root, unless root's own path follows.
func (r *Reader) Ignores(node *yaml.Node, root string) (globs glob.Globs) {
	for _, item := range r.List(node) {
		for _, glob := range r.globs(item) {
			if strings.HasPrefix(glob.Pattern, "!") {
				r.Fail(item, "%q is no exception, so nothing is ignored; list only what to leave out", glob.Pattern)
			}
			glob.Pattern = strings.Trim(strings.TrimPrefix(fspath.ExpandHome(glob.Pattern), filepath.ToSlash(root)+"/"),
				"/")
			if globs = append(globs, glob); !strings.HasSuffix(glob.Pattern, "*") {
				glob.Pattern += "/**"
				globs = append(globs, glob)
			}
		}
	}
	return globs
}

func (r *Reader) globs(node *yaml.Node) (globs glob.Globs) {
	for _, item := range r.List(node) {
		pattern, foldCase := item, false
		if item.Kind == yaml.MappingNode {
			fields := r.Fields(item, globShape)
			pattern, foldCase = fields.Need("glob"), r.Flag(fields.Get("caseInsensitive"))
		}
		glob, err := glob.New(r.Text(pattern))
		r.Check(item, err)
		glob.FoldCase = foldCase
		globs = append(globs, glob)
	}
	return globs
}
