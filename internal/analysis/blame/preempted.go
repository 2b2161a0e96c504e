package blame

import (
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/model"
)

// Waiting for a thread that has no core is not the fault of the code that it runs. That time goes to the stack
// model.Preempted, with the kind OffCPU.

// A scheduler gives a core away for a time slice, which is seldom under shortestSlice. A thread on a free core wakes up
// within longestWakeUp.
const (
	shortestSlice = 500 * model.Microsecond
	longestWakeUp = model.Millisecond
)

// preemptedIn returns how much of a working stretch, which no sample interrupts, the thread was preempted for.
//
// The trace says only how much of the time between two samples that was. All of it is put into the stretch if it fits,
// since a preemption is the likely reason that somebody had to wait just then.
func (f *follower) preemptedIn(t *graph.Timeline, stretch model.Interval) model.Nanos {
	next := t.Samples.After(stretch.Begin)
	if next == t.Samples.Len() {
		return 0
	}
	sample := t.Samples.At(next)
	if !sample.Preempted || sample.Running <= 0 {
		return 0
	}
	offShare, cpu, end := float64(1-sample.Running), float64(sample.CPU), sample.Time
	if next > 0 && end == stretch.End && t.Samples.At(next-1).Time == stretch.Begin {
		return model.Nanos(offShare * float64(stretch.Length()))
	}
	return min(stretch.Length(), model.Nanos(cpu*offShare/(1-offShare)))
}

// skipPreempted explains the preempted part of such a stretch, as if it came first, and returns the rest. The caller must
// go on with that even if the batch is full, or the same preemption would be found again.
func (f *follower) skipPreempted(t *graph.Timeline, stretch model.Interval) model.Interval {
	if f.preempted == nil || stretch.Length() < shortestSlice {
		return stretch
	}
	if length := f.preemptedIn(t, stretch); length >= shortestSlice {
		f.yield(model.Interval{Begin: stretch.Begin, End: stretch.Begin + length}, f.preempted)
		stretch.Begin += length
	}
	return stretch
}

// hadNoCore reports whether a wake-up took so long that the thread must have been waiting for a core. Only a team's waits
// tell: after others, a thread may still have a lock to take or a sleep to finish.
func (f *follower) hadNoCore(wakeUp *model.Segment) bool {
	if f.preempted == nil || wakeUp.Length() <= longestWakeUp {
		return false
	}
	rule := wakeUp.Kind.Rule()
	return rule == spec.Barrier || rule == spec.Pool
}

// preemptedBucket returns nil if no thread of the trace is known to have been preempted.
func (l *ledger) preemptedBucket(stacks *model.Stacks) *bucket {
	if stack := stacks.Find(model.Preempted); stack != model.UnknownStack {
		return l.forStack(stack)
	}
	return nil
}
