package git

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"kelpie/rules/fspath"
)

// Status is how a work tree differs from its last commit.
type Status struct {
	Head    string   // empty before the first commit
	Dirty   []string // changed, added, deleted or untracked, and not ignored
	Stashed bool
}

// Status costs one `git status`. It does not look inside submodules and nested
// repositories, whose configuration is their own.
func (r *Repo) Status(ctx context.Context) (Status, error) {
	out, err := output(r.unfiltered(ctx, "-c", "status.showStash=true", "status", "--porcelain=v2", "-z", "--branch",
		"--no-ahead-behind", "--no-renames", "--untracked-files=all", "--ignore-submodules=all"))
	if err != nil {
		return Status{}, cmp.Or(context.Cause(ctx), err)
	}
	var status Status
	for _, entry := range fields(out) {
		if head, ok := strings.CutPrefix(entry, "# branch.oid "); ok && head != "(initial)" {
			status.Head = head
		}
		status.Stashed = status.Stashed || strings.HasPrefix(entry, "# stash ")
		if columns := columnsBeforeName(entry[0]); columns > 0 {
			status.Dirty = append(status.Dirty, r.path(strings.SplitN(entry, " ", columns+1)[columns]))
		}
	}
	return status, nil
}

func columnsBeforeName(kind byte) int {
	switch kind {
	case '?':
		return 1
	case '1':
		return 8
	case 'u':
		return 10
	}
	return 0
}

// untracked lists the files that git neither knows nor ignores, and the top
// folder of each nested repository.
func (r *Repo) untracked(ctx context.Context) ([]string, error) {
	out, err := output(r.command(ctx, "ls-files", "-z", "--others", "--exclude-standard"))
	return r.paths(out), err
}

func (r *Repo) paths(out string) []string {
	paths := fields(out)
	for i, name := range paths {
		paths[i] = r.path(name)
	}
	return paths
}

// Sparse lists the tracked files that a sparse checkout leaves off the disk.
func (r *Repo) Sparse(ctx context.Context) (map[string]bool, error) {
	out, err := output(r.command(ctx, "ls-files", "-z", "-t"))
	sparse := map[string]bool{}
	for _, entry := range fields(out) {
		if name, ok := strings.CutPrefix(entry, "S "); ok {
			sparse[r.path(name)] = true
		}
	}
	return sparse, err
}

// Ignored returns those of paths that git ignores.
func (r *Repo) Ignored(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	var names strings.Builder
	for _, path := range paths {
		names.WriteString("./" + r.name(path) + "\x00") // a leading colon would be pathspec magic
	}
	cmd := r.command(ctx, "check-ignore", "-z", "--stdin")
	cmd.Stdin = strings.NewReader(names.String())
	out, err := output(cmd)
	if saidNo(cmd) {
		return nil, nil
	}
	return r.paths(out), err
}

// Contents identifies the present content of each file that keep accepts and
// git does not ignore, inside submodules too. It reads only the files that
// differ from the index, and staging or committing changes no identity.
func (r *Repo) Contents(ctx context.Context, keep func(path string) bool) (map[string]string, error) {
	index, err := output(r.command(ctx, "ls-files", "-z", "--stage", "-v"))
	if err != nil {
		return nil, err
	}
	differing, err := output(r.unfiltered(ctx, "diff-files", "-z", "--name-only", "--ignore-submodules=all"))
	if err != nil {
		return nil, err
	}
	unknown, err := r.untracked(ctx)
	if err != nil {
		return nil, err
	}
	contents := map[string]string{}
	for _, entry := range fields(index) {
		about, name, _ := strings.Cut(entry[2:], "\t")
		if path := r.path(name); !isFileMode(about) || isUnwatched(entry[0], path) {
			unknown = append(unknown, path)
		} else if keep(path) {
			contents[path] = strings.Fields(about)[1]
		}
	}
	var files []string
	for _, path := range append(unknown, r.paths(differing)...) {
		delete(contents, path)
		switch info, err := os.Lstat(path); {
		case err != nil:
		case info.IsDir():
			if err := addNested(ctx, contents, path, keep); err != nil {
				return nil, err
			}
		case !keep(path):
		case info.Mode().IsRegular():
			files = append(files, path)
		default:
			contents[path], _ = os.Readlink(path)
		}
	}
	return contents, r.addHashes(ctx, contents, files)
}

// isUnwatched picks out, by its tag in ls-files, a file on disk that git is told to
// take for unchanged.
func isUnwatched(tag byte, path string) bool {
	if tag != 'S' && tag != 's' {
		return tag == 'h'
	}
	_, missing := os.Lstat(path)
	return missing == nil
}

// isFileMode tells a regular file's mode from a link's or a submodule's.
func isFileMode(mode string) bool { return strings.HasPrefix(mode, "100") }

func addNested(ctx context.Context, contents map[string]string, root string, keep func(string) bool) error {
	repo := Open(root)
	if !fspath.IsRepository(root) {
		return nil // a submodule that is not checked out has no files
	}
	nested, err := repo.Contents(ctx, keep)
	maps.Copy(contents, nested)
	return err
}

func (r *Repo) addHashes(ctx context.Context, contents map[string]string, files []string) error {
	if len(files) == 0 {
		return nil
	}
	var names strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	for _, path := range files {
		names.WriteString(`"` + quote.Replace(r.name(path)) + "\"\n")
	}
	cmd := r.unfiltered(ctx, "hash-object", "--stdin-paths")
	cmd.Stdin = strings.NewReader(names.String())
	out, err := output(cmd)
	for i, id := range strings.Fields(out) {
		contents[files[i]] = id
	}
	return err
}

// Branch returns the branch that is checked out, or "" if none is or git cannot say.
func (r *Repo) Branch(ctx context.Context) string {
	name, _ := output(r.command(ctx, "branch", "--show-current"))
	return strings.TrimSpace(name)
}

// ExcludesFile returns the path of the user's own ignore file, which need not exist.
func (r *Repo) ExcludesFile(ctx context.Context) string {
	named, err := output(r.command(ctx, "config", "--type=path", "--get", "core.excludesFile"))
	if err != nil {
		return filepath.Join(filepath.Dir(fspath.ConfigHome()), "git", "ignore")
	}
	if named = strings.TrimSpace(named); filepath.IsAbs(named) {
		return named
	}
	return r.path(named)
}
