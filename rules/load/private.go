package load

import (
	"path/filepath"

	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

// After `kelpie init --private`, the file PrivateMark holds PrivateText. It hides
// the baseline, which is the one file that cannot go in .kelpie/local.
const (
	PrivateMark = ".kelpie/.gitignore"
	PrivateText = "# From `kelpie init --private`. Delete this file to share the baseline.\n" +
		"/.gitignore\n/baseline.json\n"
)

// IsPrivate reports whether the set-up in a folder is to stay out of git's sight.
func IsPrivate(root string) bool {
	text, _ := bounded.ReadFile(filepath.Join(root, PrivateMark), len(PrivateText), "")
	return string(text) == PrivateText
}

// StaysPrivate reports whether new rules are to be local, as the project was set up privately in this work tree or in
// the main one.
func StaysPrivate(set *rules.Set) bool {
	main := fspath.WorkTreeAt(set.Repo).InMain(set.Root)
	return IsPrivate(set.Root) || main != "" && IsPrivate(main)
}

// LocalFolder is where to write the person's rules and settings for a project. They are for the repository, so from a
// linked work tree they go to the main one, unless this one has some of its own.
func LocalFolder(set *rules.Set) string {
	local, tree := filepath.Join(set.Root, ".kelpie", "local"), fspath.WorkTreeAt(set.Repo)
	if !fspath.IsFolder(tree.InMain(set.Root)) || fspath.Exists(filepath.Join(local, "rules")) ||
		fspath.Exists(filepath.Join(local, "config.yml")) {
		return local
	}
	return tree.InMain(local)
}
