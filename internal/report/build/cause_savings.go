package build

import (
	"cmp"
	"slices"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/causes"
	"holdup/internal/model"
)

// causeGain is one of the fixes that a cause needs.
type causeGain struct {
	*gain
	cause *causes.Cause
	// share is the part of the cause's lost time that this fix stands for.
	share float64
}

// causeGains returns the fixes for the leading causes. A cause may need two, as when it makes threads wait at a barrier
// and also runs by itself. Each fix takes a replay, so one that mends little of a cause is left out.
func (b *builder) causeGains() (gains []causeGain) {
	var all map[fix]float64
	for _, cause := range b.causes[:min(savingRows, len(b.causes))] {
		if family := cause.Family().Name; cause.Function.Name == model.Unknown || family == blame.OffCPU.String() || family == blame.Unexplained.String() {
			continue
		}
		if all == nil {
			all = map[fix]float64{}
			for i := range b.blamed.Charges {
				all[b.fixOf(&b.blamed.Charges[i])] += b.blamed.Charges[i].Lost
			}
		}
		own := b.gainsOf(cause, all)
		if len(own) == 0 {
			continue
		}
		first := causeGain{own[0], cause, cause.Lost}
		if len(own) > 1 && own[1].own > cause.Lost/5 {
			first.share -= own[1].own
			gains = append(gains, causeGain{own[1], cause, own[1].own})
		}
		gains = append(gains, first)
	}
	return gains
}

// gainsOf lists the fixes for a cause's charges, the largest first. all has the lost time that each fix mends in the run.
func (b *builder) gainsOf(cause *causes.Cause, all map[fix]float64) (gains []*gain) {
	// A cause that is just one function has the fixes of that function's rows, and shares their replays.
	isLeaf := !slices.ContainsFunc(cause.Losses, func(place int) bool {
		return b.ix.Stacks.Function(b.blamed.Charges[place].Stack) != cause.Function
	})
	byFix := map[fix]*gain{}
	for _, place := range cause.Losses {
		charge := &b.blamed.Charges[place]
		if !isTypical(cause, charge) {
			continue
		}
		f := b.fixOf(charge)
		if !isLeaf && f.function != (model.Function{}) {
			f.function, f.cause = model.Function{}, cause
		}
		if byFix[f] == nil {
			byFix[f] = &gain{fix: f, all: all[f]}
			gains = append(gains, byFix[f])
		}
		byFix[f].own += charge.Lost
	}
	for _, g := range gains {
		g.all = max(g.all, g.own)
	}
	slices.SortStableFunc(gains, func(a, b *gain) int { return cmp.Compare(b.own, a.own) })
	return gains
}

// covers reports whether a fix for a function or a cause applies to the time in a stack.
func (b *builder) covers(f fix, stack model.StackID) bool {
	if f.cause != nil {
		return f.cause.Covers(stack)
	}
	return b.ix.Stacks.Function(stack) == f.function
}
