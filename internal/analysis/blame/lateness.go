package blame

import (
	"maps"
	"math"
	"slices"

	"holdup/internal/model"
)

// divideLateness divides each bucket of lateness. A late side may itself have waited for a late thread, and along a chain
// of ranks even in the same place, so the divisions depend on each other. They start from the extra work alone, and are
// passed on until they stay the same.
func (l *ledger) divideLateness(trace *model.Trace) {
	const mostRounds, settled = 64, 1e-9
	all := slices.DeleteFunc(slices.Clone(l.Buckets), func(b *bucket) bool { return b.Key.Purpose != forLateness })
	for round, change := 0, 1.0; round < mostRounds && change > settled; round++ {
		change = 0
		for _, b := range all {
			shares := l.extraWork(b, trace)
			change = max(change, distance(b.divided, shares))
			b.divided = shares
		}
	}
	for _, b := range all {
		if b.divided == nil {
			b.divided = []share{{model.UnknownStack, 1}}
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

// profile is a side's time. passed is the part that it waited in a bucket whose division is not known yet.
type profile struct {
	byStack    weights
	byFunction map[model.Function]float64
	passed     float64
}

func (l *ledger) profileOf(side, lateness *bucket, stacks *model.Stacks) profile {
	p := profile{byFunction: map[model.Function]float64{}}
	for _, time := range side.Times.Entries {
		cause := l.Buckets[time.Bucket]
		if cause == lateness || cause.Key.Purpose == forLateness && cause.divided == nil {
			p.passed += time.Nanos
			continue
		}
		for _, part := range l.divide(cause) {
			p.byStack.add(part.stack, part.fraction*time.Nanos)
			p.byFunction[stacks.Function(part.stack)] += part.fraction * time.Nanos
		}
	}
	return p
}

// extraWork is what the late side ran for longer than the waiting side. It subtracts by function, because the two often
// reach the same code by different paths. It returns nil if all of the lateness was passed on.
func (l *ledger) extraWork(lateness *bucket, trace *model.Trace) []share {
	const rounding = 1 // nanosecond
	stacks := trace.Stacks
	lateSide, waitingSide := l.sides(lateness)
	late, waiting := l.profileOf(lateSide, lateness, stacks), l.profileOf(waitingSide, lateness, stacks)
	parts := excessShares(trace, late.byStack, waiting.byStack)
	var extra weights
	explained := late.passed - waiting.passed
	for _, stack := range slices.Sorted(maps.Keys(late.byStack)) {
		function := stacks.Function(stack)
		if excess := late.byFunction[function] - waiting.byFunction[function]; excess > rounding {
			extra.add(stack, excess*parts[stack])
			explained += excess * parts[stack]
		}
	}
	// An excess is scaled down to the wait, but never up.
	if rest := lateness.Compared - explained; rest > rounding {
		extra.add(model.UnknownStack, rest)
	}
	if extra == nil {
		return nil
	}
	return extra.shares()
}

// place is a function within one region.
type place struct {
	function model.Function
	region   model.RegionID
}

// excessShares says, for each of the late side's stacks, its share of its function's excess. Where the function ran in
// several regions, only those take it in which the late side ran it for longer.
func excessShares(trace *model.Trace, late, waiting weights) weights {
	placeOf := func(stack model.StackID) place {
		return place{trace.Stacks.Function(stack), trace.Innermost(trace.Stacks.Scope(stack))}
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
			shares[stack] = share / total[trace.Stacks.Function(stack)]
		}
	}
	return shares
}
