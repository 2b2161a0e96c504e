package explain

import (
	"slices"

	"holdup/internal/analysis/contention"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
)

const (
	mostLinks = 32
	mostRan   = 3
)

// Link is the thread that the link before was waiting for, or the explained wait if it is the first.
type Link struct {
	Thread model.ThreadID `json:"thread"`
	// How is held (a lock), late (for a meeting) or woke.
	How string `json:"how"`
	// Begin to End is the time in which it kept the other waiting: for a late one, since the two last met. It let
	// the other go at End, from Code, and the other went on at Resumed.
	Begin   float64     `json:"begin_seconds"`
	End     float64     `json:"end_seconds"`
	Resumed float64     `json:"resumed_seconds"`
	Code    report.Code `json:"code"`
	// Ran is what its samples of that time show most.
	Ran []report.Cost `json:"ran"`
	// Stalled is its own wait or blocked call, if such explain most of the delay.
	Stalled *Stall `json:"stalled"`
}

// Stall is a wait within a link. Time is an instant in it, to ask for its explanation, and Seconds its part in the link.
type Stall struct {
	Kind    string      `json:"kind"`
	Code    report.Code `json:"code"`
	Time    float64     `json:"time_seconds"`
	Seconds float64     `json:"seconds"`
}

var hows = map[index.Reason]string{index.Held: "held", index.Awaited: "woke", index.Late: "late"}

// chainOf goes from each wait to the thread that caused it, and on if that was mostly waiting too. The charges take in
// every branch; this is the main one.
func chainOf(ix *index.Index, names *build.Namer, wait contention.Wait) []Link {
	chain := []Link{}
	for within := wait.Interval; len(chain) < mostLinks; {
		leg, found := mainCause(ix, wait.Thread, within)
		if !found {
			break
		}
		cause, during, excused := ix.Threads[leg.Cause], leg.Interval, model.Nanos(0)
		if leg.Reason == index.Late {
			// Waiting that both sides did since they met made neither late.
			during.Begin, excused = leg.CauseMet, stalledTime(wait.Thread, model.Interval{Begin: leg.Met, End: wait.Begin})
		}
		link := Link{
			Thread: cause.ID, How: hows[leg.Reason], Begin: during.Begin.Seconds(), End: during.End.Seconds(), Resumed: wait.End.Seconds(),
			Code: names.Code(leg.Stack), Ran: ranIn(names, cause, during),
		}
		// A deadlock leads round in a circle.
		if slices.ContainsFunc(chain, func(l Link) bool { return l.Thread == link.Thread && l.End == link.End }) {
			break
		}
		stall := longestLeg(cause, during)
		if stall.Length() == 0 || stalledTime(cause, during)-excused <= leg.Length()/2 {
			return append(chain, link)
		}
		wait, _ = waitAt(ix, cause, middle(stall.Interval))
		within = wait.Within(during)
		link.Stalled = &Stall{wait.Kind.String(), names.Code(wait.Stack), middle(stall.Interval).Seconds(), min(wait.Time, within.Length()).Seconds()}
		chain = append(chain, link)
	}
	return chain
}

// mainCause returns the last leg in an interval that another thread was the cause of, joined with those just like it.
// Of a lock's holders it returns the longest, since the last of a queue has often only passed the lock on.
func mainCause(ix *index.Index, thread *model.Thread, within model.Interval) (main index.Leg, found bool) {
	var last index.Leg
	visit := func(part model.Interval, leg index.Leg) {
		if !leg.HasCause() {
			return
		}
		if found && leg.Cause == last.Cause && leg.Reason == last.Reason && (leg.Reason != index.Held || last.End == part.Begin) {
			part.Begin = last.Begin
		}
		last, found = leg, true
		last.Interval = part
		if last.Reason != index.Held || main.Reason != index.Held || last.Length() >= main.Length() {
			main = last
		}
	}
	index.Walk(thread, within, func(part model.Interval, leg index.Leg) bool {
		if leg.Reason != index.Queued {
			visit(part, leg)
			return true
		}
		return index.WalkLegs(ix.Queues[leg.Object], part, func(held model.Interval, hold index.Leg) bool {
			visit(held, hold)
			return true
		})
	})
	return main, found
}

func stalledTime(thread *model.Thread, within model.Interval) (stalled model.Nanos) {
	index.Walk(thread, within, func(part model.Interval, leg index.Leg) bool {
		if !isWork(&leg) {
			stalled += part.Length()
		}
		return true
	})
	return stalled
}

func ranIn(names *build.Namer, thread *model.Thread, within model.Interval) []report.Cost {
	seconds := map[model.StackID]float64{}
	for sample := range index.Of(thread).SamplesIn(within) {
		seconds[sample.Stack] += (sample.CPU + sample.OffCPU).Seconds()
	}
	costs := names.Costs(seconds)
	return costs[:min(len(costs), mostRan)]
}
