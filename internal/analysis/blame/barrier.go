package blame

import (
	"holdup/internal/index"
	"holdup/internal/model"
)

// sides sums what the late and the waiting threads did since they last met, over all waits with one
// pair of call sites. Subtracting round by round would turn sampling noise into blame.
type sides struct {
	late, waiting side
	wait          model.Nanos
}

type side struct {
	work *pool
	time map[*pool]model.Nanos // by root cause
}

func (ps *pools) barrier(stacks *model.Stacks, leg *index.Leg) *pool {
	p := ps.get(poolKey{purpose: forBarrier, stack: stacks.Plain(leg.Stack), other: stacks.Plain(leg.Site)})
	if p.sides == nil {
		p.sides = &sides{
			late:    side{ps.unlisted(poolKey{stack: leg.Stack}), map[*pool]model.Nanos{}},
			waiting: side{ps.unlisted(poolKey{stack: leg.Site}), map[*pool]model.Nanos{}},
		}
		ps.barriers = append(ps.barriers, p)
	}
	return p
}

// compareSides adds one whole wait to its barrier's pool.
func compareSides(ix *index.Index, ps *pools, waiter *model.Thread, leg *index.Leg) {
	s := ps.barrier(ix.Stacks, leg).sides
	if leg.CauseMet >= leg.End && leg.Met >= leg.Begin {
		return // a failed poll, which the comparison at the end of its wait takes in
	}
	s.late.work.leadsTo(leg.Stack, (leg.End - leg.CauseMet).Seconds())
	s.waiting.work.leadsTo(leg.Site, (leg.Begin - leg.Met).Seconds())
	s.wait += leg.Length()
	s.waiting.add(ix, ps, waiter, model.Interval{Begin: leg.Met, End: leg.Begin})
	s.late.add(ix, ps, ix.Threads[leg.Cause], model.Interval{Begin: leg.CauseMet, End: leg.End})
}

func (s side) add(ix *index.Index, ps *pools, thread *model.Thread, during model.Interval) {
	if during.Length() == 0 {
		return
	}
	during, weight := ps.afford(&index.Of(thread).Legs, during)
	f := follower{ix: ix, weight: float64(weight), pools: ps, found: func(part model.Interval, cause *pool) bool {
		s.time[cause] += part.Length() * model.Nanos(weight)
		return true
	}}
	f.activity(thread, during, s.work, 0)
}

// Comparing sides may go through this many legs, and so many more for each that the sweep has.
const (
	freeLegs = 1 << 22
	legsEach = 8
)

// afford returns the part of an interval to follow, and how many such parts it stands for. That is all
// of it, unless one rank serves thousands, each of which would go through all that it did for the others.
func (ps *pools) afford(legs *index.Series[index.Leg], during model.Interval) (part model.Interval, weight int) {
	const slice, golden = 2 * legsEach, 0x9e3779b97f4a7c15
	first := legs.After(during.Begin)
	count := legs.After(during.End) - first
	if count <= 2*slice || count <= ps.allowance {
		ps.allowance -= min(count, ps.allowance)
		return during, 1
	}
	weight = count / slice
	chosen := int(uint64(during.End) * golden >> 33 % uint64(weight))
	if part = during; chosen > 0 {
		part.Begin = legs.At(first + chosen*slice - 1).End
	}
	if chosen < weight-1 {
		part.End = legs.At(first + (chosen+1)*slice - 1).End
	}
	return part, weight
}
