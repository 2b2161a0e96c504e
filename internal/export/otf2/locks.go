package otf2

import (
	"holdup/internal/eventqueue"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/store"
)

// lockStep is one or both ends of a hold. A trace has only the acquisitions that waited and the releases that may have
// woken someone, while readers need pairs. So a hold with one known end has both at that time.
type lockStep struct {
	time               model.Nanos
	id, order          uint32
	paradigm           paradigm
	acquires, releases bool
}

type lock struct {
	id, holds uint32
	paradigm  paradigm
	// holder has acquired it by the step at this place, if nothing has been seen of the lock since.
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
	var agenda eventqueue.Queue[*lockCursor]
	for i, thread := range threads {
		steps := new(store.NewBuilder[lockStep](s, store.Instants(1)))
		defer func() { plans[i].locks = steps.Finish() }()
		t := g.Timeline(thread)
		c := &lockCursor{timeline: t, steps: steps, span: t.Spans.After(within.Begin - 1), release: t.Releases.After(within.Begin - 1)}
		if time, rank, found := c.next(locks); found {
			agenda.Add(time, rank, c)
		}
	}
	for agenda.Len() > 0 {
		time, c := agenda.First()
		if time > within.End {
			return
		}
		c.step(time)
		if time, rank, found := c.next(locks); found {
			agenda.Postpone(time, rank)
		} else {
			agenda.Drop()
		}
	}
}

// next says when the thread's next step is. At one time, other threads' releases go before an acquisition.
func (c *lockCursor) next(locks map[model.ObjectID]*lock) (time model.Nanos, rank int32, found bool) {
	for ; c.acquired == nil && c.span < c.timeline.Spans.Len(); c.span++ {
		if span := c.timeline.Spans.At(c.span); isAcquisition(span) {
			c.acquired, c.acquiredTime = locks[span.Object], span.End
		}
	}
	for ; c.released == nil && c.release < c.timeline.Releases.Len(); c.release++ {
		if release := c.timeline.Releases.At(c.release); release.Act == model.Wake {
			c.released, c.releasedTime = locks[release.Object], release.Time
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

func (c *lockCursor) step(time model.Nanos) {
	acquires, l := c.acquiresNext(), c.released
	if acquires {
		l, c.acquired = c.acquired, nil
	} else {
		c.released = nil
	}
	step := lockStep{time: time, id: l.id, paradigm: l.paradigm, acquires: true, releases: true}
	if !acquires && l.holder == c {
		c.steps.Edit(l.place).releases, step.acquires = false, false
	} else {
		l.holds++
	}
	if l.holder, l.place, step.order = nil, c.steps.Len(), l.holds; acquires {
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
