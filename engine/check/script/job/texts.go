package job

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"kelpie/engine/source"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

const maxLoneFile = 1 << 20

// Texts stand in for some of the project's files. The zero value is the project as it lies on disk.
type Texts struct {
	Of map[string][]byte // nil for a file that is not there
	// Admit may refuse to run in a copy, whose scripts may be other versions.
	Admit func(top string) error
}

// Run does the jobs of one rule, and gives the outcome of each.
func Run(ctx context.Context, jobs []Job, texts Texts) []Outcome {
	var shared *replica
	copied := sync.OnceValues(func() (_ *replica, err error) {
		if shared, err = newReplica(ctx, jobs, texts.Of); err != nil {
			return nil, fmt.Errorf("it has to run in a copy of the project, but %w", err)
		} else if texts.Admit != nil {
			err = texts.Admit(shared.to)
		}
		return shared, err
	})
	defer func() { shared.remove() }()

	outcomes := make([]Outcome, len(jobs))
	var group sync.WaitGroup
	for i, j := range jobs {
		run := func() {
			defer func() {
				if cause := recover(); cause != nil {
					outcomes[i].Err = fmt.Errorf("internal error: %v", cause)
				}
			}()
			outcomes[i] = j.runOn(ctx, texts.Of, copied)
			outcomes[i].Err = j.locate(outcomes[i].Err)
		}
		if j.call.Writes { // one build may read what another wrote, so their order must not vary
			run()
		} else {
			group.Go(run)
		}
	}
	group.Wait()
	return outcomes
}

func (j Job) runOn(ctx context.Context, texts map[string][]byte, copied func() (*replica, error)) Outcome {
	switch bearing := j.withLoneFile(j.bearing(texts)); {
	case len(j.Files) == 0:
		return Outcome{}
	case !j.call.Writes && len(bearing) == 0:
		return j.run(ctx)
	case !j.call.Writes && j.canHandOver(bearing):
		return j.handOver(ctx, bearing)
	}
	var err error
	if j.copy, err = copied(); err == nil {
		err = os.MkdirAll(j.copy.inside(j.Dir), 0o700)
	}
	if err != nil {
		return Outcome{Err: err}
	}
	j.Env = slices.Concat(j.Env, j.copy.env(j))
	outcome := j.run(ctx)
	outcome.Partial = j.copy.lacks.Load() && !j.named
	return outcome
}

// bearing returns the texts that the job could read.
func (j Job) bearing(texts map[string][]byte) map[string][]byte {
	texts = maps.Clone(texts)
	maps.DeleteFunc(texts, func(path string, _ []byte) bool {
		if j.perFile() {
			return !slices.Contains(j.Files, path)
		}
		return !fspath.Within(j.Layout.Top, path) || j.named && !j.Linter.Files.Match(filepath.Base(path))
	})
	return texts
}

// withLoneFile adds the text on disk of a job's one file, for a linter that is quicker when handed it.
func (j Job) withLoneFile(texts map[string][]byte) map[string][]byte {
	if way := j.call.OtherText; way != nil && way.Quicker && len(texts) == 0 && len(j.Files) == 1 {
		// Of a file that it cannot read, the linter has its own to say.
		if text, err := bounded.ReadFile(j.Files[0], maxLoneFile, ""); err == nil && len(text) > 0 && utf8.Valid(text) {
			return map[string][]byte{j.Files[0]: text}
		}
	}
	return texts
}

func (j Job) canHandOver(texts map[string][]byte) bool {
	way := j.call.OtherText
	if way == nil || way.Most > 0 && len(texts) > way.Most || way.Stdin != nil && len(j.Files) > way.Most {
		return false
	}
	for path, text := range texts { // a tool must come upon the file by itself
		if text != nil && !fspath.Exists(path) && (way.Overlay == nil || !fspath.IsFolder(filepath.Dir(path))) {
			return false
		}
	}
	return true
}

// handOver runs a linter in the project itself, with its own cache, and has it read the texts.
func (j Job) handOver(ctx context.Context, texts map[string][]byte) Outcome {
	way := j.call.OtherText
	if j.Env = slices.Concat(j.Env, way.Env); way.Stdin != nil {
		outcomes := make([]Outcome, len(j.Files))
		for i, path := range j.Files {
			one := j
			one.Files = []string{path}
			if text, replaced := texts[path]; replaced {
				one.stdin, one.more = append([]byte{}, text...), fill(way.Stdin, "{file}", path)
				one.aliases = map[string]string{path: path}
			}
			outcomes[i] = one.run(ctx)
		}
		return Merge(outcomes)
	}
	folder, err := newScratch(j.Dir, j.Linter.Name, "texts")
	if err != nil {
		return Outcome{Err: err}
	}
	defer folder.remove()
	overlay := map[string]string{}
	j.aliases = map[string]string{}
	for i, path := range slices.Sorted(maps.Keys(texts)) {
		if overlay[path] = ""; texts[path] == nil && (way.Overlay != nil || !fspath.Exists(path)) {
			continue
		}
		overlay[path], j.aliases[path] = filepath.Join(folder.path, strconv.Itoa(i)+filepath.Ext(path)), path
		err = errors.Join(err, os.WriteFile(overlay[path], standIn(path, texts[path], way.Header), 0o600))
		j.more = append(j.more, fill(way.Shadow, "{file}", path, "{text}", overlay[path])...)
		if relative, err := filepath.Rel(j.Dir, path); err == nil {
			j.aliases[relative], j.aliases["."+string(filepath.Separator)+relative] = path, path
		}
	}
	if way.Overlay != nil {
		list := filepath.Join(folder.path, "overlay.json")
		data, unfit := json.Marshal(map[string]any{"Replace": overlay})
		err, j.more = errors.Join(err, unfit, os.WriteFile(list, data, 0o600)), fill(way.Overlay, "{overlay}", list)
	}
	if err != nil {
		return Outcome{Err: err}
	}
	return j.run(ctx)
}

// standIn never has the size of the real file, for which mypy's cache would take it.
func standIn(path string, text []byte, header string) []byte {
	if header != "" {
		text = []byte(strings.ReplaceAll(header, "{file}", path) + strings.TrimPrefix(string(text), source.BOM))
	}
	if info, err := os.Stat(path); err == nil && info.Size() == int64(len(text)) {
		return append(slices.Clip(text), '\n')
	}
	return text
}
