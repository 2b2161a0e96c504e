package index

import (
	"cmp"

	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// lockReleased charges the time since the release before to this holder.
func (w *waiter) lockReleased(holder model.ThreadID, release model.Release) {
	if holder == w.thread.ID || w.span.Kind.Rule() != spec.Lock {
		return
	}
	w.add(release.Time, Leg{Reason: Held, Cause: holder, Stack: release.Stack, Tracked: !w.span.Untracked})
	w.released, w.releaseStack = true, release.Stack
}

func (l *linker) endLock(w *waiter) {
	span := &w.span
	if w.released && span.Outcome == model.Done {
		w.finish(Leg{Reason: WakeUp, Stack: w.releaseStack})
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
	likelyStack := l.objects[span.Object].lastStack
	switch {
	case holder != nil:
		w.finish(Leg{Reason: Held, Cause: holder.ID, Stack: cmp.Or(likelyStack, span.Stack), Tracked: !span.Untracked})
	case span.Outcome == model.Done:
		w.finishUnreleased(likelyStack)
	default:
		w.finishInVain()
	}
}
