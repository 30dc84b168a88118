// Package load finds the configurations that hold for a folder, and stacks them from the user's own to the nearest.
package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/layer"
	"kelpie/rules/peer/abide"
	"kelpie/rules/peer/astgrep"
	"kelpie/rules/peer/bully"
	"kelpie/rules/peer/byor"
	"kelpie/rules/yamltext"
)

// A format is a kind of configuration: the name that marks a folder as holding
// one, and the method that reads it.
type format struct {
	marker string
	read   func(l *level, path string)
}

var formats = []format{
	{".kelpie", (*level).readKelpie},
	{".byor", func(l *level, path string) { byor.Read(l.Layer, l.byor, path) }},
	{"sgconfig.yml", foreign(astgrep.Read)},
	{"sgconfig.yaml", foreign(astgrep.Read)},
	{".bully.yml", foreign(bully.Read)},
	{"abide.yaml", foreign(abide.Read)},
}

func foreign(read func(*layer.Layer, string)) func(*level, string) {
	return func(l *level, path string) { read(l.Layer, path) }
}

// IsMarker reports whether a folder that holds this name has rules of its own.
func IsMarker(name string) bool {
	return name == ".git" || slices.ContainsFunc(formats, func(f format) bool { return f.marker == name })
}

// A Loader finds the rules for a folder. It reads each file once, so a change
// on disk needs a new Loader. It is safe for concurrent use.
type Loader struct {
	config  string
	options layer.Options

	mutex  sync.Mutex
	levels map[string]*level // by folder; nil where no repository or configuration is at or above it
	loose  map[string]*level // for those folders
}

// New returns a loader that searches upward from each folder or, if
// config is not empty, uses that configuration file or folder everywhere.
func New(config string) *Loader {
	if config != "" {
		config = fspath.Real(config)
	}
	return &Loader{config: config, levels: map[string]*level{}, loose: map[string]*level{}}
}

// Shared keeps a loader that has read nothing yet to what everyone with a clone has: it reads
// nothing global or local, and no pack from the user's folder.
func (l *Loader) Shared() *Loader {
	l.options.Shared = true
	return l
}

// WithUnsaved returns a new loader like this one, for which some files hold other texts. A nil text is no file.
func (l *Loader) WithUnsaved(texts map[string][]byte) *Loader {
	loader := New(l.config)
	loader.options = l.options
	loader.options.Unsaved, loader.options.OpenMemory = texts, nil
	return loader
}

// Load returns the rules for the files of an absolute folder, which need not
// exist. Folders under the same rules get the same *Set.
func (l *Loader) Load(dir string) *rules.Set {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.config != "" {
		return l.given(dir).Set
	}
	if set := l.found(dir); set != nil {
		return set.Set
	}
	if l.loose[dir] == nil {
		l.loose[dir] = l.userLevel(dir, "")
	}
	return l.loose[dir].Set
}

func (l *Loader) found(dir string) *level {
	set, known := l.levels[dir]
	if known {
		return set
	}
	if fspath.IsRepository(dir) {
		set = l.userLevel(dir, dir)
	} else if parent := filepath.Dir(dir); parent != dir {
		set = l.found(parent)
	}
	if present := l.formatsIn(dir, set != nil && BorrowsLocal(set.tree, dir)); len(present) > 0 {
		outermost := set == nil
		if outermost {
			set = l.userLevel(dir, "")
		}
		next := set.extend(dir).readAll(dir, present)
		if next.standalone && set.Configured {
			next.done() // what it inherited is known to be unwanted only now
			next = l.userLevel(set.Top, set.Repo).extend(dir)
			next.InheritOwn(set.Layer)
			next.readAll(dir, present)
		}
		if set = next.done(); outermost && len(present) == 1 &&
			set.byor.OnlyPointedAt(set.Layer, filepath.Join(dir, present[0].marker)) {
			set = nil
		}
	}
	l.levels[dir] = set
	return set
}

// given reads the configuration that the user named. In a repository that does
// not hold it, its globs are relative to that repository, as global ones are.
func (l *Loader) given(dir string) *level {
	repo := fspath.Repository(dir)
	if l.levels[repo] != nil {
		return l.levels[repo]
	}
	home, present := l.locate(l.config)
	root := home
	if repo != "" && !fspath.Within(repo, home) {
		root = repo
	}
	top := repo
	if top == "" {
		top = root
	}
	next := l.userLevel(top, repo).extend(root)
	if len(present) == 0 {
		next.Fail(rules.Place{File: l.config}, "no configuration here; name a .kelpie or .byor folder, "+
			"an sgconfig.yml, .bully.yml or abide.yaml, or the folder that holds one")
	}
	l.levels[repo] = next.readAll(home, present).done()
	return l.levels[repo]
}

func (l *level) readAll(dir string, present []format) *level {
	for _, format := range present {
		format.read(l, filepath.Join(dir, format.marker))
	}
	return l
}

// locate finds what a -c argument names: a project's folder, one of its
// configurations, a pack, or a file under any name in ast-grep's format.
func (l *Loader) locate(config string) (home string, present []format) {
	for _, path := range []string{config, filepath.Dir(config)} {
		for _, known := range formats {
			if filepath.Base(path) == known.marker && fspath.Exists(config) {
				return filepath.Dir(path), []format{known}
			}
		}
	}
	if info, err := os.Stat(config); err == nil && !info.IsDir() {
		return filepath.Dir(config), []format{{filepath.Base(config), foreign(astgrep.Read)}}
	}
	if fspath.Exists(filepath.Join(config, manifestFile)) {
		return config, []format{{manifestFile, (*level).readLonePack}}
	}
	return config, l.formatsIn(config, false)
}

// BorrowsLocal reports whether a folder of a linked work tree has local rules by way of the main one.
func BorrowsLocal(tree fspath.WorkTree, dir string) bool {
	return tree.Main != "" && fspath.Exists(tree.InMain(filepath.Join(dir, ".kelpie", "local")))
}

func (l *Loader) formatsIn(dir string, borrows bool) (present []format) {
	for _, format := range formats {
		if borrows && format.marker == ".kelpie" || l.exists(filepath.Join(dir, format.marker)) {
			present = append(present, format)
		}
	}
	return present
}

func (l *Loader) exists(path string) bool {
	for unsaved, text := range l.options.Unsaved {
		if text != nil && fspath.Within(path, unsaved) {
			return true
		}
	}
	return fspath.Exists(path)
}

// IsSettings reports whether a file has a say in a set's rules, or would if it were there.
func IsSettings(set *rules.Set, path string) bool {
	name := fspath.Relative(set.Top, path)
	for part := range strings.SplitSeq(name, "/") {
		if part != ".git" && IsMarker(part) {
			return yamltext.IsYAML(path) || filepath.Base(path) == LockFile || filepath.Base(path) == "baseline.json"
		}
	}
	return yamltext.IsYAML(path) && fspath.WithinAny(set.Sources, path)
}

// WithFetched tells a loader that has read nothing yet where packs from git lie. Without it, they are all missing.
func (l *Loader) WithFetched(folder string) *Loader {
	l.options.Fetched = folder
	return l
}

// WithMemory has a loader that has read nothing yet open a Memory for each
// configuration, under the name of its first file.
func (l *Loader) WithMemory(open func(name string) decode.Memory) *Loader {
	l.options.OpenMemory = open
	return l
}

// WithProvenance has a loader that has read nothing yet give such files to the team.
func (l *Loader) WithProvenance(provenance layer.Provenance) *Loader {
	l.options.Provenance = provenance
	return l
}
