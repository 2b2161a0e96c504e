// Package serving finds out whether a run was a server's, and when and on which threads it answered its requests.
//
// A server runs for as long as its load does, so its run time says little. A request is a wait that the outside ended on a
// listener, on a connection from one, or on a UDP port that the program chose. The threads that took requests serve, and so
// do those that they woke or started. The run is a server's if those threads did most of the work meanwhile. So a batch
// job that also answers a monitor's questions is none.
package serving

import (
	"slices"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/states"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/stage"
)

// Load is the requests that a server answered.
type Load struct {
	// Interval lasts from the first request's arrival until the last was answered.
	model.Interval
	// Threads are those that served, in the trace's order.
	Threads []Thread
	// sites are the plain stacks in which they wait for the next request.
	sites map[model.StackID]bool
	// turns are those in which they wait for each other, with the objects that they wait on there.
	turns  map[model.StackID]map[model.ObjectID]bool
	stacks *model.Stacks
}

// Thread is one that served, with the time at which it had done its part of the last request.
type Thread struct {
	*model.Thread
	Done model.Nanos
}

// AwaitsRequests reports whether a thread that is blocked in a stack has no request to work on.
func (l *Load) AwaitsRequests(stack model.StackID) bool { return l.sites[l.stacks.Plain(stack)] }

// Find returns nil unless the run was a server's. Ranks are none, though their runtimes accept connections.
func Find(ix *index.Index, parked capacity.Parked) *Load {
	if len(ix.Worlds) > 0 || !slices.ContainsFunc(ix.Objects, func(o model.Object) bool { return bringsRequests(&o) }) {
		return nil
	}
	l := &Load{sites: map[model.StackID]bool{}, stacks: ix.Stacks}
	// lastRequest has, for each serving thread, when the last request that may concern it came.
	lastRequest := map[model.ThreadID]model.Nanos{}
	arrivals := model.Interval{Begin: ix.Length}
	_ = stage.Run(ix.Context(), len(ix.Threads), func(i int) requests { return requestsOf(ix, ix.Threads[i]) }, func(i int, own requests) { // ix.Err tells of a failure
		if len(own.sites) == 0 {
			return
		}
		lastRequest[ix.Threads[i].ID] = own.End
		arrivals = model.Interval{Begin: min(arrivals.Begin, own.Begin), End: max(arrivals.End, own.End)}
		for site := range own.sites {
			l.sites[ix.Stacks.Plain(site)] = true
		}
	})
	if len(lastRequest) == 0 {
		return nil
	}

	helpers := l.helpersOf(ix, lastRequest, arrivals)
	l.Interval = arrivals
	for _, thread := range ix.Threads {
		last, takesRequests := lastRequest[thread.ID]
		if !takesRequests && (!helpers[thread.ID] || parked[thread.ID]) {
			continue
		}
		if !takesRequests {
			last = arrivals.End
		}
		done := doneAfter(ix, thread, last)
		l.Threads, l.End = append(l.Threads, Thread{thread, done}), max(l.End, done)
	}
	if !l.isMainWork(ix, parked) {
		return nil
	}
	l.findTurns(ix, lastRequest)
	return l
}

func bringsRequests(o *model.Object) bool { return o.Channel == spec.RequestChannel && !o.Served }

// requests are those that one thread waited for: when the first and the last came, and the stacks of the waits.
type requests struct {
	model.Interval
	sites map[model.StackID]bool
}

func requestsOf(ix *index.Index, thread *model.Thread) (r requests) {
	if !thread.Kinds.Has(spec.Idle) || thread.IsHelper() {
		return r
	}
	var site model.StackID
	for span := range ix.Timeline(thread).Spans.All() {
		if span.Outcome != model.Done || !bringsRequests(&ix.Objects[span.Object]) {
			continue
		}
		if r.sites == nil {
			r.Begin, r.sites = span.End, map[model.StackID]bool{span.Stack: true}
		} else if span.Stack != site {
			r.sites[span.Stack] = true
		}
		r.End, site = span.End, span.Stack
	}
	return r
}

// helpersOf returns the threads that were woken or started while requests came, by those that took them or by other such
// helpers. A poll in which a helper is woken is a place where it awaits requests.
func (l *Load) helpersOf(ix *index.Index, takers map[model.ThreadID]model.Nanos, during model.Interval) map[model.ThreadID]bool {
	type wakeUp struct {
		thread model.ThreadID
		// site is the stack of the thread's poll or read, if it was in one.
		site model.StackID
	}
	byWaker := map[model.ThreadID][]wakeUp{}
	var open []model.ThreadID
	for _, thread := range ix.Threads {
		if _, takes := takers[thread.ID]; takes {
			open = append(open, thread.ID)
			continue
		}
		if thread.Creator != nil && thread.Created >= during.Begin && thread.Created <= during.End+graph.QuickWait {
			byWaker[thread.Creator.ID] = append(byWaker[thread.Creator.ID], wakeUp{thread: thread.ID})
		}
		for segment := range capacity.Survey(ix.Timeline(thread)) {
			if segment.Reason != model.Awaited || segment.End < during.Begin || segment.End > during.End || capacity.AwaitsEnd(segment.Kind) {
				continue
			}
			w := wakeUp{thread: thread.ID}
			if segment.Kind.Rule() == spec.Idle {
				w.site = ix.Stacks.Plain(segment.Site)
			}
			if known := byWaker[segment.Cause]; len(known) == 0 || known[len(known)-1] != w {
				byWaker[segment.Cause] = append(known, w)
			}
		}
	}

	helpers := map[model.ThreadID]bool{}
	for ; len(open) > 0; open = open[1:] {
		for _, w := range byWaker[open[0]] {
			if w.site != model.UnknownStack {
				l.sites[w.site] = true
			}
			if !helpers[w.thread] {
				helpers[w.thread], open = true, append(open, w.thread)
			}
		}
	}
	return helpers
}

// doneAfter returns the begin of a thread's first wait in which, after a time, it had no work for longer than a moment.
func doneAfter(ix *index.Index, thread *model.Thread, time model.Nanos) model.Nanos {
	t := ix.Timeline(thread)
	after := model.Interval{Begin: time, End: thread.End}
	for i := range t.Segments.Longer(model.Millisecond, after) {
		segment := *t.Segments.At(i)
		isIdle := segment.Reason == model.Blocked && segment.Kind.Rule() == spec.Idle
		if segment.End > time && (isIdle || segment.Waits() && blame.MostlyIdle(ix, thread, segment.Within(after))) {
			return segment.Begin
		}
	}
	return thread.End
}

// isMainWork reports whether the requests were what the run was about. The serving threads must have done most of the work
// meanwhile, and that time must be much of the run, or have much of its work.
func (l *Load) isMainWork(ix *index.Index, parked capacity.Parked) bool {
	var served, meanwhile, all model.Nanos
	totals := states.OfAll(ix, ix.Threads, parked, l.Interval)
	for _, thread := range ix.Threads {
		meanwhile += totals[thread.ID].Work
		all += thread.Work
	}
	for _, thread := range l.Threads {
		served += totals[thread.ID].Work
	}
	return served > meanwhile/2 && (l.Length() > ix.Length/2 || served > all/4)
}
