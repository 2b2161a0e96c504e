package index

import (
	"cmp"
	"slices"
	"sort"

	"holdup/internal/format"
	"holdup/internal/model"
)

const (
	// maxRecent bounds the releases kept for waits that are still open. The one that ends a wait is near its end.
	maxRecent = 1024
	// longestWakeUp is how long a woken thread is believed to need to get a CPU.
	longestWakeUp = 20 * model.Millisecond
)

type recentRelease struct {
	model.Release
	by    model.ThreadID
	woken int32
}

func (r *recentRelease) usedUp() bool { return r.Wakes != 0 && r.woken >= r.Wakes }

func (o *objectState) remember(release recentRelease) {
	if o.watchers == 0 {
		return
	}
	if len(o.recent) == maxRecent {
		o.recent = slices.Delete(o.recent, 0, maxRecent/2)
	}
	o.recent = append(o.recent, release)
}

// since returns the remembered releases from a time on.
func (o *objectState) since(time model.Nanos) []recentRelease {
	return o.recent[sort.Search(len(o.recent), func(i int) bool { return o.recent[i].Time >= time }):]
}

func (o *objectState) unwatch() {
	if o.watchers--; o.watchers == 0 {
		o.recent = o.recent[:0]
	}
}

func (l *linker) endSignal(w *waiter) {
	span := &w.span
	object, mutex := &l.objects[span.Object], &l.objects[span.Mutex]
	defer object.unwatch()
	defer mutex.unwatch()
	holder := l.kin.finalHolder(span.Mutex)
	stuckOnMutex := span.Outcome == model.Unfinished && holder != nil && holder != w.thread
	var signal *recentRelease
	if span.Outcome == model.Done || stuckOnMutex {
		signal = waker(object.since(span.Begin), span)
	}
	switch {
	case signal == nil && span.Outcome == model.Done:
		w.finishUnreleased(object.last.Stack)
	case signal == nil, stuckOnMutex && signal.usedUp():
		l.endInVain(w)
	default:
		signal.woken++
		w.add(signal.Time, Leg{Reason: Awaited, Cause: signal.by, Stack: signal.Stack})
		rest := Leg{Reason: WakeUp, Stack: cmp.Or(l.retake(w), signal.Stack)}
		if stuckOnMutex {
			rest = l.heldMutex(w, holder.ID, span.Stack)
		}
		w.finish(rest)
	}
}

// endInVain ends a wait that no signal did. If it timed out, it may still have waited for its mutex.
func (l *linker) endInVain(w *waiter) {
	span := &w.span
	end := span.End
	if span.Expired > 0 && len(l.objects[span.Mutex].since(span.Expired)) > 0 {
		end = span.Expired
	}
	if w.thread.OnlyTimesOut {
		w.add(end, Leg{Reason: Blocked, Kind: format.WaitSleep, Stack: span.Stack})
	} else {
		w.addInVain(end)
	}
	if end < span.End {
		w.finish(Leg{Reason: WakeUp, Stack: cmp.Or(l.retake(w), span.Stack), Kind: retakingKind(span), Object: span.Mutex})
	}
}

// retake adds the holds of a condition's mutex that the wait has sat out, and returns the last one's stack.
func (l *linker) retake(w *waiter) (last model.StackID) {
	for _, unlock := range l.objects[w.span.Mutex].since(w.from) {
		if unlock.by != w.thread.ID {
			w.add(unlock.Time, l.heldMutex(w, unlock.by, unlock.Stack))
			last = unlock.Stack
		}
	}
	return last
}

func (l *linker) heldMutex(w *waiter, holder model.ThreadID, stack model.StackID) Leg {
	l.noteWait(w.span.Mutex, w.span.Stack)
	return Leg{Reason: Held, Cause: holder, Stack: stack, Kind: retakingKind(&w.span), Object: w.span.Mutex, Tracked: true}
}

// retakingKind is that of the wait for a condition's mutex. The interpreter's lock is both together.
func retakingKind(span *model.Span) format.WaitKind {
	if span.Kind == format.WaitGIL {
		return span.Kind
	}
	return format.WaitMutex
}

// waker picks the release that ended a wait, from those during it. That is the first that no other wait
// has used, as later ones find the thread awake already. But a running thread may take a semaphore's
// post from a sleeper, so there it is the last.
func waker(releases []recentRelease, span *model.Span) *recentRelease {
	var chosen *recentRelease
	for i := range slices.Backward(releases) {
		release := &releases[i]
		if chosen != nil && (span.Kind == format.WaitSemaphore || release.Time < span.End-longestWakeUp) {
			break
		}
		if !release.usedUp() {
			chosen = release
		}
	}
	if chosen == nil && len(releases) > 0 {
		return &releases[len(releases)-1]
	}
	return chosen
}
