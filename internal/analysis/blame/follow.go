package blame

import (
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/model"
)

// longestChain bounds how many threads a charge passes through.
const longestChain = 256

// noThread stands for the waiter of a lock's holds, and for the culprit of time that no thread spent.
const noThread model.ThreadID = -1

// follower traces waiting to its root causes, and gives the buckets the samples that it meets.
type follower struct {
	*graph.Reader
	ledger *ledger
	// weight is how many waiters it follows at once.
	weight float64
	// found gets each part of the time in order. It returns false to stop.
	found func(model.Interval, *bucket) bool
	// reached is the end of the last part that was found.
	reached model.Nanos
	// sample is the one that ends the part being found, if any does.
	sample model.Sample
	// culprit is the thread whose work or blocked call that part is, if it is either.
	culprit model.ThreadID
	chain   []model.ThreadID
	// preempted is the bucket for threads that had no core, or nil if the trace shows none.
	preempted *bucket
	// wakeUps and releases have the latest buckets of the two commonest purposes, as nearly every wait needs both.
	wakeUps  recentBuckets
	releases [2]recentBuckets // without and with holding
}

// destination is where a thread's own work goes: to a bucket, and without samples to the stack that the work led up to.
//
// A stack has a copy for each set of regions that it ran in. Buckets go by the plain one, or else a program that names
// each step anew would leave them too few samples.
type destination struct {
	*bucket
	stack model.StackID
}

// recentBuckets is a small cache of buckets by stack.
type recentBuckets [16]destination

// of returns a stack's entry, whose bucket is nil if the caller must fill it in.
func (r *recentBuckets) of(stack model.StackID) *destination {
	entry := &r[uint(stack)%uint(len(r))]
	if entry.stack != stack {
		*entry = destination{stack: stack}
	}
	return entry
}

func (f *follower) yield(part model.Interval, cause *bucket) bool {
	f.reached = part.End
	return f.found(part, cause)
}

func (f *follower) wakeUp(stack model.StackID) *bucket {
	recent := f.wakeUps.of(stack)
	if recent.bucket == nil {
		recent.bucket = f.ledger.bucket(bucketKey{Purpose: forWakeUp, Stack: stack})
	}
	return recent.bucket
}

// direct returns the root cause of a waiter's segment, or nil if that takes following another thread.
func (f *follower) direct(waiter model.ThreadID, segment *model.Segment) *bucket {
	switch segment.Reason {
	case model.Held, model.Awaited, model.Queued:
		return nil
	case model.Known:
		if f.Stacks.OnDevice(segment.Stack) {
			return f.ledger.bucket(bucketKey{Purpose: forDevice, Stack: segment.Stack})
		}
		return f.ledger.forStack(segment.Stack)
	case model.Blocked:
		return f.ledger.bucket(bucketKey{Stack: segment.Stack, Blocked: segment.Kind})
	case model.WakeUp:
		if f.hadNoCore(segment) {
			return f.preempted
		}
		return f.wakeUp(segment.Stack)
	case model.Unexplained:
		if segment.Kind.Rule() == spec.Device {
			return f.ledger.bucket(bucketKey{Purpose: forDevice})
		}
		if segment.Kind.Rule() != spec.Message { // That is known to be for another rank, whose code is unknown.
			return f.ledger.bucket(bucketKey{Purpose: forUnexplained, Stack: segment.Site})
		}
	case model.Late:
		return f.ledger.bucket(bucketKey{Purpose: forLateness, Stack: f.Stacks.Plain(segment.Stack), Other: f.Stacks.Plain(segment.Site)})
	case model.Anyone:
		key := bucketKey{Purpose: forUnattributed, Process: f.Threads[waiter].Process.ID}
		// If all threads only yield to each other, the loops themselves are all there is to name.
		if rule := segment.Kind.Rule(); rule == spec.Spin || rule == spec.Barrier || rule == spec.Message || segment.Kind == format.WaitSleep {
			key.Stack = segment.Site
		}
		return f.ledger.bucket(key)
	}
	return f.ledger.forStack(model.UnknownStack)
}

// follow explains a part of one of the waiter's segments, and reports whether it got to the end.
func (f *follower) follow(waiter model.ThreadID, during model.Interval, segment *model.Segment) bool {
	f.culprit = waiter
	if cause := f.direct(waiter, segment); cause != nil {
		return f.yield(during, cause)
	}
	if segment.Reason == model.Queued {
		return f.Causes(segment, during, func(part model.Interval, hold *model.Segment) bool { return f.follow(waiter, part, hold) })
	}
	f.chain = append(f.chain, waiter)
	var more bool
	if f.closesCircle(segment.Cause) {
		more = f.yield(during, f.ledger.forStack(segment.Site)) // A deadlock is charged to the wait that closes it.
	} else {
		var lock model.ObjectID
		if segment.Tracked {
			lock = segment.Object
		}
		more = f.untilRelease(segment.Cause, during, segment.Stack, segment.Reason == model.Held, lock)
	}
	f.chain = f.chain[:len(f.chain)-1]
	return more
}

func (f *follower) closesCircle(next model.ThreadID) bool {
	return len(f.chain) > longestChain || slices.Contains(f.chain, next)
}

// untilRelease explains what a thread did on its way to a release from a stack.
func (f *follower) untilRelease(thread model.ThreadID, during model.Interval, stack model.StackID, holding bool, lock model.ObjectID) bool {
	releases := &f.releases[0]
	if holding {
		releases = &f.releases[1]
	}
	recent := releases.of(stack)
	if recent.bucket == nil {
		recent.bucket = f.ledger.bucket(bucketKey{Purpose: forRelease, Stack: f.Stacks.Plain(stack), Holding: holding})
	}
	work := *recent
	more := f.activity(thread, during, work, lock)
	work.leadsTo(stack, f.weight*float64(f.reached-during.Begin))
	return more
}

// activity explains what a thread did during an interval. If it is blamed for holding a lock, the time when it did not
// hold it is the lock's hand-over, and not its doing.
func (f *follower) activity(id model.ThreadID, during model.Interval, work destination, lock model.ObjectID) bool {
	t := f.Of(id)
	if during.Begin < t.Thread.Begin && !f.prehistory(t.Thread, during, work) {
		return false
	}
	more := t.Walk(during, func(part model.Interval, segment *model.Segment) bool {
		switch {
		case segment.Reason == model.Working:
			return f.work(t, part, work, lock)
		case lock != 0 && !segment.Holding && segment.Object != lock:
			return f.yield(part, f.wakeUp(work.stack))
		}
		return f.follow(id, part, segment)
	})
	if after := during.Within(model.Interval{Begin: t.Thread.End, End: during.End}); more && after.Length() > 0 {
		f.culprit = noThread
		return f.yield(after, f.ledger.forStack(work.stack))
	}
	return more
}

// work cuts a working stretch at its samples.
func (f *follower) work(t *graph.Timeline, part model.Interval, work destination, lock model.ObjectID) bool {
	f.culprit = t.Thread.ID
	for i := t.NextSample(part); i < t.Samples.Len() && t.Samples.At(i).Time <= part.End; i++ {
		part.Begin = f.skipPreempted(t, model.Interval{Begin: part.Begin, End: t.Samples.At(i).Time}).Begin
		f.sample = *t.Samples.At(i)
		if f.sample.Preempted {
			f.sample.OffCPU = 0
		}
		if lock != 0 && !f.sample.Held.Has(&f.Objects[lock]) {
			f.sample.Stack = work.stack
		}
		work.Samples.add(f.sample.Stack, f.weight*float64(f.sample.CPU+f.sample.OffCPU))
		more := f.yield(model.Interval{Begin: part.Begin, End: f.sample.Time}, work.bucket)
		part.Begin, f.sample = f.sample.Time, model.Sample{}
		if !more {
			return false
		}
	}
	part = f.skipPreempted(t, part)
	return part.Length() == 0 || f.yield(part, work.bucket)
}

// prehistory explains the time before a thread began by what its creator did.
func (f *follower) prehistory(thread *model.Thread, during model.Interval, work destination) bool {
	if unborn := during.Within(model.Interval{End: thread.Created}); unborn.Length() > 0 && !f.creation(thread, unborn, work) {
		return false
	}
	starting := during.Within(model.Interval{Begin: thread.Created, End: thread.Begin})
	return starting.Length() == 0 || f.yield(starting, f.wakeUp(thread.CreateStack))
}

func (f *follower) creation(thread *model.Thread, during model.Interval, work destination) bool {
	if thread.Creator == nil || f.closesCircle(thread.Creator.ID) {
		return f.yield(during, f.ledger.forStack(model.UnknownStack))
	}
	f.chain = append(f.chain, thread.ID)
	defer func() { f.chain = f.chain[:len(f.chain)-1] }()
	if work.Key.Purpose == forRelease {
		return f.untilRelease(thread.Creator.ID, during, thread.CreateStack, false, 0)
	}
	return f.activity(thread.Creator.ID, during, work, 0)
}
