// Package barrier links the waits of threads that work in step: at a barrier, for a team's next parallel region, and for
// its tasks.
package barrier

import (
	"slices"

	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/link/wait"
	"holdup/internal/model"
	"holdup/internal/store"
)

// Linker implements wait.Linker.
type Linker struct {
	partition *wait.Partition
	barriers  wait.States[model.ObjectID, barrier]
	members   []member // by the waiters' Index
	// rounds counts the rounds of all barriers so far.
	rounds int
}

// barrier is the state of a barrier, or of the object that stands for a team and all its barriers.
type barrier struct {
	// waiting are the threads that have come to its present round, in order.
	waiting  []*wait.Waiter
	team     *team
	arrivals *store.Builder[model.Arrival]
}

// member is the state of a thread.
type member struct {
	// released says that its barrier's round has closed, when a thread came from releaseStack.
	released     bool
	releaseStack model.StackID
	// tied says that it came at the same time as that thread.
	tied bool
	// master is the thread whose next region it waits for, once its own region has ended.
	master *member
	met    wait.History[model.ObjectID, round]

	thread *model.Thread
	// lastFork is the start of the latest region that it was the master of.
	lastFork model.Release
}

// wakeUp returns the segment that follows its barrier's release.
func (m *member) wakeUp() *model.Segment {
	return &model.Segment{Reason: model.WakeUp, Stack: m.releaseStack, Tied: m.tied}
}

// round is one round of a barrier, and when the last thread came to it.
type round struct {
	number int
	closed model.Nanos
}

// New returns the linker for a partition.
func New(p *wait.Partition) *Linker {
	l := &Linker{partition: p, members: make([]member, len(p.Threads))}
	for i, thread := range p.Threads {
		l.members[i].thread = thread
	}
	return l
}

// Begin implements wait.Linker.
func (l *Linker) Begin(w *wait.Waiter) {
	m := &l.members[w.Index]
	m.released, m.master = false, nil
	if w.Span.Kind.Rule() != spec.Barrier {
		return
	}
	b := l.barriers.Of(w.Span.Object)
	if b.team.hasEnded(w) {
		m.master = b.team.master
	} else if w.Span.Outcome != model.Paused {
		b.waiting = append(b.waiting, w)
	}
}

// End implements wait.Linker.
func (l *Linker) End(w *wait.Waiter) {
	switch w.Span.Kind.Rule() {
	case spec.Barrier:
		l.endBarrier(w)
	case spec.Pool:
		l.endFirstPoolWait(w)
	default:
		l.endTaskWait(w)
	}
}

func (l *Linker) endBarrier(w *wait.Waiter) {
	span, m, b := &w.Span, &l.members[w.Index], l.barriers.Of(w.Span.Object)
	switch {
	case m.master != nil:
		finishInPool(w, m.master)
		return
	case m.released:
	case span.Outcome == model.Paused, span.Outcome == model.Unfinished:
		// It went off to run a task, or was never let go.
		b.waiting = slices.DeleteFunc(b.waiting, func(other *wait.Waiter) bool { return other == w })
		l.endTaskWait(w)
		return
	default:
		// Nobody leaves before all have come, so the first to leave closes the round.
		alone := len(b.waiting) == 1
		l.closeRound(span.Object, b)
		if alone && b.team == nil {
			w.FinishUnreleased(span.Stack)
		} else if alone && span.Length() > graph.QuickWait {
			w.Finish(&model.Segment{Reason: model.Anyone}) // The barrier was cancelled.
		}
	}
	w.Finish(m.wakeUp())
}

// closeRound charges the waits of a barrier's present round to the thread that came last.
func (l *Linker) closeRound(object model.ObjectID, b *barrier) {
	waiting := b.waiting
	if len(waiting) == 0 {
		return
	}
	b.waiting = waiting[:0]
	if b.team != nil {
		b.team.members = append(b.team.members[:0], waiting...)
	}
	if b.arrivals == nil {
		b.arrivals = new(store.NewBuilder[model.Arrival](l.partition.Store, graph.ArrivalLayout))
	}

	// In a damaged trace, the object may be none, or one that other partitions have too.
	isOwn := object != 0 && l.partition.Objects[object].Communicator == nil
	last := waiting[len(waiting)-1]
	closed, party := last.Span.Begin, int32(len(waiting))
	edge := model.Edge{Class: model.FromBarrier, Time: closed, Closed: closed, Object: object, First: int64(b.arrivals.Len()), Count: party, Party: party}
	for _, w := range waiting {
		if isOwn {
			b.arrivals.Append(model.Arrival{Time: w.Span.Begin, Waiting: w.Span.Interval, Thread: w.Thread.ID, Stack: w.Span.Stack})
			w.Depend(&edge)
		}
		// A last thread that resumes its wait had come already, and the others waited for the task that it ran.
		segment := model.Segment{Reason: model.Awaited, Cause: last.Thread.ID, Stack: last.Span.Stack}
		if !last.Span.Resumed {
			met := l.lastMet(w, last, b.team)
			segment.Reason, segment.Met, segment.CauseMet = model.Late, met, met
		}
		w.Add(closed, &segment)
		m := &l.members[w.Index]
		m.released, m.releaseStack, m.tied = true, last.Span.Stack, w != last && w.Span.Begin == closed
	}
	l.rounds++
	for _, w := range waiting {
		l.members[w.Index].met.Note(object, round{l.rounds, closed})
	}
}

// lastMet returns the time of two threads' latest shared round, or else of when their paths parted.
func (l *Linker) lastMet(a, b *wait.Waiter, t *team) model.Nanos {
	var forked model.Nanos // A team meets when it starts.
	if t != nil {
		forked = t.fork.Time
	}
	for _, visit := range l.members[a.Index].met {
		if slices.Contains(l.members[b.Index].met, visit) {
			return max(visit.Point.closed, forked)
		}
	}
	switch {
	case t != nil:
		return forked
	case a.Thread.Creator == b.Thread || b.Thread.Creator == a.Thread:
		return max(a.Thread.Created, b.Thread.Created)
	}
	return min(a.Thread.Created, b.Thread.Created)
}

// Arrivals returns those of each barrier. The linker must not be used again.
func (l *Linker) Arrivals() map[model.ObjectID]store.Table[model.Arrival] {
	arrivals := map[model.ObjectID]store.Table[model.Arrival]{}
	for id, b := range l.barriers.All() {
		if b.arrivals != nil && b.arrivals.Len() > 0 {
			arrivals[id] = b.arrivals.Finish()
		}
	}
	return arrivals
}
