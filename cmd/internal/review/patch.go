package review

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"kelpie/cmd/internal/instructions"
	"kelpie/cmd/internal/manage"
	"kelpie/engine/finding"
	"kelpie/engine/inventory"
	"kelpie/engine/walk"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Patch takes what is stale out of the project at top. It changes no file itself.
type Patch struct {
	*inventory.Stale
	top   string
	edits manage.Edits
}

// NewPatch keeps any rule that has fired, since somebody's branch has files for it.
func NewPatch(ctx context.Context, stale *inventory.Stale, top string, usage *Usage) *Patch {
	p := &Patch{Stale: stale, top: top, edits: maps.Clone(stale.Texts)}
	filter, idle := walk.NewFilter(ctx), stale.Rules
	p.Rules = nil
	for _, rule := range slices.Backward(idle) {
		if usage.Rules[rule.ID].Fired == 0 && p.retire(rule.Idle, filter) {
			p.Rules = slices.Insert(p.Rules, 0, rule)
		}
	}
	p.recompile(ctx)
	return p
}

// retire leaves a rule that the repository does not hold itself, such as one that it links to or fetches.
func (p *Patch) retire(idle inventory.Idle, filter *walk.Filter) bool {
	edits := maps.Clone(p.edits)
	if err := edits.Remove(idle.Project.Set, idle.Rule); err != nil {
		p.Notices = append(p.Notices, finding.Notice{Cause: rules.Dubious, RuleID: idle.ID, Message: err.Error()})
		return false
	}
	for path := range edits {
		_, known := p.edits[path]
		isOurs := func() bool {
			return fspath.Within(p.top, path) && fspath.Real(path) == path &&
				fspath.Repository(path) == idle.Project.Repo && !filter.Ignores(p.top, path)
		}
		if !known && !isOurs() {
			return false
		}
	}
	p.edits = edits
	return true
}

// recompile takes the retired rules out of the instruction files, or `compile --check` would fail on the patch.
func (p *Patch) recompile(ctx context.Context) {
	for _, project := range p.Projects {
		set := *project.Set
		set.Rules = slices.DeleteFunc(slices.Clone(set.Rules), func(rule *rules.Rule) bool {
			return slices.ContainsFunc(p.Rules, func(stale inventory.StaleRule) bool {
				return stale.Origin.Place == rule.Origin.Place
			})
		})
		if len(set.Rules) == len(project.Rules) {
			continue
		}
		files, _ := instructions.CompileSet(ctx, &set) // then it fails without the patch too
		for _, file := range files {
			if file.HasBlock && !file.Current {
				p.edits[file.Path] = []byte(file.Text)
			}
		}
	}
}

// Text is a commit's message, a line of three dashes, and a diff for `git apply` at the top. It is empty if nothing
// is stale.
func (p *Patch) Text() (string, error) {
	if len(p.edits) == 0 {
		return "", nil
	}
	var text strings.Builder
	text.WriteString(p.evidence() + "---\n")
	for _, path := range slices.Sorted(maps.Keys(p.edits)) {
		old, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		from, to := headerName("a/"+fspath.Relative(p.top, path)), "/dev/null"
		if p.edits[path] != nil {
			to = headerName("b/" + fspath.Relative(p.top, path))
		}
		text.WriteString(udiff.Unified(from, to, string(old), string(p.edits[path])))
	}
	return text.String(), nil
}

// headerName spells a name as git does in a diff.
func headerName(name string) string {
	var quoted strings.Builder
	for _, char := range []byte(name) {
		if char < ' ' || char == '"' || char == '\\' || char == 0x7f {
			fmt.Fprintf(&quoted, `\%03o`, char)
		} else {
			quoted.WriteByte(char)
		}
	}
	if quoted.Len() > len(name) || strings.Contains(name, " ") {
		return `"` + quoted.String() + `"`
	}
	return name
}
