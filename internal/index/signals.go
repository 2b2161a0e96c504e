package index

import (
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
	if span.Outcome != model.Done {
		if w.thread.OnlyTimesOut {
			w.finish(Leg{Reason: Blocked, Kind: format.WaitSleep, Stack: span.Stack})
		} else {
			w.finishInVain()
		}
		return
	}
	signal := waker(object.since(span.Begin), span)
	if signal == nil {
		w.finishUnreleased(object.last.Stack)
		return
	}
	signal.woken++
	w.add(signal.Time, Leg{Reason: Awaited, Cause: signal.by, Stack: signal.Stack})
	wakeUp := Leg{Reason: WakeUp, Stack: signal.Stack}
	for _, unlock := range mutex.since(signal.Time) {
		if unlock.by != w.thread.ID {
			w.add(unlock.Time, Leg{Reason: Held, Cause: unlock.by, Stack: unlock.Stack, Kind: format.WaitMutex, Object: span.Mutex, Tracked: true})
			wakeUp.Stack = unlock.Stack
			l.noteWait(span.Mutex, span.Stack)
		}
	}
	w.finish(wakeUp)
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
