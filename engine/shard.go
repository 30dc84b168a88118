package engine

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Shard is one of Count parts of a run, from 1. The zero Shard is the whole.
type Shard struct{ Index, Count int }

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(first)
	count, badCount := strconv.Atoi(second)
	if badIndex != nil || badCount != nil || index < 1 || index > count {
		return Shard{}, fmt.Errorf("%q is no shard; write I/N with I from 1 to N, such as 2/4", text)
	}
	return Shard{index, count}, nil
}

// has reports whether a file is the shard's. That depends only on its path from
// the project's top, so machines agree without knowing of each other.
func (s Shard) has(project *rules.Set, path string) bool {
	return s.Count <= 1 || int(xxh3.HashString(fspath.Relative(project.Top, path))>>33)%s.Count == s.Index-1
}

// runs reports whether the shard has a rule look at a file. A script that reads
// more than the files it is given falls to one shard whole.
func (s Shard) runs(project *rules.Set, rule *rules.Rule, path string) bool {
	if script := rule.Script; script != nil && (script.Pass > rules.PassEach || script.ScansAlone) {
		path = rule.ID
	}
	return s.has(project, path)
}
