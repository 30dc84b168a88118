package setup

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kelpie/engine/check/script/job"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/engine/walk"
	"kelpie/rules/bounded"
)

// A Stack is what a project is built with, as far as its files tell.
type Stack struct {
	Packs   []string  // the built-in packs that suit it
	Linters []*Linter // those that it is set up for

	root      string
	languages map[string]bool
	names     map[string]bool // of all its files
}

// Survey looks at the files of the project at root. It runs nothing.
func Survey(ctx context.Context, root string, files []walk.Entry) *Stack {
	s := &Stack{root: root, languages: map[string]bool{}, names: map[string]bool{}}
	for _, file := range files {
		s.names[filepath.Base(file.Path)] = true
		if language := syntax.ForFile(file.Path, nil); language != nil {
			s.languages[language.Name] = true
		}
	}
	for _, pack := range []struct {
		name  string
		suits bool
	}{
		{"git", true}, {"shell", true}, {"secrets", true}, {"lockfiles", true}, {"loosening", true},
		{"infra", s.hasInfrastructure()},
		{"uv", s.names["uv.lock"]},
		{"pnpm", s.names["pnpm-lock.yaml"]},
		{"python", s.languages["Python"]},
		{"typescript", s.languages["TypeScript"] || s.languages["Tsx"] ||
			s.languages["JavaScript"] && s.names["package.json"]},
		{"go", s.languages["Go"]},
		{"rust", s.languages["Rust"]},
	} {
		if pack.suits {
			s.Packs = append(s.Packs, pack.name)
		}
	}
	s.Linters = s.findLinters(job.NewLayout(ctx, root, true), files)
	return s
}

// find returns the files that match patterns, which are relative to the top.
func (s *Stack) find(patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(s.root), pattern) // the patterns are well formed
		for _, name := range names {
			paths = append(paths, filepath.Join(s.root, name))
		}
	}
	return paths
}

func (s *Stack) has(patterns ...string) bool { return s.find(patterns...) != nil }

// read joins the files' texts. One that cannot be read says nothing.
func (s *Stack) read(patterns ...string) string {
	var all strings.Builder
	for _, path := range s.find(patterns...) {
		text, _ := bounded.ReadFile(path, 64<<20, "")
		all.WriteString(strings.TrimPrefix(string(text), source.BOM) + "\n")
	}
	return all.String()
}

func (s *Stack) says(words string, patterns ...string) bool {
	return strings.Contains(s.read(patterns...), words)
}
