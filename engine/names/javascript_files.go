package names

import (
	"cmp"
	"path/filepath"
	"strings"

	"kelpie/rules"
)

// How a specifier was resolved.
const (
	projectFile = "file"
	inWorkspace = "workspace"
	missingFile = "missing" // the path is where it would be
)

const scriptExtensions = ".ts .tsx .mts .cts .js .jsx .mjs .cjs"

func isRelative(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".." || first == ""
}

// answer resolves a specifier as TypeScript does for a bundler. It gives how and
// the path, with a space between, or nothing for an outside package.
func (j javaScript) answer(r *Resolver, folder, _, specifier string) answer {
	var problem *rules.Problem
	found := func(how, path string) answer { return answer{how + " " + filepath.ToSlash(path), problem} }
	if isRelative(specifier) {
		path := filepath.Join(folder, specifier)
		if strings.HasPrefix(specifier, "/") { // from the root of a site
			path = filepath.Join(r.top, specifier)
		}
		onlyFolder := strings.HasSuffix(specifier, "/") || strings.Trim(filepath.Base(specifier), ".") == ""
		if file := j.moduleFile(r, path, onlyFolder); file != "" {
			return found(projectFile, file)
		}
		return found(missingFile, path)
	}
	config, problem := r.compilerOptions(folder)
	aliased, sure := config.aliases(specifier)
	if manifest := r.nearest(folder, "package.json"); manifest != "" && specifier[0] == '#' {
		own, fault := load(r, "package", manifest, decodeJSON[packageJSON])
		aliased = append(aliased, targets(filepath.Dir(manifest), own.Imports, specifier)...)
		problem = cmp.Or(problem, fault)
	}
	for _, path := range aliased {
		if file := j.moduleFile(r, path, false); file != "" && !isInstalled(file) {
			return found(projectFile, file)
		}
	}
	members, fault := r.workspace(folder)
	problem = cmp.Or(problem, fault)
	if root := members[packageOf(specifier)]; root != "" {
		subpath := "." + strings.TrimPrefix(specifier, packageOf(specifier))
		if file := j.packageFile(r, root, subpath); file != "" {
			return found(inWorkspace, file)
		}
		return found(inWorkspace, filepath.Join(root, "package.json"))
	}
	if sure && !isInstalled(aliased[0]) {
		return found(missingFile, aliased[0])
	}
	return answer{problem: problem}
}

func isInstalled(path string) bool { return strings.Contains(filepath.ToSlash(path), "/node_modules/") }

// moduleFile finds the file that a path means, with or without an extension, or as a folder.
func (j javaScript) moduleFile(r *Resolver, path string, onlyFolder bool) string {
	if !onlyFolder {
		if file := j.sourceFile(r, path); file != "" {
			return file
		}
	}
	if !r.isFolder(path) {
		return ""
	}
	if r.isFile(filepath.Join(path, "package.json")) {
		return j.packageFile(r, path, ".")
	}
	return j.sourceFile(r, filepath.Join(path, "index"))
}

func (javaScript) sourceFile(r *Resolver, path string) string {
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension)
	var written []string // TypeScript is imported by the name of its output
	switch extension {
	case ".js", ".jsx":
		written = []string{stem + ".ts", stem + ".tsx", path, stem + ".d.ts", stem + ".jsx"}
	case ".mjs", ".cjs":
		written = []string{stem + extension[:2] + "ts", path, stem + ".d" + extension[:2] + "ts"}
	case "":
	default:
		written = []string{path}
	}
	if file := r.firstFile(written...); file != "" {
		return file
	}
	for extension := range strings.FieldsSeq(".ts .tsx .js .jsx .d.ts .mts .mjs .cts .cjs .json .vue") {
		if r.isFile(path + extension) {
			return path + extension
		}
	}
	return ""
}

// packageFile finds a subpath of a package. The source of a built file is preferred
// to it, so that the answer is the same before and after a build.
func (j javaScript) packageFile(r *Resolver, root, subpath string) string {
	manifest, _ := load(r, "package", filepath.Join(root, "package.json"), decodeJSON[packageJSON])
	paths := targets(root, manifest.Exports, subpath)
	if subpath == "." {
		for _, entry := range []any{manifest.Source, manifest.Module, manifest.Main, manifest.Types} {
			paths = append(paths, targets(root, entry, ".")...)
		}
	}
	paths = append(paths, filepath.Join(root, subpath), filepath.Join(root, "src", subpath))
	var sources []string
	for _, path := range paths {
		if parts := below(root, path); len(parts) > 1 && listed("dist lib build out", parts[0]) {
			source := filepath.Join(root, "src", filepath.Join(parts[1:]...))
			sources = append(sources, strings.TrimSuffix(strings.TrimSuffix(source, filepath.Ext(source)), ".d"))
		}
	}
	for _, path := range append(sources, paths...) {
		if path != root {
			if file := j.sourceFile(r, path); file != "" {
				return file
			}
		}
		if file := j.sourceFile(r, filepath.Join(path, "index")); file != "" {
			return file
		}
	}
	return ""
}
