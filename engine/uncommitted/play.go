package uncommitted

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kelpie/engine/git"
	"kelpie/engine/shell"
)

// maxStashes bounds how many of them `git stash clear` is checked for.
const maxStashes = 100

// play applies one run of git, and returns the changes that it commits or destroys.
func (t *tree) play(ctx context.Context, command *shell.Command) []change {
	operands, whole := command.Operands[1:], invocation{Command: command}
	switch verbOf(command) {
	case "add", "stage", "update-index":
		t.add(ctx, t.naming(command, operands))
	case "commit":
		return t.commit(ctx, t.naming(command, operands))
	case "merge", "rebase", "cherry-pick", "revert", "am":
		if has(command, "--continue") {
			return take(t.named(ctx, whole), inIndex)
		}
	case "rm":
		files := tracked(t.named(ctx, t.naming(command, operands)))
		if has(command, "--force") && !has(command, "--cached") {
			return take(files, inIndex|onDisk)
		}
		stage(files)
	case "mv":
		t.move(ctx, command, operands)
	case "apply": // a patch that git itself makes may hold anything
		isDiff := func(input *shell.Command) bool { return verbOf(input) == "diff" }
		if slices.ContainsFunc(command.Inputs, isDiff) && has(command, "--cached") {
			stage(tracked(t.named(ctx, whole)))
		}
	case "reset":
		return t.reset(ctx, command, operands)
	case "restore":
		return t.restore(ctx, t.naming(command, operands))
	case "checkout", "switch":
		return t.checkout(ctx, command, operands)
	case "clean":
		return t.clean(ctx, t.naming(command, operands))
	case "stash":
		return t.stash(ctx, command, operands)
	case "worktree":
		return take(t.named(ctx, whole), inIndex|onDisk)
	}
	return nil
}

func (t *tree) add(ctx context.Context, call invocation) {
	if call.pathspecs == nil && !has(call.Command, "--all", "--update", "--patch", "--no-ignore-removal", "-i") {
		return
	}
	files := t.named(ctx, call)
	if has(call.Command, "--force") {
		for _, ignored := range t.others(ctx, call, "--ignored", "--exclude-standard") {
			t.file(ignored.path).staged = []change{ignored}
		}
	}
	switch {
	case has(call.Command, "--intent-to-add"):
		for _, f := range files {
			f.untracked = false
		}
	case has(call.Command, "--update", "--patch"):
		stage(tracked(files))
	default:
		stage(files)
	}
}

func (t *tree) move(ctx context.Context, command *shell.Command, operands []shell.Operand) {
	if last := len(operands) - 1; last > 0 {
		t.moved = append(t.moved, t.named(ctx, t.naming(command, operands[:last]))...)
	}
}

func (t *tree) commit(ctx context.Context, call invocation) []change {
	whole := invocation{Command: call.Command}
	switch rewords := strings.HasPrefix(cmp.Or(values(call.Command, "--fixup")...), "reword:"); {
	case has(call.Command, "--all", "--include", "--patch", "--interactive"):
		stage(tracked(t.named(ctx, call)))
	case call.pathspecs != nil:
		return take(tracked(t.named(ctx, call)), inIndex|onDisk)
	case has(call.Command, "--only") || rewords:
		return nil
	}
	return take(t.named(ctx, whole), inIndex)
}

// revision takes a commit off the front of operands, if they start with one.
func (t *tree) revision(ctx context.Context, command *shell.Command, operands []shell.Operand) (string, invocation) {
	dashes := dashesAt(command)
	if len(operands) == 0 || dashes >= 0 && len(operands) < len(command.Words)-dashes {
		return "", t.naming(command, operands)
	}
	commit, err := t.repo.Commit(ctx, operands[0].Text)
	if commit == "" && dashes < 0 || err != nil {
		return "", t.naming(command, operands)
	}
	return cmp.Or(commit, "HEAD"), t.naming(command, operands[1:])
}

func (t *tree) reset(ctx context.Context, command *shell.Command, operands []shell.Operand) []change {
	target, call := t.revision(ctx, command, operands)
	if !has(command, "--hard") {
		if !has(command, "--soft") {
			unstage(t.named(ctx, call))
		}
		return nil
	}
	lost := take(tracked(t.named(ctx, invocation{Command: command})), inIndex|onDisk)
	if target == "" {
		if len(operands) > 0 && operands[0].Unknown {
			t.failed(ErrUntold)
		}
		return lost
	}
	// The commits that it leaves behind go too.
	base, _ := t.repo.MergeBase(ctx, target) // with none, they all do
	deltas, err := t.repo.Between(ctx, base, "HEAD")
	t.failed(err)
	for _, delta := range deltas {
		lost = append(lost, change{delta.From, base, "HEAD"}, change{delta.Path, base, "HEAD"})
	}
	return lost
}

func (t *tree) restore(ctx context.Context, call invocation) []change {
	if call.pathspecs == nil && !has(call.Command, "--patch") {
		return nil
	}
	switch files := tracked(t.named(ctx, call)); {
	case !has(call.Command, "--staged"):
		return take(files, onDisk)
	case has(call.Command, "--worktree"):
		return take(files, inIndex|onDisk)
	default:
		unstage(files)
		return nil
	}
}

func (t *tree) checkout(ctx context.Context, command *shell.Command, operands []shell.Operand) []change {
	source, call := "", invocation{Command: command}
	if verbOf(command) == "checkout" && !has(command, "-b", "-B", "--orphan") {
		source, call = t.revision(ctx, command, operands)
	}
	// A lone word is a branch if it names no file, or if the line does not say what it is.
	lone := source == "" && len(operands) == 1 && dashesAt(command) < 0
	forced := has(command, "--force")
	switch {
	case call.pathspecs == nil && forced, lone && forced && len(t.named(ctx, call)) == 0 && !isFile(call):
		return take(tracked(t.named(ctx, invocation{Command: command})), inIndex|onDisk)
	case call.pathspecs == nil && !has(command, "--patch"), lone && operands[0].Unknown && !forced:
		return nil
	case source == "":
		return take(tracked(t.named(ctx, call)), onDisk)
	}
	return take(tracked(t.named(ctx, call)), inIndex|onDisk)
}

func (t *tree) clean(ctx context.Context, call invocation) (lost []change) {
	var options []string
	for _, pattern := range values(call.Command, "--exclude") {
		options = append(options, "--exclude="+pattern)
	}
	if !has(call.Command, "-x") {
		options = append(options, "--exclude-standard")
	}
	if has(call.Command, "-X") {
		options = append(options, "--ignored")
	}
	if !has(call.Command, "-d") && call.pathspecs == nil {
		options = append(options, "--directory")
	}
	for _, other := range t.others(ctx, call, options...) {
		// An earlier command may have staged it, or set it aside.
		if f := t.files[other.path]; f == nil {
			lost = append(lost, other)
		} else if f.untracked {
			lost = append(lost, take([]*file{f}, onDisk)...)
		}
	}
	return lost
}

func (t *tree) others(ctx context.Context, call invocation, options ...string) (changes []change) {
	paths, err := t.repo.Others(ctx, call.Dir, options, call.pathspecs)
	t.failed(err)
	for _, path := range paths {
		changes = append(changes, change{path, "HEAD", git.OnDisk})
	}
	return changes
}

func (t *tree) stash(ctx context.Context, command *shell.Command, operands []shell.Operand) (lost []change) {
	action := "push"
	if len(operands) > 0 && command.Words[len(command.Words)-len(operands)-1].Text != "--" {
		action, operands = operands[0].Text, operands[1:]
	}
	switch action {
	case "push", "save":
		call := invocation{Command: command}
		if action == "push" {
			call = t.naming(command, operands)
		}
		files, parts := t.named(ctx, call), inIndex|onDisk
		if !has(command, "--include-untracked", "--all") {
			files = tracked(files)
		}
		if has(command, "--keep-index", "-k", "--patch", "-p") {
			parts = onDisk
		} else if has(command, "--staged", "-S") {
			parts = inIndex
		}
		t.stashes = append(t.stashes, take(files, parts))
	case "pop", "apply":
		for _, restored := range t.stashed(ctx, operands, action == "pop") {
			f := t.file(restored.path)
			if f.unstaged = append(f.unstaged, restored); has(command, "--index") {
				stage([]*file{f})
			}
		}
	case "drop":
		return t.stashed(ctx, operands, true)
	case "clear":
		for _, stash := range t.repo.Moves(ctx, "refs/stash", maxStashes) {
			lost = append(lost, t.inStash(ctx, stash.Commit)...)
		}
		return append(lost, slices.Concat(t.stashes...)...)
	}
	return nil
}

// stashed returns the changes in the stash that operands name.
func (t *tree) stashed(ctx context.Context, operands []shell.Operand, remove bool) []change {
	name := "0"
	if len(operands) > 0 {
		name = strings.TrimSuffix(strings.TrimPrefix(operands[0].Text, "stash@{"), "}")
	}
	if last := len(t.stashes) - 1; last >= 0 && name == "0" {
		top := t.stashes[last]
		if remove {
			t.stashes = t.stashes[:last]
		}
		return top
	}
	// A line that has made or dropped a stash has renumbered the rest.
	if t.renumbered || len(t.stashes) > 0 || strings.Trim(name, "0123456789") != "" {
		t.failed(ErrUntold)
	}
	t.renumbered = t.renumbered || remove
	commit, _ := t.repo.Commit(ctx, "stash@{"+name+"}") // with none, the command fails
	return t.inStash(ctx, commit)
}

func (t *tree) inStash(ctx context.Context, stash string) (changes []change) {
	if stash == "" {
		return nil
	}
	files, err := t.repo.Stashed(ctx, stash)
	t.failed(err)
	for path, commit := range files {
		changes = append(changes, change{path, stash + "^", commit})
	}
	return changes
}
