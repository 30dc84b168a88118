package instructions

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/disk"
	"kelpie/engine/git"
	"kelpie/engine/source"
	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
	"kelpie/rules/load"
	"kelpie/rules/yamltext"
)

const (
	beginWord = "<!-- kelpie:begin"
	beginLine = beginWord + " version 1 -->"
	endWord   = "<!-- kelpie:end"
	endLine   = endWord + " -->"
	maxFile   = 16 << 20
)

// A File is one of the instruction files, and what it should hold.
type File struct {
	Path     string
	HasBlock bool
	Current  bool
	Text     string

	root disk.Root
}

// Save brings the file up to date.
func (f File) Save() error { return f.root.Write(f.Path, []byte(f.Text)) }

var errNothingShared = errors.New("there are no team rules, roles or conventions here, " +
	"and personal ones stay out of shared files; see `kelpie init --help`")

// Compile works out the instruction files of the project that holds dir, and
// writes nothing. Two names for one file give one File.
func Compile(ctx context.Context, config, dir string) ([]File, error) {
	return CompileSet(ctx, load.New(config).Shared().WithFetched(store.Packs.Path()).Load(dir))
}

// CompileSet is Compile for the team's rules as they would be.
func CompileSet(ctx context.Context, set *rules.Set) ([]File, error) {
	if len(set.Problems) > 0 { // a broken rule would drop out of the block
		return nil, set.Problems[0]
	}
	if err := checkShared(ctx, set); err != nil {
		return nil, err
	}
	names := [2]string{"AGENTS.md", "CLAUDE.md"}
	root := disk.Root(set.Top)
	var paths [2]string
	var texts [2][]byte
	for i, name := range names {
		path, err := root.Resolve(filepath.Join(set.Root, name))
		if paths[i] = path; err != nil {
			return nil, err
		}
		if texts[i], err = bounded.ReadFile(path, maxFile, "nothing"); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	var files []File
	for i, path := range paths {
		old, other := string(texts[i]), 1-i
		// git checks a link out as its target's name where it cannot make one.
		if old == names[other] || i == 1 && path == paths[0] {
			continue
		}
		start := old
		// An agent that finds its own file stops reading the other, so a new file must lead there.
		if texts[i] == nil && len(texts[other]) > 0 && !strings.HasPrefix(string(texts[other]), beginWord) {
			start = []string{"Read CLAUDE.md too.\n", "@AGENTS.md\n"}[i]
		}
		text, hadBlock, err := splice(path, start, block(set))
		if err != nil {
			return nil, err
		}
		files = append(files, File{path, hadBlock, text == old, text, root})
	}
	if !sharesAnything(set) && !AnyHasBlock(files) {
		return nil, errNothingShared
	}
	return files, nil
}

// checkShared refuses a configuration that git ignores, as after `byor init
// --private`: it lies where a team's would, but is one person's.
func checkShared(ctx context.Context, set *rules.Set) error {
	var files []string
	for _, path := range set.Sources {
		configures := slices.ContainsFunc(strings.Split(fspath.Relative(set.Top, path), "/"), load.IsMarker)
		isYAML := yamltext.IsYAML(path)
		if path = fspath.Real(path); configures && isYAML && set.Repo != "" && fspath.Within(set.Repo, path) {
			files = append(files, path)
		}
	}
	// git has no answer for a file in a submodule, which is shared.
	if ignored, _ := git.Open(set.Repo).Ignored(ctx, files); len(ignored) > 0 {
		return fmt.Errorf("git ignores %s, so what it holds stays out of shared files; "+
			"commit it, or move it to .kelpie/local", ignored[0])
	}
	return nil
}

func sharesAnything(set *rules.Set) bool {
	return len(set.Rules)+len(set.Settings.Conventions) > 0 || set.Settings.Roles != rules.Roles{}
}

// AnyHasBlock reports whether compile has been run on any of the files.
func AnyHasBlock(files []File) bool {
	return slices.ContainsFunc(files, func(file File) bool { return file.HasBlock })
}

// splice puts body between the markers of text or, if it has none, at its end.
func splice(path, text, body string) (spliced string, hadBlock bool, err error) {
	if strings.Contains(text, "\x00") {
		return "", false, fmt.Errorf("%s is UTF-16 or not text; save it as UTF-8", path)
	}
	newline := "\n"
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		newline = "\r\n"
	}
	marked := strings.ReplaceAll(beginLine+"\n"+body+endLine, "\n", newline)
	span, err := findBlock(path, text)
	switch {
	case err != nil:
		return "", false, err
	case span.End > 0:
		return text[:span.Start] + marked + text[span.End:], true, nil
	case strings.TrimPrefix(text, source.BOM) == "", strings.HasSuffix(text, newline+newline):
	case strings.HasSuffix(text, "\n"):
		text += newline
	default:
		text += newline + newline
	}
	return text + marked + newline, false, nil
}

// findBlock returns the span from the first marker to the second, or an empty one.
func findBlock(path, text string) (span source.Span, _ error) {
	refuse := func(line int, what string) error {
		return fmt.Errorf("%s:%d: %s; leave one kelpie:begin line and one kelpie:end line below it, or neither",
			path, line, what)
	}
	offset, number, opened := len(text)-len(strings.TrimPrefix(text, source.BOM)), 0, 0
	for line := range strings.Lines(text[offset:]) {
		number++
		marker := strings.TrimRight(line, " \t\r\n")
		switch word, rest := markerWord(marker); {
		case word == "" || !strings.HasSuffix(rest, "-->"):
		case word == beginWord && opened > 0:
			return span, refuse(number, "a second block begins here")
		case word == beginWord:
			opened, span.Start = number, offset
		case opened == 0 || span.End > 0:
			return span, refuse(number, "this ends a block that did not begin")
		default:
			span.End = offset + len(marker)
		}
		offset += len(line)
	}
	if opened > 0 && span.End == 0 {
		return span, refuse(opened, "this block has no end")
	}
	return span, nil
}

func markerWord(line string) (word, rest string) {
	for _, word := range []string{beginWord, endWord} {
		if rest, ok := strings.CutPrefix(line, word); ok {
			return word, rest
		}
	}
	return "", ""
}
