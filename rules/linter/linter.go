// Package linter holds what kelpie knows of other linters, as one data file for each.
//
// It reads no file of a project and runs nothing. A file of known/ is parsed only
// when its linter is asked for, so that a hook pays for no other.
package linter

import (
	"bytes"
	"embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

//go:embed known
var known embed.FS

// A Linter says how to find a tool in a project, run it so that it writes
// nothing, and read its answer. In arguments and variables, {cache} stands for a
// folder outside the project that is the tool's to keep.
type Linter struct {
	Name      string `yaml:"-"`
	Program   string
	Ecosystem Ecosystem
	Install   string // the shell line that a GitHub runner needs, if the ecosystem's own will not do

	// Files, or else Language, say what it checks. Skips are files and folders that it never does.
	Files, Skips Patterns
	Language     string
	// Selects is set if its settings may take in other files, and it passes over the rest by itself.
	Selects bool

	// Settings show that a project uses it. So do Hints, which count only at the top.
	Settings, Hints []Marker
	Replaces        string // a linter whose checks it runs too
	// Homes mark the folders that it runs from; Settings do, if there are none. A
	// file's home is the nearest above it of the first group that has any.
	Homes     [][]Marker
	Outermost bool // and not the nearest
	NeedsHome bool `yaml:"needsHome"` // a file without one is not checked

	Call     `yaml:",inline"`
	Variants []Variant // the first whose marker a home has changes the call
	Guards   []Guard   // the first that fits a command of the user's own changes that

	Format       string // "json", or else lines of text
	FindingCodes []int  `yaml:"findingCodes"` // the exits that go with findings
	AllFail      bool   `yaml:"allFail"`      // any finding fails it, whatever its grade
	CodePrefix   string `yaml:"codePrefix"`   // what its manual writes before the numbers of its checks
	Columns      Columns
	// These are regular expressions. Output that has Broken means that it could not
	// check, and a failure that has Empty that there was nothing to check. Output that has
	// Blocked shows an error behind which it sees nothing. A message that has Noise is no finding.
	Broken, Empty, Blocked, Noise string

	// Reads are the files, beside those that it checks, that a copy of the project
	// needs. Without any, it needs all.
	Reads   Patterns
	CopyEnv []string `yaml:"copyEnv"` // NAME=value, for a run in a copy
	// Canary is text that it must complain of, at the end of any file that it checks.
	Canary string
}

// A Call is one way to run a linter.
type Call struct {
	Args   []string
	Unit   Unit
	Folder string // how a folder is passed, with {folder} for its path
	Writes bool   // it cannot be kept from writing, so it always runs in a copy
	// OtherText has it read text that is not on disk, which spares a copy of the project.
	OtherText *OtherText `yaml:"otherText"`
}

// OtherText has one of three lists of arguments.
type OtherText struct {
	Stdin   []string // for one {file}, whose text is on standard input
	Shadow  []string // for each {file}, whose text is in the file {text}
	Overlay []string // for an {overlay} file, as the go command reads it
	Header  string   // goes before the text of each {file}
	Env     []string
	Most    int  // files, past which a copy is the better way; zero is any number
	Quicker bool // than reading one file from disk
}

// A Variant is a call for some projects. Only its arguments are inherited.
type Variant struct {
	When []Marker
	Call `yaml:",inline"`
}

// A Guard keeps a command that the user wrote from writing.
type Guard struct {
	With, Without []string // words that the command must have all of, and none of
	When          []Marker
	After         string // the word that Add follows, if not the linter's name
	Add           []string
	Writes        bool
}

// A Marker is a file that exists. Its text must match Says, and not Lacks, where
// those regular expressions are set.
type Marker struct{ File, Says, Lacks string }

// UnmarshalYAML lets a name stand alone.
func (m *Marker) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&m.File)
	}
	type fields Marker
	return node.Decode((*fields)(m))
}

// Patterns match the name of a file or folder, without its path.
type Patterns []string

// Match reports whether any of the patterns takes in name.
func (p Patterns) Match(name string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // a test has seen that they are well formed
		return matched
	})
}

// A Unit is the least that a linter checks at once.
type Unit string

// The units.
const (
	File    Unit = "file"
	Package Unit = "package" // a folder, and those below it
	Project Unit = "project" // all that belongs to its home
)

// An Ecosystem says where programs are installed and which homes are the project's own.
type Ecosystem string

// The ecosystems.
const (
	Python Ecosystem = "python"
	Node   Ecosystem = "node"
	Go     Ecosystem = "go"
)

// Columns is what a linter's columns count, if not characters.
type Columns string

// The ways to count.
const (
	Bytes Columns = "bytes"
	UTF16 Columns = "utf16"
)

// Names lists the known linters.
func Names() (names []string) {
	entries, _ := known.ReadDir("known")
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".yml"))
	}
	return names
}

var parsed sync.Map // *Linter by name

// Named returns a linter, which the caller must not change, or nil if none has the name.
func Named(name string) *Linter {
	if l, ok := parsed.Load(name); ok {
		return l.(*Linter)
	}
	data, err := known.ReadFile("known/" + name + ".yml")
	if err != nil {
		return nil
	}
	l := &Linter{Name: name, FindingCodes: []int{1}}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if decoder.KnownFields(true); decoder.Decode(l) != nil {
		panic(fmt.Sprintf("the data for %s is malformed", name))
	}
	if l.Homes == nil {
		l.Homes = [][]Marker{l.Settings}
	}
	parsed.Store(name, l)
	return l
}

// launchers start the program that follows them and their options.
const launchers = "uv run,uvx,poetry run,pdm run,pipenv run,python,python3,npx,bunx,npm exec,pnpm exec,pnpm,yarn," +
	"go tool,cargo"

// Among finds the linter that a command's words run, and the index of the word
// that ends its name: "ruff" in "uv run ruff check", or "vet" in "go vet".
func Among(words []string) (l *Linter, at int) {
	var lead []string
	for i, word := range words {
		if strings.HasPrefix(word, "-") {
			continue
		}
		name, before := path.Base(word), strings.Join(lead, " ")
		if before == "" || slices.Contains(strings.Split(launchers, ","), before) {
			l = Named(name)
		} else if len(lead) == 1 {
			l = Named(before + "-" + name)
		}
		if l != nil {
			return l, i
		}
		lead = append(lead, name)
	}
	return nil, 0
}
