package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kelpie/engine/check/script/output"
	"kelpie/engine/source"
	"kelpie/rules/fspath"
	"kelpie/rules/linter"
)

const (
	provenHomes = 3 // the largest; a workspace may have hundreds
	// A linter's settings may leave out any one file, so the canary goes into several.
	canaryFiles = 8
	maxCanary   = 256 << 10 // bytes of such a file
)

// ErrNoFiles is the fault of a rule whose linter has nothing to check.
var ErrNoFiles = errors.New("no file of the project is one that it checks")

// Prove shows that a known linter works: it adds the linter's canary to some of
// the files, never on disk, and expects a complaint. It returns those files too.
func Prove(ctx context.Context, jobs []Job) (fired []string, _ error) {
	jobs = slices.Clone(jobs)
	slices.SortStableFunc(jobs, func(a, b Job) int { return cmp.Compare(len(b.Files), len(a.Files)) })
	var tried []string
	for _, j := range jobs[:min(len(jobs), provenHomes)] {
		sample := j.sample()
		for files := range slices.Chunk(sample, j.atOnce()) {
			outcome := j.withText(ctx, files, "\n"+j.Linter.Canary+"\n")
			if outcome.Err != nil {
				return nil, outcome.Err
			}
			before := len(fired)
			for _, file := range files {
				isCanary := func(report output.Report) bool {
					return report.Path == file.Path && report.Line >= file.LineCount() || !j.named && report.Line == 0
				}
				if tried = append(tried, file.Path); slices.ContainsFunc(outcome.Reports, isCanary) {
					fired = append(fired, file.Path)
				}
			}
			if len(fired) > before {
				break
			}
		}
	}
	if tried == nil {
		return nil, ErrNoFiles
	} else if fired == nil {
		return nil, fmt.Errorf("it checks nothing: it let `%s` pass in %s; see which files its settings take in",
			jobs[0].Linter.Canary, fspath.Relative(jobs[0].Layout.Top, tried[0]))
	}
	return fired, nil
}

// atOnce is how many files get the canary in one run.
func (j Job) atOnce() int {
	if j.call.OtherText != nil && j.call.OtherText.Stdin != nil {
		return 1
	}
	return canaryFiles
}

// sample spreads over the job's folders, and takes the files that a canary can be added to.
func (j Job) sample() (files []*source.File) {
	paths := slices.DeleteFunc(slices.Clone(j.Files), func(path string) bool {
		name := filepath.Base(path) // settings and notebooks are not to be broken
		return j.isSettings(name) || linter.Patterns{"*.json*", "*.ipynb"}.Match(name) ||
			j.Linter.Files != nil && !j.Linter.Files.Match(name)
	})
	inOneFolder := func(a, b string) bool { return filepath.Dir(a) == filepath.Dir(b) }
	firsts := slices.CompactFunc(slices.Clone(paths), inOneFolder)
	// The top folder of each part of the project comes first, as settings mostly choose among those.
	tops := slices.CompactFunc(slices.Clone(paths), func(a, b string) bool { return j.partOf(a) == j.partOf(b) })
	for _, from := range [][]string{tops, firsts, paths} {
		step := max(len(from)/canaryFiles, 1)
		for i := 0; i < len(from) && len(files) < canaryFiles; i += step {
			isTaken := func(file *source.File) bool { return file.Path == from[i] }
			if file, err := source.Read(from[i], maxCanary); err == nil && !slices.ContainsFunc(files, isTaken) {
				files = append(files, file)
			}
		}
	}
	return files
}

func (j Job) partOf(path string) string {
	part, _, _ := strings.Cut(fspath.Relative(j.Dir, filepath.Dir(path)), "/")
	return part
}

// withText runs the job for some files with more text at their ends, and leaves not even a cache in the project.
func (j Job) withText(ctx context.Context, files []*source.File, more string) Outcome {
	texts := map[string][]byte{}
	j.Files = nil
	for _, file := range files {
		j.Files, texts[file.Path] = append(j.Files, file.Path), append(slices.Clip(file.Text), more...)
	}
	if way := j.call.OtherText; way != nil && way.Shadow != nil {
		j.call.OtherText = nil
	}
	return Run(ctx, []Job{j}, Texts{Of: texts})[0]
}

// IsSlower reports whether an edit of a file would cost a linter more than limit, once its caches are warm.
func IsSlower(ctx context.Context, jobs []Job, path string, limit time.Duration) (took time.Duration, slower bool) {
	index := slices.IndexFunc(jobs, func(j Job) bool { return slices.Contains(j.Files, path) })
	file, err := source.Read(path, maxCanary)
	if index < 0 || err != nil {
		return 0, false
	}
	for _, edit := range []string{"\n", "\n\n"} {
		started := time.Now()
		jobs[index].withText(ctx, []*source.File{file}, edit)
		if took = time.Since(started); took <= limit {
			break
		}
	}
	return took, took > limit
}
