package external

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// Trial shows a script or the judge each case as a new file. The file
// is only ever written in a copy of the project.
func (u *Runner) Trial(project Project, rule *rules.Rule) func(context.Context, rules.Case) finding.Result {
	return func(ctx context.Context, example rules.Case) finding.Result {
		path := filepath.Join(rule.Origin.Root, example.File)
		if example.File == "" {
			path = filepath.Join(rule.Origin.Root, caseName(rule))
		}
		if !fspath.Within(project.Top, path) {
			outside := finding.Notice{Place: example.Place, Message: fmt.Sprintf("the file %q is outside the project", example.File)}
			return finding.Result{Notices: []finding.Notice{outside}}
		}
		r := &Round{
			Judge: true, runner: u, trial: true,
			changes: map[string]source.Change{path: {After: source.New(path, []byte(strings.TrimSuffix(example.Value, "\n")+"\n"))}},
			duties:  []*duty{{rule, project, []string{path}}},
		}
		return r.Run(ctx).Result
	}
}

// caseName makes up a name that fits the rule's first glob and language.
func caseName(rule *rules.Rule) string {
	name := "case"
	if len(rule.Files) > 0 && !strings.ContainsAny(rule.Files[0].Pattern, `[{?\`) {
		name = strings.NewReplacer("**/", "", "**", name, "*", name).Replace(rule.Files[0].Pattern)
	}
	if len(rule.Languages) > 0 && filepath.Ext(name) == "" {
		if language, err := syntax.Named(rule.Languages[0].Value); err == nil {
			name += language.Extension()
		}
	}
	return name
}
