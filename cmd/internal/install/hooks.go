package install

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"kelpie/cmd/internal/agent"
)

// A group is handlers under one matcher. kelpie's has none: a tool rule may be
// about any tool.
type group struct {
	Hooks []handler `json:"hooks"`
}

// A found handler runs kelpie. It stands in the event's list, or in group there.
type found struct{ group, handler *hujson.Value }

func commandOf(handler *hujson.Value) string {
	return cmp.Or(textOf(find(handler, "command")), textOf(find(handler, "bash")))
}

// signature is in every command that install writes, and in none that the
// docs tell people to write by hand.
func signature(name agent.Name) string { return " hook --agent " + string(name) + " --from " }

// findHandler returns the first of an event's handlers whose command holds text.
func findHandler(d *document, event, text string) (found, bool) {
	for _, item := range entries(find(&d.root, "hooks", event)) {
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
func ownCommands(d *document, t *target) []string {
	commands := make([]string, len(t.hooks))
	for i, point := range t.hooks {
		hook, _ := findHandler(d, point.event, signature(t.name))
		commands[i] = commandOf(hook.handler)
	}
	return commands
}

// addHooks wires each event. A handler that has the right command is left as it
// is, and a stale one keeps its place, since Codex's approval hangs on both.
func addHooks(d *document, t *target, l launcher, empties *empties) error {
	if err := checkShape(d, t); err != nil {
		return err
	}
	if t.layout == flat && len(entries(&d.root)) == 0 {
		if err := d.add(&d.root, "version", 1); err != nil {
			return err
		}
	}
	for _, point := range t.hooks {
		wanted := l.handler(t.name, point)
		var err error
		if old, ok := findHandler(d, point.event, signature(t.name)); !ok {
			err = addHandler(d, t, point.event, wanted, empties)
		} else if commandOf(old.handler) != cmp.Or(wanted.Command, wanted.Bash) {
			err = d.replace(old.handler, d.format(wanted, d.indentAt(old.handler.StartOffset)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func checkShape(d *document, t *target) error {
	if hooks := find(&d.root, "hooks"); hooks != nil && hooks.Value.Kind() != '{' {
		return d.fault(hooks.StartOffset, `"hooks" is not an object`)
	}
	for _, point := range t.hooks {
		if list := find(&d.root, "hooks", point.event); list != nil && list.Value.Kind() != '[' {
			return d.fault(list.StartOffset, "%q is not a list", point.event)
		}
	}
	return nil
}

func addHandler(d *document, t *target, event string, h handler, empties *empties) error {
	var item any = h
	if t.layout == grouped {
		item = group{[]handler{h}}
	}
	hooks, list := find(&d.root, "hooks"), find(&d.root, "hooks", event)
	switch {
	case hooks == nil:
		return d.add(&d.root, "hooks", map[string]any{event: []any{item}})
	case list == nil:
		if len(entries(hooks)) == 0 {
			empties.note(d.raw(hooks), d.file.Path, "hooks")
		}
		return d.add(hooks, event, []any{item})
	case len(entries(list)) == 0:
		empties.note(d.raw(list), d.file.Path, "hooks", event)
	}
	return d.add(list, "", item)
}

// removeHooks takes out kelpie's handlers, and what only held them.
func removeHooks(d *document, t *target, empties *empties) error {
	for _, point := range t.hooks {
		for {
			old, ok := findHandler(d, point.event, signature(t.name))
			if !ok {
				break
			}
			container, value := find(&d.root, "hooks", point.event), cmp.Or(old.group, old.handler)
			if inner := find(old.group, "hooks"); len(entries(inner)) > 1 {
				container, value = inner, old.handler
			}
			if err := d.remove(container, value); err != nil {
				return err
			}
			if err := prune(d, empties, "hooks", point.event); err != nil {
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
func saysNothing(d *document, t *target) bool {
	return !slices.ContainsFunc(entries(&d.root), func(e entry) bool { return t.layout != flat || e.key != "version" })
}
