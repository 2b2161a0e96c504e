package index

import (
	"iter"

	"holdup/internal/model"
)

// Walk visits a thread's life within an interval in order: each leg cut to the interval, and the
// working stretches between them, which get an empty leg. It stops when visit returns false.
func Walk(thread *model.Thread, within model.Interval, visit func(model.Interval, Leg) bool) bool {
	return WalkLegs(&Of(thread).Legs, within.Within(thread.Interval), visit)
}

// WalkLegs is Walk for any series of legs.
func WalkLegs(legs *Series[Leg], within model.Interval, visit func(model.Interval, Leg) bool) bool {
	for i := legs.After(within.Begin); i < legs.Len() && within.Length() > 0; i++ {
		leg := legs.At(i)
		if leg.Begin >= within.End {
			break
		}
		if leg.Begin > within.Begin && !visit(model.Interval{Begin: within.Begin, End: leg.Begin}, Leg{}) {
			return false
		}
		if !visit(leg.Within(within), leg) {
			return false
		}
		within.Begin = leg.End
	}
	return within.Length() == 0 || visit(within, Leg{})
}

// SamplesIn yields the samples after an interval's begin and up to its end.
func (t *Timeline) SamplesIn(within model.Interval) iter.Seq[model.Sample] {
	return func(yield func(model.Sample) bool) {
		for i := t.Samples.After(within.Begin); i < t.Samples.Len(); i++ {
			if sample := t.Samples.At(i); sample.Time > within.End || !yield(sample) {
				return
			}
		}
	}
}

// Stint is working time that no sample interrupts.
type Stint struct {
	model.Interval
	// Running is the share of it that the thread was on a CPU.
	Running float32
	// Before and After are the stacks of the neighbouring samples, or the thread's entry if it has none.
	Before, After model.StackID
	// Weight is the CPU time of the sample at its end, whose stack is After, or 0.
	Weight model.Nanos
}

// Stints cuts a working stretch at its samples.
func Stints(thread *model.Thread, work model.Interval) iter.Seq[Stint] {
	return func(yield func(Stint) bool) {
		samples := &Of(thread).Samples
		i := samples.After(work.Begin)
		before := thread.Entry
		if samples.Len() > 0 {
			before = samples.At(max(i-1, 0)).Stack
		}
		for ; work.Length() > 0; i++ {
			stint := Stint{Interval: work, Running: thread.TailRunning, Before: before, After: before}
			if i < samples.Len() {
				next := samples.At(i)
				if stint.Running, stint.After = next.Running, next.Stack; next.Time <= work.End {
					stint.End, stint.Weight = next.Time, next.CPU
				}
			}
			if !yield(stint) {
				return
			}
			work.Begin, before = stint.End, stint.After
		}
	}
}
