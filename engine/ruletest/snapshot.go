package ruletest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"kelpie/engine/disk"
	"kelpie/engine/finding"
	"kelpie/engine/fix"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/yamltext"
)

// snapshots are by the code of the case. The format is ast-grep's, so either
// tool can check what the other wrote.
type snapshots map[yamltext.Exact]snapshot

type snapshotDocument struct {
	ID        string    `yaml:"id"`
	Snapshots snapshots `yaml:"snapshots"`
}

// A snapshot records the first finding of a case.
type snapshot struct {
	Fixed  *yamltext.Exact `yaml:"fixed,omitempty"`
	Labels []label         `yaml:"labels"`
}

type label struct {
	Source  yamltext.Exact `yaml:"source"`
	Message string         `yaml:"message,omitempty"`
	Style   string         `yaml:"style"`
	Start   int            `yaml:"start"`
	End     int            `yaml:"end"`
}

func snapshotOf(found *finding.Finding) (shot snapshot) {
	if len(found.Fixes) > 0 {
		first := found.Fixes[0]
		// ast-grep's snapshots leave out what expandStart and expandEnd take in.
		first.Span.Start, first.Span.End = max(first.Span.Start, found.Span.Start), min(first.Span.End, found.Span.End)
		shot.Fixed = new(yamltext.Exact(fix.Apply(found.File, []finding.Fix{first}).Text))
	}
	for _, marked := range found.Labels {
		style := "secondary"
		if marked.Primary {
			style = "primary"
		}
		code := yamltext.Exact(found.File.Slice(marked.Span))
		shot.Labels = append(shot.Labels, label{code, marked.Message, style, marked.Span.Start, marked.Span.End})
	}
	return shot
}

// SnapshotFile is where a folder of snapshots keeps those of a rule.
func SnapshotFile(folder, id string) string {
	return filepath.Join(folder, strings.NewReplacer("/", "_", `\`, "_").Replace(id)+"-snapshot.yml")
}

func readSnapshots(path string, limit int) (snapshots, error) {
	text, err := bounded.ReadFile(path, limit, "limits.sourceFile")
	if err != nil {
		return nil, err
	}
	var stored snapshotDocument
	roots, err := yamltext.Parse(text)
	if err == nil && len(roots) > 0 {
		err = roots[0].Decode(&stored)
	}
	return stored.Snapshots, err
}

// compare holds the cases to their stored snapshots, or stores them. A rule
// with no snapshot file has not asked for snapshots.
func (t *trial) compare(path string, cases []rules.Case, actual snapshots) {
	stored, err := readSnapshots(path, t.project.Settings.Limits.SourceFile)
	if !t.options.UpdateSnapshots && err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			message := fmt.Sprintf("not loaded: %v; run `kelpie test --update-all`", err)
			t.faults.Notify(finding.Notice{Place: rules.Place{File: path}, Message: message})
		}
		return
	}
	for _, example := range cases {
		code := yamltext.Exact(example.Value)
		old, known := stored[code]
		want, got := yamltext.Encode(old), yamltext.Encode(actual[code])
		switch {
		case known && bytes.Equal(want, got):
		case t.options.UpdateSnapshots:
			t.Updated++
		case !known:
			t.fail(example, "the case has no snapshot; record one with --update-all")
		default:
			t.fail(example, "the finding differs from its snapshot; if it is right, accept it with --update-all\n"+
				udiff.Unified("snapshot", "now", string(want), string(got)))
		}
	}
	if t.Updated > 0 && len(t.Failures) == 0 {
		if err = t.rootFor(path).Write(path, yamltext.Encode(snapshotDocument{t.Rule.ID, actual})); err == nil {
			return
		}
		t.faults.Notify(finding.Failure(err.Error()))
	}
	t.Updated = 0
}

// rootFor lets only the person's rules and packs keep snapshots outside the project.
func (t *trial) rootFor(path string) disk.Root {
	origin := t.Rule.Origin
	root := disk.RootOf(cmp.Or(origin.Root, t.project.Root))
	if origin.Scope == rules.ScopeGlobal || origin.Scope == rules.ScopePack {
		return root.For(path)
	}
	return root
}
