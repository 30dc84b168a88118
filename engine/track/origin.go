package track

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"kelpie/engine/git"
	"kelpie/engine/source"
)

const (
	maxStashes = 8
	maxMoves   = 100 // of HEAD, between two pictures
)

// arrivals says where, other than from the conversation, text may have come from.
type arrivals struct {
	sources []string // commits
	// committed gives, for each file in a commit that was made here since the
	// picture, the last such commit. It is empty where git may have brought it all.
	committed map[string]string
}

// findArrivals reads HEAD's log to tell commits made here from those brought in.
func (s *scan) findArrivals(ctx context.Context) error {
	found := &s.arrivals
	found.committed = map[string]string{}
	var sides []string
	for _, step := range s.steps(ctx) {
		if step.Resolves {
			sides = append(sides, step.Commit+"^2")
		} else if !step.Made {
			if found.sources == nil {
				found.sources = []string{step.Commit}
			}
			continue
		}
		deltas, err := s.repo.Between(ctx, step.from, step.Commit)
		if err != nil {
			return err
		}
		for _, delta := range deltas {
			own := step.Commit
			if _, pictured := s.old.Dirty[delta.Path]; step.Resolves && !pictured {
				own = ""
			}
			found.committed[delta.Path] = cmp.Or(found.committed[delta.Path], own)
		}
	}
	if found.sources = append(found.sources, sides...); !s.call.Imports {
		return nil
	}
	for _, revision := range s.call.Revisions {
		// Most words are no revision.
		if commit, _ := s.repo.Commit(ctx, revision); commit != "" && commit != s.picture.Head {
			found.sources = append(found.sources, commit)
		}
	}
	found.sources = append(found.sources, s.old.Head, "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD^")
	for _, stash := range s.old.Stashes {
		found.sources = append(found.sources, stash, stash+"^3") // the third parent holds untracked files
	}
	return nil
}

type step struct {
	from string
	git.Move
}

// steps returns how HEAD moved since the picture, newest first.
func (s *scan) steps(ctx context.Context) (steps []step) {
	if s.old.Head == s.picture.Head {
		return nil
	}
	moves := s.repo.Moves(ctx, "HEAD", maxMoves)
	if len(moves) == 0 {
		return []step{{s.old.Head, git.Move{Commit: s.picture.Head, Made: !s.call.Imports}}}
	}
	for i, move := range moves {
		if move.Commit == s.old.Head {
			break
		}
		from := s.old.Head
		if i+1 < len(moves) {
			from = moves[i+1].Commit
		}
		steps = append(steps, step{from, move})
	}
	return steps
}

// origin returns the text that the conversation's part of an edit started from,
// when git may have changed the file too. If git did it all, that is e.after.
func (s *scan) origin(e edit) content {
	found := s.arrivals
	if len(found.sources) == 0 || e.after.err != nil {
		return e.before
	}
	var own content // a pull that keeps the conversation's commit does not disown it
	if commit := found.committed[e.path]; commit != "" {
		own = s.committed(commit, e.path, e.after)
	}
	lines := source.LinesOf(e.after.text)
	best, others := e.before, []source.LineSet{source.LinesOf(e.before.text)}
	distance := lines.Distance(others[0])
	for i, commit := range found.sources {
		candidate := s.committed(commit, e.path, e.after)
		// Most sources lack most files; only HEAD's lacking one means that git deleted it.
		if candidate.err != nil || candidate.missing() && (i > 0 || !s.call.Imports) ||
			!own.missing() && candidate.version == own.version {
			continue
		}
		if candidate.version == e.after.version {
			return e.after
		}
		theirs := source.LinesOf(candidate.text)
		if others = append(others, theirs); !candidate.missing() && lines.Distance(theirs) < distance {
			best, distance = candidate, lines.Distance(theirs)
		}
	}
	if text, ok := merged(e.after.text, source.LinesOf(best.text), others); ok {
		return contentOf(text)
	}
	return best
}

// merged returns the lines of a text that come from one source or another, if
// those are more than the closest source has.
func merged(text []byte, closest source.LineSet, sources []source.LineSet) (kept []byte, combined bool) {
	for whole := range bytes.Lines(text) {
		line := string(bytes.TrimSpace(whole))
		if line == "" || isConflictMarker(line) || slices.ContainsFunc(sources, func(source source.LineSet) bool {
			return source[line] > 0
		}) {
			kept, combined = append(kept, whole...), combined || line != "" && closest[line] == 0
		}
	}
	return kept, combined
}

func isConflictMarker(line string) bool {
	return len(line) >= 7 && slices.Contains([]string{"<<<<<<<", "=======", ">>>>>>>", "|||||||"}, line[:7])
}
