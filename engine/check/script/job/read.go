package job

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/check/script/output"
	"kelpie/engine/process"
	"kelpie/rules"
)

// read makes reports of a process's output, in the project's own paths. An error
// means that the tool broke, and is no fault of the code.
func (j Job) read(name string, ended process.Output, files []string) (reading output.Reading, err error) {
	inside := make([]string, len(files))
	for i, file := range files {
		inside[i] = j.copy.inside(file)
	}
	at := output.NewPlaces(j.copy.inside(j.Dir), j.copy.inside(j.Layout.Top), inside)
	for alias, path := range j.aliases {
		at.Alias(alias, path)
	}
	if j.Script.RawOutput {
		reading = output.Raw(ended, at)
	} else if reading, err = output.Read(j.formatted(ended), at); err != nil {
		err = fmt.Errorf("%s failed: %w", name, err)
	}
	if j.Linter != nil && ended.Code != 0 {
		if j.named && reading.Unread && matches(j.Linter.Empty, ended.Text()) || j.isOnlyEmpty(ended) {
			return output.Reading{}, nil
		} else if j.broke(ended, reading) {
			ended = process.Output{Code: ended.Code, Stdout: []byte(j.copy.outside(ended.Text()))}
			return output.Reading{}, ended.Failure(fmt.Sprintf("%s failed (exit status %d)", name, ended.Code))
		}
	}
	for i := range reading.Reports {
		report := &reading.Reports[i]
		report.Path, report.Message = j.copy.outside(report.Path), j.copy.outside(report.Message)
		if j.named {
			report.Message = j.Linter.CodePrefix + report.Message
		}
	}
	if reading.Rest = j.copy.outside(reading.Rest); j.named {
		reading = output.Reading{Reports: j.own(reading.Reports)}
	}
	j.grade(reading.Reports, ended.Code)
	return reading, err
}

// formatted leaves only a named linter's JSON, without what its settings or its launcher printed first.
func (j Job) formatted(ended process.Output) process.Output {
	if !j.named || j.Linter.Format != "json" {
		return ended
	}
	text := "\n" + string(ended.Stdout)
	start := len(text)
	for _, opening := range []string{"\n[\n", "\n[\r", "\n[{", "\n[]", "\n{"} {
		if at := strings.Index(text[:start], opening); at >= 0 {
			start = at
		}
	}
	return process.Output{Code: ended.Code, Stdout: []byte(text[start:])}
}

// isOnlyEmpty reports whether a named linter's one line of output says that it had nothing to check.
func (j Job) isOnlyEmpty(ended process.Output) bool {
	text := ended.Text()
	return j.named && !strings.Contains(text, "\n") && matches(j.Linter.Empty, text)
}

// broke judges a known linter that failed.
func (j Job) broke(ended process.Output, reading output.Reading) bool {
	isPlaced := func(report output.Report) bool { return report.Path != "" }
	unread := reading.Unread || !slices.ContainsFunc(reading.Reports, isPlaced)
	switch {
	case matches(j.Linter.Broken, ended.Text()):
		return true
	case j.Script.FindingCodes != nil: // the rule's author has said
		return false
	}
	return !slices.Contains(j.Linter.FindingCodes, ended.Code) || unread && (j.named || ended.Code != 1)
}

// own drops a named linter's noise, its repeats, and what it says of files that another of its homes answers for.
func (j Job) own(reports []output.Report) []output.Report {
	seen := map[output.Report]bool{}
	return slices.DeleteFunc(reports, func(report output.Report) bool {
		if seen[report] || matches(j.Linter.Noise, report.Message) {
			return true
		}
		if seen[report] = true; len(j.siblings) < 2 || report.Path == "" {
			return false
		}
		home := j.Layout.Home(j.Linter, filepath.Dir(report.Path))
		return home != j.Dir && slices.Contains(j.siblings, home)
	})
}

// grade keeps a tool's own severities, unless it failed without an error: then what it said is what failed it.
func (j Job) grade(reports []output.Report, code int) {
	isError := func(report output.Report) bool { return report.Severity == rules.Error }
	if code != 0 && (j.Linter != nil && j.Linter.AllFail || !slices.ContainsFunc(reports, isError)) {
		for i := range reports {
			reports[i].Severity = rules.Error
		}
	}
}
