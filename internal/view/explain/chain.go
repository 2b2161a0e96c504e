package explain

import (
	"slices"

	"holdup/internal/analysis/contention"
	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
)

const (
	mostLinks = 256
	mostRan   = 3
)

// Link is one step from a wait to its root cause: the thread that the previous link, or the wait itself, was waiting for.
type Link struct {
	Thread model.ThreadID `json:"thread"`
	// How is held (a lock), late (for a barrier or a message) or woke.
	How string `json:"how"`
	// Begin to End is the time in which it kept the other waiting: for a late one, since the two last met. It let
	// the other go at End, from Code, and the other went on at Resumed.
	Begin   float64     `json:"begin_seconds"`
	End     float64     `json:"end_seconds"`
	Resumed float64     `json:"resumed_seconds"`
	Code    report.Code `json:"code"`
	// Unreleased says that it had not let the other go by End, as in a deadlock or a time-out. Code is then unknown.
	Unreleased bool `json:"unreleased"`
	// Retaken says that a holder spent much of that time outside the lock, and took it again before the waiter could. Unlocks
	// that wake nobody are not recorded, so only its samples show that. Ran then has only those under the lock.
	Retaken bool `json:"retaken"`
	// Ran is what its samples of that time show most. Extra is what a late thread ran for longer than the waiting one.
	Ran   []report.Cost `json:"ran"`
	Extra []report.Cost `json:"extra"`
	// Stalled is its own wait or blocked call, if such explain most of the delay.
	Stalled *Stall `json:"stalled"`
}

var hows = map[model.Reason]string{model.Held: "held", model.Awaited: "woke", model.Late: "late"}

// chainOf goes from a wait to the thread that caused it, and on if that was mostly waiting for a third. The charges take in
// every branch; this is the main one. isCircle says that it came back to one of its own links, as in a deadlock.
func chainOf(ix *index.Index, names *build.Namer, wait contention.Wait) (chain []Link, isCircle bool) {
	chain = []Link{}
	for within := wait.Interval; len(chain) < mostLinks; {
		segment, found := mainCause(ix, wait.Thread, within)
		if !found {
			break
		}
		cause, waiter := ix.Timeline(ix.Threads[segment.Cause]), ix.Timeline(wait.Thread)
		// For a late cause, both sides are compared since they last met. Otherwise the waiter has no side.
		causeSide, waiterSide := segment.Interval, model.Interval{}
		if segment.Reason == model.Late {
			causeSide.Begin, waiterSide = segment.CauseMet, model.Interval{Begin: segment.Met, End: wait.Begin}
		}
		link := Link{
			Thread: segment.Cause, How: hows[segment.Reason], Begin: causeSide.Begin.Seconds(), End: causeSide.End.Seconds(),
			Resumed: wait.End.Seconds(), Code: names.Code(segment.Stack), Unreleased: segment.Unreleased, Extra: []report.Cost{},
		}
		if slices.ContainsFunc(chain, func(l Link) bool { return l.Thread == link.Thread && l.End == link.End }) {
			return chain, true
		}
		if link.Unreleased {
			link.Code = names.Code(model.UnknownStack)
		}
		ran := sampledIn(cause, causeSide)
		if segment.Reason == model.Held && segment.Tracked {
			ran, link.Retaken = sampledHolding(cause, causeSide, &ix.Objects[segment.Object])
		}
		link.Ran = leading(names, ran)
		if segment.Reason == model.Late {
			link.Extra = leading(names, excess(ix.Stacks, ran, sampledIn(waiter, waiterSide)))
		}
		stall, stalled := mainStall(stallsIn(cause, causeSide), stallsIn(waiter, waiterSide), segment.Length())
		if stalled {
			link.Stalled = stall.describe(names)
		}
		chain = append(chain, link)
		if !stalled || !stall.longest.HasCause() {
			break
		}
		wait, _ = waitAt(ix, cause.Thread, middle(stall.longest.Interval))
		within = wait.Within(causeSide)
	}
	return chain, false
}

// mainCause returns the last segment in an interval that another thread was the cause of, joined with those just like it.
// Of a lock's holders it returns the longest, since the last of a queue has often only passed the lock on.
func mainCause(ix *index.Index, thread *model.Thread, within model.Interval) (main model.Segment, found bool) {
	var last model.Segment
	var visit graph.Visitor = func(part model.Interval, segment *model.Segment) bool {
		if !segment.HasCause() {
			return true
		}
		if found && segment.Cause == last.Cause && segment.Reason == last.Reason && (segment.Reason != model.Held || last.End == part.Begin) {
			part.Begin = last.Begin
		}
		last, found = *segment, true
		last.Interval = part
		if last.Reason != model.Held || main.Reason != model.Held || last.Length() >= main.Length() {
			main = last
		}
		return true
	}
	reader := ix.NewReader()
	reader.Of(thread.ID).Walk(within, func(part model.Interval, segment *model.Segment) bool { return reader.Causes(segment, part, visit) })
	return main, found
}

// sampledIn returns the seconds that a thread worked in an interval, by stack. They come from its samples, or on a GPU's
// stream from its operations.
func sampledIn(timeline *graph.Timeline, within model.Interval) map[model.StackID]float64 {
	seconds := map[model.StackID]float64{}
	for sample := range timeline.SamplesIn(within) {
		seconds[sample.Stack] += (sample.CPU + sample.OffCPU).Seconds()
	}
	if timeline.Thread.IsStream() {
		timeline.Walk(within, func(part model.Interval, segment *model.Segment) bool {
			if segment.Reason == model.Known {
				seconds[segment.Stack] += part.Length().Seconds()
			}
			return true
		})
	}
	return seconds
}

// sampledHolding is sampledIn for the samples that hold a lock. It also reports whether over a quarter of all do not.
func sampledHolding(timeline *graph.Timeline, within model.Interval, lock *model.Object) (seconds map[model.StackID]float64, isOftenOutside bool) {
	seconds = map[model.StackID]float64{}
	var all, outside int
	for sample := range timeline.SamplesIn(within) {
		all++
		if sample.Held.Has(lock) {
			seconds[sample.Stack] += (sample.CPU + sample.OffCPU).Seconds()
		} else {
			outside++
		}
	}
	return seconds, outside > all/4
}

// excess returns how much longer the late side ran each function than the waiting side, by the late side's stacks.
func excess(stacks *model.Stacks, late, waiting map[model.StackID]float64) map[model.StackID]float64 {
	byFunction := func(seconds map[model.StackID]float64) map[model.Function]float64 {
		sums := map[model.Function]float64{}
		for stack, time := range seconds {
			sums[stacks.Function(stack)] += time
		}
		return sums
	}
	const noise = 0.1 // of the function's time
	lateSums, waitingSums, extra := byFunction(late), byFunction(waiting), map[model.StackID]float64{}
	for stack, time := range late {
		function := stacks.Function(stack)
		if share := 1 - waitingSums[function]/lateSums[function]; share > noise {
			extra[stack] = time * share
		}
	}
	return extra
}

func leading(names *build.Namer, seconds map[model.StackID]float64) []report.Cost {
	costs := names.Costs(seconds)
	return costs[:min(len(costs), mostRan)]
}
