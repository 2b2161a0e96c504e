package otf2

import (
	"holdup/internal/eventqueue"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/store"
)

// lockStep is the acquisition or the release of a lock, or both. A trace has only the acquisitions that waited and the
// releases that may have woken someone, while readers need pairs. So a hold with one known end has both at that time.
type lockStep struct {
	time               model.Nanos
	id, order          uint32
	paradigm           paradigm
	acquires, releases bool
}

// lock is the state of one lock while its holds are numbered.
type lock struct {
	id, holds uint32
	paradigm  paradigm
	// holder is the thread whose acquisition is the last that was seen of the lock, or nil. That is its step at place.
	holder *lockCursor
	place  int
}

// lockCursor goes through one thread's acquisitions and releases.
type lockCursor struct {
	timeline      *graph.Timeline
	steps         *store.Builder[lockStep]
	span, release int
	// The next of each are at these times. The lock is nil if there is none.
	acquired, released         *lock
	acquiredTime, releasedTime model.Nanos
}

func isAcquisition(span *model.Span) bool {
	return span.Kind.Rule() == spec.Lock && span.Outcome == model.Done && span.Object != 0
}

// findLocks numbers the locks that some of the threads waited for.
func findLocks(g *graph.Graph, threads []*model.Thread) map[model.ObjectID]*lock {
	locks := map[model.ObjectID]*lock{}
	for _, thread := range threads {
		if !thread.Kinds.Has(spec.Lock) {
			continue
		}
		for span := range g.Timeline(thread).Spans.All() {
			if isAcquisition(span) && locks[span.Object] == nil {
				locks[span.Object] = &lock{id: uint32(len(locks)), paradigm: waitParadigm(span.Kind, false)}
			}
		}
	}
	return locks
}

// planLocks numbers the holds of a process's locks in time order.
func planLocks(g *graph.Graph, threads []*model.Thread, plans []plan, within model.Interval, s *store.Store) {
	locks := findLocks(g, threads)
	if len(locks) == 0 {
		return
	}
	var queue eventqueue.Queue[*lockCursor]
	for i, thread := range threads {
		steps := new(store.NewBuilder[lockStep](s, store.Instants(1)))
		defer func() { plans[i].locks = steps.Finish() }()
		t := g.Timeline(thread)
		c := &lockCursor{timeline: t, steps: steps, span: t.Spans.After(within.Begin - 1), release: t.Releases.After(within.Begin - 1)}
		if time, priority, found := c.next(locks); found {
			queue.Add(time, priority, c)
		}
	}
	for queue.Len() > 0 {
		time, c := queue.First()
		if time > within.End {
			return
		}
		c.step(time)
		if time, priority, found := c.next(locks); found {
			queue.Postpone(time, priority)
		} else {
			queue.Drop()
		}
	}
}

// next returns the time of the thread's next step. Its priority puts other threads' releases before an acquisition of the
// same time.
func (c *lockCursor) next(locks map[model.ObjectID]*lock) (time model.Nanos, priority int32, found bool) {
	for ; c.acquired == nil && c.span < c.timeline.Spans.Len(); c.span++ {
		if span := c.timeline.Spans.At(c.span); isAcquisition(span) {
			c.acquired = locks[span.Object]
			c.acquiredTime = span.End
		}
	}
	for ; c.released == nil && c.release < c.timeline.Releases.Len(); c.release++ {
		if release := c.timeline.Releases.At(c.release); release.Act == model.Wake {
			c.released = locks[release.Object]
			c.releasedTime = release.Time
		}
	}
	if c.acquiresNext() {
		return c.acquiredTime, 1, true
	}
	return c.releasedTime, 0, c.released != nil
}

func (c *lockCursor) acquiresNext() bool {
	return c.acquired != nil && (c.released == nil || c.acquiredTime <= c.releasedTime)
}

// step adds the thread's next step. A release joins the hold that the thread has acquired, if nothing came in between.
func (c *lockCursor) step(time model.Nanos) {
	acquires, l := c.acquiresNext(), c.released
	if acquires {
		l = c.acquired
		c.acquired = nil
	} else {
		c.released = nil
	}
	step := lockStep{time: time, id: l.id, paradigm: l.paradigm, acquires: true, releases: true}
	if !acquires && l.holder == c {
		c.steps.Edit(l.place).releases = false
		step.acquires = false
	} else {
		l.holds++
	}
	l.holder = nil
	l.place = c.steps.Len()
	step.order = l.holds
	if acquires {
		l.holder = c
	}
	c.steps.Append(step)
}

func (w *threadWriter) writeLock(step lockStep) {
	if step.acquires {
		w.tagged(step.time, recordAcquire, byte(step.paradigm), uint64(step.id), uint64(step.order))
	}
	if step.releases {
		w.tagged(step.time, recordRelease, byte(step.paradigm), uint64(step.id), uint64(step.order))
	}
}
