package git

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
)

// A Trail finds out where files went, and remembers what git said. Its zero
// value is ready, and it is safe for concurrent use.
type Trail struct {
	mutex sync.Mutex
	next  map[string]string // "" for a file that went nowhere
}

// Follow returns the present path of each of paths that has moved, in the work
// tree or in any number of commits. It starts git only if one of them is gone.
// What git cannot tell, as in a shallow clone, has not moved. pair may add to the
// uncommitted changes the moves that git does not see.
func (t *Trail) Follow(ctx context.Context, r *Repo, paths []string, pair func([]Delta) []Delta) map[string]string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.next == nil {
		t.next = map[string]string{}
	}
	moves, current := map[string]string{}, false
	for _, path := range paths {
		end, found := t.end(path)
		for ; end != "" && !found; end, found = t.end(path) {
			if current {
				t.readDeparture(ctx, r, end)
			} else {
				t.readWorkTree(ctx, r, pair)
				current = true
			}
		}
		if found && end != path {
			moves[path] = end
		}
	}
	return moves
}

// end goes as far as the trail is known, and reports whether a file is there.
func (t *Trail) end(path string) (_ string, found bool) {
	for seen := []string{""}; !slices.Contains(seen, path); {
		_, missing := os.Lstat(path)
		next, known := t.next[path]
		if missing == nil || !known {
			return path, missing == nil
		}
		seen, path = append(seen, path), next
	}
	return "", false
}

func (t *Trail) readWorkTree(ctx context.Context, r *Repo, pair func([]Delta) []Delta) {
	sparse, _ := r.Sparse(ctx)
	for path := range sparse {
		t.next[path] = ""
	}
	deltas, _ := r.Since(ctx, "HEAD")
	for _, delta := range pair(deltas) {
		t.note(delta)
	}
}

// readDeparture reads the last commit to touch a path. All its moves are noted,
// so that a moved folder costs no more than a moved file.
func (t *Trail) readDeparture(ctx context.Context, r *Repo, path string) {
	t.next[path] = ""
	commit, _ := output(r.command(ctx, "--literal-pathspecs", "rev-list", "--max-count=1", "HEAD", "--", r.name(path)))
	if commit = strings.TrimSpace(commit); commit == "" {
		return
	}
	deltas, _ := r.deltas(r.command(ctx, diff("diff-tree", "-r", "--find-renames", commit+"^", commit)...))
	for _, delta := range deltas {
		if _, known := t.next[delta.From]; !known || delta.From == path {
			t.note(delta)
		}
	}
}

func (t *Trail) note(delta Delta) {
	if delta.From != delta.Path {
		t.next[delta.From] = delta.Path
	} else if delta.New == "" {
		t.next[delta.From] = ""
	}
}
