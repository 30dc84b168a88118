package manage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/engine"
	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/load"
	"kelpie/rules/packs"
	"kelpie/rules/yamltext"
)

// IsAddress tells a git repository's URL or path from the name of a pack.
func IsAddress(argument string) bool {
	return strings.ContainsAny(argument, `/\:`) || argument == "." || argument == ".."
}

// PackFor reads an argument of `kelpie pack add`. For an address, options may
// give the ref, the path and the name, which is otherwise where the pack lies.
func PackFor(argument string, options rules.Pack) rules.Pack {
	if !IsAddress(argument) {
		return rules.Pack{Name: argument}
	}
	pack := options
	if pack.Git = argument; exists(argument) {
		pack.Git = fspath.Real(argument)
	}
	if pack.Name == "" {
		place := path.Join(strings.NewReplacer(`\`, "/", ":", "/").Replace(pack.Address()), filepath.ToSlash(pack.Path))
		pack.Name = strings.TrimSuffix(path.Base(place), ".git")
	}
	return pack
}

// AddPack lists a pack in a scope. One from git is fetched and pinned first.
func (w *Workspace) AddPack(ctx context.Context, scope rules.Scope, pack rules.Pack) error {
	if err := pack.Check(); err != nil {
		return err
	}
	set, config := w.Project().Set, w.ConfigFile(scope)
	for _, listed := range set.Packs {
		if listed.Name != pack.Name || listed.Listed.File != config {
			continue
		}
		if listed.Git+pack.Git == "" {
			return nil
		}
		return fmt.Errorf("%s lists a pack %q already; update or remove it, or choose another --name", config,
			pack.Name)
	}
	if pack.Git == "" {
		if _, err := Named(offered(), []string{pack.Name}); err != nil {
			return err
		}
		return w.Append(scope, []string{"packs"}, pack.Name)
	}
	if pack.Address() != pack.Git && scope == rules.ScopeProject {
		return errors.New("the URL holds a login, which would be committed; leave it to git's credential helper")
	}
	if _, err := w.Folder(scope); err != nil {
		return err
	}
	pack.Listed = rules.Origin{File: config, Scope: scope, Root: set.Root}
	if scope != rules.ScopeGlobal && fspath.Within(set.Top, pack.Git) {
		relative, _ := filepath.Rel(set.Root, pack.Git) // both are absolute
		pack.Git = "./" + filepath.ToSlash(relative)
	}
	if _, err := w.UpdatePack(ctx, pack); err != nil {
		return err
	}
	return w.editScope(scope, []string{"packs"}, func(list *yaml.Node) error {
		err := asList(list)
		list.Style, list.Content = 0, append(list.Content, nodeOf(struct {
			Name string `yaml:"name"`
			Git  string `yaml:"git"`
			Ref  string `yaml:"ref,omitempty"`
			Path string `yaml:"path,omitempty"`
		}{pack.Name, pack.Address(), pack.Ref, pack.Path}))
		return err
	})
}

// offered returns the built-in packs, then the user's own.
func offered() (all []rules.Pack) {
	for _, name := range packs.Names() {
		all = append(all, rules.Pack{Name: name, Folder: packs.Folder(name)})
	}
	entries, _ := os.ReadDir(packs.UserFolder())
	for _, entry := range entries {
		if folder := filepath.Join(packs.UserFolder(), entry.Name()); exists(filepath.Join(folder, "rules")) {
			all = append(all, rules.Pack{Name: entry.Name(), Folder: folder})
		}
	}
	return all
}

// Unlisted returns the packs on offer that are not in use.
func Unlisted(set *rules.Set) []rules.Pack {
	return slices.DeleteFunc(offered(), func(pack rules.Pack) bool {
		return slices.ContainsFunc(set.Packs, func(listed rules.Pack) bool { return listed.Folder == pack.Folder })
	})
}

// Named picks packs by name. No name picks them all.
func Named(packs []rules.Pack, names []string) (picked []rules.Pack, err error) {
	var known []string
	for _, pack := range packs {
		if known = append(known, pack.Name); len(names) == 0 || slices.Contains(names, pack.Name) {
			picked = append(picked, pack)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, rules.Unknown("pack", name, known)
		}
	}
	return picked, nil
}

// RemovePack takes a pack out of a scope's settings, and out of their lock file.
func (w *Workspace) RemovePack(scope rules.Scope, name string) error {
	packs, err := Named(w.Project().Packs, []string{name})
	if err != nil {
		if _, unknown := Named(offered(), []string{name}); unknown == nil {
			return fmt.Errorf("no config.yml here lists %q, so it is off already", name)
		}
		return err
	}
	config := w.ConfigFile(scope)
	index := slices.IndexFunc(packs, func(pack rules.Pack) bool { return pack.Listed.File == config })
	if index < 0 {
		listed := packs[0].Listed
		return fmt.Errorf("%q is listed in %s; pass --scope %s, in the folder that it is for", name, listed.File,
			listed.Scope)
	}
	pack := packs[index]
	err = w.drop(pack.Listed.File, []string{"packs"}, func(item *yaml.Node) bool {
		return cmp.Or(yamltext.Lookup(item, "name"), item).Value == name
	})
	if err != nil || !exists(LockOf(pack)) {
		return err
	}
	return w.editFile(LockOf(pack), "packs", func(pins *yaml.Node) error {
		yamltext.Take(pins, pack.Name)
		return nil
	})
}

// LockOf is the lock file that pins a listed pack.
func LockOf(pack rules.Pack) string {
	return filepath.Join(filepath.Dir(pack.Listed.File), load.LockFile)
}

// UpdatePack fetches what a pack's ref leads to now, and pins that commit.
func (w *Workspace) UpdatePack(ctx context.Context, pack rules.Pack) (commit string, err error) {
	pack.Commit = ""
	if pack.Commit, err = FetchPack(ctx, pack); err != nil {
		return "", err
	}
	if !exists(filepath.Join(store.Packs.Path(pack.Commit), pack.Path, "rules")) {
		return "", fmt.Errorf("pack %q: the repository has no folder %s; name the pack's folder with --path", pack.Name,
			path.Join(pack.Path, "rules"))
	}
	return pack.Commit, w.editFile(LockOf(pack), "packs", func(pins *yaml.Node) error {
		pins.Style = 0
		pin, err := child(pins, pack.Name)
		if err == nil {
			*pin = *nodeOf(rules.Pin{Git: pack.Address(), Ref: pack.Ref, Commit: pack.Commit})
		}
		return err
	})
}

// GitPacks returns the packs from git that any configuration in the project
// lists, nested ones too.
func (w *Workspace) GitPacks(ctx context.Context) (packs []rules.Pack) {
	for _, project := range engine.New(engine.Options{Config: w.config}).Nested(ctx, w.dir) {
		for _, pack := range project.Packs {
			if pack.Git != "" &&
				!slices.ContainsFunc(packs, func(seen rules.Pack) bool {
					return seen.Listed.Place == pack.Listed.Place
				}) {
				packs = append(packs, pack)
			}
		}
	}
	return packs
}
