package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/zeebo/xxh3"
	"go.lsp.dev/protocol"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

const (
	// A change to one file can mend what a program found in another. While no more than
	// maxRevisited files have such findings, they are checked again once things have rested.
	maxRevisited = 100
	revisitAfter = time.Second
)

// A run is what the rules that start programs said of one saved file.
type run struct {
	finding.Result
	view   *view
	digest uint64 // of the text, or 0 if there was none
	report report // for the file when it is closed
}

func digestOf(file *source.File) uint64 {
	if file == nil {
		return 0
	}
	return xxh3.Hash(file.Text)
}

// enqueue has the programs look at a file or folder again. The caller holds the mutex.
func (s *server) enqueue(path string, why reason, delay time.Duration) {
	if s.openAt(path) != nil {
		s.openQueue.add(path, why, delay)
	} else if s.following {
		s.closedQueue.add(path, why, delay)
	}
}

// runOnOpen runs the programs on one file, which has a job to itself so that nothing else delays it.
func (s *server) runOnOpen(ctx context.Context, job map[string]reason) {
	for path, why := range job {
		s.mutex.Lock()
		view, last, open := s.view, s.runs[path], s.openAt(path)
		if open == nil {
			s.enqueue(path, why, 0)
		}
		s.mutex.Unlock()
		if open == nil || s.client.Restricted {
			continue
		}
		file := readOrNil(path)
		if why == changed && last != nil && last.view == view && last.digest == digestOf(file) {
			continue
		}
		if view.ignores(path) || !view.covers(path, check.Program) {
			if last != nil {
				s.record(ctx, path, nil)
			}
			continue
		}
		s.setRunning(ctx, open, true)
		var said finding.Result
		if fspath.Exists(path) {
			said = view.runPrograms(ctx, []string{path}, why&saved != 0)
		}
		if ctx.Err() == nil {
			s.announce(view, said.Notices)
			s.record(ctx, path, s.newRun(view, path, file, said))
		}
		s.setRunning(s.ctx, open, false)
		if why&saved != 0 || why&changed != 0 && value(last).digest != digestOf(file) {
			s.revisit(job)
		}
	}
}

func (s *server) setRunning(ctx context.Context, open []*snapshot, running bool) {
	for _, snap := range open {
		s.mutex.Lock()
		snap.running = running
		s.mutex.Unlock()
		s.reportStatus(ctx, snap.document)
	}
}

// newRun shows on the file, as a whole, whatever a program said of no file or of another.
func (s *server) newRun(view *view, path string, file *source.File, said finding.Result) *run {
	next := &run{Result: said, view: view, digest: digestOf(file)}
	own := slices.IndexFunc(said.Findings, func(found finding.Finding) bool { return found.Path() == path })
	if own >= 0 {
		file = said.Findings[own].File // as the program left it
	} else if file == nil {
		file = source.New(path, nil)
	}
	for i := range next.Findings {
		if found := &next.Findings[i]; found.Path() != path {
			found.Message = strayMessage(view, found)
			found.File, found.Unplaced, found.Span, found.Fixes, found.Labels = file, true, source.Span{}, nil, nil
		}
	}
	next.report = s.reportOn(view, file, next.Findings, nil)
	return next
}

func strayMessage(view *view, found *finding.Finding) string {
	if found.File == nil {
		return found.Message
	}
	return finding.Where(found, view.home()) + ": " + found.Message
}

// record keeps a file's run, or forgets it if that is nil, and shows it wherever the file is open.
func (s *server) record(ctx context.Context, path string, next *run) {
	s.mutex.Lock()
	open := s.openAt(path)
	if s.runs[path] = next; next == nil || open == nil && (!s.following || len(next.Findings) == 0) {
		delete(s.runs, path)
	}
	s.mutex.Unlock()
	for _, snap := range open {
		s.amend(ctx, snap.document, func(state *state) { state.ran = next })
	}
	if open == nil {
		s.publishClosed()
	}
}

// runOnClosed runs the programs once for all the files at and below some paths that are not open.
func (s *server) runOnClosed(ctx context.Context, job map[string]reason) {
	if s.client.Restricted {
		return
	}
	view, files := s.currentView(), map[string]bool{}
	for _, path := range view.filesAt(ctx, slices.Collect(maps.Keys(job))) {
		s.mutex.Lock()
		open := s.openAt(path) != nil
		s.mutex.Unlock()
		if open {
			s.openQueue.add(path, job[path]|changed, 0)
		} else if view.covers(path, check.Program) {
			files[path] = true
		}
	}
	var said finding.Result
	if len(files) > 0 {
		said = view.runPrograms(ctx, slices.Sorted(maps.Keys(files)), false)
	}
	if ctx.Err() != nil {
		return
	}
	byPath, runs := map[string][]finding.Finding{}, map[string]*run{}
	for _, found := range said.Findings {
		if files[found.Path()] {
			byPath[found.Path()] = append(byPath[found.Path()], found)
		} else {
			said.Notify(finding.Notice{Cause: rules.Failed, RuleID: found.Rule.ID, Message: strayMessage(view, &found)})
		}
	}
	for path, findings := range byPath {
		runs[path] = s.newRun(view, path, findings[0].File, finding.Result{Findings: findings})
	}
	s.mutex.Lock()
	// What is open by now has a run of its own, or will.
	gone := false
	maps.DeleteFunc(s.runs, func(path string, _ *run) bool {
		replaced := isAtAny(path, job) && s.openAt(path) == nil
		gone = gone || replaced
		return replaced
	})
	maps.DeleteFunc(runs, func(path string, _ *run) bool { return s.openAt(path) != nil })
	maps.Copy(s.runs, runs)
	if len(files) > 0 {
		view.programNotices = said.Notices
	}
	s.mutex.Unlock()
	if len(files) == 0 && !gone {
		return
	}
	s.watchFoldersOf(slices.Collect(maps.Keys(runs)))
	s.announce(view, said.Notices)
	s.publishClosed()
	s.refresh(ctx)
	if slices.Contains(slices.Collect(maps.Values(job)), changed) {
		s.revisit(job)
	}
}

// isAtAny reports whether a path, or a folder above it, is in a job.
func isAtAny(path string, job map[string]reason) bool {
	for job[path] == 0 && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return job[path] != 0
}

// revisit queues the other files in which programs found something.
func (s *server) revisit(done map[string]reason) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var others []string
	for path, last := range s.runs {
		if len(last.Findings) > 0 && !isAtAny(path, done) {
			others = append(others, path)
		}
	}
	for _, path := range others {
		if len(others) <= maxRevisited || s.openAt(path) != nil {
			s.enqueue(path, outdated, revisitAfter)
		}
	}
}

// judge asks a model about the prose rules, which costs enough to need asking for.
func (s *server) judge(snap *snapshot, token protocol.ProgressToken) task {
	if s.client.Restricted {
		return refuse("prose rules are judged only in a workspace that you trust")
	}
	return func(ctx context.Context) (any, error) {
		progress := s.beginProgress(ctx, token, true, "Judging prose rules")
		defer progress.end()
		said := snap.view.askModel(ctx, snap.text())
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		s.amend(ctx, snap.document, func(next *state) { next.judged = said.Findings })
		// The user asked just now, so even old news is an answer.
		if len(said.Notices) > 0 {
			s.tell(protocol.MessageTypeWarning, finding.Announce(said.Notices, snap.view.home()))
		} else {
			count := finding.Plural(len(said.Findings), "finding")
			s.tell(protocol.MessageTypeInfo, "kelpie: the prose rules have "+count+" in this file")
		}
		return nil, nil
	}
}
