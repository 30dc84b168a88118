package git

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kelpie/engine/disk"
	"kelpie/engine/memo"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// An Index tells what git tracks.
type Index struct {
	// Cache keeps git's answers until the index changes, so that a hook starts no process.
	Cache bool
}

// Committed returns a test of whether a file in folder came with the repository
// at root: git tracks it, or a link to it. If git fails, no file is taken on faith.
func (x Index) Committed(root, folder string) func(path string) bool {
	repo := Open(root)
	entries, err := x.trackedAround(repo, folder)
	return func(path string) bool {
		return err != nil ||
			slices.ContainsFunc(entries, func(entry string) bool { return x.brings(repo, entry, path) })
	}
}

// brings reports whether an entry of the index put a file where it is.
func (x Index) brings(r *Repo, entry, path string) bool {
	name := r.name(path)
	if !related(entry, name) {
		return false
	}
	if strings.Count(entry, "/") >= strings.Count(name, "/") {
		return true
	}
	if resolved := fspath.Real(path); resolved != path { // a link above it, which may lead to the person's files
		return !fspath.Within(r.Root, resolved) || x.Committed(r.Root, resolved)(resolved)
	}
	submodule := r.path(entry)
	return fspath.Repository(submodule) != submodule || x.Committed(submodule, path)(path)
}

// trackedAround returns the index's entries at, above and below a path.
func (x Index) trackedAround(r *Repo, path string) ([]string, error) {
	if !fspath.Within(r.Root, path) {
		return nil, nil
	}
	own, _ := fspath.GitFolders(r.Root)
	stamp, _ := disk.Stamp(filepath.Join(own, "index"))
	if stamp == 0 && !fspath.Exists(filepath.Join(own, "index")) {
		return nil, nil
	}
	key := memo.KeyOf("tracked", own, path, strconv.FormatUint(stamp, 16))
	if x.Cache {
		if entries, known := memo.Get[[]string](key); known {
			return entries, nil
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), rules.DefaultLimits.ScriptTimeout)
	defer cancel()
	out, err := output(r.command(ctx, "ls-files", "-z"))
	if err != nil {
		return nil, err
	}
	name := r.name(path)
	entries := slices.DeleteFunc(fields(out), func(entry string) bool {
		return path != r.Root && !related(entry, name)
	})
	if x.Cache {
		memo.Put(key, entries)
	}
	return entries, nil
}

// Tracked returns a test of whether git tracks a path, or anything below it.
func (r *Repo) Tracked(ctx context.Context) (holds func(path string) bool, err error) {
	var out string
	if own, _ := fspath.GitFolders(r.Root); fspath.Exists(filepath.Join(own, "index")) {
		out, err = output(r.command(ctx, "ls-files", "-z")) // with --ignored it takes several times as long
	}
	names := fields(out) // in the order of their bytes
	return func(path string) bool {
		name := r.name(path)
		_, found := slices.BinarySearch(names, name)
		next, _ := slices.BinarySearch(names, name+"/")
		return found || next < len(names) && strings.HasPrefix(names[next], name+"/")
	}, err
}

// related reports whether one slash-separated name is the other or lies below
// it, on a file system that ignores letter case.
func related(a, b string) bool {
	for same := true; same; {
		var first, other string
		first, a, _ = strings.Cut(a, "/")
		other, b, _ = strings.Cut(b, "/")
		if same = strings.EqualFold(first, other); a == "" || b == "" {
			return same
		}
	}
	return false
}
