// Package device links the waits that involve a GPU: those of a thread for its streams, and those of a stream for the
// launch of its next operation and for other streams.
//
// Ingest has listed each wait's prerequisites, by the runtime's ordering rules. A stream's wait goes to the launching
// thread until the launch. Any wait then goes to the stream whose operation ended last, and what remains is latency. All
// other prerequisites become edges, as they could have been the last in a faster run.
package device

import (
	"strings"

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

// A call that waits for a GPU returns within longestReturn, if it spins as most do and keeps its core. One that has seen
// operations run for clearWait has waited for them, however late it returns.
const (
	longestReturn = 50 * model.Microsecond
	clearWait     = model.Millisecond
)

// finishCall links the rest of a thread's wait. Some calls wait without saying for what: a launch into a full queue, or
// cudaFree. Those waited for the earlier operation that ended last before they did.
func (l *Linker) finishCall(w *wait.Waiter) {
	span := &w.Span
	if span.Outcome != model.Unfinished && (span.End-w.From > longestReturn || len(l.found) == 0) {
		stream, last := l.lastEnded(w.Thread.Process, span.Interval)
		if last.End > w.From+clearWait || last.End > w.From && span.End-last.End <= longestReturn {
			w.Add(last.End, &model.Segment{Reason: model.Awaited, Cause: stream, Stack: last.Stack})
		}
	}
	// A loop of queries may stop before the work has ended, if only because its thread was interrupted.
	if span.Outcome != model.Unfinished && len(l.found) == 0 && strings.Contains(l.partition.Names[span.Name], "Query") {
		if stream, running := l.runningAtEnd(w.Thread.Process, span.Interval); stream != nil {
			w.Add(span.End, &model.Segment{Reason: model.Awaited, Cause: stream.ID, Stack: running.Stack})
		}
	}
	rest := model.Interval{Begin: w.From, End: span.End}
	if span.Outcome == model.Unfinished || model.Covered(w.Thread.Process.GPU.Gaps, rest) > rest.Length()/2 {
		w.Finish(&model.Segment{Reason: model.Unexplained})
	} else {
		w.Finish(&model.Segment{Reason: model.WakeUp, Stack: span.Stack})
	}
}

func (l *Linker) operationsOf(stream *model.Thread) *store.Cursor[model.Operation] {
	return l.operations.Ensure(stream.ID, func() *store.Cursor[model.Operation] { return new(l.partition.Operations(stream)) })
}

// runningAtEnd returns the first to end of the operations that were launched before a call and still ran as it ended, and
// its stream. The stream is nil if there is none.
func (l *Linker) runningAtEnd(p *model.Process, call model.Interval) (stream *model.Thread, first model.Operation) {
	for i := len(p.Threads) - 1; p.Threads[i].IsStream(); i-- {
		operations := l.operationsOf(p.Threads[i])
		if at := operations.After(call.End); at < operations.Len() {
			if o := operations.At(at); o.Launched < call.Begin && o.Begin < call.End && (stream == nil || o.End < first.End) {
				stream, first = p.Threads[i], *o
			}
		}
	}
	return stream, first
}

// lastEnded returns the last of a process's operations to end during a call, of those that were launched before it, and
// its stream. The operation is empty if there is none.
func (l *Linker) lastEnded(p *model.Process, call model.Interval) (stream model.ThreadID, last model.Operation) {
	for i := len(p.Threads) - 1; p.Threads[i].IsStream(); i-- { // Streams come after all threads.
		each := p.Threads[i]
		operations := l.operationsOf(each)
		for at := operations.After(call.End) - 1; at >= 0 && operations.At(at).End > max(call.Begin, last.End); at-- {
			if o := operations.At(at); o.Launched < call.Begin {
				stream, last = each.ID, *o
			}
		}
	}
	return stream, last
}
