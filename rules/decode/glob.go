package decode

import (
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/glob"
)

var globShape = Shape{"glob", []string{"glob", "caseInsensitive"}}

// globs reads patterns for a file's whole path, as ast-grep does.
func (r *Reader) globs(node *yaml.Node) glob.Globs { return Each(r, node, r.glob) }

// folderGlobs is globs for the keys in which a folder's name stands for its files.
func (r *Reader) folderGlobs(node *yaml.Node) glob.Globs {
	return Each(r, node, func(item *yaml.Node) glob.Glob { return r.glob(item).OrFolder() })
}

func (r *Reader) glob(node *yaml.Node) glob.Glob {
	pattern, foldCase := node, false
	if node.Kind == yaml.MappingNode {
		fields := r.Fields(node, globShape)
		pattern, foldCase = fields.Need("glob"), r.Flag(fields.Get("caseInsensitive"))
	}
	read, err := glob.New(r.Text(pattern))
	r.Check(node, err)
	read.FoldCase = foldCase
	return read
}

// Categories reads the skip of a rule or a pack.
func (r *Reader) Categories(node *yaml.Node) (set rules.Categories) {
	for _, item := range r.List(node) {
		set |= 1 << r.Choice(item, "category of file", rules.CategoryNames)
	}
	return set
}

// Ignores reads the setting of that name. A leading slash is the root, unless root's own path follows.
func (r *Reader) Ignores(node *yaml.Node, root string) glob.Rooted {
	return glob.Rooted{Root: root, Globs: Each(r, node, func(item *yaml.Node) glob.Glob {
		ignored := r.glob(item)
		if strings.HasPrefix(ignored.Pattern, "!") {
			r.Fail(item, "%q is no exception, so nothing is ignored; list only what to leave out", ignored.Pattern)
		}
		fromRoot := strings.TrimPrefix(fspath.ExpandHome(ignored.Pattern), filepath.ToSlash(root)+"/")
		ignored.Pattern, ignored.Folder = strings.Trim(fromRoot, "/"), true
		return ignored
	})}
}

// LanguageGlobs reads the setting of that name, in which a bare name holds at any depth.
func (r *Reader) LanguageGlobs(node *yaml.Node, root string) (mapped []rules.LanguageGlobs) {
	for language, value := range r.Entries(node) {
		files := glob.Rooted{Root: root, Globs: r.folderGlobs(value)}
		for i, written := range files.Globs {
			if glob.IsBare(written.Pattern) {
				written.WithinName = true
				files.Globs[i] = written.Anywhere()
			}
		}
		mapped = append(mapped, rules.LanguageGlobs{Language: r.Located(language), Rooted: files})
	}
	return mapped
}
