// Package ranks says how each rank spent its time, what it sent to whom, and where it was at the end.
package ranks

import (
	"cmp"
	"maps"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
)

// Times divide the time inside a runtime's calls. Transfer is all that was no wait for another rank,
// and Files what went on a rank's own I/O.
type Times struct {
	LateSender, LateReceiver, Collective, Other, Transfer, Files model.Nanos
}

// Waiting is the time before another rank came.
func (t Times) Waiting() model.Nanos { return t.LateSender + t.LateReceiver + t.Collective + t.Other }

// Total is all of it.
func (t Times) Total() model.Nanos { return t.Waiting() + t.Transfer + t.Files }

// Add adds another's times.
func (t *Times) Add(other Times) {
	*t = Times{
		t.LateSender + other.LateSender, t.LateReceiver + other.LateReceiver, t.Collective + other.Collective,
		t.Other + other.Other, t.Transfer + other.Transfer, t.Files + other.Files,
	}
}

func (t *Times) of(kind format.WaitKind) *model.Nanos {
	switch kind {
	case format.WaitLateSender:
		return &t.LateSender
	case format.WaitLateReceiver:
		return &t.LateReceiver
	case format.WaitCollective, format.WaitFinalize:
		return &t.Collective
	case format.WaitTransfer:
		return &t.Transfer
	case format.WaitFile:
		return &t.Files
	}
	return &t.Other
}

// Rank is one rank's part of a session.
type Rank struct {
	*model.Process
	// Thread is the one that spent the most time in the runtime's calls, and Times are its.
	Thread *model.Thread
	Times
	// Useful is its time outside those calls, of the Recorded part of the session.
	Useful, Recorded model.Nanos
}

// Share is the useful part of its time.
func (r *Rank) Share() float64 { return float64(r.Useful) / float64(max(1, r.Recorded)) }

// Call sums the calls of one function, over all ranks and threads.
type Call struct {
	Name  model.NameID
	Count int
	Times
}

// Result covers one world.
type Result struct {
	*model.World
	Within model.Interval
	Ranks  []*Rank
	// Calls has the longest first.
	Calls []*Call
}

// Largest returns the world with the most time of ranks, or nil.
func Largest(trace *model.Trace) *model.World {
	if len(trace.Worlds) == 0 {
		return nil
	}
	size := func(w *model.World) float64 { return w.Session().Length().Seconds() * float64(len(w.Ranks)) }
	return slices.MaxFunc(trace.Worlds, func(a, b *model.World) int { return cmp.Compare(size(a), size(b)) })
}

// Analyze covers the part of a world's session that lies within an interval.
func Analyze(world *model.World, within model.Interval) *Result {
	result := &Result{World: world, Within: within.Within(world.Session())}
	calls := map[model.NameID]*Call{}
	for _, p := range world.Ranks {
		rank := &Rank{Process: p, Thread: p.Threads[0]}
		for _, thread := range p.Threads {
			if !thread.Kinds.Has(spec.Message) {
				continue
			}
			if times := timesOf(thread, result.Within, calls); times.Total() > rank.Total() {
				rank.Thread, rank.Times = thread, times
			}
			index.Of(thread).Forget()
		}
		var unrecorded model.Nanos
		for _, gap := range rank.Thread.Gaps {
			unrecorded += gap.Within(result.Within).Length()
		}
		rank.Recorded = result.Within.Length() - unrecorded
		rank.Useful = max(0, p.Session.Within(result.Within).Length()-unrecorded-rank.Total()+inFinalize(rank, result.Within))
		result.Ranks = append(result.Ranks, rank)
	}
	result.Calls = slices.SortedFunc(maps.Values(calls), func(a, b *Call) int {
		return cmp.Or(cmp.Compare(b.Total(), a.Total()), cmp.Compare(a.Name, b.Name))
	})
	return result
}

// inFinalize is the time that a rank waited after its own session, for the others to end theirs.
func inFinalize(rank *Rank, session model.Interval) (waited model.Nanos) {
	index.Walk(rank.Thread, session.Within(model.Interval{Begin: rank.Session.End, End: session.End}), func(part model.Interval, leg index.Leg) bool {
		if leg.Kind == format.WaitFinalize {
			waited += part.Length()
		}
		return true
	})
	return waited
}

// timesOf also adds the thread's calls to those of all.
func timesOf(thread *model.Thread, session model.Interval, calls map[model.NameID]*Call) (total Times) {
	timeline := index.Of(thread)
	var call *Call
	for i := timeline.Spans.After(session.Begin); i < timeline.Spans.Len(); i++ {
		span := timeline.Spans.At(i)
		if span.Begin > session.End {
			break
		}
		if span.Name == 0 || span.Kind.Rule() != spec.Message && span.Kind != format.WaitFile {
			continue
		}
		if call == nil || call.Name != span.Name {
			if call = calls[span.Name]; call == nil {
				call = &Call{Name: span.Name}
				calls[span.Name] = call
			}
		}
		if !span.Resumed {
			call.Count++
		}
		index.WalkLegs(&timeline.Legs, span.Within(session), func(part model.Interval, leg index.Leg) bool {
			*call.of(leg.Kind) += part.Length()
			*total.of(leg.Kind) += part.Length()
			return true
		})
	}
	return total
}
