package blame

import (
	"maps"
	"slices"

	"holdup/internal/model"
)

// A stack has a copy for each set of regions that it ran in. Pools go by the plain one, or else
// a program that names each step anew would leave them too few samples.

// release returns the pool of what threads ran until they released from a stack.
func (f *follower) release(stack model.StackID, holding bool, during model.Interval) *pool {
	p := f.pools.get(poolKey{purpose: forRelease, stack: f.ix.Stacks.Plain(stack), holding: holding})
	p.leadsTo(stack, f.weight*during.Length().Seconds())
	return p
}

// leadsTo notes the copy of the pool's stack that some of its time ended in, which takes what has no sample.
func (p *pool) leadsTo(stack model.StackID, seconds float64) {
	if p.stack = stack; len(p.samples) == 0 {
		p.nearby.add(stack, seconds)
	}
}

// place is a function within one region.
type place struct {
	function model.Function
	region   model.RegionID
}

// excessShares says, for each of the late side's stacks, its share of its function's excess. Where the function ran
// in several regions, only those take it in which the late side ran it for longer.
func excessShares(ix *model.Trace, late, waiting weights) weights {
	placeOf := func(stack model.StackID) place {
		return place{ix.Stacks.Function(stack), ix.Innermost(ix.Stacks.Scope(stack))}
	}
	stacks := slices.Sorted(maps.Keys(late))
	ran, matched, total := map[place]float64{}, map[place]float64{}, map[model.Function]float64{}
	for _, stack := range slices.Sorted(maps.Keys(waiting)) {
		matched[placeOf(stack)] += waiting[stack]
	}
	for _, stack := range stacks {
		ran[placeOf(stack)] += late[stack]
	}
	shares := weights{}
	for _, stack := range stacks {
		at := placeOf(stack)
		shares[stack] = late[stack] * max(0, 1-matched[at]/ran[at])
		total[at.function] += shares[stack]
	}
	for stack, share := range shares {
		if share > 0 {
			shares[stack] = share / total[ix.Stacks.Function(stack)]
		}
	}
	return shares
}
