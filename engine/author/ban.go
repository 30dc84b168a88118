package author

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/disk"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/load"
	"kelpie/rules/yamltext"
)

const (
	maxBanned = 2000 // bytes of code; a rule against more would match nothing else
	idWords   = 3
	hint      = "# A draft. Say in the message why, and what to do instead; then run `kelpie test`.\n"
)

type draftRule struct {
	ID       string            `yaml:"id"`
	Language string            `yaml:"language"`
	Severity string            `yaml:"severity"`
	Message  string            `yaml:"message"`
	Rule     map[string]string `yaml:"rule"`
}

type draftTest struct {
	ID      string   `yaml:"id"`
	Valid   []string `yaml:"valid"`
	Invalid []any    `yaml:"invalid"`
}

// A placedCase is code that means what it does only in its own file.
type placedCase struct {
	File string         `yaml:"file"`
	Code yamltext.Exact `yaml:"code"`
}

// A Banned is the error for code that a rule reports already.
type Banned struct{ Rule *rules.Rule }

func (b Banned) Error() string {
	return fmt.Sprintf("the rule %s already reports this code", b.Rule.ID)
}

// Ban writes a rule against code like the selection, and a test of it, and
// returns the rule's path. A call is banned whatever its arguments, and a
// name however it is imported. The rule is tried first: it matches the selection and passes its test. e should ignore
// the baseline, which would hide a rule that fires there.
func Ban(
	ctx context.Context, e *engine.Engine, language *syntax.Language, file *source.File, selected source.Span,
) (string, error) {
	if language == nil {
		return "", errors.New("kelpie has no grammar for this file")
	}
	tree, err := syntax.Parse(language, file.Text)
	if err != nil {
		return "", err
	}
	node := selectedNode(tree, selected)
	if node == syntax.None || len(tree.Bytes(node)) > maxBanned {
		return "", errors.New("select one expression or one short statement")
	}
	if rule := firingOn(e, file, tree, node); rule != nil {
		return "", Banned{rule}
	}
	project := e.ProjectOf(file.Path)
	ruleFolder, testFolder := foldersFor(e, project)
	head, drafts := draftsFor(tree, node)
	site := site{tree: tree, node: node, file: fspath.Relative(project.Root, file.Path)}
	if meanings := Names(project.Set, file, tree); meanings != nil {
		if meaning := meanings.Meaning(node, project.Root); meaning.Key != "" {
			name, draft := draftByMeaning(meaning)
			head = name[strings.LastIndexByte(name, '/')+1:]
			head = strings.TrimPrefix(strings.TrimPrefix(head, "builtins."), "builtin.")
			drafts, site.declaration = slices.Insert(drafts, 0, draft), meanings.Declaration(node)
		}
	}
	id := freeID(project, head, ruleFolder, testFolder)
	path := filepath.Join(ruleFolder, id+".yml")
	for _, rule := range drafts {
		rule.ID, rule.Language, rule.Severity = id, language.Name, rules.Warning.String()
		text := append([]byte(hint), yamltext.Encode(rule)...)
		parsed, _ := decode.Rules(text, rules.Origin{File: path, Root: project.Root})
		if len(parsed) != 1 {
			continue
		}
		if example, ok := site.example(ctx, e.Trial(project, parsed[0])); ok {
			test := yamltext.Encode(draftTest{ID: id, Invalid: []any{example}})
			root, testPath := disk.RootOf(project.Root), filepath.Join(testFolder, id+"-test.yml")
			return path, errors.Join(root.Write(testPath, test), root.Write(path, text))
		}
	}
	return "", errors.New("no simple rule matches the selection; `kelpie rule tree` shows how it parses")
}

// firingOn returns a rule in force that reports a node itself, or nil. Comments that silence it are blanked first.
func firingOn(e *engine.Engine, file *source.File, tree *syntax.Tree, node syntax.Node) *rules.Rule {
	text, span, code := slices.Clone(file.Text), tree.Span(node), bytes.TrimRight(tree.Bytes(node), ";")
	for _, directive := range suppress.Read(file, tree) {
		copy(text[directive.Span.Start:directive.Span.End], bytes.Repeat([]byte(" "), len(file.Slice(directive.Span))))
	}
	for _, found := range e.Check(source.New(file.Path, text)).Findings {
		if found.Span.Start == span.Start && bytes.Equal(bytes.TrimRight(found.Text(), ";"), code) {
			return found.Rule
		}
	}
	return nil
}

// draftsFor returns what identifies a node, and rules against it, the most readable first. Some code is
// no pattern, or parses otherwise on its own; a kind always holds.
func draftsFor(tree *syntax.Tree, node syntax.Node) (head string, drafts []draftRule) {
	head, pattern, expression := generalise(tree, node)
	byKind := map[string]string{"kind": tree.Language.KindName(tree.Kind(node)), "regex": expression}
	if holdsMetavariable(head) {
		// A pattern would match any code in the place of $HOME, and a message would leave it out.
		byKind["pattern"] = "$CODE"
		return head, []draftRule{{Message: "Avoid `$CODE`.", Rule: byKind}}
	}
	message := fmt.Sprintf("Avoid `%s`.", finding.Fold(finding.Clip(head, 60)))
	byPattern := map[string]string{"pattern": pattern}
	return head, []draftRule{{Message: message, Rule: byPattern}, {Message: message, Rule: byKind}}
}

// holdsMetavariable reports whether a pattern or a message would read part of some code as a metavariable.
func holdsMetavariable(code string) bool { return regexp.MustCompile(`\$[A-Z0-9_$]`).MatchString(code) }

// generalise returns what identifies a node, and a pattern and a regular
// expression for it that leave out the arguments of a call.
func generalise(tree *syntax.Tree, node syntax.Node) (head, pattern, expression string) {
	span, code := tree.Span(node), string(tree.Bytes(node))
	if field, err := tree.Language.Field("arguments"); err == nil {
		list := tree.Child(node, field)
		if list != syntax.None && tree.Span(list).End == span.End && bytes.HasPrefix(tree.Bytes(list), []byte("(")) {
			head = code[:tree.Span(list).Start-span.Start]
			return head, head + "($$$ARGS)", "^" + regexp.QuoteMeta(head+"(")
		}
	}
	return code, code, "^" + regexp.QuoteMeta(code) + "$"
}

// A site is the code that was selected.
type site struct {
	tree        *syntax.Tree
	node        syntax.Node
	file        string // from the project's root
	declaration string // the import that its name needs, if any
}

// example returns the least code around the site on which a rule fires, as a
// test's case, provided that it fires on the site where that stands.
func (s site) example(ctx context.Context, try engine.Trial) (any, bool) {
	findings := func(file, code string) []finding.Finding {
		return try(ctx, rules.Case{Value: code, File: file}).Findings
	}
	here := func(found finding.Finding) bool { return found.Span.Start == s.tree.Span(s.node).Start }
	whole := string(s.tree.Text)
	if !slices.ContainsFunc(findings("", whole), here) && !slices.ContainsFunc(findings(s.file, whole), here) {
		return nil, false
	}
	for node := s.node; node != syntax.None && len(s.tree.Bytes(node)) <= 2*maxBanned; node = s.tree.Parent(node) {
		for _, code := range []string{string(s.tree.Bytes(node)), s.declaration + "\n" + string(s.tree.Bytes(node))} {
			if code = strings.ReplaceAll(code, "\r\n", "\n"); len(findings("", code)) > 0 {
				return yamltext.Exact(code), true
			} else if len(findings(s.file, code)) > 0 {
				return placedCase{s.file, yamltext.Exact(code)}, true
			}
		}
	}
	return nil, false
}

// foldersFor keeps a private set-up private, and a project that has only
// ast-grep's or byor's layout in that layout.
func foldersFor(e *engine.Engine, project *engine.Project) (ruleFolder, testFolder string) {
	own := filepath.Join(project.Root, ".kelpie")
	if load.StaysPrivate(project.Set) {
		return filepath.Join(own, "local", "rules"), filepath.Join(own, "local", "tests")
	}
	ruleFolder, testFolder = filepath.Join(own, "rules"), filepath.Join(own, "tests")
	if slices.Contains(project.Sources, own) {
		return ruleFolder, testFolder
	}
	for _, rule := range project.Rules {
		ours := rule.Origin.Scope == rules.ScopeProject && rule.Origin.Root == project.Root
		// byor keeps command rules in a folder apart, where a rule for files would be ignored.
		if ours && e.Needs(rule).Reads.Any(check.Text) && roleOf(project, rule.Origin.File) == ruleFile {
			ruleFolder = filepath.Dir(rule.Origin.File)
			break
		}
	}
	for _, tests := range project.Tests {
		if fspath.Within(project.Root, tests.Path) && !fspath.Within(fspath.ConfigHome(), tests.Path) {
			testFolder = tests.Path
		}
	}
	return ruleFolder, testFolder
}

// freeID names a rule after its code, so that it takes no rule's id and no file's place.
func freeID(project *engine.Project, code, ruleFolder, testFolder string) string {
	words := strings.FieldsFunc(strings.ToLower(code), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	name := cmp.Or(strings.Join(words[:min(len(words), idWords)], "-"), "such-code")
	base := "no-" + name[:min(len(name), 60)]
	for id, number := base, 2; ; id, number = fmt.Sprintf("%s-%d", base, number), number+1 {
		_, noRule := os.Lstat(filepath.Join(ruleFolder, id+".yml"))
		_, noTest := os.Lstat(filepath.Join(testFolder, id+"-test.yml"))
		if project.Rule(id) == nil && noRule != nil && noTest != nil {
			return id
		}
	}
}
