package engine

import (
	"bytes"
	"os"
	"strings"

	"kelpie/engine/disk"
	"kelpie/engine/store"
	"kelpie/rules/packs"
)

// OnDisk returns a path at which a person can open a rule's file. For a built-in
// rule that is a read-only copy in the cache, which kelpie never reads back.
func (p *Project) OnDisk(file string) (string, error) {
	if !packs.IsBuiltin(file) {
		return file, nil
	}
	text, err := p.ReadSource(file)
	if err != nil {
		return "", err
	}
	path := store.BuiltinRules.Path(strings.TrimPrefix(file, packs.Folder("")))
	if held, _ := p.ReadSource(path); bytes.Equal(held, text) {
		return path, nil
	}
	_ = os.Remove(path) // Windows does not replace a read-only file
	if err := disk.WritePrivate(path, text); err != nil {
		return "", err
	}
	return path, os.Chmod(path, 0o400)
}
