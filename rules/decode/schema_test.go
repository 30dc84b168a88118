package decode

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/yamltext"
)

type definition struct {
	Description string
	Enum        []string
	Properties  map[string]definition
}

func definitions(t *testing.T) map[string]definition {
	t.Helper()
	var whole struct{ Definitions map[string]definition }
	if err := json.Unmarshal(Schema(), &whole); err != nil {
		t.Fatal(err)
	}
	return whole.Definitions
}

// shapesInSource finds the shapes in the code itself, so a new one cannot be forgotten.
func shapesInSource(t *testing.T) map[string][]string {
	t.Helper()
	shapes := map[string][]string{}
	files, _ := filepath.Glob("*.go")
	for _, name := range append(files, "../peer/astgrep/astgrep.go") {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			literal, _ := node.(*ast.CompositeLit)
			if literal == nil {
				continue
			}
			if literal.Type == nil || strings.TrimPrefix(types.ExprString(literal.Type), "decode.") != "Shape" {
				continue
			}
			var words []string
			for inner := range ast.Preorder(literal) {
				if text, ok := inner.(*ast.BasicLit); ok {
					word, _ := strconv.Unquote(text.Value)
					words = append(words, word)
				}
			}
			capital := func(spaced string) string { return strings.ToUpper(spaced[1:]) }
			shapes[regexp.MustCompile(` \w`).ReplaceAllStringFunc(words[0], capital)] = words[1:]
		}
	}
	shapes["util"] = append(shapes["util"], ruleShape.Keys...)
	return shapes
}

func TestSchemaDescribesTheKeysThatTheLoaderReads(t *testing.T) {
	defined, shapes := definitions(t), shapesInSource(t)
	for name, keys := range shapes {
		got, want := slices.Sorted(maps.Keys(defined[name].Properties)), slices.Sorted(slices.Values(keys))
		if !slices.Equal(got, want) {
			t.Errorf("schema.json gives %s the keys %v, and the loader %v", name, got, want)
		}
	}
	for name, definition := range defined {
		if definition.Properties != nil && shapes[name] == nil {
			t.Errorf("the loader has no shape %s", name)
		}
		for key, property := range definition.Properties {
			if property.Description == "" {
				t.Errorf("%s.%s has no description", name, key)
			}
		}
	}
}

func TestSchemaOffersTheChoicesThatTheLoaderKnows(t *testing.T) {
	defined := definitions(t)
	for path, want := range map[string][]string{
		"ruleFile.severity": rules.SeverityNames, "ruleFile.action": rules.ActionNames[rules.Allow:],
		"convert.toCase": caseNames,
		"run.pass":       passNames, "run.output": outputNames, "run.when": whenNames, "judge.when": whenNames,
	} {
		name, key, _ := strings.Cut(path, ".")
		if got := defined[name].Properties[key].Enum; !slices.Equal(slices.Sorted(slices.Values(got)),
			slices.Sorted(slices.Values(want))) {
			t.Errorf("schema.json gives %s the choices %v, and the loader %v", path, got, want)
		}
	}
}

// validator checks each document of a YAML text against one of SchemaFiles.
func validator(t *testing.T, sort string) func(text []byte) error {
	t.Helper()
	text, _ := SchemaFor(sort)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	compiler := jsonschema.NewCompiler()
	if err == nil {
		err = compiler.AddResource("schema.json", document)
	}
	if err != nil {
		t.Fatal(err)
	}
	compiled := compiler.MustCompile("schema.json")
	return func(text []byte) error {
		nodes, broken := Documents("", text)
		if broken != nil {
			return broken
		}
		for _, node := range nodes {
			var value any
			if err := node.Decode(&value); err != nil {
				return err
			}
			if err := compiled.Validate(value); err != nil {
				return err
			}
		}
		return nil
	}
}

func TestSchemaAndLoaderAgreeOnWhatIsARule(t *testing.T) {
	validate := validator(t, "rule")
	for _, test := range []struct {
		text  string
		valid bool
	}{
		{
			"language: [js, ts]\nrule: {pattern: 1}\nfiles: {glob: a, caseInsensitive: true}\nfix: [a, {template: b}]",
			true,
		},
		{
			"language: js\nrule: {inside: {kind: a, stopBy: {kind: b}}, nthChild: 2n+1, matches: {u: {A: {kind: c}}}}",
			true,
		},
		{
			"language: js\nrule: {kind: a}\n" +
				"transform: {A: 'substring($B)', C: {convert: {source: $B, toCase: lowerCase}}}",
			true,
		},
		{"command: [git push, {program: rm, except: rm -i}]", true},
		{"tool: [read, edit]", true},
		{"run: {command: [a, b], timeout: 5, findingCodes: 1}", true},
		{"task: {when: a, run: make, before: [stop, git push]}", true},
		{"judge: Be kind.", true},
		{"id: a", false},
		{"rule: {kind: a}", false},
		{"run: a\njudge: b", false},
		{"run: a\nfix: b", false},
		{"run: a\nseverity: fatal", false},
		{"run: {timeout: 5s}", false},
		{"command: {}", false},
		{"task: {when: a}", false},
		{"language: js\nrule: {patern: a}", false},
		{"language: js\nrule: {kind: [a]}", false},
	} {
		text, valid := test.text, test.valid
		_, problems := Rules([]byte(text), rules.Origin{File: "r.yml"})
		if err := validate([]byte(text)); (err == nil) != valid || (problems == nil) != valid {
			t.Errorf("%q: want valid to be %t; the schema says %v, and the loader %v", text, valid, err, problems)
		}
	}
}

// sortOf tells one of SchemaFiles by its path, and is empty for any other file.
func sortOf(path string) string {
	byName := map[string]string{
		"config.yml": "config", "sgconfig.yml": "sgconfig", "pack.yml": "pack", "packs.lock": "lock",
	}
	byFolder := map[string]string{"rules": "rule", "tests": "test", "rule-tests": "test", "utils": "util"}
	parts := strings.Split(filepath.ToSlash(path), "/")
	if slices.Contains(parts, ".byor") || slices.Contains(parts, rules.SnapshotFolder) {
		return ""
	}
	sort := byName[filepath.Base(path)]
	for _, part := range slices.Backward(parts) {
		if sort == "" && yamltext.IsYAML(path) {
			sort = byFolder[part]
		}
	}
	return sort
}

func TestEverythingThatShipsMeetsTheSchema(t *testing.T) {
	validators, checked := map[string]func([]byte) error{}, map[string]int{}
	for _, sort := range SchemaFiles {
		validators[sort] = validator(t, sort)
	}
	check := func(path, sort string, text []byte) {
		checked[sort]++
		if err := validators[sort](text); err != nil {
			t.Errorf("%s, in %.60q: %v", path, text, err)
		}
	}
	fenced := regexp.MustCompile("(?ms)^```yaml\r?\n(.*?)^```")
	for _, folder := range []string{
		"../packs", "../../examples", "../../docs", "../../README.md", "../../cmd/internal/skills",
	} {
		err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := os.ReadFile(path)
			if sort := sortOf(path); sort != "" {
				check(path, sort, text)
			} else if filepath.Ext(path) == ".md" {
				for _, block := range fenced.FindAllSubmatch(text, -1) {
					if sort := sortOfBlock(block[1]); sort != "" {
						check(path, sort, block[1])
					}
				}
			}
			return err
		})
		if err != nil && !os.IsNotExist(err) {
			t.Fatal(err)
		}
	}
	if checked["rule"] == 0 || checked["test"] == 0 || checked["config"] == 0 {
		t.Errorf("checked only %v", checked)
	}
}

// sortOfBlock tells a page's rules, tests and settings from its other YAML.
func sortOfBlock(text []byte) string {
	var keys map[string]any
	_ = yaml.Unmarshal(text, &keys)
	has := func(key string) bool { return keys[key] != nil }
	switch {
	case has("valid") || has("invalid"):
		return "test"
	case has("id") && (has("change") || slices.ContainsFunc(kindKeys, has)):
		return "rule"
	case slices.ContainsFunc(ConfigShape.Keys[1:], has):
		return "config"
	}
	return ""
}

func TestTheManualNamesEverySetting(t *testing.T) {
	page, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range slices.Concat(ConfigShape.Keys, limitsShape.Keys) {
		if !regexp.MustCompile("(?m)^\\|[^|]*`" + key + "[`.]").Match(page) {
			t.Errorf("docs/configuration.md has no row for %s", key)
		}
	}
}
