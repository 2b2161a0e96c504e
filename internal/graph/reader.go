package graph

import (
	"holdup/internal/model"
	"holdup/internal/store"
)

// mostOpen bounds the timelines that a reader keeps open, each with a few decoded blocks.
const mostOpen = 1024

// Reader follows edges from thread to thread. It keeps each timeline that it opens, so that going back and forth decodes
// nothing twice. It serves one goroutine.
type Reader struct {
	*Graph
	timelines Slots[model.ThreadID, Timeline]
	holds     map[model.ObjectID]*store.Cursor[model.Segment]
	open      int
}

// NewReader returns a reader that nobody else has.
func (g *Graph) NewReader() *Reader { return &Reader{Graph: g} }

// Of returns the reader's timeline of a thread.
func (r *Reader) Of(thread model.ThreadID) *Timeline {
	if t := r.timelines.Get(thread); t != nil {
		return t
	}
	r.makeRoom()
	return r.timelines.Ensure(thread, func() *Timeline { return r.Timeline(r.Threads[thread]) })
}

// Holds returns the reader's cursor on a lock's holds.
func (r *Reader) Holds(lock model.ObjectID) *store.Cursor[model.Segment] {
	if r.holds[lock] == nil {
		r.makeRoom()
		if r.holds == nil {
			r.holds = map[model.ObjectID]*store.Cursor[model.Segment]{}
		}
		r.holds[lock] = new(r.HoldsOf(lock))
	}
	return r.holds[lock]
}

// makeRoom lets go of all cursors once there are too many. Those that a caller still has stay usable.
func (r *Reader) makeRoom() {
	r.open++
	if r.open > mostOpen {
		r.timelines.ReleaseAll()
		r.holds, r.open = nil, 1
	}
}

// CauseAt is one step along a chain of waits. It returns the thread that a segment was waiting for in the instant before a
// time, and the stack from which that let it go. The segment must have a cause.
func (r *Reader) CauseAt(segment *model.Segment, time model.Nanos) (model.ThreadID, model.StackID) {
	if segment.Reason == model.Queued {
		holds := r.Holds(segment.Object)
		if at := holds.After(time - 1); at < holds.Len() {
			segment = holds.At(at)
		}
	}
	return segment.Cause, segment.Stack
}

// Causes is CauseAt for a part of a segment. It visits that part, or each of a queue's holds within it.
func (r *Reader) Causes(segment *model.Segment, part model.Interval, visit Visitor) bool {
	if segment.Reason == model.Queued {
		return Walk(r.Holds(segment.Object), part, visit)
	}
	return visit(part, segment)
}

// Ending finds the segment that ended a wait, among the wait's segments: the last that has a cause, of the same kind as
// the first. So for a condition it is the signal, and not the retaking of the mutex. Its Reason is Working if none has one.
type Ending struct{ model.Segment }

// Add takes the wait's next segment.
func (e *Ending) Add(segment *model.Segment) {
	switch {
	case segment.HasCause() && (!e.HasCause() || segment.Kind == e.Kind):
		e.Segment = *segment
	case segment.Reason == model.WakeUp && e.Reason == model.Queued:
		e.Stack = segment.Stack // where the last holder let go
	}
}
