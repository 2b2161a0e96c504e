package blame

import (
	"iter"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
)

// role is a thread's claim on the idle cores. They are handed out in this order, at most one to a thread.
type role uint8

const (
	contending role = iota // waits on a lock, barrier or message
	idle                   // has nothing to do
	waiting                // waits in any other way
	stalled                // blocked on a regular file; the off-cpu part of work counts here too
	spare                  // idle, but not counted in the width: no claim
	outside                // blocked in any other way: no claim
	working
	unrecorded // takes its core out of the capacity
	absent     // between shared legs, or a thread that one stands for
	roleCount
)

// piece is a stretch of a thread's life with one role and one root cause.
type piece struct {
	index.Stint
	entry // has no cause for work, unless its stack is known
	// culprit is the thread that a wait was traced to.
	culprit *model.Thread
	threads int
	role    role
	waits   bool
}

func blockedRole(kind format.WaitKind) role {
	switch kind.Rule() {
	case spec.Idle:
		return idle
	case spec.Storage:
		return stalled
	}
	return outside
}

func pieceOf(during model.Interval, leg *index.Leg, cause *pool) piece {
	p := piece{
		Stint: index.Stint{Interval: during}, entry: entry{cause, leg.Object, leg.Site, leg.Region, Kind(leg.Kind)},
		threads: int(leg.Waiters), waits: leg.Waits(),
	}
	if leg.Kind == format.WaitPool {
		p.kind = Serial
	}
	switch rule := leg.Kind.Rule(); {
	case leg.Reason == index.Known:
		p.role, p.Running = working, 1
	case leg.Reason == index.Unrecorded:
		p.role = unrecorded
	case leg.Reason == index.Blocked:
		p.role = blockedRole(leg.Kind)
	case rule == spec.Lock, rule == spec.Barrier, rule == spec.Message, leg.Kind == format.WaitGIL:
		p.role = contending
	case cause.isBlocked() && blockedRole(cause.blocked) == idle:
		p.role, p.kind = idle, Idle
	case rule == spec.Child && cause.blocked == format.WaitPipe:
		// A shell that waits for a pipeline must not blame the stages that wait for the slowest.
		p.role = outside
	default:
		p.role = waiting
	}
	return p
}

// pieces yields a thread's life, or without a thread the legs that threads share. It yields batches, which makes
// switching between threads cheap.
func (s *sweep) pieces(thread *model.Thread, legs *index.Series[index.Leg], within model.Interval) iter.Seq[[]piece] {
	const batchSize = 64
	return func(yield func([]piece) bool) {
		var batch []piece
		emit := func(p piece) bool {
			if batch = append(batch, p); len(batch) < batchSize {
				return true
			}
			batch = batch[:0]
			return yield(batch[:batchSize])
		}
		var own index.Leg
		f := follower{ix: s.ix, pools: s.pools}
		f.found = func(part model.Interval, cause *pool) bool {
			p := pieceOf(part, &own, cause)
			p.After, p.Weight, p.culprit = f.sample.Stack, f.sample.CPU+f.sample.OffCPU, f.culprit
			if thread != nil && (thread.Background && p.role == unrecorded || thread.IsHelper() && p.role == idle) {
				p.role = absent
			} else if thread != nil && thread.Background && p.role == idle {
				p.role = spare
			}
			return emit(p)
		}
		more := index.WalkLegs(legs, within, func(during model.Interval, leg index.Leg) bool {
			s.pools.allowance += legsEach
			switch {
			case leg.Reason == index.Working && thread != nil:
				return emitWork(thread, during, emit)
			case leg.Reason == index.Working, thread != nil && s.options.Only == nil && isShared(&leg):
				return emit(piece{Stint: index.Stint{Interval: during}, role: absent})
			case leg.Reason == index.Late && s.counts(thread):
				compareSides(s.ix, s.pools, thread, &leg)
			}
			own, f.weight = leg, float64(leg.Waiters)
			return f.leg(thread, during, &leg)
		})
		if more && len(batch) > 0 {
			yield(batch)
		}
	}
}

func emitWork(thread *model.Thread, during model.Interval, emit func(piece) bool) bool {
	for stint := range index.Stints(thread, during) {
		if !emit(piece{Stint: stint, role: working, threads: 1}) {
			return false
		}
	}
	return true
}
