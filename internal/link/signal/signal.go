// Package signal links the waits on a condition, semaphore or futex to the release that ended them.
package signal

import (
	"cmp"

	"holdup/internal/format"
	"holdup/internal/link/wait"
	"holdup/internal/model"
)

// Linker implements wait.Linker.
type Linker struct {
	partition *wait.Partition
	// objects are what threads wait on, and the mutexes that conditions' waiters take again.
	objects wait.States[model.ObjectID, wait.Recent]
}

// New returns the linker for a partition.
func New(p *wait.Partition) *Linker { return &Linker{partition: p} }

// Release takes an unlock, signal or post.
func (l *Linker) Release(r *wait.Release) { l.objects.Of(r.Object).Add(r) }

// Begin implements wait.Linker.
func (l *Linker) Begin(w *wait.Waiter) {
	l.objects.Of(w.Span.Object).Watch()
	l.objects.Of(w.Span.Mutex).Watch()
}

// End implements wait.Linker.
func (l *Linker) End(w *wait.Waiter) {
	span := &w.Span
	o, mutex := l.objects.Of(span.Object), l.objects.Of(span.Mutex)
	defer o.Unwatch()
	defer mutex.Unwatch()

	var holder *model.Thread
	if span.Outcome == model.Unfinished {
		holder = l.partition.Table.FinalHolder(span.Mutex)
	}
	stuckOnMutex := holder != nil && holder != w.Thread
	var signal *wait.KeptRelease
	if span.Outcome == model.Done || stuckOnMutex {
		signal = waker(o.Since(span.Begin), span)
	}
	switch {
	case signal == nil && span.Outcome == model.Done:
		w.FinishUnreleased(o.LastStack)
	case signal == nil, stuckOnMutex && signal.UsedUp():
		l.endUnsignalled(w, mutex)
	default:
		signal.Woken++
		w.Add(signal.Time, &model.Segment{Reason: model.Awaited, Cause: signal.By, Stack: signal.Stack})
		lastUnlock := l.retake(w, mutex)
		if stuckOnMutex {
			w.Finish(new(l.heldMutex(w, holder.ID, span.Stack)))
		} else {
			w.Finish(&model.Segment{Reason: model.WakeUp, Stack: cmp.Or(lastUnlock, signal.Stack)})
		}
	}
}

// endUnsignalled ends a wait that no signal did. If it timed out, it may still have waited for its mutex.
func (l *Linker) endUnsignalled(w *wait.Waiter, mutex *wait.Recent) {
	span := &w.Span
	end := span.End
	if span.Expired > 0 && len(mutex.Since(span.Expired)) > 0 {
		end = span.Expired
	}
	if w.Thread.OnlyTimesOut {
		w.Add(end, &model.Segment{Reason: model.Blocked, Kind: format.WaitSleep, Stack: span.Stack})
	} else {
		w.AddTimedOut(end)
	}
	if end < span.End {
		lastUnlock := l.retake(w, mutex)
		w.Finish(&model.Segment{Reason: model.WakeUp, Stack: cmp.Or(lastUnlock, span.Stack), Kind: format.WaitMutex, Object: span.Mutex})
	}
}

// retake adds the holds of a condition's mutex that the wait has sat out, and returns the stack that ended the last.
func (l *Linker) retake(w *wait.Waiter, mutex *wait.Recent) (last model.StackID) {
	for _, unlock := range mutex.Since(w.From) {
		if unlock.By != w.Thread.ID {
			held := l.heldMutex(w, unlock.By, unlock.Stack)
			w.Add(unlock.Time, &held)
			last = unlock.Stack
		}
	}
	return last
}

func (l *Linker) heldMutex(w *wait.Waiter, holder model.ThreadID, stack model.StackID) model.Segment {
	l.partition.NoteWait(w.Span.Mutex, w.Span.Stack)
	return model.Segment{Reason: model.Held, Cause: holder, Stack: stack, Kind: format.WaitMutex, Object: w.Span.Mutex, Tracked: true}
}

// waker picks the release that ended a wait, from those during it. That is the first that no other wait has used, as
// later ones find the thread awake already. But a running thread may take a semaphore's post from a sleeper, so there it
// is the last.
func waker(releases []wait.KeptRelease, span *model.Span) *wait.KeptRelease {
	var chosen *wait.KeptRelease
	for i := len(releases) - 1; i >= 0; i-- {
		candidate := &releases[i]
		if chosen != nil && (span.Kind == format.WaitSemaphore || candidate.Time < span.End-wait.LongestWakeUp) {
			break
		}
		if !candidate.UsedUp() {
			chosen = candidate
		}
	}
	if chosen == nil && len(releases) > 0 {
		return &releases[len(releases)-1]
	}
	return chosen
}
