// Package channel decides whether a blocked call was a wait for another traced thread, and links it if so.
//
// A read, write, poll or wait for a signal names the channel that it slept on, and a thread that writes to one with a
// sleeper records a release. They are matched by time, not by counting bytes, since untraced processes write unseen.
//
// A call stays blocked, and so idle, only if the outside may have ended it or still could. One that only the program could
// have ended, and that has no release, is unexplained.
package channel

import (
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/link/wait"
	"holdup/internal/model"
)

// Linker implements wait.Linker.
type Linker struct {
	partition *wait.Partition
	channels  wait.States[model.ObjectID, channel]
	// byKey finds a channel's opposite, on which the other side waits.
	byKey map[uint64]*channel
	// retries has, for each waiter, the calls that have just timed out.
	retries []retry
}

type channel struct {
	wait.Recent
	// lastEnd is when a wait on it last ended, and 0 before the first has begun.
	lastEnd model.Nanos
}

// retry is a run of calls from one stack that nothing ended but the clock.
type retry struct {
	site  model.StackID
	since model.Nanos
	// from is the place of the first one's segment.
	from int
	open bool
}

// New returns the linker for a partition.
func New(p *wait.Partition) *Linker {
	return &Linker{partition: p, byKey: map[uint64]*channel{}, retries: make([]retry, len(p.Threads))}
}

// Release takes a write, a read that makes space, a close or a signal. It reports whether the release was one of those.
func (l *Linker) Release(r *wait.Release) bool {
	if !l.partition.Objects[r.Object].IsChannel() {
		return false
	}
	l.channels.Of(r.Object).Add(r)
	return true
}

// Begin implements wait.Linker.
func (l *Linker) Begin(w *wait.Waiter) {
	if object := &l.partition.Objects[w.Span.Object]; object.IsChannel() {
		c := l.channels.Of(w.Span.Object)
		if c.lastEnd == 0 {
			l.byKey[object.Address] = c
		}
		c.Watch()
	}
}

// End implements wait.Linker.
func (l *Linker) End(w *wait.Waiter) {
	span, object := &w.Span, &l.partition.Objects[w.Span.Object]
	if !object.IsChannel() {
		l.endUnserved(w, l.isUnknowable(w))
		return
	}
	c := l.channels.Of(span.Object)
	defer c.Unwatch()
	c.lastEnd = span.End
	if span.Outcome != model.Done && span.Outcome != model.Paused || standsBy(w.Thread) {
		l.endUnserved(w, false)
		return
	}

	isInside := object.Channel == spec.PrivateChannel || hasOnePeer(object) && object.Served
	release := waker(c.Since(span.Begin), w, object)
	if release != nil && release.By != w.Thread.ID {
		release.Woken++
		l.endAwaited(w, release.Time, model.Segment{Reason: model.Awaited, Cause: release.By, Stack: release.Stack}, release.Stack)
		return
	}
	// A thread that wakes itself does so from a signal's handler, which has also cut the span short.
	if release != nil || span.Outcome == model.Paused || span.Resumed && span.Length() <= graph.QuickWait {
		l.endUnserved(w, false)
		return
	}
	if child := l.endedChild(w, object); child != nil {
		l.endAwaited(w, child.End, model.Segment{Reason: model.Awaited, Cause: child.Last.ID, Stack: child.Last.Entry}, span.Stack)
		return
	}
	if isInside && (span.Length() <= graph.QuickWait || l.oppositeWaited(object, span)) {
		l.retries[w.Index].open = false
		w.Finish(&model.Segment{Reason: model.WakeUp, Stack: span.Stack})
		return
	}
	l.endUnserved(w, isInside)
}

func hasOnePeer(channel *model.Object) bool {
	return channel.Channel == spec.StreamChannel || channel.Channel == spec.RequestChannel
}

// standsBy reports whether a thread only listens in the background, as an MPI library's do. Nothing is held up meanwhile.
func standsBy(thread *model.Thread) bool {
	return thread.Background && thread != thread.Process.Threads[0]
}

// waker picks the release that ended a wait, from those during it, or returns nil.
//
// A reader wakes at the first write that no other reader has taken. A writer may need many reads, and a close wakes
// nobody unless it is the last one. A release that is long past has ended some other wait, or none.
func waker(releases []wait.KeptRelease, w *wait.Waiter, object *model.Object) *wait.KeptRelease {
	span := &w.Span
	var chosen *wait.KeptRelease
	for i := len(releases) - 1; i >= 0; i-- {
		candidate := &releases[i]
		if chosen != nil && (object.IsForSpace() || candidate.Time < span.End-wait.LongestWakeUp) {
			break
		}
		isFresh := candidate.Wakes != 0 && !candidate.UsedUp()
		if chosen == nil || isFresh && (candidate.By != w.Thread.ID || chosen.By == w.Thread.ID) {
			chosen = candidate
		}
	}
	if chosen == nil {
		return nil
	}
	hasOneSource := hasOnePeer(object) || object.Channel == spec.PrivateChannel
	if isSure := hasOneSource && chosen.Wakes != 0 && !chosen.UsedUp(); !isSure && span.End-chosen.Time > wait.LongestWakeUp+span.Length()/10 {
		return nil
	}
	return chosen
}

// endedChild returns the child whose end has ended a wait, by its signal or by closing what it had, or nil.
func (l *Linker) endedChild(w *wait.Waiter, object *model.Object) *model.Process {
	if object.Channel != spec.SignalChannel && object.Channel != spec.PrivateChannel {
		return nil
	}
	return l.partition.Table.ChildEndingWith(w.Thread.Process, w.Span.Interval)
}

// oppositeWaited reports whether the other side was inside a call of its own, such as a write that is larger than the
// buffer. That goes on without a further release, as soon as it gets a CPU.
func (l *Linker) oppositeWaited(object *model.Object, span *model.Span) bool {
	opposite := l.byKey[object.Address^1]
	return opposite != nil && (opposite.IsWatched() || opposite.lastEnd > span.Begin)
}

// isUnknowable reports whether a call may have been ended by a traced thread, in a stream that could not have said so.
func (l *Linker) isUnknowable(w *wait.Waiter) bool {
	return w.Thread.Process.LacksChannels && !w.Thread.Background && w.Span.Outcome == model.Done &&
		w.Span.Kind != format.WaitTerminal && len(l.partition.Graph.Threads) > 1
}

func (l *Linker) endAwaited(w *wait.Waiter, released model.Nanos, cause model.Segment, wakeUpStack model.StackID) {
	// A thread that has woken another meanwhile did more than wait, and that other may have been waiting for it.
	if r := &l.retries[w.Index]; r.open && r.site == w.Span.Stack && w.LastRelease < r.since {
		w.Revise(r.from, model.Blocked, func(try *model.Segment) {
			if try.Site == r.site {
				try.Reason, try.Cause, try.Stack, try.Object, try.Unreleased = cause.Reason, cause.Cause, cause.Stack, w.Span.Object, true
			}
		})
	}
	l.retries[w.Index].open = false
	w.Add(released, &cause)
	w.Finish(&model.Segment{Reason: model.WakeUp, Stack: wakeUpStack})
}

// endUnserved ends a call that no traced thread was seen to end. Being blocked on a pipe is a loss in any case, so only
// what would count as idle needs to be called unexplained.
func (l *Linker) endUnserved(w *wait.Waiter, mayBeInside bool) {
	span, r := &w.Span, &l.retries[w.Index]
	timedOut := span.Outcome == model.GaveUp || span.Outcome == model.Paused ||
		span.Kind != format.WaitSignal && l.partition.Objects[span.Object].Channel == spec.SignalChannel
	switch {
	case !timedOut && r.site == span.Stack:
		r.open = false
	case timedOut && (!r.open || r.site != span.Stack || w.LastRelease >= r.since):
		*r = retry{site: span.Stack, since: span.Begin + 1, from: w.Count(), open: true}
	}
	if mayBeInside && span.Kind.Rule() == spec.Idle {
		w.Finish(&model.Segment{Reason: model.Unexplained})
	} else {
		w.Finish(&model.Segment{Reason: model.Blocked, Stack: span.Stack})
	}
}
