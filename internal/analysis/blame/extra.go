package blame

import (
	"maps"
	"math"
	"slices"

	"holdup/internal/model"
)

// solveBarriers divides each barrier's pool. A late side may itself have waited at a barrier, and along
// a chain of ranks even at the same one, so the divisions depend on each other. They start from the
// extra work alone, and are passed on until they stay the same.
func (ps *pools) solveBarriers(trace *model.Trace) {
	const mostRounds, settled = 64, 1e-9
	for round, change := 0, 1.0; round < mostRounds && change > settled; round++ {
		change = 0
		for _, p := range ps.barriers {
			shares := p.extraWork(trace)
			change, p.divided = max(change, distance(p.divided, shares)), shares
		}
	}
	for _, p := range ps.barriers {
		if p.divided == nil {
			p.divided = []share{{model.UnknownStack, 1}}
		}
	}
}

func distance(a, b []share) (most float64) {
	if !slices.EqualFunc(a, b, func(a, b share) bool { return a.stack == b.stack }) {
		return 1
	}
	for i := range a {
		most = max(most, math.Abs(a[i].fraction-b[i].fraction))
	}
	return most
}

// profile is a side's seconds. Passed is those that it waited in a pool whose division is not known yet.
type profile struct {
	byStack    weights
	byFunction map[model.Function]float64
	passed     float64
}

func (s side) profile(own *pool, stacks *model.Stacks) profile {
	p := profile{byFunction: map[model.Function]float64{}}
	for _, cause := range slices.SortedFunc(maps.Keys(s.time), byNumber) {
		if cause == own || cause.purpose == forBarrier && cause.divided == nil {
			p.passed += s.time[cause].Seconds()
			continue
		}
		for _, part := range cause.divide() {
			seconds := part.fraction * s.time[cause].Seconds()
			p.byStack.add(part.stack, seconds)
			p.byFunction[stacks.Function(part.stack)] += seconds
		}
	}
	return p
}

// extraWork subtracts by function, because the two sides often reach the same code by different paths.
// It returns nil if all of the lateness was passed on.
func (p *pool) extraWork(trace *model.Trace) []share {
	const rounding = 1e-9
	stacks := trace.Stacks
	late, waiting := p.sides.late.profile(p, stacks), p.sides.waiting.profile(p, stacks)
	parts := excessShares(trace, late.byStack, waiting.byStack)
	var extra weights
	explained := late.passed - waiting.passed
	for _, stack := range slices.Sorted(maps.Keys(late.byStack)) {
		function := stacks.Function(stack)
		if excess := late.byFunction[function] - waiting.byFunction[function]; excess > rounding {
			seconds := excess * parts[stack]
			extra.add(stack, seconds)
			explained += seconds
		}
	}
	// An excess is scaled down to the wait, but never up.
	if rest := p.sides.wait.Seconds() - explained; rest > rounding {
		extra.add(model.UnknownStack, rest)
	}
	if extra == nil {
		return nil
	}
	return extra.shares()
}
