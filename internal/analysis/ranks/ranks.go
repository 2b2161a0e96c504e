// Package ranks says how each rank spent its time, what it sent to whom, and where it was at the end.
package ranks

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/stage"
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

// scaledTo divides a total as these times are divided. Transfer takes what is left.
func (t Times) scaledTo(total model.Nanos) Times {
	part := func(time model.Nanos) model.Nanos {
		return model.Nanos(float64(total) * float64(time) / float64(max(1, t.Total())))
	}
	scaled := Times{LateSender: part(t.LateSender), LateReceiver: part(t.LateReceiver), Collective: part(t.Collective), Other: part(t.Other)}
	scaled.Transfer = total - scaled.Total()
	return scaled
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

	// blocked is that thread's time in blocked calls, by stack.
	blocked map[model.StackID]model.Nanos
}

// Share is the useful part of its time.
func (r *Rank) Share() float64 { return float64(r.Useful) / float64(max(1, r.Recorded)) }

// Call sums the calls of one function, over all ranks and threads.
type Call struct {
	Name  model.NameID
	Count int
	Times

	// unlinked is one thread's time in the calls that a sparse graph leaves unlinked, and brief that in others as brief.
	unlinked model.Nanos
	brief    Times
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
func Analyze(ix *index.Index, world *model.World, within model.Interval) *Result {
	type counted struct {
		rank  *Rank
		calls callTable
	}
	result := &Result{World: world, Within: within.Within(world.Session())}
	var all callTable
	_ = stage.Run(ix.Context(), len(world.Ranks), func(i int) (own counted) { // ix.Err tells of a failure
		own.rank = rankOf(ix, world.Ranks[i], result.Within, &own.calls)
		return own
	}, func(_ int, own counted) {
		result.Ranks = append(result.Ranks, own.rank)
		for _, call := range own.calls {
			sum := all.of(call.Name)
			sum.Count += call.Count
			sum.Add(call.Times)
		}
	})
	result.Calls = all
	slices.SortFunc(result.Calls, func(a, b *Call) int { return cmp.Or(cmp.Compare(b.Total(), a.Total()), cmp.Compare(a.Name, b.Name)) })
	return result
}

// callTable is a list, because a program calls only a few of its runtime's functions.
type callTable []*Call

func (t *callTable) of(name model.NameID) *Call {
	for _, call := range *t {
		if call.Name == name {
			return call
		}
	}
	*t = append(*t, &Call{Name: name})
	return (*t)[len(*t)-1]
}

// rankOf also adds the rank's calls to a table.
func rankOf(ix *index.Index, p *model.Process, session model.Interval, calls *callTable) *Rank {
	rank := &Rank{Process: p}
	for i, thread := range p.Threads {
		countTests(ix.Timeline(thread), session, calls)
		if i > 0 && !thread.Kinds.Has(spec.Message) {
			continue
		}
		if times, blocked := timesOf(ix.Timeline(thread), session, calls); i == 0 || times.Total() > rank.Total() {
			rank.Thread, rank.Times, rank.blocked = thread, times, blocked
		}
	}
	unrecorded := model.Covered(rank.Thread.Gaps, session)
	rank.Recorded = session.Length() - unrecorded
	rank.Useful = max(0, p.Session.Within(session).Length()-unrecorded-rank.Total()+inFinalize(ix, rank, session))
	return rank
}

// countTests adds a thread's calls that found nothing, and have no span of their own.
func countTests(timeline *graph.Timeline, session model.Interval, calls *callTable) {
	for note := range timeline.Notes.All() {
		if note.Kind == format.KindTests && note.Time >= session.Begin && note.Time <= session.End {
			tests := note.Event().Tests()
			calls.of(model.NameID(tests.Name)).Count += int(tests.Calls)
		}
	}
}

// inFinalize is the time that a rank waited after its own session, for the others to end theirs.
func inFinalize(ix *index.Index, rank *Rank, session model.Interval) (waited model.Nanos) {
	after := session.Within(model.Interval{Begin: rank.Session.End, End: session.End})
	ix.Timeline(rank.Thread).Walk(after, func(part model.Interval, segment *model.Segment) bool {
		if segment.Kind == format.WaitFinalize {
			waited += part.Length()
		}
		return true
	})
	return waited
}

// timesOf returns a thread's time in its runtime's calls, and that in blocked calls of any kind. It adds its calls to a table.
func timesOf(timeline *graph.Timeline, session model.Interval, calls *callTable) (total Times, blocked map[model.StackID]model.Nanos) {
	blocked = map[model.StackID]model.Nanos{}
	for span, segments := range timeline.SpansIn(session) {
		var call *Call
		if span.Name != 0 && (span.Kind.Rule() == spec.Message || span.Kind == format.WaitFile) {
			call = calls.of(span.Name)
			if !span.Resumed {
				call.Count++
			}
		}
		for i := range segments {
			segment := &segments[i]
			length := segment.Within(session).Length()
			if segment.Reason == model.Blocked {
				blocked[segment.Stack] += length
			}
			switch {
			case call == nil:
			case segment.IsUnlinked():
				call.unlinked += length
			default:
				*call.of(segment.Kind) += length
				*total.of(segment.Kind) += length
				if span.Length() <= graph.QuickWait {
					*call.brief.of(segment.Kind) += length
				}
			}
		}
	}
	for _, call := range *calls {
		estimate := call.brief.scaledTo(call.unlinked)
		call.Add(estimate)
		total.Add(estimate)
		call.unlinked, call.brief = 0, Times{}
	}
	return total, blocked
}
