// Package device links the waits that involve a GPU: those of a thread for its streams, and those of a stream for the
// launch of its next operation and for other streams.
//
// Ingest has listed each wait's prerequisites, by the runtime's ordering rules. A stream's wait goes to the launching
// thread until the launch. Any wait then goes to the stream whose operation ended last, and what remains is latency. All
// other prerequisites become edges, as they could have been the last in a faster run.
package device

import (
	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/link/wait"
	"holdup/internal/model"
	"holdup/internal/store"
)

// Linker implements wait.Linker.
type Linker struct {
	partition *wait.Partition
	// prerequisites and operations are cursors on the timelines that have needed them.
	prerequisites graph.Slots[model.ThreadID, store.Cursor[model.Prerequisite]]
	operations    graph.Slots[model.ThreadID, store.Cursor[model.Operation]]
	// found has the prerequisites of the span that is being linked.
	found []model.Prerequisite
}

// New returns the linker for a partition.
func New(p *wait.Partition) *Linker { return &Linker{partition: p} }

// Begin implements wait.Linker.
func (*Linker) Begin(*wait.Waiter) {}

// End implements wait.Linker.
func (l *Linker) End(w *wait.Waiter) {
	span, p := &w.Span, w.Thread.Process
	found := l.prerequisitesOf(w)
	last := -1
	for i := range found {
		if last < 0 || found[i].Time > found[last].Time {
			last = i
		}
	}
	isLaunched := false
	for i := range found {
		need := &found[i]
		source := p.ThreadNumbered(int(need.Source))
		if source == nil { // All its operations lie in pauses.
			continue
		}
		isLaunched = isLaunched || !source.IsStream()
		if need.Time > w.From && (i == last || !source.IsStream()) {
			w.Add(need.Time, &model.Segment{Reason: model.Awaited, Cause: source.ID, Stack: need.Stack})
		} else if need.End == span.End {
			w.Depend(&model.Edge{Class: model.FromDevice, Source: source.ID, Time: need.Time, Stack: need.Stack})
		}
	}
	switch {
	case span.Kind == format.WaitGPU:
		l.finishCall(w)
	case isLaunched:
		w.Finish(&model.Segment{Reason: model.WakeUp, Stack: span.Stack})
	default:
		w.Finish(&model.Segment{Reason: model.Unexplained})
	}
}

// prerequisitesOf lists those of the call or pause that a span is, or is a part of. A launch comes first.
func (l *Linker) prerequisitesOf(w *wait.Waiter) []model.Prerequisite {
	all := l.prerequisites.Ensure(w.Thread.ID, func() *store.Cursor[model.Prerequisite] { return new(l.partition.Prerequisites(w.Thread)) })
	l.found = l.found[:0]
	for i := all.After(w.Span.End - 1); i < all.Len() && all.At(i).Begin <= w.Span.Begin; i++ {
		l.found = append(l.found, *all.At(i))
	}
	return l.found
}

// longestReturn is how long a call that waits for a GPU takes to return, if it spins as most do.
const longestReturn = 50 * model.Microsecond

// finishCall links the rest of a thread's wait. Some calls wait without saying for what: a launch into a full queue, or
// cudaFree. Those waited for whatever ended on the device just before they did.
func (l *Linker) finishCall(w *wait.Waiter) {
	span := &w.Span
	if rest := span.End - w.From; rest > longestReturn || len(l.found) == 0 {
		stream, last := l.lastEnded(w.Thread.Process, span.End)
		if last.End > w.From && span.End-last.End <= longestReturn+rest/10 && span.Outcome != model.Unfinished {
			w.Add(last.End, &model.Segment{Reason: model.Awaited, Cause: stream, Stack: last.Stack})
		}
	}
	rest := model.Interval{Begin: w.From, End: span.End}
	if span.Outcome == model.Unfinished || model.Covered(w.Thread.Process.GPU.Gaps, rest) > rest.Length()/2 {
		w.Finish(&model.Segment{Reason: model.Unexplained})
	} else {
		w.Finish(&model.Segment{Reason: model.WakeUp, Stack: span.Stack})
	}
}

// lastEnded returns a process's last operation to end by a time, and its stream. The operation is empty if there is none.
func (l *Linker) lastEnded(p *model.Process, by model.Nanos) (stream model.ThreadID, last model.Operation) {
	for i := len(p.Threads) - 1; p.Threads[i].IsStream(); i-- { // Streams come after all threads.
		each := p.Threads[i]
		operations := l.operations.Ensure(each.ID, func() *store.Cursor[model.Operation] { return new(l.partition.Operations(each)) })
		if after := operations.After(by); after > 0 && operations.At(after-1).End > last.End {
			stream, last = each.ID, *operations.At(after - 1)
		}
	}
	return stream, last
}
