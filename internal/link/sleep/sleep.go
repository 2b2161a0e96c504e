// Package sleep finds the loops of short sleeps around a test, which are waits for whichever thread works meanwhile.
package sleep

import (
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/link/wait"
	"holdup/internal/model"
)

const (
	// longestSleep leaves room for a back-off that grows to a tenth of a second.
	longestSleep = 150 * model.Millisecond
	// A test takes up to longestTest, or one part in testShare of the sleep.
	longestTest, testShare = 100 * model.Microsecond, 50
	// mostSearched bounds the threads that are looked at for one sleep.
	mostSearched = 256
)

// Linker implements wait.Linker. It hands on whatever is no such sleep.
type Linker struct {
	wait.Linker
	waiters []*wait.Waiter
	last    []lastSleep
}

// lastSleep is a thread's latest sleep.
type lastSleep struct {
	model.Interval
	stack model.StackID
	// segment is the place of its segment, and worker that of the thread, within the process, that was last found at work.
	segment, worker int
	// awaited says that some thread worked meanwhile.
	awaited bool
}

// New returns the linker for a partition's waiters.
func New(waiters []*wait.Waiter, others wait.Linker) *Linker {
	return &Linker{others, waiters, make([]lastSleep, len(waiters))}
}

// End implements wait.Linker.
func (l *Linker) End(w *wait.Waiter) {
	span, last := &w.Span, &l.last[w.Index]
	if span.Kind != format.WaitSleep || span.Object != 0 || span.Outcome != model.Done || w.Thread.Background || span.Length() > longestSleep {
		l.Linker.End(w)
		return
	}
	repeats := last.End > 0 && last.stack == span.Stack && w.LastRelease <= last.Begin &&
		span.Begin-last.End <= max(longestTest, span.Length()/testShare)
	if repeats && last.awaited {
		w.Revise(last.segment, model.Blocked, func(sleep *model.Segment) {
			if sleep.Kind == format.WaitSleep {
				sleep.Reason, sleep.Stack = model.Anyone, model.UnknownStack
			}
		})
	}
	last.Interval, last.stack, last.segment = span.Interval, span.Stack, w.Count()
	if last.awaited = l.findWorker(w, last); repeats && last.awaited {
		w.Finish(&model.Segment{Reason: model.Anyone})
	} else {
		w.Finish(&model.Segment{Reason: model.Blocked, Stack: span.Stack})
	}
}

// findWorker reports whether another thread of the process has worked, or used a file, during a sleep. Waking for a test
// of its own is no work.
func (l *Linker) findWorker(w *wait.Waiter, last *lastSleep) bool {
	threads := w.Thread.Process.Threads
	first := w.Index - int(w.Thread.ID-threads[0].ID) // A process's threads are in a row.
	for range min(len(threads), mostSearched) {
		other := l.waiters[first+last.worker]
		busy := model.Interval{Begin: other.Span.End, End: w.Span.End}
		if other.Open && other.Span.Kind.Rule() == spec.Storage {
			busy.Begin = other.WorkedSince
		} else if other.Open {
			busy = model.Interval{Begin: other.WorkedSince, End: other.Span.Begin}
		}
		if other != w && !other.Thread.Background && busy.Within(other.Thread.Interval).Within(w.Span.Interval).Length() > min(longestTest, w.Span.Length()/2) {
			return true
		}
		last.worker = (last.worker + 1) % len(threads)
	}
	return false
}
