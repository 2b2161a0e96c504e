// Package wait has what the linkers of all rules share: the span that is being linked, and the writing of its segments.
package wait

import (
	"cmp"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/store"
)

// Linker finds the causes of the waits that follow one rule. It is told of their begins and ends in time order, for all
// threads of a partition.
type Linker interface {
	Begin(*Waiter)
	// End must give the rest of the span to a segment, by Finish.
	End(*Waiter)
}

// Waiter is one thread, at the span that it is in.
type Waiter struct {
	Thread *model.Thread
	// Index is its place among the partition's threads. A linker keeps its own state for a thread at that place.
	Index int
	Span  model.Span
	// Open says that the span has begun and not ended.
	Open bool
	// Region is the stack of the parallel region that the span is in, if any.
	Region model.StackID
	// From is where the span's next segment begins.
	From model.Nanos
	// WorkedSince is when the span before ended, and LastRelease when the thread last made a release.
	WorkedSince, LastRelease model.Nanos

	place    int64 // of the span
	segments store.Builder[model.Segment]
	edges    store.Builder[model.Edge]
	// last is the span's latest segment, which the next may continue, or nil.
	last *model.Segment
	// retryObject is what the thread last timed out on, first in the segment at retryFrom.
	retryObject model.ObjectID
	retryFrom   int
}

// NewWaiter returns a waiter whose tables go to a store.
func NewWaiter(thread *model.Thread, index int, s *store.Store) *Waiter {
	return &Waiter{
		Thread: thread, Index: index,
		segments: store.NewBuilder[model.Segment](s, graph.SegmentLayout), edges: store.NewBuilder[model.Edge](s, graph.EdgeLayout),
	}
}

// Turn moves on to the span at a place.
func (w *Waiter) Turn(place int, span *model.Span) {
	w.WorkedSince = w.Span.End
	w.place, w.Span = int64(place), *span
	w.From, w.Region, w.last = span.Begin, model.UnknownStack, nil
}

// Tables returns what has been linked. The waiter must not be used again.
func (w *Waiter) Tables() graph.Linked {
	return graph.Linked{Segments: w.segments.Finish(), Edges: w.edges.Finish()}
}

// Add continues the span with a segment that ends at a time. The segment's kind and object are the span's, unless it has its own.
func (w *Waiter) Add(end model.Nanos, segment *model.Segment) {
	span := &w.Span
	segment.Kind = cmp.Or(segment.Kind, span.Kind)
	segment.Object = cmp.Or(segment.Object, span.Object)
	if w.retryObject != 0 && (segment.Reason == model.Held || segment.Reason == model.Awaited) {
		w.explainRetries(segment)
	}
	if end > span.End {
		end, segment.Unreleased = span.End, segment.HasCause()
	}
	if end <= w.From {
		return
	}
	if segment.Kind != format.WaitPool {
		segment.Region = w.Region
	}
	if w.last == nil || !continues(w.last, segment) {
		w.last = w.segments.Next()
		*w.last = *segment
		w.last.Begin, w.last.Site = w.From, span.Stack
		w.last.Waiters, w.last.Holding = 1, span.Holding
	}
	w.last.End, w.last.Unreleased, w.From = end, segment.Unreleased, end
}

func continues(a, b *model.Segment) bool {
	return a.Reason == b.Reason && a.Cause == b.Cause && a.Stack == b.Stack && a.Kind == b.Kind && a.Object == b.Object &&
		a.Region == b.Region && a.Tracked == b.Tracked && a.Met == b.Met && a.CauseMet == b.CauseMet
}

// Finish gives the rest of the span to a segment.
func (w *Waiter) Finish(segment *model.Segment) {
	segment.Unreleased = segment.HasCause()
	w.Add(w.Span.End, segment)
}

// Depend adds an edge to the span.
func (w *Waiter) Depend(edge *model.Edge) {
	edge.Target, edge.Time = w.place, min(edge.Time, w.Span.End)
	w.edges.Append(*edge)
}

// FinishUnreleased ends a wait that succeeded although no release was recorded.
func (w *Waiter) FinishUnreleased(likelyStack model.StackID) {
	if w.Span.Length() <= graph.QuickWait {
		w.Finish(&model.Segment{Reason: model.WakeUp, Stack: cmp.Or(likelyStack, w.Span.Stack)})
	} else {
		w.Finish(&model.Segment{Reason: model.Unexplained})
	}
}

// AddTimedOut continues a wait that timed out or never ended. A later wait on the same object may yet give it a cause.
func (w *Waiter) AddTimedOut(end model.Nanos) {
	if w.retryObject != w.Span.Object {
		w.retryObject, w.retryFrom = w.Span.Object, w.Count()
	}
	w.Add(end, &model.Segment{Reason: model.Anyone})
}

// explainRetries gives the waits that timed out on an object the cause of the one that followed them.
func (w *Waiter) explainRetries(cause *model.Segment) {
	if w.retryObject == cause.Object {
		w.Revise(w.retryFrom, model.Anyone, func(try *model.Segment) {
			if try.Object == cause.Object {
				try.Reason, try.Cause, try.Stack = cause.Reason, cause.Cause, cause.Stack
				try.Tracked, try.Unreleased = cause.Tracked, true
			}
		})
	} else if cause.Kind.Rule() == spec.Lock {
		return // A thread takes locks between its tries.
	}
	w.retryObject = 0
}

// Count is the number of segments so far.
func (w *Waiter) Count() int { return w.segments.Len() }

// Revise offers the segments from a place on that have a reason, so that they can be given a better one.
func (w *Waiter) Revise(from int, reason model.Reason, revise func(*model.Segment)) {
	for i := from; i < w.segments.Len(); i++ {
		if segment := w.segments.Edit(i); segment.Reason == reason {
			revise(segment)
		}
	}
}
