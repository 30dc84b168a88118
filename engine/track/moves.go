package track

import "kelpie/engine/state"

// A Text is a file that was deleted or made. Bytes is nil if only its version is known.
type Text struct {
	Path    string
	Version state.Version
	Bytes   []byte
}

// TextOf is for a file whose bytes are known.
func TextOf(path string, bytes []byte) Text { return Text{path, state.VersionOf(bytes), bytes} }

// maxOwners is how many deleted files may share a line before it says nothing
// of where a file came from. It keeps the search linear.
const maxOwners = 16

// Moves returns, for each made file that is one of the gone files under a new
// name, the old name. As for git, half of the lines must be the same. git itself
// cannot tell this of a file that it does not track.
func Moves(gone, made []Text) map[string]string {
	moves, taken := map[string]string{}, make([]bool, len(gone))
	if len(gone) == 0 {
		return moves
	}
	same := map[state.Version][]int{}
	for i, file := range gone {
		same[file.Version] = append(same[file.Version], i)
	}
	for _, file := range made {
		if rest := same[file.Version]; len(rest) > 0 {
			moves[file.Path], taken[rest[0]], same[file.Version] = gone[rest[0]].Path, true, rest[1:]
		}
	}
	owners, sizes := map[string][]int{}, make([]int, len(gone))
	for i, file := range gone {
		if taken[i] {
			continue
		}
		for line := range linesOf(file.Bytes) {
			owners[line] = append(owners[line], i)
			sizes[i]++
		}
	}
	for _, file := range made {
		if moves[file.Path] != "" {
			continue
		}
		lines := linesOf(file.Bytes)
		if best, shared := likeliest(lines, owners, taken); shared > 0 && 2*shared >= max(len(lines), sizes[best]) {
			moves[file.Path], taken[best] = gone[best].Path, true
		}
	}
	return moves
}

// likeliest returns the free file that has the most of lines, and how many.
func likeliest(lines lineSet, owners map[string][]int, taken []bool) (best, shared int) {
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
