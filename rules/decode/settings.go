package decode

import (
	"cmp"
	"maps"
	"path/filepath"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/yamltext"
)

// The shapes of config.yml.
var (
	ConfigShape = Shape{"config", []string{
		"version", "ruleDirs", "utilDirs", "testConfigs", "languageGlobs", "languageInjections",
		"inherit", "packs", "ignores", "exclude", "raise", "limits", "guard", "conventions", "roles",
		"judge", "agent", "stats", "profiles", "disabled",
	}}
	ExclusionShape = Shape{"exclusions", []string{"ids", "tags"}}
	profileShape   = Shape{"profile", []string{"description", "ids", "tags"}}
	limitsShape    = Shape{
		"limits",
		[]string{"sourceFile", "ruleFile", "payload", "shellLine", "shellDepth", "scriptTimeout", "scriptJobs"},
	}
	rolesShape     = Shape{"roles", []string{"agent", "human"}}
	userJudgeShape = Shape{"judge settings", []string{"agent", "command", "endpoint", "model", "apiKeyEnv", "timeout"}}
	injectionShape = Shape{
		"languageInjection", []string{"hostLanguage", "injected", "rule", "constraints", "utils", "transform"},
	}
)

// Injection reads an entry of languageInjections.
func (r *Reader) Injection(node *yaml.Node) rules.Injection {
	fields := r.Fields(node, injectionShape)
	return rules.Injection{
		Host:     r.Located(fields.Need("hostLanguage")),
		Query:    r.query(fields),
		Injected: Each(r, fields.Need("injected"), r.Located),
	}
}

// FormatVersion is the newest version of config.yml that this release reads.
const FormatVersion = 1

// Version refuses a format that is newer than FormatVersion.
func (r *Reader) Version(node *yaml.Node) {
	if version := r.Number(node); version > FormatVersion {
		r.Fail(node, "version %d is newer than this kelpie reads; upgrade kelpie", version)
	}
}

// UserSetting reads one of the keys that only the user's own settings may hold.
func (r *Reader) UserSetting(user *rules.UserSettings, key string, value *yaml.Node) {
	switch key {
	case "judge":
		if user.Judge.Named() {
			r.Fail(value, `"judge" is given twice; keep one`)
		}
		fields := r.Fields(value, userJudgeShape)
		user.Judge = rules.JudgeSettings{
			Agent:     r.Text(fields.Get("agent")),
			Command:   r.Texts(fields.Get("command")),
			Endpoint:  r.Text(fields.Get("endpoint")),
			Model:     r.Text(fields.Get("model")),
			APIKeyEnv: r.Text(fields.Get("apiKeyEnv")),
			Timeout:   r.duration(fields.Get("timeout")),
		}
		for _, key := range []string{"agent", "command", "endpoint", "apiKeyEnv"} {
			if given := yamltext.Lookup(value, key); given != nil && !user.Judge.Named() {
				r.Fail(given, "the setting names no judge; give agent, command or endpoint a value")
			}
		}
	case "agent":
		user.Agent = r.Texts(value)
	case "stats":
		user.Stats = r.Flag(value)
	case "profiles":
		profiles := map[string]rules.Profile{}
		maps.Copy(profiles, user.Profiles)
		for name, node := range r.Entries(value) {
			fields := r.Fields(node, profileShape)
			profiles[name.Value] = rules.Profile{
				Description: r.Text(fields.Get("description")), Exclusions: r.Exclusions(fields),
			}
		}
		user.Profiles = profiles
	case "disabled":
		user.Disabled = append(user.Disabled, r.Folders(value)...)
	}
}

// Folders reads absolute paths, and follows their links.
func (r *Reader) Folders(node *yaml.Node) (folders []string) {
	for _, item := range r.List(node) {
		if path := fspath.ExpandHome(r.Text(item)); filepath.IsAbs(path) {
			folders = append(folders, fspath.Real(path))
		} else {
			r.Fail(item, "%q is not an absolute path; write it in full", item.Value)
		}
	}
	return folders
}

// Exclusions reads the ids and tags of a mapping.
func (r *Reader) Exclusions(fields Mapping) rules.Exclusions {
	return rules.Exclusions{IDs: r.Texts(fields.Get("ids")), Tags: r.Texts(fields.Get("tags"))}
}

// Roles reads the setting of that name.
func (r *Reader) Roles(node *yaml.Node) rules.Roles {
	fields := r.Fields(node, rolesShape)
	return rules.Roles{Agent: r.Text(fields.Get("agent")), Human: r.Text(fields.Get("human"))}
}

// Limits changes those of the limits that a node sets.
func (r *Reader) Limits(node *yaml.Node, limits *rules.Limits) {
	fields := r.Fields(node, limitsShape)
	limits.SourceFile = cmp.Or(r.size(fields.Get("sourceFile")), limits.SourceFile)
	limits.RuleFile = cmp.Or(r.size(fields.Get("ruleFile")), limits.RuleFile)
	limits.Payload = cmp.Or(r.size(fields.Get("payload")), limits.Payload)
	limits.ShellLine = cmp.Or(r.size(fields.Get("shellLine")), limits.ShellLine)
	limits.ShellDepth = cmp.Or(r.Count(fields.Get("shellDepth")), limits.ShellDepth)
	limits.ScriptTimeout = cmp.Or(max(r.duration(fields.Get("scriptTimeout")), 0), limits.ScriptTimeout)
	limits.ScriptJobs = cmp.Or(r.Count(fields.Get("scriptJobs")), limits.ScriptJobs)
}

// Count reads a number of at least 1.
func (r *Reader) Count(node *yaml.Node) int {
	count := r.Number(node)
	if node != nil && count < 1 {
		r.Fail(node, "found %s; use a number of at least 1", describe(node))
	}
	return max(count, 0)
}

// maxSize keeps every offset within 32 bits.
const maxSize = 1 << 30

// size reads a number of bytes, KiB or MiB.
func (r *Reader) size(node *yaml.Node) int {
	if node == nil {
		return 0
	}
	text := strings.ToLower(r.Text(node))
	digits := strings.TrimRight(text, "kmib ")
	unit := map[string]int{"": 1, "kib": 1 << 10, "mib": 1 << 20}[strings.TrimSpace(text[len(digits):])]
	count, err := strconv.Atoi(digits)
	if err != nil || count <= 0 || unit == 0 || count > maxSize/unit {
		r.Fail(node, "found %s; use a size of at most 1024MiB, such as 16MiB, 512KiB or 4096", describe(node))
		return 0
	}
	return count * unit
}

// PeerVersion refuses any version of another tool's format but the first.
func (r *Reader) PeerVersion(node *yaml.Node) {
	if version := r.Number(node); version != 1 {
		r.Fail(node, "kelpie knows only version 1 of this format, and read the file as that; write version: 1")
	}
}

// Path reads a file name that is absolute or relative to folder.
func (r *Reader) Path(node *yaml.Node, folder string) string {
	path := filepath.FromSlash(r.Text(node))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}
