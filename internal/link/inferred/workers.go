package inferred

import (
	"math"
	"slices"

	"holdup/internal/eventqueue"
	"holdup/internal/graph"
	"holdup/internal/model"
)

// workers follows which of a host's threads work, from one question to the next. A thread is looked at only if its state
// may have changed since the last, and then its spans in between are skipped.
type workers struct {
	reader *graph.Reader
	// changes has each thread by the time until which its state holds.
	changes eventqueue.Queue[*worker]
	host    crew
	crews   graph.Slots[model.ProcessID, crew]
}

type worker struct {
	thread  *model.Thread
	working bool
	// listed says whether its process's crew has it, and its host's.
	listed [2]bool
}

// crew is the threads of a process, or of a host.
type crew struct {
	// started has the threads that work, the latest last, among some that no longer do.
	started []*worker
	// stopped is the last thread to stop working, at stoppedAt.
	stopped   *worker
	stoppedAt model.Nanos
}

const ofProcess, ofHost = 0, 1

func newWorkers(reader *graph.Reader, threads []*model.Thread) *workers {
	all := &workers{reader: reader}
	for _, thread := range threads {
		if !thread.Background {
			all.changes.Add(thread.Begin, 0, &worker{thread: thread})
		}
	}
	return all
}

func (all *workers) crewOf(p *model.Process) *crew {
	return all.crews.Ensure(p.ID, func() *crew { return &crew{} })
}

// reach brings all threads to the instant before a time.
func (all *workers) reach(now model.Nanos) {
	for all.changes.Len() > 0 {
		changed, w := all.changes.First()
		if changed >= now {
			return
		}
		until, stopped := all.look(w, now)
		for level, c := range [2]*crew{all.crewOf(w.thread.Process), &all.host} {
			if w.working && !w.listed[level] {
				w.listed[level] = true
				c.started = append(c.started, w)
			}
			if stopped > c.stoppedAt {
				c.stopped, c.stoppedAt = w, stopped
			}
		}
		all.changes.Postpone(until, 0)
	}
}

// look finds a thread's state in the instant before a time, and returns until when that holds. It also returns when the
// thread last stopped working, or 0. The moment of work between two polls does not count as that.
func (all *workers) look(w *worker, now model.Nanos) (until, stopped model.Nanos) {
	const mostLookedBack = 64
	thread, spans := w.thread, &all.reader.Of(w.thread.ID).Spans
	next := spans.After(now - 1)
	workEnd := thread.End
	if next < spans.Len() {
		workEnd = spans.At(next).Begin
	}
	if w.working = workEnd >= now; w.working {
		until, next = workEnd, next-1
	} else if next < spans.Len() {
		until = spans.At(next).End
	} else {
		until = math.MaxInt64
	}

	for at := next; at >= max(0, next-mostLookedBack); at-- {
		work := thread.Interval
		if at < spans.Len() {
			work.End = spans.At(at).Begin
		}
		if at > 0 {
			work.Begin = spans.At(at - 1).End
		}
		if work.Length() > brief {
			return until, work.End
		}
	}
	return until, 0
}

// busiest returns the thread that a segment of a process's seems to have followed, and until when that worked.
func (all *workers) busiest(p *model.Process, q *question) (source model.ThreadID, until model.Nanos, found bool) {
	all.reach(q.End)
	var best *worker
	if q.Own {
		best, until = all.crewOf(p).busyDuring(q.Interval, ofProcess, nil)
	}
	if q.Others {
		if other, end := all.host.busyDuring(q.Interval, ofHost, p); end > until {
			best, until = other, end
		}
	}
	if best == nil {
		return 0, 0, false
	}
	return best.thread.ID, until, true
}

// busyDuring returns a thread that works at an interval's end, or else the last that did within it, and until when. It
// leaves out the threads of one process, which may be nil.
func (c *crew) busyDuring(during model.Interval, level int, except *model.Process) (*worker, model.Nanos) {
	for at, w := range slices.Backward(c.started) {
		if !w.working {
			w.listed[level] = false
			c.started = slices.Delete(c.started, at, at+1)
		} else if w.thread.Process != except {
			return w, during.End
		}
	}
	if c.stoppedAt > during.Begin && c.stopped.thread.Process != except {
		return c.stopped, c.stoppedAt
	}
	return nil, 0
}
