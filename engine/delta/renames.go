package delta

import (
	"slices"

	"github.com/zeebo/xxh3"

	"kelpie/engine/source"
)

// Rejoin makes one change of each deleted file and the new one that stands in for
// it: the one that has its path, or else most of its lines. Agents often move or
// rewrite a file in several calls, and git cannot follow one that it does not track.
func Rejoin(changes []source.Change) []source.Change {
	free := map[string]*source.File{}
	for _, change := range changes {
		if change.After == nil {
			free[change.Path()] = change.Before
		}
	}
	if len(free) == 0 {
		return changes
	}
	changes = slices.Clone(changes)
	var gone, made []*source.File
	for i, change := range changes {
		if change.Before == nil {
			changes[i].Before = free[change.Path()]
			delete(free, change.Path())
		}
	}
	for _, change := range changes {
		if change.Before == nil {
			made = append(made, change.After)
		} else if change.After == nil && free[change.Path()] != nil {
			gone = append(gone, change.Before)
		}
	}
	renames := Renames(gone, made)
	for i, change := range changes {
		if from := renames[change.Path()]; from != "" {
			changes[i].Before = free[from]
			delete(free, from)
		}
	}
	return slices.DeleteFunc(changes, func(change source.Change) bool {
		return change.After == nil && free[change.Path()] == nil
	})
}

// maxOwners is how many deleted files may share a line before it says nothing
// of where a file came from. It keeps the search linear.
const maxOwners = 16

// Renames returns, for each made file that is one of the gone files under a new
// name, the old name. As for git, half of the lines must be the same.
func Renames(gone, made []*source.File) map[string]string {
	renames, taken := map[string]string{}, make([]bool, len(gone))
	if len(gone) == 0 || len(made) == 0 {
		return renames
	}
	same := map[xxh3.Uint128][]int{}
	for i, file := range gone {
		content := xxh3.Hash128(file.Text)
		same[content] = append(same[content], i)
	}
	for _, file := range made {
		content := xxh3.Hash128(file.Text)
		if rest := same[content]; len(rest) > 0 {
			renames[file.Path], taken[rest[0]], same[content] = gone[rest[0]].Path, true, rest[1:]
		}
	}
	owners, sizes := map[string][]int{}, make([]int, len(gone))
	for i, file := range gone {
		if taken[i] {
			continue
		}
		for line := range source.LinesOf(file.Text) {
			owners[line] = append(owners[line], i)
			sizes[i]++
		}
	}
	for _, file := range made {
		if renames[file.Path] != "" {
			continue
		}
		lines := source.LinesOf(file.Text)
		if best, shared := likeliest(lines, owners, taken); shared > 0 && 2*shared >= max(len(lines), sizes[best]) {
			renames[file.Path], taken[best] = gone[best].Path, true
		}
	}
	return renames
}

// likeliest returns the free file that has the most of lines, and how many.
func likeliest(lines source.LineSet, owners map[string][]int, taken []bool) (best, shared int) {
	votes, common := map[int]int{}, 0
	for line := range lines {
		if len(owners[line]) > maxOwners {
			common++
			continue
		}
		for _, owner := range owners[line] {
			votes[owner]++
		}
	}
	for owner, count := range votes {
		if count += common; !taken[owner] && (count > shared || count == shared && owner < best) {
			best, shared = owner, count
		}
	}
	return best, shared
}
