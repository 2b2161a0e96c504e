package ranks

import (
	"cmp"
	"slices"

	"golang.org/x/sys/unix"

	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
)

// State is what a rank was doing when the trace ends.
type State string

// The states.
const (
	Waiting State = "waiting"
	Blocked State = "blocked"
	Working State = "working"
	// Ended is for a rank that exited, or whose process was gone well before the others.
	Ended State = "ended"
	// Killed is for one that crashed, or that a signal ended well before the others.
	Killed State = "killed"
)

// FinalState is the ranks that were in one place at the end.
type FinalState struct {
	Ranks []int
	State State
	// Call is that which they were in, or else the kind of wait, or the signal that killed them.
	Call  string
	Stack model.StackID
	// Since is when the last of them got there, or ended.
	Since model.Nanos
	// For has the ranks that any of them was waiting for.
	For graph.MissingPeers
}

// AllFinished reports whether no rank was seen to stop short of the end of its runtime.
func AllFinished(world *model.World) bool {
	return !slices.ContainsFunc(world.Ranks, func(p *model.Process) bool { return !p.Finalized && !p.Vanished })
}

// FinalStates says where each rank was, with those that the others waited for first. It returns nothing if
// all came to the end of their runtime.
func FinalStates(ix *index.Index, world *model.World) []*FinalState {
	if AllFinished(world) {
		return nil
	}
	type key struct {
		state State
		call  string
		site  model.Frame
	}
	var places []*FinalState
	byKey, counted := map[key]*FinalState{}, map[*FinalState]*graph.MissingPeers{}
	for _, p := range world.Ranks {
		timeline := ix.Representative(p)
		own := finalStateOf(ix, timeline)
		at := key{own.State, own.Call, ix.Stacks.Site(own.Stack)}
		if byKey[at] == nil {
			byKey[at], places = &own, append(places, &own)
		}
		place := byKey[at]
		place.Ranks, place.Since = append(place.Ranks, p.Rank), max(place.Since, own.Since)
		if missing := ix.MissingPeers[timeline.Thread.ID]; own.State != Killed && missing != nil && missing != counted[place] {
			place.For, counted[place] = graph.MissingPeers{Ranks: append(place.For.Ranks, missing.Ranks...), Any: place.For.Any || missing.Any}, missing
		}
	}
	for _, place := range places {
		slices.Sort(place.For.Ranks)
		place.For.Ranks = slices.Compact(place.For.Ranks)
	}
	waits := func(place *FinalState) int { return min(1, len(place.For.Ranks)) }
	slices.SortStableFunc(places, func(a, b *FinalState) int {
		return cmp.Or(cmp.Compare(waits(a), waits(b)), cmp.Compare(len(a.Ranks), len(b.Ranks)))
	})
	return places
}

func finalStateOf(ix *index.Index, timeline *graph.Timeline) FinalState {
	// A launcher takes a while to end all of a job.
	const teardown = 500 * model.Millisecond
	thread := timeline.Thread
	p, last := thread.Process, FinalState{State: Working, Stack: timeline.LastStack(), Since: thread.End}
	span, inside := timeline.FinalWait()
	early := p.End < ix.Length-teardown
	switch {
	case model.IsCrash(p.Signal) || p.Signal != 0 && early && !inside:
		last.State, last.Call = Killed, unix.SignalName(p.Signal)
	case inside && span.Kind.Rule() != spec.Unseen:
		last.State, last.Call, last.Since = Waiting, cmp.Or(ix.Names[span.Name], span.Kind.String()), timeline.StuckSince(span)
		if model.IsBlocked(span.Kind) {
			last.State = Blocked
		}
	case p.Exited || early:
		if last.State = Ended; ix.Names[lastCall(timeline).Name] == "MPI_Abort" {
			last.Call = "MPI_Abort"
		}
	default:
		last.Since = lastCall(timeline).End
	}
	return last
}

// lastCall is a thread's last call of its runtime, or else its begin.
func lastCall(timeline *graph.Timeline) model.Span {
	thread, spans := timeline.Thread, &timeline.Spans
	for i := spans.Len() - 1; i >= 0; i-- {
		if span := spans.At(i); span.Name != 0 {
			return *span
		}
	}
	return model.Span{Interval: model.Interval{Begin: thread.Begin, End: thread.Begin}}
}
