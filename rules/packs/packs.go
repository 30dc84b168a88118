// Package packs holds the packs that are built into kelpie, and knows where the user's own lie.
package packs

import (
	"embed"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"kelpie/rules/fspath"
)

//go:embed */*
var builtin embed.FS

// prefix starts the name of a file that is inside the binary.
const prefix = "builtin:"

// Names returns the names of the packs that kelpie carries.
func Names() (names []string) {
	entries, _ := builtin.ReadDir(".")
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Folder returns a built-in pack's folder, which is not on disk.
func Folder(name string) string { return prefix + name }

// UserFolder holds the packs that the user keeps.
func UserFolder() string { return filepath.Join(fspath.ConfigHome(), "packs") }

// IsBuiltin reports whether a rule's file is inside the binary, where only
// ReadSource can read it.
func IsBuiltin(name string) bool { return strings.HasPrefix(name, prefix) }

func embedded(name string) string {
	return path.Clean(filepath.ToSlash(strings.TrimPrefix(name, prefix)))
}

// ReadFile reads a file of a built-in pack.
func ReadFile(name string) ([]byte, error) { return builtin.ReadFile(embedded(name)) }

// YAMLFiles lists the YAML files below a built-in folder.
func YAMLFiles(folder string) (files []string) {
	_ = fs.WalkDir(builtin, embedded(folder), func(name string, _ fs.DirEntry, _ error) error {
		if path.Ext(name) == ".yml" {
			files = append(files, prefix+filepath.FromSlash(name))
		}
		return nil // a pack need not have the folder
	})
	return files
}
