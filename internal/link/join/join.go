// Package join links the waits for a thread or a child process to end.
package join

import (
	"holdup/internal/format/spec"
	"holdup/internal/link/wait"
	"holdup/internal/model"
)

// Linker implements wait.Linker.
type Linker struct{ table *wait.ProcessTable }

// New returns the linker for a partition.
func New(p *wait.Partition) *Linker { return &Linker{p.Table} }

// Begin implements wait.Linker.
func (*Linker) Begin(*wait.Waiter) {}

// End implements wait.Linker.
func (l *Linker) End(w *wait.Waiter) {
	span := &w.Span
	target, end := l.target(w.Thread.Process, span)
	if target == nil {
		w.FinishUnreleased(span.Stack)
		return
	}
	if end <= span.Begin && span.Outcome == model.Done {
		w.Depend(&model.Edge{Class: model.FromEnd, Source: target.ID, Time: end})
	}
	w.Add(end, &model.Segment{Reason: model.Awaited, Cause: target.ID, Stack: target.Entry})
	if target.Process.Vanished {
		w.Finish(&model.Segment{Reason: model.Unexplained})
	} else {
		// A thread that has ended has no releasing stack, so what remains is the cost of the call.
		w.Finish(&model.Segment{Reason: model.WakeUp, Stack: span.Stack})
	}
}

// target returns the thread whose end a span waited for, or nil, and when that thread or its process ended.
func (l *Linker) target(p *model.Process, span *model.Span) (*model.Thread, model.Nanos) {
	if span.Kind.Rule() == spec.Join {
		if thread := l.table.ThreadByHandle(p, span.Object, span.Begin); thread != nil {
			return thread, thread.End
		}
	} else if child := l.table.AwaitedChild(p, span); child != nil {
		return child.Last, child.End
	}
	return nil, 0
}
