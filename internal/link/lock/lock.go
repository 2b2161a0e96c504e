// Package lock links the waits for a lock to its successive holders.
//
// The probe records an unlock only if someone may be waiting, so each recorded one ends a hold that began at the one
// before, or earlier. A waiter's first hold is a segment of its own. The later ones, which all waiters sit out together,
// are stored once for the lock, and each waiter has one Queued segment that stands for them.
package lock

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/link/wait"
	"holdup/internal/model"
	"holdup/internal/store"
)

// Linker implements wait.Linker.
type Linker struct {
	partition *wait.Partition
	locks     wait.States[model.ObjectID, lock]
	// released says for each waiter that its lock has been released during its span.
	released []bool
	// SharedSpinLock says that a thread waited for a spin lock which other processes can release, unrecorded.
	SharedSpinLock bool
}

// lock is what the waits in progress need to know of a lock.
type lock struct {
	// fresh are the waiters that came after its last release, and queued counts those that came before.
	fresh  []*wait.Waiter
	queued int32
	// queue describes the wait that joined the queue last, which speaks for all.
	queue struct {
		site    model.StackID
		kind    format.WaitKind
		tracked bool
	}
	last wait.Release
	// lastRead is a reader's unlock that is not known yet to have freed the lock, or nil.
	lastRead *wait.Release
	holds    *store.Builder[model.Segment]
}

// New returns the linker for a partition.
func New(p *wait.Partition) *Linker {
	return &Linker{partition: p, released: make([]bool, len(p.Threads))}
}

// Begin implements wait.Linker.
func (l *Linker) Begin(w *wait.Waiter) {
	l.released[w.Index] = false
	state := l.locks.Of(w.Span.Object)
	state.fresh = append(state.fresh, w)
	if w.Span.Kind == format.WaitSpinlock && l.partition.Objects[w.Span.Object].Shared {
		l.SharedSpinLock = true
	}
}

// Release takes an unlock. Readers hold a lock together, so of several that unlock in a row only the last has kept the
// waiters out.
func (l *Linker) Release(release *wait.Release) {
	state := l.locks.Of(release.Object)
	kind := state.queue.kind
	if len(state.fresh) > 0 {
		kind = state.fresh[0].Span.Kind
	}
	if kind == format.WaitRwlock && release.Wakes == 1 {
		state.lastRead = new(*release)
		return
	}
	l.settleReaders(state)
	l.endHold(state, release)
}

func (l *Linker) settleReaders(state *lock) {
	if release := state.lastRead; release != nil {
		state.lastRead = nil
		l.endHold(state, release)
	}
}

// endHold charges the time since the release before to this holder.
func (l *Linker) endHold(state *lock, release *wait.Release) {
	if state.queued > 0 && release.Time > state.last.Time {
		if state.holds == nil {
			state.holds = new(store.NewBuilder[model.Segment](l.partition.Store, graph.SegmentLayout))
		}
		state.holds.Append(model.Segment{
			Interval: model.Interval{Begin: state.last.Time, End: release.Time}, Reason: model.Held, Cause: release.By, Stack: release.Stack,
			Site: state.queue.site, Object: release.Object, Kind: state.queue.kind, Tracked: state.queue.tracked, Waiters: state.queued,
		})
	}
	state.last = *release
	if len(state.fresh) == 0 {
		return
	}
	state.fresh = slices.DeleteFunc(state.fresh, func(w *wait.Waiter) bool {
		span := &w.Span
		if span.Begin > release.Time {
			return false
		}
		w.Add(release.Time, &model.Segment{Reason: model.Held, Cause: release.By, Stack: release.Stack, Tracked: !span.Untracked})
		l.released[w.Index] = true
		state.queued++
		state.queue.site, state.queue.kind, state.queue.tracked = span.Stack, span.Kind, !span.Untracked
		return true
	})
}

// End implements wait.Linker.
func (l *Linker) End(w *wait.Waiter) {
	span, state := &w.Span, l.locks.Of(w.Span.Object)
	if span.Outcome == model.Done {
		l.settleReaders(state)
	}
	released := l.released[w.Index]
	if released {
		state.queued--
		w.Add(state.last.Time, &model.Segment{Reason: model.Queued, Cause: state.last.By})
	} else {
		state.fresh = slices.DeleteFunc(state.fresh, func(other *wait.Waiter) bool { return other == w })
	}
	// A timed wait for a file lock is the sleep between two tries. It ends by the clock, however long the lock has been free.
	backsOff := span.Kind == format.WaitFileLock && span.Timed
	if released && backsOff {
		w.Finish(&model.Segment{Reason: model.WakeUp, Stack: span.Stack})
		return
	}
	if released && span.Outcome == model.Done {
		w.Finish(&model.Segment{Reason: model.WakeUp, Stack: state.last.Stack})
		return
	}

	var holder *model.Thread
	if span.Outcome == model.Unfinished {
		holder = l.partition.Table.FinalHolder(span.Object)
	}
	if holder == nil && !released {
		holder = l.partition.Table.ThreadByTID(w.Thread.Process, int(span.Peer), span.Begin)
	}
	// No release says where the holder let go, so the best guess is where the lock is usually released.
	likelyStack := state.last.Stack
	switch {
	case holder != nil:
		w.Finish(&model.Segment{Reason: model.Held, Cause: holder.ID, Stack: cmp.Or(likelyStack, span.Stack), Tracked: !span.Untracked})
	case span.Kind == format.WaitFileLock && span.Outcome == model.Unfinished:
		w.Finish(&model.Segment{Reason: model.Blocked, Kind: format.WaitCall, Stack: span.Stack}) // Its holder may be outside.
	case span.Outcome == model.Done && !backsOff:
		w.FinishUnreleased(likelyStack)
	default:
		w.AddTimedOut(span.End)
	}
}

// Holds returns the holds of each lock that had a queue. The linker must not be used again.
func (l *Linker) Holds() map[model.ObjectID]store.Table[model.Segment] {
	holds := map[model.ObjectID]store.Table[model.Segment]{}
	for id, state := range l.locks.All() {
		if state.holds != nil {
			holds[id] = state.holds.Finish()
		}
	}
	return holds
}
