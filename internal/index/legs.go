package index

import (
	"cmp"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// add continues the span with a leg that ends at a time. The span's kind and object are its default.
func (w *waiter) add(end model.Nanos, leg Leg) {
	leg.Site, leg.Kind, leg.Object = w.span.Stack, cmp.Or(leg.Kind, w.span.Kind), cmp.Or(leg.Object, w.span.Object)
	leg.Waiters, leg.Holding = 1, w.span.Holding
	if leg.Kind != format.WaitPool {
		leg.Region = w.region
	}
	if leg.Reason == Held || leg.Reason == Awaited {
		w.explainRetries(leg)
	}
	if end = min(end, w.span.End); end <= w.from {
		return
	}
	if leg.Interval = w.pending.Interval; leg != w.pending || leg.Length() == 0 {
		w.flush()
		leg.Begin = w.from
	}
	leg.End = end
	w.pending, w.from = leg, end
}

// finish gives the rest of the span to a leg.
func (w *waiter) finish(leg Leg) { w.add(w.span.End, leg) }

func (w *waiter) flush() {
	if w.pending.Length() > 0 {
		w.timeline.Legs.Append(w.pending)
	}
	w.pending = Leg{}
}

// addInVain continues a wait that timed out or never ended. A retry may yet give it a cause.
func (w *waiter) addInVain(end model.Nanos) {
	if w.retryObject != w.span.Object {
		w.retryObject, w.retryFrom = w.span.Object, w.timeline.Legs.Len()
	}
	w.add(end, Leg{Reason: Anyone})
}

// explainRetries gives the waits that timed out on an object the cause of the one that followed them.
func (w *waiter) explainRetries(cause Leg) {
	if w.retryObject == 0 || w.retryObject != cause.Object && cause.Kind.Rule() == spec.Lock {
		return // A thread takes locks between its tries.
	}
	legs := &w.timeline.Legs
	for i := w.retryFrom; i < legs.Len() && w.retryObject == cause.Object; i++ {
		if leg := legs.At(i); leg.Reason == Anyone && leg.Object == cause.Object {
			leg.Reason, leg.Cause, leg.Stack, leg.Tracked = cause.Reason, cause.Cause, cause.Stack, cause.Tracked
			legs.Set(i, leg)
		}
	}
	w.retryObject = 0
}

// finishUnreleased ends a wait that succeeded although no release was recorded.
func (w *waiter) finishUnreleased(likelyStack model.StackID) {
	if w.span.Length() <= quickWait {
		w.finish(Leg{Reason: WakeUp, Stack: cmp.Or(likelyStack, w.span.Stack)})
	} else {
		w.finish(Leg{Reason: Unexplained})
	}
}
