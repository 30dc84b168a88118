package ruletest

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"gopkg.in/yaml.v3"

	"kelpie/engine/disk"
	"kelpie/engine/finding"
	"kelpie/engine/fix"
	"kelpie/rules"
)

// snapshots are by the code of the case. The format is ast-grep's, so either
// tool can check what the other wrote.
type snapshots map[string]snapshot

type snapshotDocument struct {
	ID        string    `yaml:"id"`
	Snapshots snapshots `yaml:"snapshots"`
}

// A snapshot records the first finding of a case.
type snapshot struct {
	Fixed  *string `yaml:"fixed,omitempty"`
	Labels []label `yaml:"labels"`
}

type label struct {
	Source  string `yaml:"source"`
	Message string `yaml:"message,omitempty"`
	Style   string `yaml:"style"`
	Start   int    `yaml:"start"`
	End     int    `yaml:"end"`
}

func snapshotOf(found *finding.Finding) (shot snapshot) {
	if len(found.Fixes) > 0 {
		shot.Fixed = new(string(fix.Apply(found.File, found.Fixes[:1]).Text))
	}
	for _, marked := range found.Labels {
		style := "secondary"
		if marked.Primary {
			style = "primary"
		}
		shot.Labels = append(shot.Labels, label{string(found.File.Slice(marked.Span)), marked.Message, style, marked.Span.Start, marked.Span.End})
	}
	return shot
}

// SnapshotFile is where a folder of snapshots keeps those of a rule.
func SnapshotFile(folder, id string) string {
	return filepath.Join(folder, strings.NewReplacer("/", "_", `\`, "_").Replace(id)+"-snapshot.yml")
}

// compare holds the cases to their stored snapshots, or stores them. A rule
// with no snapshot file has not asked for snapshots.
func (t *trial) compare(path string, cases []rules.Case, actual snapshots) {
	var stored snapshotDocument
	text, err := rules.ReadFile(path, t.project.Settings.Limits.SourceFile, "limits.sourceFile")
	if err == nil {
		err = yaml.Unmarshal(text, &stored)
	}
	if !t.options.UpdateSnapshots && err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			t.faults.Notify(finding.Notice{Place: rules.Place{File: path}, Message: fmt.Sprintf("not loaded: %v; run `kelpie test --update-all`", err)})
		}
		return
	}
	for _, example := range cases {
		old, known := stored.Snapshots[example.Value]
		want, got := rules.ToYAML(old), rules.ToYAML(actual[example.Value])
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
		if err := disk.Write(path, rules.ToYAML(snapshotDocument{t.Rule.ID, actual})); err != nil {
			t.faults.Notify(finding.Notice{Message: err.Error()})
		}
	} else {
		t.Updated = 0
	}
}
