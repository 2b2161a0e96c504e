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
	mostLinks = 32
	mostRan   = 3
)

// Link is the thread that the link before was waiting for, or the explained wait if it is the first.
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

var hows = map[model.Reason]string{model.Held: "held", model.Awaited: "woke", model.Late: "late"}

// chainOf goes from each wait to the thread that caused it, and on if that was mostly waiting too. The charges take in
// every branch; this is the main one.
func chainOf(ix *index.Index, names *build.Namer, wait contention.Wait) []Link {
	chain := []Link{}
	for within := wait.Interval; len(chain) < mostLinks; {
		segment, found := mainCause(ix, wait.Thread, within)
		if !found {
			break
		}
		cause, during, slack := ix.Threads[segment.Cause], segment.Interval, model.Nanos(0)
		if segment.Reason == model.Late {
			// Waiting that both sides did since they met made neither late.
			during.Begin, slack = segment.CauseMet, stalledTime(ix.Timeline(wait.Thread), model.Interval{Begin: segment.Met, End: wait.Begin})
		}
		link := Link{
			Thread: cause.ID, How: hows[segment.Reason], Begin: during.Begin.Seconds(), End: during.End.Seconds(), Resumed: wait.End.Seconds(),
			Code: names.Code(segment.Stack), Ran: ranIn(names, ix.Timeline(cause), during),
		}
		// A deadlock leads round in a circle.
		if slices.ContainsFunc(chain, func(l Link) bool { return l.Thread == link.Thread && l.End == link.End }) {
			break
		}
		stall := longestSegment(ix.Timeline(cause), during)
		if stall.Length() == 0 || stalledTime(ix.Timeline(cause), during)-slack <= segment.Length()/2 {
			return append(chain, link)
		}
		wait, _ = waitAt(ix, cause, middle(stall.Interval))
		within = wait.Within(during)
		link.Stalled = &Stall{wait.Kind.String(), names.Code(wait.Stack), middle(stall.Interval).Seconds(), min(wait.Time, within.Length()).Seconds()}
		chain = append(chain, link)
	}
	return chain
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

func stalledTime(timeline *graph.Timeline, within model.Interval) (stalled model.Nanos) {
	timeline.Walk(within, func(part model.Interval, segment *model.Segment) bool {
		if !isWork(segment) {
			stalled += part.Length()
		}
		return true
	})
	return stalled
}

func ranIn(names *build.Namer, timeline *graph.Timeline, within model.Interval) []report.Cost {
	seconds := map[model.StackID]float64{}
	for sample := range timeline.SamplesIn(within) {
		seconds[sample.Stack] += (sample.CPU + sample.OffCPU).Seconds()
	}
	costs := names.Costs(seconds)
	return costs[:min(len(costs), mostRan)]
}
