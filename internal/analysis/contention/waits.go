// Package contention says which objects were waited on most, and which single waits were longest.
package contention

import (
	"iter"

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

// Waits yields a thread's waits. Retaking the mutex after a condition is a wait on that mutex.
func Waits(ix *index.Index, thread *model.Thread, within model.Interval) iter.Seq[Wait] {
	return func(yield func(Wait) bool) {
		defer index.Of(thread).Forget()
		spans := &index.Of(thread).Spans
		var tries Wait
		for i := spans.After(within.Begin - 1); i < spans.Len(); i++ {
			span := spans.At(i)
			if span.Begin > within.End {
				break
			}
			if rule := span.Kind.Rule(); rule == spec.Outside || rule == spec.Idle || rule == spec.Storage {
				continue
			}
			own, retake := split(ix, thread, span, within)
			if own.Time == 0 && !own.Last {
				continue
			}
			retried := tries.Time > 0 && tries.Object == own.Object
			if retried {
				own.Begin, own.Time = tries.Begin, own.Time+tries.Time
			} else if tries.Time > 0 && span.Kind.Rule() != spec.Lock && !yield(tries) {
				return
			}
			if retried || span.Kind.Rule() != spec.Lock {
				tries = Wait{}
			}
			if span.Outcome == model.GaveUp && tries.Time == 0 {
				tries = own
			} else if !yield(own) || retake.Time > 0 && !yield(retake) {
				return
			}
		}
		if tries.Time > 0 {
			yield(tries)
		}
	}
}

func split(ix *index.Index, thread *model.Thread, span model.Span, within model.Interval) (own, retake Wait) {
	during := span.Within(within)
	own = Wait{Interval: during, Thread: thread, Kind: span.Kind, Object: span.Object, Stack: span.Stack}
	current, woke := &own, true
	index.Walk(thread, during, func(part model.Interval, leg index.Leg) bool {
		if !leg.Waits() {
			return true
		}
		if leg.Kind == format.WaitPool {
			own.End = part.Begin
			return false
		}
		if leg.Object != span.Object && current == &own {
			retake = Wait{Interval: model.Interval{Begin: part.Begin, End: during.End}, Thread: thread, Kind: leg.Kind, Object: leg.Object, Stack: span.Stack}
			own.End, current = part.Begin, &retake
		}
		if leg.Reason == index.Late {
			current.Kind = leg.Kind
		}
		current.Stack, current.Region = leg.Site, leg.Region
		woke = leg.Reason == index.WakeUp
		if current.Time += part.Length(); leg.HasCause() {
			current.Cause = ix.Threads[leg.Cause]
		}
		return true
	})
	own.Last = span.Kind == format.WaitBarrier && span.Outcome != model.Paused && woke && own.Cause == nil && during.Begin == span.Begin
	return own, retake
}
