package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/rules/fspath"

	"github.com/kballard/go-shellquote"
	"gopkg.in/yaml.v3"
)

// LockFile lies beside a config.yml and pins the packs that it takes from git.
const LockFile = "packs.lock"

const manifestFile = "pack.yml"

// packMark, in a pack's script, stands for the pack's folder.
const packMark = "{pack}"

var (
	packShape     = shape{"pack", []string{"name", "git", "ref", "path"}}
	lockShape     = shape{"lock file", []string{"version", "packs"}}
	pinShape      = shape{"pin", []string{"git", "ref", "commit"}}
	manifestShape = shape{"pack file", []string{"description"}}
)

// A Pack is a bundle of rules that a configuration lists.
type Pack struct {
	Name string
	Pin         // empty unless it comes from git; Commit is empty until it is locked
	Path string // of the pack within its git repository

	Listed Origin // the entry that lists it
	Folder string // where it is or, once fetched, will be
	Loaded bool
}

// A Pin is a git repository, a branch or tag of it, and the commit that it led to.
type Pin struct {
	Git    string `yaml:"git"`
	Ref    string `yaml:"ref,omitempty"`
	Commit string `yaml:"commit"`
}

// UserPacks is the folder of the packs that the user keeps.
func UserPacks() string { return filepath.Join(fspath.ConfigHome(), "packs") }

// Checkout is where the files of a fetched commit are kept.
func Checkout(commit string) string { return filepath.Join(fspath.StateHome(), "packs", commit) }

// Check refuses an entry that could lead out of the user's pack folders, or
// that git would take for an option or for a program to run.
func (p Pack) Check() error {
	scheme, _, hasScheme := strings.Cut(p.Git, "://")
	switch {
	case !isPlainName(p.Name):
		return fmt.Errorf("%q cannot name a pack; use letters, digits and - _ . only", p.Name)
	case p.Git == "" && p.Ref+p.Path != "":
		return fmt.Errorf("pack %q has a ref or path but no \"git\"; add the repository's URL", p.Name)
	case strings.HasPrefix(p.Git, "-"), strings.ContainsFunc(p.Git, isControl),
		hasScheme && !slices.Contains([]string{"https", "ssh", "file"}, scheme), !hasScheme && strings.Contains(p.Git, "::"):
		return fmt.Errorf("%q is not an address to fetch from; use https://, ssh://, user@host:path or a folder", p.Git)
	case strings.ContainsFunc(p.Ref, isControl), strings.ContainsAny(p.Ref, " :*"), strings.IndexAny(p.Ref, "-+^") == 0:
		return fmt.Errorf("%q is not a branch, tag or commit", p.Ref)
	case p.Path != "" && !filepath.IsLocal(p.Path):
		return fmt.Errorf("the path %q leads out of the pack's repository", p.Path)
	}
	return nil
}

func isControl(r rune) bool { return r < ' ' || r == 0x7f }

func isPlainName(name string) bool {
	return filepath.IsLocal(name) && name != "." && !strings.ContainsAny(name, `/\:`) && !strings.ContainsFunc(name, isControl)
}

func (r *reader) pack(node *yaml.Node) Pack {
	pack := Pack{Name: node.Value}
	if node.Kind != yaml.ScalarNode {
		fields := r.fields(node, packShape)
		pack = Pack{Name: r.text(fields.need("name")), Path: r.text(fields.get("path"))}
		pack.Git, pack.Ref = r.text(fields.get("git")), r.text(fields.get("ref"))
	}
	r.check(node, pack.Check())
	return pack
}

// readPacks reads the packs that a config.yml lists, each apart from the rest.
func (l *layer) readPacks(list *reader, node *yaml.Node, scope Scope) {
	var pins map[string]Pin
	for _, item := range list.list(node) {
		r := &reader{file: list.file}
		pack := r.pack(item)
		if !l.accept(r) {
			continue
		}
		pack.Listed = Origin{Place: r.place(item), Scope: scope, Root: l.root}
		if pack.Git != "" && pins == nil {
			pins = l.readLock(filepath.Join(filepath.Dir(list.file), LockFile))
		}
		if pin := pins[pack.Name]; pin.Git == pack.Git && pin.Ref == pack.Ref {
			pack.Commit = pin.Commit
		}
		if err := l.readPack(&pack); err != nil {
			l.fail(pack.Listed.Place, "%v", err)
		}
		l.Packs = append(l.Packs, pack)
	}
}

func (l *layer) readPack(pack *Pack) error {
	switch builtin := slices.Contains(BuiltinPacks(), pack.Name); {
	case pack.Git != "" && pack.Commit == "":
		return fmt.Errorf("pack %q is not loaded, as %s has no commit for it; run `kelpie pack update` and commit that file", pack.Name, LockFile)
	case pack.Git != "":
		pack.Folder = filepath.Join(Checkout(pack.Commit), pack.Path)
		if l.Sources = append(l.Sources, Checkout(pack.Commit)); !fspath.Exists(Checkout(pack.Commit)) {
			return fmt.Errorf("pack %q is not on this machine, so its rules did not run; run `kelpie pack fetch`", pack.Name)
		}
	case builtin:
		pack.Folder = BuiltinPack(pack.Name)
	case l.shared:
		return nil
	default:
		pack.Folder = filepath.Join(UserPacks(), pack.Name)
		if l.Sources = append(l.Sources, pack.Folder); !fspath.Exists(pack.Folder) {
			return fmt.Errorf("%w (a pack of your own belongs in %s)", Unknown("pack", pack.Name, BuiltinPacks()), UserPacks())
		}
	}
	if !IsBuiltin(pack.Folder) && !fspath.Exists(filepath.Join(pack.Folder, "rules")) {
		return fmt.Errorf("pack %q has no rules folder in %s; make one, or correct its path", pack.Name, pack.Folder)
	}
	pack.Loaded = true
	if !slices.ContainsFunc(l.Packs, func(outer Pack) bool { return outer.Loaded && outer.Folder == pack.Folder }) {
		l.readPackFolder(pack.Folder, Origin{
			Scope: ScopePack, Pack: pack.Name, Root: l.root,
			OwnPack: pack.Listed.Scope != ScopeProject, Vouched: pack.Listed.Scope == ScopeGlobal,
		})
		if IsBuiltin(pack.Folder) || pack.Git != "" { // nobody may write there
			l.Tests[len(l.Tests)-1].Snapshots = ""
		}
	}
	l.credit(pack.Folder, pack.Listed.Scope)
	return nil
}

// credit records in a pack's rules that a scope lists it. One that is listed in
// a repository's folder, even locally, runs no program without consent.
func (l *layer) credit(folder string, scope Scope) {
	l.loaded = slices.Clone(l.loaded)
	for i, rule := range l.loaded {
		if rule.Origin.Scope == ScopePack && fspath.Within(folder, rule.Origin.File) {
			origin := rule.Origin
			origin.OwnPack = origin.OwnPack && scope != ScopeProject
			origin.Vouched = origin.Vouched || scope == ScopeLocal && rule.Scripts() == nil
			if origin != rule.Origin {
				l.loaded[i] = new(*rule)
				l.loaded[i].Origin = origin
			}
		}
	}
}

// readLonePack reads the pack that -c names, for its author.
func (l *layer) readLonePack(manifest string) {
	l.settings(manifest, manifestShape, func(r *reader, _ string, value *yaml.Node) { r.text(value) })
	l.readPackFolder(filepath.Dir(manifest), Origin{Scope: ScopePack, Pack: filepath.Base(filepath.Dir(manifest)), Root: l.root})
}

func (l *layer) readPackFolder(folder string, origin Origin) {
	first := len(l.loaded)
	l.readLayout(folder, origin)
	for _, rule := range l.loaded[first:] {
		for _, script := range rule.Scripts() {
			script.placePack(folder)
		}
	}
}

func (s *Script) placePack(folder string) {
	s.Line = strings.ReplaceAll(s.Line, packMark, shellquote.Join(filepath.ToSlash(folder)))
	for i, word := range s.Words {
		s.Words[i] = strings.ReplaceAll(word, packMark, folder)
	}
}

func (l *layer) readLock(path string) map[string]Pin {
	pins := map[string]Pin{}
	l.settings(path, lockShape, func(r *reader, key string, value *yaml.Node) {
		if key == "version" {
			r.version(value)
			return
		}
		for name, node := range r.entries(value) {
			fields := r.fields(node, pinShape)
			pin := Pin{r.text(fields.need("git")), r.text(fields.get("ref")), r.text(fields.need("commit"))}
			if size := len(pin.Commit); size != 40 && size != 64 || strings.Trim(pin.Commit, "0123456789abcdef") != "" {
				r.fail(node, "pack %q is not pinned to a whole commit id; run `kelpie pack update`", name.Value)
				continue
			}
			pins[name.Value] = pin
		}
	})
	return pins
}

// DescribePack returns what a pack's pack.yml says of it, if it has one.
func DescribePack(folder string) (description string) {
	l := (&Set{Settings: Settings{Limits: DefaultLimits}}).extend(folder)
	l.settings(filepath.Join(folder, manifestFile), manifestShape, func(r *reader, _ string, value *yaml.Node) {
		description = r.text(value)
	})
	return description
}
