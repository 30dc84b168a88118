package uncommitted

import (
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/shell"
	"kelpie/rules/fspath"
)

// verbOf returns the subcommand of a run of git that would do something, or "".
func verbOf(command *shell.Command) string {
	if !slices.Contains(command.Names, "git") || len(command.Operands) == 0 || command.Help ||
		has(command, "--dry-run") {
		return ""
	}
	return command.Operands[0].Text
}

// has reports whether a subcommand is given any of some options.
func has(command *shell.Command, names ...string) bool { return values(command, names...) != nil }

func values(command *shell.Command, names ...string) (given []string) {
	for _, option := range command.Options {
		named := slices.ContainsFunc(option.Names, func(name string) bool { return slices.Contains(names, name) })
		if named && !option.Global {
			given = append(given, option.Value)
		}
	}
	return given
}

func namesItsRepository(command *shell.Command) bool {
	return slices.ContainsFunc(command.Env, func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	}) || slices.ContainsFunc(command.Options, func(option shell.Option) bool {
		return option.Names[0] == "--git-dir" || option.Names[0] == "--work-tree"
	}) || isRunBy(command, func(wrapper *shell.Command) bool {
		return verbOf(wrapper) == "submodule" || verbOf(wrapper) == "for-each-repo"
	})
}

func isRunBy(command *shell.Command, wanted func(wrapper *shell.Command) bool) bool {
	return command.Wrapper != nil && (wanted(command.Wrapper) || isRunBy(command.Wrapper, wanted))
}

func addsArguments(wrapper *shell.Command) bool {
	return wrapper.Names[0] == "xargs" || wrapper.Names[0] == "parallel"
}

// dashesAt returns the place of "--" among a command's words, or -1.
func dashesAt(command *shell.Command) int {
	return slices.IndexFunc(command.Words, func(word shell.Word) bool { return word.Text == "--" })
}

// seemsToSwitch picks out a checkout of a branch by its words alone.
func seemsToSwitch(command *shell.Command) bool {
	return verbOf(command) == "checkout" && len(command.Operands) == 2 && dashesAt(command) < 0 &&
		!has(command, "--force", "--patch") && strings.IndexAny(command.Operands[1].Text, ".:*") != 0
}

// isAdrift reports whether a command runs in a folder that only running the line would tell.
func isAdrift(line *shell.Line, command *shell.Command) bool {
	unknown := func(word shell.Word) bool { return word.Unknown }
	for _, earlier := range line.Commands[:slices.Index(line.Commands, command)] {
		if name := earlier.Names[0]; (name == "cd" || name == "pushd") && slices.ContainsFunc(earlier.Words, unknown) {
			return true
		}
	}
	return slices.ContainsFunc(command.Options, func(option shell.Option) bool {
		return option.Global && option.Names[0] == "-C" && strings.ContainsAny(option.Value, "${")
	})
}

// An invocation is a run of git, with the files that it names.
type invocation struct {
	*shell.Command
	pathspecs []string
}

// everything is the pathspec for a whole work tree.
const everything = ":/"

// naming takes operands for pathspecs. Those that only running would tell may be any file.
func (t *tree) naming(command *shell.Command, operands []shell.Operand) invocation {
	call := invocation{Command: command}
	unknown := func(operand shell.Operand) bool { return operand.Unknown || operand.Text == "{}" }
	if has(command, "--pathspec-from-file") || isRunBy(command, addsArguments) ||
		slices.ContainsFunc(operands, unknown) || len(operands) > 0 && isAdrift(t.line, command) {
		call.pathspecs = []string{everything}
		return call
	}
	for _, operand := range operands {
		call.pathspecs = append(call.pathspecs, expand(operand.Word, command.Dir)...)
	}
	return call
}

// expand does to a bare wildcard what the shell would, since git would let it reach into folders.
func expand(word shell.Word, dir string) (pathspecs []string) {
	if strings.ContainsAny(word.Text, "*?[") && !strings.ContainsAny(word.Written, `"'\`) {
		matches, _ := filepath.Glob(within(dir, word.Text)) // the shell takes a malformed pattern for a name
		for _, path := range matches {
			if filepath.Base(path)[0] != '.' || filepath.Base(word.Text)[0] == '.' {
				pathspecs = append(pathspecs, ":(literal)"+path)
			}
		}
	}
	if pathspecs == nil {
		return []string{word.Text}
	}
	return pathspecs
}

func isFile(call invocation) bool { return fspath.Exists(within(call.Dir, call.pathspecs[0])) }

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// removedTree returns the work tree that `git worktree remove` names, or "".
func removedTree(command *shell.Command) string {
	if len(command.Operands) < 3 || command.Operands[1].Text != "remove" {
		return ""
	}
	if path := fspath.Real(within(command.Dir, command.Operands[2].Text)); fspath.IsRepository(path) {
		return path
	}
	return ""
}
