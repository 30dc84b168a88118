package manage

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"kelpie/engine/disk"
	"kelpie/engine/git"
	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// asCommitted makes a checkout hold the commit's own bytes, and start no filter.
const asCommitted = "* -filter -text -ident -working-tree-encoding\n"

// FetchPack puts the files of a pack's commit or, if it has none, of its ref in
// the user's folders, and returns the commit. It is the only code that opens a
// connection for a pack.
func FetchPack(ctx context.Context, pack rules.Pack) (commit string, err error) {
	if pack.Commit != "" && exists(store.Packs.Path(pack.Commit)) {
		store.UsePacks(pack)
		return pack.Commit, nil
	}
	if commit, err = fetch(ctx, pack); err != nil {
		reason := strings.ReplaceAll(err.Error(), pack.Git, pack.Address())
		_, secrets := rules.CutLogin(pack.Git)
		for _, secret := range secrets { // git quotes the URL in several ways
			reason = strings.ReplaceAll(reason, secret, "***")
		}
		return "", fmt.Errorf("pack %q: %s", pack.Name, reason)
	}
	store.UsePacks(rules.Pack{Commit: commit})
	return commit, nil
}

func fetch(ctx context.Context, pack rules.Pack) (string, error) {
	if err := pack.Check(); err != nil {
		return "", err
	}
	scratch, err := store.Packs.NewFolder(".fetch-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	clone, files := filepath.Join(scratch, "git"), filepath.Join(scratch, "files")
	if _, err := git.InScratch(ctx, scratch, "clone", "--quiet", "--bare", "--no-local", "--template=", "--",
		addressOf(pack), clone); err != nil {
		return "", err
	}
	wanted := cmp.Or(pack.Commit, pack.Ref, "HEAD")
	inClone := func(args ...string) (string, error) {
		return git.InScratch(ctx, scratch, append([]string{"--git-dir", clone}, args...)...)
	}
	resolve := func(name string) (string, error) {
		return inClone("rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
	}
	commit, err := resolve(wanted)
	if err != nil { // a server may still hold a commit that no branch or tag leads to
		if _, err = inClone("fetch", "--quiet", "--", addressOf(pack), wanted); err == nil {
			commit, err = resolve("FETCH_HEAD")
		}
	}
	if err != nil || pack.Commit != "" && commit != pack.Commit {
		return "", fmt.Errorf("%s has no %q; correct the ref, or pin it anew with `kelpie pack update`", pack.Git,
			wanted)
	}
	attributes := filepath.Join(clone, "info", "attributes")
	if err := cmp.Or(os.Mkdir(files, 0o700), disk.WritePrivate(attributes, []byte(asCommitted))); err != nil {
		return "", err
	}
	// A link becomes a plain file, so a pack cannot reach the user's own.
	if _, err := inClone("--work-tree", files, "-c", "core.symlinks=false", "-c", "core.sparseCheckout=false",
		"read-tree", "--reset", "-u", "--no-recurse-submodules", commit); err != nil {
		return "", err
	}
	if err := os.Rename(files, store.Packs.Path(commit)); err != nil && !exists(store.Packs.Path(commit)) {
		return "", err
	}
	return commit, nil
}

// addressOf resolves a relative path from the configuration that lists it.
func addressOf(pack rules.Pack) string {
	if host, _, remote := strings.Cut(pack.Git, ":"); filepath.IsAbs(pack.Git) ||
		remote && !strings.Contains(host, "/") {
		return pack.Git
	}
	if pack.Listed.Scope == rules.ScopeGlobal {
		return filepath.Join(fspath.ConfigHome(), pack.Git)
	}
	return filepath.Join(pack.Listed.Root, pack.Git)
}
