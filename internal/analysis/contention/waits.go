// Package contention says which objects were waited on most, and which single waits were longest.
package contention

import (
	"cmp"
	"iter"
	"slices"

	"holdup/internal/analysis/capacity"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
)

// Wait is one wait as the program meant it: tries that timed out belong to the one that followed.
type Wait struct {
	model.Interval
	Thread *model.Thread
	// Time is how much of the interval was spent waiting.
	Time   model.Nanos
	Kind   format.WaitKind
	Object model.ObjectID
	Stack  model.StackID
	// Region is the parallel region that it was in, if any.
	Region model.StackID
	// Cause is the thread that it last waited for, or nil.
	Cause *model.Thread
	// Last says that it closed a barrier's round.
	Last bool
}

// LastArrivals counts a barrier's rounds by the thread that came last.
type LastArrivals map[*model.Thread]int

// Waits yields a thread's waits, each of which lasts for one turn. Retaking the mutex after a condition is a wait on that mutex.
func Waits(ix *index.Index, thread *model.Thread, within model.Interval) iter.Seq[*Wait] {
	return func(yield func(*Wait) bool) {
		// tries are the waits that timed out, and may yet be followed by one on the same object.
		var own, retake, tries Wait
		for span, segments := range ix.Timeline(thread).SpansIn(model.Interval{Begin: within.Begin - 1, End: within.End}) {
			own.measure(ix, thread, span, segments, within, &retake)
			if own.Time == 0 && !own.Last {
				continue
			}
			if tries.Time > 0 && tries.Object == own.Object {
				own.Begin, own.Time = tries.Begin, own.Time+tries.Time
				tries.Time = 0
			} else if tries.Time > 0 && span.Kind.Rule() != spec.Lock { // A thread takes locks between its tries.
				if !yield(&tries) {
					return
				}
				tries.Time = 0
			}
			if span.Outcome == model.GaveUp && tries.Time == 0 {
				tries = own
			} else if !yield(&own) || retake.Time > 0 && !yield(&retake) {
				return
			}
		}
		if tries.Time > 0 {
			yield(&tries)
		}
	}
}

// countedWaits is Waits without those in which a thread of a parked pool waits for work.
func countedWaits(ix *index.Index, thread *model.Thread, parked capacity.Parked, within model.Interval) iter.Seq[*Wait] {
	if !parked.Rests(thread) {
		return Waits(ix, thread, within)
	}
	return func(yield func(*Wait) bool) {
		timeline := ix.Timeline(thread)
		for wait := range Waits(ix, thread, within) {
			last, _ := timeline.SegmentBefore(wait.End)
			if !capacity.Parks(thread, &last) && !yield(wait) {
				return
			}
		}
	}
}

// WaitOf returns the wait that one span of a thread makes by itself.
func WaitOf(ix *index.Index, thread *model.Thread, span *model.Span, segments []model.Segment, within model.Interval) (wait Wait) {
	wait.measure(ix, thread, span, segments, within, &Wait{})
	return wait
}

// measure sets a wait from a span and its segments. It sets retake to the part that was on another object, whose Time is 0
// if there was none.
func (w *Wait) measure(ix *index.Index, thread *model.Thread, span *model.Span, segments []model.Segment, within model.Interval, retake *Wait) {
	*w = Wait{Interval: span.Within(within), Thread: thread, Kind: span.Kind, Object: span.Object, Stack: span.Stack}
	during, current, woke := w.Interval, w, true
	retake.Time = 0
	for i := range segments {
		segment := &segments[i]
		part := segment.Within(during)
		if !segment.Waits() || part.Length() == 0 {
			continue
		}
		if segment.Kind == format.WaitPool {
			w.End = part.Begin
			break
		}
		if segment.Object != span.Object && current == w {
			*retake = Wait{Interval: model.Interval{Begin: part.Begin, End: during.End}, Thread: w.Thread, Kind: segment.Kind, Object: segment.Object}
			w.End, current = part.Begin, retake
		}
		if segment.Reason == model.Late {
			current.Kind = segment.Kind
		}
		current.Stack, current.Region = segment.Site, segment.Region
		current.Time += part.Length()
		if segment.HasCause() {
			current.Cause = ix.Threads[segment.Cause]
		}
		woke = segment.Reason == model.WakeUp && !segment.Tied
	}
	w.Last = span.Kind == format.WaitBarrier && span.Outcome != model.Paused && woke && w.Cause == nil && during.Begin == span.Begin
}

// Slowest returns the longest single waits. It leaves out those that are long by design: joins, and waits for work from a
// thread that has none.
func Slowest(ix *index.Index, threads []*model.Thread, parked capacity.Parked, within model.Interval, count int, isIdle func(*Wait) bool) []Wait {
	var slowest []Wait
	for _, thread := range threads {
		if ix.IsCancelled() {
			break
		}
		for wait := range countedWaits(ix, thread, parked, within) {
			if rule := wait.Kind.Rule(); wait.Time == 0 || rule == spec.Join || rule == spec.Child {
				continue
			}
			at, _ := slices.BinarySearchFunc(slowest, wait.Time-1, func(w Wait, time model.Nanos) int { return cmp.Compare(time, w.Time) })
			if at < count && !isIdle(wait) {
				slowest = slices.Insert(slowest, at, *wait)
				slowest = slowest[:min(len(slowest), count)]
			}
		}
	}
	return slowest
}
