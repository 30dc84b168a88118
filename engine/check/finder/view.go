package finder

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/walk"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A View is a project's files on one side of a subject: the subject's own texts, and the disk for the rest.
type View struct {
	// texts has nil for a file that is not there on this side.
	texts     func() map[string]*source.File
	imaginary bool // there is no disk
	indexes   sync.Map
}

// After returns the files as a subject leaves them.
func After(subject check.Subject) *View {
	return viewOf(subject, func(change source.Change) *source.File { return change.After })
}

// Before returns the files as a subject found them.
func Before(subject check.Subject) *View {
	return viewOf(subject, func(change source.Change) *source.File { return change.Before })
}

func viewOf(subject check.Subject, side func(source.Change) *source.File) *View {
	return &View{imaginary: subject.Imaginary, texts: sync.OnceValue(func() map[string]*source.File {
		changes, texts := []source.Change(nil), map[string]*source.File{}
		if subject.Beside != nil {
			for path, change := range subject.Beside() {
				if texts[path] = nil; change != (source.Change{}) {
					changes = append(changes, change)
				}
			}
		}
		changes = append(changes, subject.Files...)
		for _, change := range changes {
			if texts[change.Path()] = nil; change.Before != nil {
				texts[change.Before.Path] = nil
			}
		}
		for _, change := range changes {
			if file := side(change); file != nil {
				texts[file.Path] = file
			}
		}
		return texts
	})}
}

// Paths lists the files that a rule looks at in a view.
func (f *Finder) Paths(ctx context.Context, rule *rules.Rule, view *View) (paths []string, notices []finding.Notice) {
	if !view.imaginary {
		paths, notices = f.onDisk(ctx, rule)
	}
	texts := view.texts()
	paths = slices.DeleteFunc(paths, func(path string) bool { _, replaced := texts[path]; return replaced })
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		if texts[path] != nil && f.IsFor(rule, path, texts[path].Text) {
			paths = append(paths, path)
		}
	}
	return paths, notices
}

// onDisk walks only the folders that a rule's globs can lead to. A file that one names outright needs no walk.
func (f *Finder) onDisk(ctx context.Context, rule *rules.Rule) (paths []string, notices []finding.Notice) {
	globs := slices.Clone(rule.Files)
	if globs == nil {
		for _, pattern := range rule.Paths {
			globs = append(globs, pattern.Glob)
		}
	}
	if globs == nil {
		globs = rules.Globs{{Pattern: "**"}}
	}
	take := func(entry walk.Entry) bool {
		if f.IsFor(rule, entry.Path, nil) {
			paths = append(paths, entry.Path)
		}
		return true
	}
	for _, glob := range globs {
		start := filepath.Join(rule.Origin.Root, rules.FixedPart(glob))
		if info, err := os.Stat(start); err != nil || !fspath.Within(f.Top, fspath.Real(start)) {
			continue
		} else if info.IsDir() {
			notices = append(notices, walk.Each(ctx, f.Top, start, take)...)
		} else {
			take(walk.Entry{Path: start})
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), notices
}

// Read returns as much of a file in a view as a rule needs, or nil if it is gone.
func (f *Finder) Read(rule *rules.Rule, path string, view *View) (*source.File, []finding.Notice) {
	if file, replaced := view.texts()[path]; replaced {
		return file, nil
	} else if rule.Paths != nil {
		return source.New(path, nil), nil
	}
	file, err := source.Read(path, f.Settings.Limits.SourceFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !f.isLargeBinary(path) {
		return nil, []finding.Notice{finding.NotChecked(path, err)}
	}
	return file, nil
}
