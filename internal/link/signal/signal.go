// Package signal links the waits on a condition, semaphore or futex to the release that ended them.
package signal

import (
	"cmp"
	"slices"
	"sort"

	"holdup/internal/format"
	"holdup/internal/link/wait"
	"holdup/internal/model"
)

const (
	// mostRecent bounds the releases kept for waits that are still open. The one that ends a wait is near its end.
	mostRecent = 1024
	// longestWakeUp is how long a woken thread is believed to need to get a CPU.
	longestWakeUp = 20 * model.Millisecond
)

// Linker implements wait.Linker.
type Linker struct {
	partition *wait.Partition
	objects   wait.States[model.ObjectID, object]
}

// object is something that threads wait on, or the mutex that a condition's waiters take again.
type object struct {
	// watchers counts the open waits that will look at recent when they end.
	watchers int
	recent   []release
	// lastStack is where it was last released from.
	lastStack model.StackID
}

type release struct {
	wait.Release
	// woken counts the waits that it has ended.
	woken int32
}

func (r *release) usedUp() bool { return r.Wakes != 0 && r.woken >= r.Wakes }

// since returns the recent releases from a time on.
func (o *object) since(time model.Nanos) []release {
	const few = 4 // Most waits see no more.
	for at := len(o.recent); at > max(0, len(o.recent)-few); at-- {
		if o.recent[at-1].Time < time {
			return o.recent[at:]
		}
	}
	at := sort.Search(len(o.recent), func(i int) bool { return o.recent[i].Time >= time })
	return o.recent[at:]
}

func (o *object) unwatch() {
	o.watchers--
	if o.watchers == 0 {
		o.recent = o.recent[:0]
	}
}

// New returns the linker for a partition.
func New(p *wait.Partition) *Linker { return &Linker{partition: p} }

// Release takes an unlock, signal or post.
func (l *Linker) Release(r *wait.Release) {
	o := l.objects.Of(r.Object)
	o.lastStack = r.Stack
	if o.watchers == 0 {
		return
	}
	if len(o.recent) == mostRecent {
		o.recent = slices.Delete(o.recent, 0, mostRecent/2)
	}
	o.recent = append(o.recent, release{Release: *r})
}

// Begin implements wait.Linker.
func (l *Linker) Begin(w *wait.Waiter) {
	l.objects.Of(w.Span.Object).watchers++
	l.objects.Of(w.Span.Mutex).watchers++
}

// End implements wait.Linker.
func (l *Linker) End(w *wait.Waiter) {
	span := &w.Span
	o, mutex := l.objects.Of(span.Object), l.objects.Of(span.Mutex)
	defer o.unwatch()
	defer mutex.unwatch()

	var holder *model.Thread
	if span.Outcome == model.Unfinished {
		holder = l.partition.Table.FinalHolder(span.Mutex)
	}
	stuckOnMutex := holder != nil && holder != w.Thread
	var signal *release
	if span.Outcome == model.Done || stuckOnMutex {
		signal = waker(o.since(span.Begin), span)
	}
	switch {
	case signal == nil && span.Outcome == model.Done:
		w.FinishUnreleased(o.lastStack)
	case signal == nil, stuckOnMutex && signal.usedUp():
		l.endUnsignalled(w, mutex)
	default:
		signal.woken++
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
func (l *Linker) endUnsignalled(w *wait.Waiter, mutex *object) {
	span := &w.Span
	end := span.End
	if span.Expired > 0 && len(mutex.since(span.Expired)) > 0 {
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
func (l *Linker) retake(w *wait.Waiter, mutex *object) (last model.StackID) {
	for _, unlock := range mutex.since(w.From) {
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
func waker(releases []release, span *model.Span) *release {
	var chosen *release
	for i := len(releases) - 1; i >= 0; i-- {
		candidate := &releases[i]
		if chosen != nil && (span.Kind == format.WaitSemaphore || candidate.Time < span.End-longestWakeUp) {
			break
		}
		if !candidate.usedUp() {
			chosen = candidate
		}
	}
	if chosen == nil && len(releases) > 0 {
		return &releases[len(releases)-1]
	}
	return chosen
}
