package engine

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"kelpie/engine/check"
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
func (s Shard) has(project *check.Project, path string) bool {
	return s.Count <= 1 || int(xxh3.HashString(fspath.Relative(project.Top, path))>>33)%s.Count == s.Index-1
}
