package names

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kelpie/engine/component"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// Cycle returns the shortest way from the file through an import and back to it,
// or nil. Only imports that run while a file loads count.
func (f *File) Cycle(through Import) []string {
	if !through.eager() {
		return nil
	} else if through.File == f.slashed() {
		if name := filepath.Base(f.path); name == "__init__.py" || strings.HasSuffix(name, ".rs") ||
			strings.HasSuffix(name, ".java") {
			return nil // there it is how a file names its own parts
		}
		return []string{through.File, through.File}
	}
	if way := f.ask("cycle", through.File); way != "" {
		return append([]string{f.slashed()}, strings.Split(way, "\x00")...)
	}
	return nil
}

func (i Import) eager() bool { return i.File != "" && !i.TypeOnly && !i.Deferred }

// A graph is the imports among the files that have been reached.
type graph struct {
	sync.Mutex
	vertices map[string]*vertex
	stack    []*vertex
}

// A vertex is a file. Those with the same component reach each other.
type vertex struct {
	path      string
	imports   []*vertex
	order     int
	low       int
	component *vertex
}

// cycle returns the files from target to path, with zero bytes between, or "".
func (r *Resolver) cycle(path, target string) string {
	r.graph.Lock()
	from, to := r.reach(target), r.reach(filepath.ToSlash(path))
	r.graph.Unlock()
	// An import that is not on the disk yet is not in the components.
	saved := slices.Contains(to.imports, from)
	if saved && from.component != to.component {
		return ""
	}
	previous := map[*vertex]*vertex{from: nil}
	for queue := []*vertex{from}; len(queue) > 0 && previous[to] == nil; queue = queue[1:] {
		for _, next := range queue[0].imports {
			if _, seen := previous[next]; !seen && (!saved || next.component == to.component) {
				previous[next], queue = queue[0], append(queue, next)
			}
		}
	}
	var way []string
	for v := to; v != nil && previous[to] != nil; v = previous[v] {
		way = append(way, v.path)
	}
	slices.Reverse(way)
	return strings.Join(way, "\x00")
}

// reach reads a file and all that it leads to, and finds their components by Tarjan's method.
func (r *Resolver) reach(path string) *vertex {
	g := &r.graph
	if known := g.vertices[path]; known != nil {
		return known
	}
	if g.vertices == nil {
		g.vertices = map[string]*vertex{}
	}
	v, height := &vertex{path: path, order: len(g.vertices), low: len(g.vertices)}, len(g.stack)
	g.vertices[path], g.stack = v, append(g.stack, v)
	for _, target := range r.importsOf(filepath.FromSlash(path)) {
		next := r.reach(target)
		if v.imports = append(v.imports, next); next.component == nil {
			v.low = min(v.low, next.low)
		}
	}
	if v.low == v.order {
		for _, member := range g.stack[height:] {
			member.component = v
		}
		g.stack = g.stack[:height]
	}
	return v
}

// A script is the clauses of a file, or of a component's code in one language.
type script struct {
	tree    *syntax.Tree // it has no nodes unless a clause needs them
	clauses []clause
}

// importsOf lists the files that a file on the disk imports while it loads. One
// that cannot be read gets its notice when it is checked itself.
func (r *Resolver) importsOf(path string) (targets []string) {
	scripts, _ := load(r, "imports", path, func(text []byte) ([]script, error) { return r.scripts(path, text), nil })
	for _, s := range scripts {
		f := Open(r, path, s.tree, nil)
		for _, c := range s.clauses {
			if to := f.dialect.follow(f, c).File; to != "" && to != f.slashed() && !slices.Contains(targets, to) {
				targets = append(targets, to)
			}
		}
	}
	return targets
}

func (r *Resolver) scripts(path string, text []byte) (scripts []script) {
	read := func(language *syntax.Language, spans []source.Span) (sound bool) {
		tree, err := syntax.Parse(language, text, spans...)
		if err != nil {
			return false
		}
		f, s := Open(r, path, tree, nil), script{tree: tree}
		for n := range syntax.Node(tree.Len()) {
			if f.roles[f.Kind(n)]&Importing != 0 {
				s.clauses = append(s.clauses, f.dialect.clauses(f, n)...)
			}
		}
		s.clauses = slices.DeleteFunc(s.clauses, func(c clause) bool { return c.typeOnly || c.deferred })
		if !slices.ContainsFunc(s.clauses, func(c clause) bool { return c.at != syntax.Root }) {
			s.tree = &syntax.Tree{Language: language}
			defer tree.Recycle()
		}
		scripts = append(scripts, s)
		return !tree.Broken()
	}
	if component.Is(path) {
		for _, code := range component.Scripts(path, text) {
			read(code.Language, code.Spans)
		}
	} else if language := syntax.ForFile(path, text); language != nil && Knows(language) {
		if items, ok := importingItems(language, text); !ok || items != nil && !read(language, items) {
			scripts = nil
			read(language, nil)
		}
	}
	return scripts
}

// importingItems returns the top-level items that may hold an import, if the text has an outline.
func importingItems(language *syntax.Language, text []byte) (items []source.Span, ok bool) {
	outline := language.Outline(text)
	if outline == nil {
		return nil, false
	}
	defer outline.Recycle()
	for _, item := range outline.Items {
		code := outline.Code[item.Start:item.End]
		if slices.ContainsFunc(ImportWords(language), func(word string) bool { return holdsWord(code, word) }) {
			items = append(items, item)
		}
	}
	return items, true
}
