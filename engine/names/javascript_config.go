package names

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"gopkg.in/yaml.v3"

	"kelpie/rules"
)

// decodeJSON allows comments and trailing commas, as TypeScript does.
func decodeJSON[T any](data []byte) (value T, err error) {
	if data = withoutBOM(data); strings.TrimSpace(string(data)) == "" {
		return value, nil
	}
	standard, err := hujson.Standardize(append(slices.Clone(data), '\n')) // a last comment needs its line's end
	if err != nil {
		var line, column int
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
		return value, lineError{line, errors.New("it is not valid JSON")}
	}
	err = json.Unmarshal(standard, &value, jsontext.AllowDuplicateNames(true))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		line := 1 + strings.Count(string(standard[:wrong.ByteOffset]), "\n")
		return value, lineError{line, fmt.Errorf("%s has the wrong type", wrong.JSONPointer)}
	}
	return value, err
}

type tsconfig struct {
	Extends         any `json:"extends"`
	CompilerOptions struct {
		BaseURL *string             `json:"baseUrl"`
		Paths   map[string][]string `json:"paths"`
	} `json:"compilerOptions"`
	References []struct {
		Path string `json:"path"`
	} `json:"references"`
}

// options are those of a tsconfig.json that say where modules are.
type options struct {
	folder  string // of the tsconfig.json that applies
	baseURL string
	paths   map[string][]string
	pathsIn string // the folder of the file that gave paths
}

// compilerOptions returns those of the nearest tsconfig.json or, if it leaves them
// to the projects that it refers to, those of the first beside it that has some.
func (r *Resolver) compilerOptions(folder string) (options, *rules.Problem) {
	path := r.nearest(folder, "tsconfig.json", "jsconfig.json")
	if path == "" {
		return options{}, nil
	}
	o := options{folder: filepath.Dir(path)}
	problem := o.read(r, path, nil)
	config, _ := load(r, "tsconfig", path, decodeJSON[tsconfig])
	for _, reference := range config.References {
		beside := filepath.Join(o.folder, reference.Path)
		if o.paths == nil && o.baseURL == "" && filepath.Dir(beside) == o.folder && r.isFile(beside) {
			problem = cmp.Or(problem, o.read(r, beside, nil))
		}
	}
	return o, problem
}

// read takes the options of a file, over those of the files that it extends.
func (o *options) read(r *Resolver, path string, extending []string) *rules.Problem {
	if slices.Contains(extending, path) {
		return unreadable(path, errors.New("it extends itself"))
	}
	config, problem := load(r, "tsconfig", path, decodeJSON[tsconfig])
	folder := filepath.Dir(path)
	for _, name := range texts(config.Extends) {
		if base := r.extended(folder, name); base != "" {
			problem = cmp.Or(problem, o.read(r, base, append(extending, path)))
		} else if isRelative(name) { // a package that is not installed knows nothing of this project's folders
			problem = cmp.Or(problem, unreadable(path, fmt.Errorf("it extends %q, which is not there", name)))
		}
	}
	if base := config.CompilerOptions.BaseURL; base != nil {
		o.baseURL = o.place(folder, *base)
	}
	if paths := config.CompilerOptions.Paths; paths != nil {
		o.paths, o.pathsIn = paths, folder
	}
	return problem
}

func (r *Resolver) extended(folder, name string) string {
	paths := []string{filepath.Join(folder, name)}
	if filepath.IsAbs(name) {
		paths = []string{name}
	} else if !isRelative(name) {
		paths = nil
		if members, _ := r.workspace(folder); members[packageOf(name)] != "" {
			paths = []string{filepath.Join(members[packageOf(name)], strings.TrimPrefix(name, packageOf(name)))}
		}
		for above := range r.upward(folder, false) {
			paths = append(paths, filepath.Join(above, "node_modules", name))
		}
	}
	for _, path := range paths {
		if file := r.firstFile(path, path+".json", filepath.Join(path, "tsconfig.json")); file != "" {
			return file
		}
	}
	return ""
}

func (o *options) place(folder, path string) string {
	if rest, ok := strings.CutPrefix(path, "${configDir}"); ok {
		return filepath.Join(o.folder, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// aliases lists the paths that a specifier may stand for. sure says that it is no package's name.
func (o *options) aliases(specifier string) (paths []string, sure bool) {
	key, middle := bestKey(o.paths, specifier)
	for _, target := range o.paths[key] {
		paths = append(paths, o.place(cmp.Or(o.baseURL, o.pathsIn), strings.Replace(target, "*", middle, 1)))
	}
	if sure = len(paths) > 0 && key[0] != '*'; o.baseURL != "" {
		paths = append(paths, filepath.Join(o.baseURL, specifier))
	}
	return paths, sure
}

// bestKey returns the key that is name or else has the most before its star, and what the star stands for.
func bestKey[T any](table map[string]T, name string) (best, middle string) {
	if _, ok := table[name]; ok {
		return name, ""
	}
	longest := -1
	for key := range table {
		prefix, suffix, starred := strings.Cut(key, "*")
		fits := starred && len(name) >= len(key)-1 && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
		if fits && (len(prefix) > longest || len(prefix) == longest && key > best) {
			longest, best, middle = len(prefix), key, name[len(prefix):len(name)-len(suffix)]
		}
	}
	return best, middle
}

// packageJSON is loose, since npm lets each of these have several types.
type packageJSON struct {
	Name       any `json:"name"`
	Source     any `json:"source"`
	Module     any `json:"module"`
	Main       any `json:"main"`
	Types      any `json:"types"`
	Exports    any `json:"exports"`
	Imports    any `json:"imports"`
	Workspaces any `json:"workspaces"`
}

// texts lists the strings in a value, those of an object by the order of its keys.
func texts(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			all = append(all, texts(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			all = append(all, texts(value[key])...)
		}
	}
	return all
}

// targets lists the paths that a package's exports or imports give a name, under any condition.
func targets(root string, table any, name string) (paths []string) {
	entries, _ := table.(map[string]any)
	key, middle := bestKey(entries, name)
	if key != "" {
		table = entries[key]
	} else if name != "." || slices.ContainsFunc(slices.Collect(maps.Keys(entries)), isRelative) {
		return nil
	}
	for _, target := range texts(table) {
		paths = append(paths, filepath.Join(root, strings.ReplaceAll(target, "*", middle)))
	}
	return paths
}

// A workspace is the folders of the packages that are developed together, by name.
type workspace struct {
	members map[string]string
	problem *rules.Problem
}

func (r *Resolver) workspace(from string) (map[string]string, *rules.Problem) {
	var problem *rules.Problem
	for folder := range r.upward(from, false) {
		found := once(r, "workspace", folder, func() workspace { return r.workspaceAt(folder) })
		if problem = cmp.Or(problem, found.problem); found.members != nil {
			return found.members, problem
		}
	}
	return nil, problem
}

func (r *Resolver) workspaceAt(root string) (w workspace) {
	var globs []string
	if path := filepath.Join(root, "pnpm-workspace.yaml"); r.isFile(path) {
		globs, w.problem = load(r, "workspace file", path, func(data []byte) ([]string, error) {
			var file struct{ Packages []string }
			err := yaml.Unmarshal(data, &file)
			return file.Packages, err
		})
	} else if path := filepath.Join(root, "package.json"); r.isFile(path) {
		var manifest packageJSON
		manifest, w.problem = load(r, "package", path, decodeJSON[packageJSON])
		if yarn, ok := manifest.Workspaces.(map[string]any); ok {
			manifest.Workspaces = yarn["packages"]
		}
		globs = texts(manifest.Workspaces)
	}
	if globs == nil {
		return w
	}
	var folders []string
	for _, glob := range globs {
		if left, ok := strings.CutPrefix(glob, "!"); ok {
			folders = slices.DeleteFunc(folders, func(folder string) bool {
				excluded := rules.Glob{Pattern: strings.TrimPrefix(left, "./"), WithinName: true}
				return excluded.Match(strings.Join(below(root, folder), "/"))
			})
		} else {
			folders = append(folders, matchingFolders(root, strings.Split(glob, "/"))...)
		}
	}
	w.members = map[string]string{}
	for _, folder := range folders {
		if path := filepath.Join(folder, "package.json"); r.isFile(path) {
			// A fault is told where the package is imported from.
			manifest, _ := load(r, "package", path, decodeJSON[packageJSON])
			if name, ok := manifest.Name.(string); ok && w.members[name] == "" {
				w.members[name] = folder
			}
		}
	}
	return w
}

// matchingFolders expands a glob, and stays out of node_modules and hidden folders.
func matchingFolders(folder string, glob []string) (found []string) {
	if len(glob) == 0 {
		return []string{folder}
	}
	if !strings.ContainsAny(glob[0], wildcards) {
		return matchingFolders(filepath.Join(folder, glob[0]), glob[1:])
	}
	rest := glob[1:]
	if glob[0] == "**" {
		found, rest = matchingFolders(folder, rest), glob
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() && name != "node_modules" && name[0] != '.' && (rules.Glob{Pattern: glob[0]}).Match(name) {
			found = append(found, matchingFolders(filepath.Join(folder, name), rest)...)
		}
	}
	return found
}
