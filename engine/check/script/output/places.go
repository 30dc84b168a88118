package output

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"kelpie/rules/fspath"
)

// maxName is the longest path that is looked for in output.
const maxName = 1024

// Places finds the files that output names.
type Places struct {
	dir, top string
	only     string              // the file that the process was run for, if just one
	given    map[string][]string // all of them, by base name
	found    map[string]string
}

// NewPlaces is for a process that ran in dir, on some files of the project at top.
func NewPlaces(dir, top string, files []string) *Places {
	at := &Places{dir: dir, top: top, given: map[string][]string{}, found: map[string]string{}}
	for _, path := range files {
		at.given[filepath.Base(path)] = append(at.given[filepath.Base(path)], path)
	}
	if len(files) == 1 {
		at.only = files[0]
	}
	return at
}

// Alias makes a name, such as "-" for standard input, stand for a file, which need not exist.
func (p *Places) Alias(name, path string) { p.found[name] = path }

// find returns the absolute path of the project's file that name stands for, or "".
func (p *Places) find(name string) string {
	if name == "" || len(name) > maxName {
		return ""
	}
	path, known := p.found[name]
	if !known {
		path = p.search(filepath.Clean(name))
		p.found[name] = path
	}
	return path
}

func (p *Places) search(name string) (path string) {
	if path = name; !filepath.IsAbs(name) {
		path = filepath.Join(p.dir, name)
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if path = fspath.Real(path); fspath.Within(p.top, path) {
			return path
		}
	}
	// A tool that works from a subfolder gives only the end of a path.
	path = ""
	for _, candidate := range p.given[filepath.Base(name)] {
		if candidate == name || strings.HasSuffix(candidate, string(filepath.Separator)+name) {
			if path != "" {
				return ""
			}
			path = candidate
		}
	}
	return path
}

// place gives a report the file that name stands for. A report on a file that
// is not the project's keeps its place in its words.
func (p *Places) place(report Report, name string) Report {
	if name == "" {
		report.Path = p.only
	} else if report.Path = p.find(name); report.Path == "" {
		message := name + ":" + strconv.Itoa(report.Line) + ": " + report.Message
		return Report{Message: message, Severity: report.Severity}
	}
	return report
}
