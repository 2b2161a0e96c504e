package index

import (
	"cmp"
	"slices"

	"holdup/internal/model"
)

// lockReleased charges the time since the release before to this holder.
func (l *linker) lockReleased(lock *objectState, release recentRelease) {
	hold := Leg{Reason: Held, Cause: release.by, Stack: release.Stack}
	if span := &lock.queuedSpan; lock.queued > 0 && release.Time > lock.last.Time {
		shared := hold
		shared.Interval, shared.Waiters = model.Interval{Begin: lock.last.Time, End: release.Time}, lock.queued
		shared.Site, shared.Object, shared.Kind, shared.Tracked = span.Stack, span.Object, span.Kind, !span.Untracked
		if l.Queues[span.Object] == nil {
			l.Queues[span.Object] = new(l.newLegs())
		}
		l.Queues[span.Object].Append(shared)
	}
	for _, w := range lock.fresh {
		hold.Tracked = !w.span.Untracked
		w.add(release.Time, hold)
		w.released, lock.queuedSpan = true, w.span
		lock.queued++
	}
	lock.fresh = lock.fresh[:0]
}

func (l *linker) endLock(w *waiter) {
	span, lock := &w.span, &l.objects[w.span.Object]
	if w.released {
		lock.queued--
		w.add(lock.last.Time, Leg{Reason: Queued, Cause: lock.last.by})
	} else {
		lock.fresh = slices.DeleteFunc(lock.fresh, func(other *waiter) bool { return other == w })
	}
	if w.released && span.Outcome == model.Done {
		w.finish(Leg{Reason: WakeUp, Stack: lock.last.Stack})
		return
	}
	var holder *model.Thread
	if span.Outcome == model.Unfinished {
		holder = l.kin.finalHolder(span.Object)
	}
	if holder == nil && !w.released {
		holder = l.kin.threadByTID(w.thread, int(span.Peer), span.Begin)
	}
	// No release says where the holder let go, so the best guess is where the lock usually is.
	likelyStack := lock.last.Stack
	switch {
	case holder != nil:
		w.finish(Leg{Reason: Held, Cause: holder.ID, Stack: cmp.Or(likelyStack, span.Stack), Tracked: !span.Untracked})
	case span.Outcome == model.Done:
		w.finishUnreleased(likelyStack)
	default:
		w.finishInVain()
	}
}
