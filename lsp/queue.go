package lsp

import (
	"context"
	"os"
	"sync"
	"time"
)

// A reason is why a path waits in a queue. Several may hold at once.
type reason int

const (
	changed  reason = 1 << iota // on disk, perhaps to the text that was last checked
	outdated                    // it was opened, or something else changed that may matter to it
	saved                       // by the person
)

// A queue gathers paths, and works on those that are due, one job at a time.
type queue struct {
	single bool // a job is one path

	mutex   sync.Mutex
	waiting map[string]entry
	job     map[string]reason // nil between jobs
	stop    context.CancelFunc
	// echoes counts how many jobs in a row saw a file change under them. A program that writes
	// what it checks would otherwise run for ever, so each such job doubles the file's wait.
	echoes map[string]int
	moved  chan struct{} // closed, and replaced, when a path comes or a job ends
}

type entry struct {
	why reason
	due time.Time
}

func newQueue(single bool) *queue {
	return &queue{single: single, waiting: map[string]entry{}, echoes: map[string]int{}, moved: make(chan struct{})}
}

func (q *queue) add(path string, why reason, delay time.Duration) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	next := entry{why, time.Now().Add(delay)}
	if held, ok := q.waiting[path]; ok && held.due.Before(next.due) {
		next.due = held.due
	}
	next.why |= q.waiting[path].why
	q.waiting[path] = next
	q.signal()
}

func (q *queue) signal() {
	close(q.moved)
	q.moved = make(chan struct{})
}

// interrupt ends the job that is at work on a path.
func (q *queue) interrupt(path string) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.job[path] != 0 {
		q.stop()
	}
}

// wait returns once a path is neither waiting nor worked on.
func (q *queue) wait(ctx context.Context, path string) error {
	for {
		q.mutex.Lock()
		busy, moved := q.waiting[path].why|q.job[path] != 0, q.moved
		q.mutex.Unlock()
		if !busy {
			return nil
		}
		select {
		case <-moved:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// run does one job after another, until ctx ends.
func (q *queue) run(ctx context.Context, work func(context.Context, map[string]reason)) {
	for ctx.Err() == nil {
		working, stop := context.WithCancel(ctx)
		job, next, moved := q.take(stop)
		if len(job) > 0 {
			before := stamps(job)
			work(working, job)
			q.finish(before, stamps(job))
		} else {
			select {
			case <-next:
			case <-moved:
			case <-ctx.Done():
			}
		}
		stop()
	}
}

// take returns the paths that are due or, without any, what to wait for.
func (q *queue) take(stop context.CancelFunc) (job map[string]reason, next <-chan time.Time, moved <-chan struct{}) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	job = map[string]reason{}
	var first string
	var soonest time.Time
	dueAt := func(path string, e entry) time.Time {
		if echoes := q.echoes[path]; echoes > 1 && e.why == changed {
			return e.due.Add(settle << min(echoes, 20))
		}
		return e.due
	}
	now := time.Now()
	for path, e := range q.waiting {
		due := dueAt(path, e)
		if first == "" || due.Before(soonest) {
			first, soonest = path, due
		}
		if !q.single && !due.After(now.Add(settle)) { // a burst is one job
			job[path] = e.why
		}
	}
	switch {
	case first == "":
		return nil, nil, q.moved
	case soonest.After(now):
		return nil, time.After(soonest.Sub(now)), q.moved
	}
	job[first] = q.waiting[first].why
	for path := range job {
		delete(q.waiting, path)
	}
	q.job, q.stop = job, stop
	return job, nil, nil
}

func (q *queue) finish(before, after map[string]stamp) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for path := range q.job {
		if q.echoes[path]++; before[path] == after[path] {
			delete(q.echoes, path)
		}
	}
	q.job = nil
	q.signal()
}

// restSince waits as long as a job has worked, so that a busy disk costs no more than half the time.
func restSince(ctx context.Context, began time.Time) {
	select {
	case <-time.After(time.Since(began)):
	case <-ctx.Done():
	}
}

// A stamp changes when a file does.
type stamp struct{ time, size int64 }

func stamps(job map[string]reason) map[string]stamp {
	taken := map[string]stamp{}
	for path := range job {
		if info, err := os.Stat(path); err == nil {
			taken[path] = stamp{info.ModTime().UnixNano(), info.Size()}
		}
	}
	return taken
}
