package load

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/layer"
	"kelpie/rules/packs"
)

// LockFile lies beside a config.yml and pins the packs that it takes from git.
const LockFile = "packs.lock"

const manifestFile = "pack.yml"

// packMark, in a pack's script, stands for the pack's folder.
const packMark = "{pack}"

// readPacks reads the packs that a config.yml lists, each apart from the rest.
func (l *level) readPacks(list *decode.Reader, node *yaml.Node, scope rules.Scope) {
	var pins map[string]rules.Pin
	for _, item := range list.List(node) {
		r := &decode.Reader{File: list.File}
		pack := r.Pack(item)
		if !l.Accept(r) {
			continue
		}
		pack.Listed = rules.Origin{Place: r.Place(item), Scope: scope, Root: l.Root}
		if pack.Git != "" && pins == nil {
			pins = l.readLock(filepath.Join(filepath.Dir(list.File), LockFile))
		}
		if pin := pins[pack.Name]; pin.Address() == pack.Address() && pin.Ref == pack.Ref {
			pack.Commit = pin.Commit
		}
		if err := l.readPack(&pack); err != nil {
			l.Fail(pack.Listed.Place, "%v", err)
		}
		l.Packs = append(l.Packs, pack)
	}
}

func (l *level) readPack(pack *rules.Pack) error {
	switch builtin := slices.Contains(packs.Names(), pack.Name); {
	case pack.Git != "" && pack.Commit == "":
		return fmt.Errorf("pack %q is not loaded, as %s has no commit for it; "+
			"run `kelpie pack update` and commit that file", pack.Name, LockFile)
	case pack.Git != "":
		checkout := filepath.Join(l.Fetched, pack.Commit)
		pack.Folder, l.Sources = filepath.Join(checkout, pack.Path), append(l.Sources, checkout)
		if l.Fetched == "" || !fspath.Exists(checkout) {
			return fmt.Errorf("pack %q is not on this machine, so its rules did not run; run `kelpie pack fetch`",
				pack.Name)
		}
	case builtin:
		pack.Folder = packs.Folder(pack.Name)
	case l.Shared:
		return nil
	default:
		pack.Folder = filepath.Join(packs.UserFolder(), pack.Name)
		if l.Sources = append(l.Sources, pack.Folder); !fspath.Exists(pack.Folder) {
			return fmt.Errorf("%w (a pack of your own belongs in %s)", rules.Unknown("pack", pack.Name, packs.Names()),
				packs.UserFolder())
		}
	}
	if !packs.IsBuiltin(pack.Folder) && !fspath.Exists(filepath.Join(pack.Folder, "rules")) {
		return fmt.Errorf("pack %q has no rules folder in %s; make one, or correct its path", pack.Name, pack.Folder)
	}
	pack.Loaded = true
	if !slices.ContainsFunc(l.Packs, func(outer rules.Pack) bool {
		return outer.Loaded && outer.Folder == pack.Folder
	}) {
		// A key that is unknown here is for the pack's author to hear of.
		l.readPackFolder(pack.Folder, func(rules.Text, decode.Shape) {}, rules.Origin{
			Scope: rules.ScopePack, Pack: pack.Name, Root: l.Root,
			OwnPack: pack.Listed.Scope != rules.ScopeProject, Vouched: pack.Listed.Scope == rules.ScopeGlobal,
		})
		if packs.IsBuiltin(pack.Folder) || pack.Git != "" { // nobody may write there
			l.Tests[len(l.Tests)-1].Snapshots = ""
		}
	}
	l.credit(pack.Folder, pack.Listed.Scope)
	return nil
}

// credit records in a pack's rules that a scope lists it. One that is listed in
// a repository's folder, even locally, runs no program without consent.
func (l *level) credit(folder string, scope rules.Scope) {
	l.Loaded = slices.Clone(l.Loaded)
	for i, rule := range l.Loaded {
		if rule.Origin.Scope == rules.ScopePack && fspath.Within(folder, rule.Origin.File) {
			origin := rule.Origin
			origin.OwnPack = origin.OwnPack && scope != rules.ScopeProject
			origin.Vouched = origin.Vouched || scope == rules.ScopeLocal && rule.Scripts() == nil
			if origin != rule.Origin {
				l.Loaded[i] = new(*rule)
				l.Loaded[i].Origin = origin
			}
		}
	}
}

// readLonePack reads the pack that -c names, for its author.
func (l *level) readLonePack(manifest string) {
	folder := filepath.Dir(manifest)
	l.readPackFolder(folder, l.Refuse, rules.Origin{Scope: rules.ScopePack, Pack: filepath.Base(folder), Root: l.Root})
}

func (l *level) readPackFolder(folder string, unknown layer.Unknown, origin rules.Origin) {
	_, skip := readManifest(l.Layer, folder, unknown)
	first := len(l.Loaded)
	l.readLayout(folder, origin)
	for _, rule := range l.Loaded[first:] {
		rule.Skip |= skip
		for _, script := range rule.Scripts() {
			placePack(script, folder)
		}
	}
}

func placePack(s *rules.Script, folder string) {
	s.Line = strings.ReplaceAll(s.Line, packMark, shellquote.Join(filepath.ToSlash(folder)))
	for i, word := range s.Words {
		s.Words[i] = strings.ReplaceAll(word, packMark, folder)
	}
	for i, word := range s.Args {
		s.Args[i] = strings.ReplaceAll(word, packMark, folder)
	}
}

func (l *level) readLock(path string) map[string]rules.Pin {
	pins := map[string]rules.Pin{}
	l.ReadSettings(path, decode.LockShape, l.Refuse, func(r *decode.Reader, key string, value *yaml.Node) {
		if key == "version" {
			r.Version(value)
			return
		}
		for name, node := range r.Entries(value) {
			fields := r.Fields(node, decode.PinShape)
			pin := rules.Pin{
				Git: r.Text(fields.Need("git")), Ref: r.Text(fields.Get("ref")), Commit: r.Text(fields.Need("commit")),
			}
			if size := len(pin.Commit); size != 40 && size != 64 || strings.Trim(pin.Commit, "0123456789abcdef") != "" {
				r.Fail(node, "pack %q is not pinned to a whole commit id; run `kelpie pack update`", name.Value)
				continue
			}
			pins[name.Value] = pin
		}
	})
	return pins
}

// DescribePack returns what a pack's pack.yml says of it, if it has one.
func DescribePack(folder string) (description string) {
	l := layer.New(folder, "", layer.Options{})
	description, _ = readManifest(l, folder, l.Refuse)
	return description
}

func readManifest(l *layer.Layer, folder string, unknown layer.Unknown) (description string, skip rules.Categories) {
	manifest := filepath.Join(folder, manifestFile)
	l.ReadSettings(manifest, decode.ManifestShape, unknown, func(r *decode.Reader, key string, value *yaml.Node) {
		if key == "skip" {
			skip = r.Categories(value)
		} else {
			description = r.Text(value)
		}
	})
	return description, skip
}
