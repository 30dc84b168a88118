package rules

import (
	"slices"
	"time"

	"kelpie/rules/glob"
)

// Settings are the choices that configuration files make, other than rules.
type Settings struct {
	Limits Limits
	// Guard asks the person before an agent loosens the rules.
	Guard bool
	// Ignores are files that no rule checks.
	Ignores []Ignores
	// Languages maps file names to grammars, nearest configuration first.
	Languages  []LanguageGlobs
	Injections []Injection
	// Conventions and Roles are prose for agents; nothing enforces them.
	Conventions []string
	Roles       Roles
	User        UserSettings
}

// UserSettings come from the user's own folder alone, since they start
// programs or send code elsewhere, and a repository may do neither unasked.
type UserSettings struct {
	Judge JudgeSettings
	// Agent is the command that an editor's "fix with an agent" starts. A word
	// that is {prompt} becomes the prompt; without one it goes to stdin.
	Agent    []string
	Stats    bool
	Guard    bool // as the user left it, whatever a repository says
	Profiles map[string]Profile
	Disabled []string // absolute folders under which kelpie is off
}

// JudgeSettings name who judges prose rules. Empty means the agent at work.
type JudgeSettings struct {
	Agent     string // judges in place of the one at work, and where none is
	Command   []string
	Endpoint  string // the base URL of an OpenAI-compatible service
	Model     string
	APIKeyEnv string // the environment variable that holds the key
	Timeout   time.Duration
	// FaultyFile names settings that may have chosen a judge but could not be read. Nobody else may judge in its place.
	FaultyFile string
}

// Named reports whether the settings choose a judge.
func (j JudgeSettings) Named() bool { return j.Agent != "" || j.Endpoint != "" || len(j.Command) > 0 }

// Roles say what the agent and the person each answer for.
type Roles struct{ Agent, Human string }

// Exclusions switch rules off by id or tag.
type Exclusions struct{ IDs, Tags []string }

// Cover reports whether they name the rule, or one of its tags.
func (e Exclusions) Cover(rule *Rule) bool { return e.Name(rule.ID, rule.Tags) }

// Name reports whether they list the id, or one of the tags.
func (e Exclusions) Name(id string, tags []string) bool {
	return slices.Contains(e.IDs, id) ||
		slices.ContainsFunc(tags, func(tag string) bool { return slices.Contains(e.Tags, tag) })
}

// A Profile is a named set of exclusions, to be copied into a repository's.
type Profile struct {
	Description string
	Exclusions
}

// Ignores are the files that one configuration exempts.
type Ignores struct {
	glob.Rooted
	Scope Scope
}

// LanguageGlobs give files a grammar that their extension would not.
type LanguageGlobs struct {
	Language Text
	glob.Rooted
}

// An Injection finds code of one language inside another: what Query binds to
// $CONTENT, in the one language given or in the one of them that $LANG names.
type Injection struct {
	Host     Text
	Query    Query
	Injected []Text
}

// Limits bound the input that kelpie takes on. Sizes are in bytes.
type Limits struct {
	SourceFile    int
	RuleFile      int
	Payload       int
	ShellLine     int
	ShellDepth    int
	ScriptTimeout time.Duration // in a hook
	ScriptJobs    int           // processes at once
}

// DefaultLimits hold until a configuration's limits key raises them.
var DefaultLimits = Limits{
	SourceFile:    8 << 20,
	RuleFile:      1 << 20,
	Payload:       32 << 20,
	ShellLine:     1 << 20,
	ShellDepth:    16,
	ScriptTimeout: 10 * time.Second,
	ScriptJobs:    8,
}
