package blame

import (
	"maps"
	"slices"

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

func (ps *pools) barrier(leg *index.Leg) *pool {
	p := ps.get(poolKey{purpose: forBarrier, stack: leg.Stack, other: leg.Site})
	if p.sides == nil {
		p.sides = &sides{
			late:    side{ps.unlisted(poolKey{stack: leg.Stack}), map[*pool]model.Nanos{}},
			waiting: side{ps.unlisted(poolKey{stack: leg.Site}), map[*pool]model.Nanos{}},
		}
	}
	return p
}

// compareSides adds one whole wait to its barrier's pool.
func compareSides(ix *index.Index, ps *pools, waiter *model.Thread, leg *index.Leg) {
	s := ps.barrier(leg).sides
	s.wait += leg.Length()
	s.late.add(ix, ps, ix.Threads[leg.Cause], model.Interval{Begin: leg.CauseMet, End: leg.End})
	s.waiting.add(ix, ps, waiter, model.Interval{Begin: leg.Met, End: leg.Begin})
}

func (s side) add(ix *index.Index, ps *pools, thread *model.Thread, during model.Interval) {
	f := follower{ix: ix, weight: 1, pools: ps, found: func(part model.Interval, cause *pool) bool {
		s.time[cause] += part.Length()
		return true
	}}
	f.activity(thread, during, s.work, 0)
}

// profile returns a side's seconds by stack, and by function.
func (s side) profile(stacks *model.Stacks) (weights, map[model.Function]float64) {
	byStack, byFunction := weights{}, map[model.Function]float64{}
	for _, cause := range slices.SortedFunc(maps.Keys(s.time), byNumber) {
		for _, part := range cause.divide(stacks) {
			seconds := part.fraction * s.time[cause].Seconds()
			byStack.add(part.stack, seconds)
			byFunction[stacks.Function(part.stack)] += seconds
		}
	}
	return byStack, byFunction
}

// extraWork subtracts by function, because the two sides often reach the same code by different paths.
func (s *sides) extraWork(stacks *model.Stacks) []share {
	const rounding = 1e-9
	lateStacks, late := s.late.profile(stacks)
	_, waiting := s.waiting.profile(stacks)
	var extra weights
	var explained float64
	for _, stack := range slices.Sorted(maps.Keys(lateStacks)) {
		function := stacks.Function(stack)
		if excess := late[function] - waiting[function]; excess > rounding {
			seconds := excess * lateStacks[stack] / late[function]
			extra.add(stack, seconds)
			explained += seconds
		}
	}
	// An excess is scaled down to the wait, but never up.
	if rest := s.wait.Seconds() - explained; rest > rounding || explained == 0 {
		extra.add(model.UnknownStack, max(rest, rounding))
	}
	return extra.shares()
}
