package load

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/packs"
	"kelpie/rules/peer/byor"
)

// ruleWords are keys that a rule, test or configuration file has, and a file of
// keys or tokens does not.
var ruleWords = []string{
	"rule", "rules", "language", "severity", "message", "judge", "task", "valid", "invalid",
	"ruleDirs", "extends", "packs", "exclude", "limits", "checks", "conventions",
}

// redact keeps problems from quoting a stranger's file. Through a link, a
// rule folder or an extends, a repository can point at any file of the user's,
// and what is said of it ends up in transcripts and CI logs.
func (l *level) redact(problems []rules.Problem) {
	verdicts := map[string]bool{}
	for i, problem := range problems {
		file := problem.Place.File
		if _, known := verdicts[file]; !known {
			verdicts[file] = l.quotable(file)
		}
		if !verdicts[file] {
			problems[i] = rules.Problem{
				Place:   rules.Place{File: file},
				Message: "not loaded: it is no rule or configuration file; move it, or stop pointing at it",
			}
		}
	}
}

func (l *level) quotable(file string) bool {
	isOurs := func(name string) bool { return name != ".git" && IsMarker(name) }
	isSettingsOf := func(top string) bool {
		return fspath.Within(top, file) && fspath.Real(file) == file &&
			slices.ContainsFunc(strings.Split(fspath.Relative(top, file), "/"), isOurs)
	}
	isUsers := fspath.WithinAny([]string{fspath.ConfigHome(), byor.Home(), l.Fetched}, file) ||
		filepath.Base(file) == ".bully-ignore"
	if packs.IsBuiltin(file) || isUsers || isSettingsOf(l.Top) || isSettingsOf(l.tree.Main) {
		return true
	}
	text, err := l.ReadSource(file)
	return err != nil || slices.ContainsFunc(ruleWords, func(word string) bool {
		return bytes.Contains(text, []byte(word+":")) || bytes.Contains(text, []byte(`"`+word+`":`))
	})
}
