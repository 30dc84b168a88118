package rules

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kelpie/rules/fspath"

	"gopkg.in/yaml.v3"
)

// FormatVersion is the newest version of config.yml that this release reads.
const FormatVersion = 1

var (
	configShape = shape{"config", []string{
		"version", "ruleDirs", "utilDirs", "testConfigs", "languageGlobs", "languageInjections",
		"inherit", "packs", "ignores", "exclude", "limits", "guard", "conventions", "roles",
		"judge", "agent", "stats", "profiles", "disabled",
	}}
	userOnlyKeys   = []string{"judge", "agent", "stats", "profiles", "disabled"}
	exclusionShape = shape{"exclusions", []string{"ids", "tags"}}
	profileShape   = shape{"profile", []string{"description", "ids", "tags"}}
	limitsShape    = shape{"limits", []string{"sourceFile", "ruleFile", "payload", "shellLine", "shellDepth", "scriptTimeout", "scriptJobs"}}
	rolesShape     = shape{"roles", []string{"agent", "human"}}
	userJudgeShape = shape{"judge settings", []string{"agent", "command", "endpoint", "model", "apiKeyEnv", "timeout"}}
)

func (l *layer) readKelpie(folder string) {
	l.readFolder(folder, ScopeProject)
	if local := filepath.Join(folder, "local"); !l.shared && fspath.Exists(local) {
		l.reclaim(local)
		l.readFolder(local, ScopeLocal)
	}
}

// readFolder reads the layout that the project, local and global folders share.
func (l *layer) readFolder(folder string, scope Scope) {
	l.Sources = append(l.Sources, folder)
	if misnamed := filepath.Join(folder, "config.yaml"); fspath.Exists(misnamed) {
		l.fail(Place{File: misnamed}, "not loaded: settings belong in config.yml; rename it")
	}
	config := filepath.Join(folder, "config.yml")
	whose := l.scopeOf(config, scope)
	l.settings(config, configShape, func(r *reader, key string, value *yaml.Node) {
		switch {
		case !slices.Contains(userOnlyKeys, key):
			l.setting(r, folder, whose, key, value)
		case scope == ScopeGlobal:
			r.userSetting(&l.Settings.User, key, value)
		default:
			r.fail(value, "a repository may not set %q; move it to %s", key, filepath.Join(fspath.ConfigHome(), "config.yml"))
		}
	})
	l.readLayout(folder, l.origin(scope))
}

// readLayout reads the rules, utils and tests of a scope or a pack.
func (l *layer) readLayout(folder string, origin Origin) {
	l.readRules(filepath.Join(folder, "rules"), origin)
	l.readUtils(filepath.Join(folder, "utils"), origin)
	tests := filepath.Join(folder, "tests")
	l.Tests = append(l.Tests, TestFolder{tests, filepath.Join(tests, SnapshotFolder), origin})
}

func (l *layer) setting(r *reader, folder string, scope Scope, key string, value *yaml.Node) {
	switch key {
	case "version":
		r.version(value)
	case "inherit":
		if inherit := r.flag(value); r.problem == nil {
			l.standalone = !inherit
		}
	case "packs":
		l.readPacks(r, value, scope)
	case "ignores":
		if globs := r.ignores(value, l.root); r.problem == nil {
			l.Settings.Ignores = append(l.Settings.Ignores, RootedGlobs{l.root, globs})
		}
	case "exclude":
		upTo := ScopeProject
		if scope == ScopeGlobal {
			upTo = ScopePack // a team's rules are not one person's to drop everywhere
		}
		excluded := exclusion{Exclusions: r.exclusions(r.fields(value, exclusionShape)), upTo: upTo, file: r.file, team: scope == ScopeProject}
		l.exclusions = append(l.exclusions, excluded)
	case "limits":
		if r.limits(value, &l.Settings.Limits); scope != ScopeProject {
			r.limits(value, &l.ownLimits)
		}
		l.keepLimits(r.place(value))
	case "guard":
		if on := r.flag(value); r.problem == nil {
			l.Settings.Guard = on
		}
		if scope == ScopeGlobal {
			l.Settings.User.Guard = l.Settings.Guard
		}
	case "conventions":
		l.Settings.Conventions = append(l.Settings.Conventions, r.texts(value)...)
	case "roles":
		l.Settings.Roles = r.roles(value)
	default:
		home := l.root
		if scope == ScopeGlobal {
			home = folder
		}
		l.astGrepSetting(r, home, scope, key, value)
	}
}

func (r *reader) version(node *yaml.Node) {
	if version := r.number(node); version > FormatVersion {
		r.fail(node, "version %d is newer than this kelpie reads; upgrade kelpie", version)
	}
}

func (r *reader) userSetting(user *UserSettings, key string, value *yaml.Node) {
	switch key {
	case "judge":
		fields := r.fields(value, userJudgeShape)
		user.Judge = JudgeSettings{
			Agent:     r.text(fields.get("agent")),
			Command:   r.texts(fields.get("command")),
			Endpoint:  r.text(fields.get("endpoint")),
			Model:     r.text(fields.get("model")),
			APIKeyEnv: r.text(fields.get("apiKeyEnv")),
			Timeout:   r.duration(fields.get("timeout")),
		}
	case "agent":
		user.Agent = r.texts(value)
	case "stats":
		user.Stats = r.flag(value)
	case "profiles":
		profiles := map[string]Profile{}
		maps.Copy(profiles, user.Profiles)
		for name, node := range r.entries(value) {
			fields := r.fields(node, profileShape)
			profiles[name.Value] = Profile{r.text(fields.get("description")), r.exclusions(fields)}
		}
		user.Profiles = profiles
	case "disabled":
		user.Disabled = append(user.Disabled, r.folders(value)...)
	}
}

// folders reads absolute paths, and follows their links.
func (r *reader) folders(node *yaml.Node) (folders []string) {
	for _, item := range r.list(node) {
		if path := fspath.ExpandHome(r.text(item)); filepath.IsAbs(path) {
			folders = append(folders, fspath.Real(path))
		} else {
			r.fail(item, "%q is not an absolute path; write it in full", item.Value)
		}
	}
	return folders
}

func (r *reader) exclusions(fields mapping) Exclusions {
	return Exclusions{r.texts(fields.get("ids")), r.texts(fields.get("tags"))}
}

func (r *reader) roles(node *yaml.Node) Roles {
	fields := r.fields(node, rolesShape)
	return Roles{r.text(fields.get("agent")), r.text(fields.get("human"))}
}

func (r *reader) limits(node *yaml.Node, limits *Limits) {
	fields := r.fields(node, limitsShape)
	limits.SourceFile = cmp.Or(r.size(fields.get("sourceFile")), limits.SourceFile)
	limits.RuleFile = cmp.Or(r.size(fields.get("ruleFile")), limits.RuleFile)
	limits.Payload = cmp.Or(r.size(fields.get("payload")), limits.Payload)
	limits.ShellLine = cmp.Or(r.size(fields.get("shellLine")), limits.ShellLine)
	limits.ShellDepth = cmp.Or(r.count(fields.get("shellDepth")), limits.ShellDepth)
	limits.ScriptTimeout = cmp.Or(max(r.duration(fields.get("scriptTimeout")), 0), limits.ScriptTimeout)
	limits.ScriptJobs = cmp.Or(r.count(fields.get("scriptJobs")), limits.ScriptJobs)
}

// count reads a number of at least 1.
func (r *reader) count(node *yaml.Node) int {
	count := r.number(node)
	if node != nil && count < 1 {
		r.fail(node, "found %s; use a number of at least 1", describe(node))
	}
	return max(count, 0)
}

// maxSize keeps every offset within 32 bits.
const maxSize = 1 << 30

// size reads a number of bytes, KiB or MiB.
func (r *reader) size(node *yaml.Node) int {
	if node == nil {
		return 0
	}
	text := strings.ToLower(r.text(node))
	digits := strings.TrimRight(text, "kmib ")
	unit := map[string]int{"": 1, "kib": 1 << 10, "mib": 1 << 20}[strings.TrimSpace(text[len(digits):])]
	count, err := strconv.Atoi(digits)
	if err != nil || count <= 0 || unit == 0 || count > maxSize/unit {
		r.fail(node, "found %s; use a size of at most 1024MiB, such as 16MiB, 512KiB or 4096", describe(node))
		return 0
	}
	return count * unit
}
