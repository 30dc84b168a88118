package names

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"kelpie/engine/disk"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

// A Resolver is a view of a project's files, each read when first needed and
// never again. It is safe for concurrent use.
type Resolver struct {
	top    string
	looked sync.Map  // by lookKey, a function that gives what was seen
	kept   *sync.Map // by lookKey, a keptFile; shared with later views
	graph  graph
}

// NewResolver returns a view of the project whose outermost folder is top.
func NewResolver(top string) *Resolver { return &Resolver{top: top, kept: &sync.Map{}} }

// Refreshed returns a view that looks at the disk anew, but decodes only the files that have changed.
func (r *Resolver) Refreshed() *Resolver { return &Resolver{top: r.top, kept: r.kept} }

type answer struct {
	text    string
	problem *rules.Problem
}

// answer takes a language, a verb and a subject, with a space between.
func (r *Resolver) answer(path, question string) answer {
	language, rest, _ := strings.Cut(question, " ")
	verb, subject, _ := strings.Cut(rest, " ")
	if verb == "cycle" {
		return answer{text: r.cycle(path, subject)}
	}
	folder := filepath.Dir(path)
	return once(r, question, folder, func() answer { return dialectOf(language).answer(r, folder, verb, subject) })
}

func (a answer) digest(question string) uint64 {
	if a.problem != nil {
		return xxh3.HashString(question + "\x00" + a.text + "\x00" + a.problem.Error())
	}
	return xxh3.HashStringSeed(a.text, xxh3.HashString(question))
}

// Premises are the questions that a file's names raised about other files, and a sum of the answers.
type Premises struct {
	Questions []string
	Digest    uint64
}

// Add takes in more premises of the same file.
func (p *Premises) Add(more Premises) {
	p.Questions, p.Digest = append(p.Questions, more.Questions...), p.Digest+more.Digest
}

// Holds reports whether a file's premises are still true. While they are, its names mean what they did.
func (r *Resolver) Holds(path string, premises Premises) bool {
	var digest uint64
	for _, question := range premises.Questions {
		digest += r.answer(path, question).digest(question)
	}
	return digest == premises.Digest
}

type lookKey struct{ what, path string }

// once does a piece of work one time for each view. The work must not ask for itself.
func once[T any](r *Resolver, what, path string, work func() T) T {
	key := lookKey{what, path}
	known, ok := r.looked.Load(key)
	if !ok {
		known, _ = r.looked.LoadOrStore(key, sync.OnceValue(work))
	}
	return known.(func() T)()
}

func (r *Resolver) mode(path string) fs.FileMode {
	return once(r, "mode", path, func() fs.FileMode {
		if info, err := os.Stat(path); err == nil {
			return info.Mode().Type()
		}
		return fs.ModeIrregular
	})
}

func (r *Resolver) isFile(path string) bool   { return r.mode(path).IsRegular() }
func (r *Resolver) isFolder(path string) bool { return r.mode(path).IsDir() }

// firstFile returns the first path that is a file, or "".
func (r *Resolver) firstFile(paths ...string) string {
	for _, path := range paths {
		if r.isFile(path) {
			return path
		}
	}
	return ""
}

// upward yields a folder and those that hold it. It stops at the project's top if
// bounded is set, and otherwise at the top of the repository or of the disk.
func (r *Resolver) upward(folder string, bounded bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && filepath.Dir(folder) != folder {
			if folder == r.top || !fspath.Within(r.top, folder) {
				if bounded && folder == r.top || r.mode(filepath.Join(folder, ".git")) != fs.ModeIrregular {
					return
				}
			}
			folder = filepath.Dir(folder)
		}
	}
}

// nearest returns the first file with one of some names in a folder or above it, or "".
func (r *Resolver) nearest(from string, names ...string) string {
	return once(r, "nearest "+names[0], from, func() string {
		for folder := range r.upward(from, false) {
			for _, name := range names {
				if path := filepath.Join(folder, name); r.isFile(path) {
					return path
				}
			}
		}
		return ""
	})
}

// maxFile is the size of the largest file that is read to answer for another.
const maxFile = 16 << 20

// A keptFile is what a file decoded to, while it had a stamp.
type keptFile[T any] struct {
	stamp   uint64
	value   T
	problem *rules.Problem
}

// load decodes a file. What cannot be decoded gives the zero value and a problem.
func load[T any](r *Resolver, what, path string, decode func([]byte) (T, error)) (T, *rules.Problem) {
	loaded := once(r, what, path, func() (now keptFile[T]) {
		stamp, changed := disk.Stamp(path)
		if old, ok := r.kept.Load(lookKey{what, path}); ok && old.(keptFile[T]).stamp == stamp {
			return old.(keptFile[T])
		}
		data, err := bounded.ReadFile(path, maxFile, "")
		if now.stamp = stamp; err == nil {
			now.value, err = decode(data)
		}
		if err != nil {
			now = keptFile[T]{stamp: stamp, problem: unreadable(path, err)}
		}
		// A second write within one tick of a coarse clock would leave the same stamp.
		if time.Since(changed) > 2*time.Second {
			r.kept.Store(lookKey{what, path}, now)
		}
		return now
	})
	return loaded.value, loaded.problem
}

// A lineError is a fault at a line of a file.
type lineError struct {
	line int
	error
}

func unreadable(path string, err error) *rules.Problem {
	located, _ := errors.AsType[lineError](err)
	return &rules.Problem{
		Cause: rules.Unreadable, Place: rules.Place{File: path, Line: located.line},
		Message: "the imports that depend on this file were not followed: " + err.Error(),
	}
}

// declaredName returns the name that the nearest manifest gives its module, and
// the folder of the manifest.
func (r *Resolver) declaredName(from, manifest string, find func(text string) (string, error)) (
	name, folder string, problem *rules.Problem,
) {
	path := r.nearest(from, manifest)
	if path == "" {
		return "", "", nil
	}
	name, problem = load(r, "name", path, func(data []byte) (string, error) { return find(string(withoutBOM(data))) })
	return name, filepath.Dir(path), problem
}

// below returns the folders from root down to folder, which it must hold.
func below(root, folder string) []string {
	if folder == root {
		return nil
	}
	return strings.Split(fspath.Relative(root, folder), "/")
}
