package manage

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/yamltext"
)

// ConfigFile returns the path of a scope's settings, which need not exist.
func (w *Workspace) ConfigFile(scope rules.Scope) string {
	return filepath.Join(folderOf(w.Project().Set, scope), "config.yml")
}

// Append adds to the list at keys, in a scope's config.yml, those values that it lacks.
func (w *Workspace) Append(scope rules.Scope, keys []string, values ...string) error {
	if len(values) == 0 {
		return nil
	}
	return w.editScope(scope, keys, func(list *yaml.Node) error {
		err := asList(list)
		for _, value := range values {
			if !slices.ContainsFunc(list.Content, func(item *yaml.Node) bool { return item.Value == value }) {
				list.Content = append(list.Content, yamltext.Exact(value).Node())
			}
		}
		return err
	})
}

// Set gives the setting at keys, in a scope's config.yml, a value.
func (w *Workspace) Set(scope rules.Scope, keys []string, value any) error {
	return w.editScope(scope, keys, func(node *yaml.Node) error {
		old := *node
		*node = *nodeOf(value)
		node.HeadComment, node.LineComment, node.FootComment = old.HeadComment, old.LineComment, old.FootComment
		return nil
	})
}

func (w *Workspace) editScope(scope rules.Scope, keys []string, change func(*yaml.Node) error) error {
	folder, err := w.Folder(scope)
	if err != nil {
		return err
	}
	return w.editFile(filepath.Join(folder, "config.yml"), keys[0], func(top *yaml.Node) error {
		value, err := child(top, keys[1:]...)
		if err != nil {
			return err
		}
		return change(value)
	})
}

// drop removes items from the list at keys, if the file has such a list.
func (w *Workspace) drop(path string, keys []string, unwanted func(*yaml.Node) bool) error {
	if !exists(path) {
		return nil
	}
	return w.editFile(path, keys[0], func(list *yaml.Node) error {
		for _, key := range keys[1:] {
			list = yamltext.Lookup(list, key)
		}
		if list == nil || yamltext.IsNull(list) || list.Kind == yaml.ScalarNode && !unwanted(list) {
			return nil
		}
		err := asList(list)
		if slices.ContainsFunc(list.Content, unwanted) {
			dropItems(list, unwanted)
		}
		return err
	})
}

func among(values []string) func(*yaml.Node) bool {
	return func(item *yaml.Node) bool { return slices.Contains(values, item.Value) }
}

// editFile changes one top-level key of a settings or lock file, and makes the
// file if need be.
func (w *Workspace) editFile(path, key string, change func(*yaml.Node) error) error {
	// Where no lock can be had, edits still work one at a time.
	if unlock, err := store.Lock(context.Background(), store.EditLock.Path()); err == nil {
		defer unlock()
	}
	if err := w.mayChange(path); err != nil {
		return err
	}
	file, err := openYAML(w.Project().Set, path)
	if err != nil {
		return err
	}
	if len(file.lines) == 0 {
		file.replace(0, 0, fmt.Appendf(nil, "version: %d\n", decode.FormatVersion))
	}
	before := file.bytes()
	if err := file.edit(key, change); err != nil || bytes.Equal(before, file.bytes()) {
		return err
	}
	if _, err := file.roots(); err != nil {
		return fmt.Errorf("%s is left as it was, since kelpie cannot change %s in it safely; change it by hand", path,
			key)
	}
	return w.write(path, file.bytes())
}
