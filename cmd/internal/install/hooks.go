package install

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"kelpie/cmd/internal/agent"
)

// A found handler runs kelpie. It stands in the event's list, or in group there.
type found struct{ group, handler *hujson.Value }

func commandOf(handler *hujson.Value) string {
	return cmp.Or(
		textOf(find(handler, "command")), textOf(find(handler, "bash")), textOf(find(handler, "action", "command")))
}

// commandIn is commandOf for a handler that install has made.
func commandIn(handler string) string {
	value, _ := hujson.Parse([]byte(handler)) // each row's is valid
	return commandOf(&value)
}

// signature is in every command that install writes, and in none that the
// docs tell people to write by hand.
func signature(name agent.Name) string { return " hook --agent " + string(name) + " --from " }

// findHandler returns the first of an event's handlers whose command holds text.
func findHandler(d *document, t target, event, text string) (found, bool) {
	for _, item := range entries(find(&d.root, t.listKeys(event)...)) {
		if t.Settings.Layout == agent.Listed && textOf(find(item.value, "trigger")) != event {
			continue
		}
		if strings.Contains(commandOf(item.value), text) {
			return found{handler: item.value}, true
		}
		for _, inner := range entries(find(item.value, "hooks")) {
			if strings.Contains(commandOf(inner.value), text) {
				return found{item.value, inner.value}, true
			}
		}
	}
	return found{}, false
}

// ownCommands returns what install has written for each of the agent's events, or "".
func ownCommands(d *document, t target) []string {
	commands := make([]string, len(t.Events))
	for i, event := range t.Events {
		hook, _ := findHandler(d, t, event.Name, signature(t.Name))
		commands[i] = commandOf(hook.handler)
	}
	return commands
}

// addHooks wires each event. A handler that has the right command is left as it
// is, and a stale one keeps its place, since Codex's approval hangs on both.
func addHooks(d *document, t target, l launcher, empties *empties) error {
	if err := checkShape(d, t); err != nil {
		return err
	}
	if t.Settings.Version != "" && len(entries(&d.root)) == 0 {
		if err := d.add(&d.root, "version", t.Settings.Version); err != nil {
			return err
		}
	}
	for _, event := range t.Events {
		wanted := l.handler(t.Agent, event)
		var err error
		if old, ok := findHandler(d, t, event.Name, signature(t.Name)); !ok {
			err = addHandler(d, t, event.Name, wanted, empties)
		} else if commandOf(old.handler) != commandIn(wanted) {
			err = d.replace(old.handler, d.format(wanted, d.indentAt(old.handler.StartOffset)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func checkShape(d *document, t target) error {
	for _, event := range t.Events {
		keys := t.listKeys(event.Name)
		if hooks := find(&d.root, keys[:len(keys)-1]...); hooks != nil && hooks.Value.Kind() != '{' {
			return d.fault(hooks.StartOffset, `"hooks" is not an object`)
		}
		if list := find(&d.root, keys...); list != nil && list.Value.Kind() != '[' {
			return d.fault(list.StartOffset, "%q is not a list", keys[len(keys)-1])
		}
	}
	return nil
}

// addHandler puts a handler last in its event's list, and makes what is missing on the way there.
func addHandler(d *document, t target, event, handler string, empties *empties) error {
	if t.Settings.Layout == agent.Grouped { // with no matcher, since a tool rule may be about any tool
		handler = `{"hooks":[` + handler + `]}`
	}
	keys, key, value := t.listKeys(event), "", handler
	for ; find(&d.root, keys...) == nil; keys = keys[:len(keys)-1] {
		if key == "" {
			value = "[" + value + "]"
		} else {
			value = `{"` + key + `":` + value + "}"
		}
		key = keys[len(keys)-1]
	}
	container := find(&d.root, keys...)
	if len(keys) > 0 && len(entries(container)) == 0 {
		empties.note(d.raw(container), d.file.Path, keys...)
	}
	return d.add(container, key, value)
}

// removeHooks takes out kelpie's handlers, and what only held them.
func removeHooks(d *document, t target, empties *empties) error {
	for _, event := range t.Events {
		keys := t.listKeys(event.Name)
		for {
			old, ok := findHandler(d, t, event.Name, signature(t.Name))
			if !ok {
				break
			}
			container, value := find(&d.root, keys...), cmp.Or(old.group, old.handler)
			if inner := find(old.group, "hooks"); len(entries(inner)) > 1 {
				container, value = inner, old.handler
			}
			if err := d.remove(container, value); err != nil {
				return err
			}
			if err := prune(d, empties, keys...); err != nil {
				return err
			}
		}
	}
	return nil
}

// prune removes the container at keys if it is now empty, and so on outward,
// unless install found it empty too.
func prune(d *document, empties *empties, keys ...string) error {
	for ; len(keys) > 0; keys = keys[:len(keys)-1] {
		container := find(&d.root, keys...)
		if len(entries(container)) > 0 {
			return nil
		}
		switch original, noted := empties.take(d.file.Path, keys...); {
		case noted && sameButForSpace(original, d.raw(container)):
			return d.replace(container, original)
		case !container.IsStandard(): // it holds a comment
			return nil
		}
		if err := d.remove(find(&d.root, keys[:len(keys)-1]...), container); err != nil {
			return err
		}
	}
	return nil
}

func sameButForSpace(a, b string) bool {
	return strings.Join(strings.Fields(a), "") == strings.Join(strings.Fields(b), "")
}

// saysNothing reports whether the settings hold no more than their format's version.
func saysNothing(d *document, t target) bool {
	speaks := func(e entry) bool { return t.Settings.Version == "" || e.key != "version" }
	return !slices.ContainsFunc(entries(&d.root), speaks)
}
