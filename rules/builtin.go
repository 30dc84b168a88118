package rules

import (
	"embed"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"kelpie/rules/bounded"
)

//go:embed packs
var builtinFiles embed.FS

// builtinPrefix starts the name of a file that is inside the binary.
const builtinPrefix = "builtin:"

// BuiltinPacks returns the names of the packs that kelpie carries.
func BuiltinPacks() (names []string) {
	entries, _ := builtinFiles.ReadDir("packs")
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// BuiltinPack returns a built-in pack's folder, which is not on disk.
func BuiltinPack(name string) string { return builtinPrefix + name }

// IsBuiltin reports whether a rule's file is inside the binary, where only
// ReadSource can read it.
func IsBuiltin(name string) bool { return strings.HasPrefix(name, builtinPrefix) }

func embedded(name string) string {
	return path.Join("packs", filepath.ToSlash(strings.TrimPrefix(name, builtinPrefix)))
}

// ReadSource reads a rule, test or configuration file, on disk or built in.
func (s *Set) ReadSource(name string) ([]byte, error) {
	if IsBuiltin(name) {
		return builtinFiles.ReadFile(embedded(name))
	}
	if text, ok := s.unsaved[name]; ok && len(text) <= s.Settings.Limits.RuleFile {
		return text, nil
	}
	return bounded.ReadFile(name, s.Settings.Limits.RuleFile, "limits.ruleFile")
}

func builtinYAMLFiles(folder string) (files []string) {
	_ = fs.WalkDir(builtinFiles, embedded(folder), func(name string, _ fs.DirEntry, _ error) error {
		if path.Ext(name) == ".yml" {
			files = append(files, builtinPrefix+filepath.FromSlash(strings.TrimPrefix(name, "packs/")))
		}
		return nil // a pack need not have the folder
	})
	return files
}
