package rules

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"kelpie/rules/fspath"
)

// A format is a kind of configuration: the name that marks a folder as holding
// one, and the method that reads it.
type format struct {
	marker string
	read   func(l *layer, path string)
}

var formats = []format{
	{".kelpie", (*layer).readKelpie},
	{".byor", (*layer).readByor},
	{"sgconfig.yml", (*layer).readAstGrep},
	{"sgconfig.yaml", (*layer).readAstGrep},
	{".bully.yml", (*layer).readBully},
	{"abide.yaml", (*layer).readAbide},
}

// IsMarker reports whether a folder that holds this name has rules of its own.
func IsMarker(name string) bool {
	return name == ".git" || slices.ContainsFunc(formats, func(f format) bool { return f.marker == name })
}

// A Loader finds the rules for a folder. It reads each file once, so a change
// on disk needs a new Loader. It is safe for concurrent use.
type Loader struct {
	config     string
	shared     bool
	unsaved    map[string][]byte
	openMemory func(name string) Memory
	provenance Provenance

	mutex sync.Mutex
	sets  map[string]*Set // by folder; nil where no repository or configuration is at or above it
	loose map[string]*Set // for those folders
}

// NewLoader returns a loader that searches upward from each folder or, if
// config is not empty, uses that configuration file or folder everywhere.
func NewLoader(config string) *Loader {
	if config != "" {
		config = fspath.Real(config)
	}
	return &Loader{config: config, sets: map[string]*Set{}, loose: map[string]*Set{}}
}

// NewSharedLoader is NewLoader for what everyone with a clone has: it reads
// nothing global or local, and no pack from the user's folder.
func NewSharedLoader(config string) *Loader {
	loader := NewLoader(config)
	loader.shared = true
	return loader
}

// WithUnsaved returns a new loader like this one, for which the file at path holds text.
func (l *Loader) WithUnsaved(path string, text []byte) *Loader {
	loader := NewLoader(l.config).WithProvenance(l.provenance)
	loader.shared, loader.unsaved = l.shared, map[string][]byte{path: text}
	return loader
}

// Load returns the rules for the files of an absolute folder, which need not
// exist. Folders under the same rules get the same *Set.
func (l *Loader) Load(dir string) *Set {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.config != "" {
		return l.given(dir)
	}
	if set := l.found(dir); set != nil {
		return set
	}
	if l.loose[dir] == nil {
		l.loose[dir] = l.userSet(dir, "").done()
	}
	return l.loose[dir]
}

func (l *Loader) found(dir string) *Set {
	set, known := l.sets[dir]
	if known {
		return set
	}
	if fspath.Exists(filepath.Join(dir, ".git")) {
		set = l.userSet(dir, dir).done()
	} else if parent := filepath.Dir(dir); parent != dir {
		set = l.found(parent)
	}
	if present := formatsIn(dir); len(present) > 0 {
		outermost := set == nil
		if outermost {
			set = l.userSet(dir, "").done()
		}
		next := set.extend(dir).readAll(dir, present)
		if next.standalone && set.Configured {
			next.done() // what it inherited is known to be unwanted only now
			next = l.userSet(set.Top, set.Repo).done().extend(dir)
			next.keepLocalSafeguards(set)
			next.readAll(dir, present)
		}
		if set = next.done(); outermost && len(present) == 1 && set.onlyPointsAtByor(filepath.Join(dir, present[0].marker)) {
			set = nil
		}
	}
	l.sets[dir] = set
	return set
}

// given reads the configuration that the user named. In a repository that does
// not hold it, its globs are relative to that repository, as global ones are.
func (l *Loader) given(dir string) *Set {
	repo := fspath.Repository(dir)
	if l.sets[repo] != nil {
		return l.sets[repo]
	}
	home, present := locate(l.config)
	root := home
	if repo != "" && !fspath.Within(repo, home) {
		root = repo
	}
	top := repo
	if top == "" {
		top = root
	}
	next := l.userSet(top, repo).done().extend(root)
	if len(present) == 0 {
		next.fail(Place{File: l.config}, "no configuration here; name a .kelpie or .byor folder, "+
			"an sgconfig.yml, .bully.yml or abide.yaml, or the folder that holds one")
	}
	l.sets[repo] = next.readAll(home, present).done()
	return l.sets[repo]
}

func (l *layer) readAll(dir string, present []format) *layer {
	for _, format := range present {
		format.read(l, filepath.Join(dir, format.marker))
	}
	return l
}

// locate finds what a -c argument names: a project's folder, one of its
// configurations, a pack, or a file under any name in ast-grep's format.
func locate(config string) (home string, present []format) {
	for _, path := range []string{config, filepath.Dir(config)} {
		for _, known := range formats {
			if filepath.Base(path) == known.marker && fspath.Exists(config) {
				return filepath.Dir(path), []format{known}
			}
		}
	}
	if info, err := os.Stat(config); err == nil && !info.IsDir() {
		return filepath.Dir(config), []format{{filepath.Base(config), (*layer).readAstGrep}}
	}
	if fspath.Exists(filepath.Join(config, manifestFile)) {
		return config, []format{{manifestFile, (*layer).readLonePack}}
	}
	return config, formatsIn(config)
}

func formatsIn(dir string) (present []format) {
	for _, format := range formats {
		if fspath.Exists(filepath.Join(dir, format.marker)) {
			present = append(present, format)
		}
	}
	return present
}
