package explain

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/contention"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/view/session"
)

// Wait explains one wait, blocked call or gap in the recording.
type Wait struct {
	Thread model.ThreadID `json:"thread"`
	Kind   string         `json:"kind"`
	Object string         `json:"object"`
	// Call is the name of the runtime's call that it is in, if that has one.
	Call  string  `json:"call"`
	Begin float64 `json:"begin_seconds"`
	End   float64 `json:"end_seconds"`
	// Seconds leaves out the time between tries. WakeUp is the part after the release, and Transfer that in which data
	// moved between ranks. A wait that is mostly transfer has that Kind.
	Seconds  float64 `json:"seconds"`
	Transfer float64 `json:"transfer_seconds"`
	WakeUp   float64 `json:"wake_up_seconds"`
	// Ending is released, timed-out, never, anyone, outside, unrecorded or unknown.
	Ending string      `json:"ending"`
	Code   report.Code `json:"code"`
	Stack  []Frame     `json:"stack"`
	// Causes is what it is charged to, largest first. RowKind is the first one's kind.
	Causes  []Charge `json:"causes"`
	RowKind string   `json:"row_kind"`
	// Chain leads from the thread that ended it to the root cause. Circle says that its last link waits for an earlier one.
	Chain  []Link `json:"chain"`
	Circle bool   `json:"circle"`
}

// Charge is the part of a wait that goes to one row of the blame table.
type Charge struct {
	report.Cost
	Kind string `json:"kind"`
}

// Frame is a place in a stack. System says that it is in libc, a runtime or a standard library.
type Frame struct {
	report.Code
	System bool `json:"system"`
}

func waitRoute(s *session.Session) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		q := session.QueryOf(r)
		time := q.Time("time", 0)
		return onThread(r, q, s, func(ix *index.Index, thread *model.Thread) (any, error) {
			wait, found := waitAt(ix, thread, time)
			if !found {
				return nil, session.NotFound("This thread does not wait at %.9g s.", time.Seconds())
			}
			return explainWait(ix, wait), nil
		})
	}
}

func explainWait(ix *index.Index, wait contention.Wait) Wait {
	names := build.NewNamer(ix)
	w := Wait{
		Thread: wait.Thread.ID, Kind: wait.Kind.String(), Begin: wait.Begin.Seconds(), End: wait.End.Seconds(), Seconds: wait.Time.Seconds(),
		Code: names.Code(wait.Stack), Stack: []Frame{}, Chain: []Link{},
	}
	if wait.Kind.Rule() != spec.Join && wait.Kind.Rule() != spec.Pool {
		w.Object = names.Object(wait.Object)
	}
	for frame, system := range ix.Stacks.Frames(wait.Stack) {
		w.Stack = append(w.Stack, Frame{report.Code{Function: frame.Function, File: frame.File, Line: frame.Line, Module: frame.Module}, system})
	}
	parts := partsOf(ix.Timeline(wait.Thread), wait.Interval)
	w.Call, w.Transfer, w.WakeUp = ix.Names[parts.span.Name], parts.transfer.Seconds(), (parts.seen[model.WakeUp] - parts.transfer).Seconds()
	if parts.transfer > wait.Time/2 {
		w.Kind = format.WaitTransfer.String()
	}
	// A peer that was briefly late for a long transfer is no cause of it.
	if wait.Time-parts.transfer > wait.Time/4 {
		w.Chain, w.Circle = chainOf(ix, names, wait)
	}
	w.Ending = parts.ending(len(w.Chain) > 0)
	w.Causes = chargesOf(ix, names, wait, parts.seen[model.Anyone]+parts.seen[model.Queued]+parts.seen[model.Held]+parts.seen[model.Awaited] == 0)
	if len(w.Causes) > 0 {
		w.RowKind = w.Causes[0].Kind
	}
	return w
}

// parts is how a wait divides into segments.
type parts struct {
	// span is the one in which the wait ends, and last its last segment.
	span model.Span
	last model.Segment
	seen map[model.Reason]model.Nanos
	// transfer is the part of the wake-up in which data moved between ranks.
	transfer model.Nanos
}

func partsOf(timeline *graph.Timeline, wait model.Interval) *parts {
	p := &parts{seen: map[model.Reason]model.Nanos{}}
	if at := timeline.Spans.After(wait.End - 1); at < timeline.Spans.Len() {
		p.span = *timeline.Spans.At(at)
	}
	timeline.Walk(wait, func(part model.Interval, segment *model.Segment) bool {
		p.last = *segment
		p.seen[segment.Reason] += part.Length()
		if segment.Reason == model.WakeUp && segment.Kind == format.WaitTransfer {
			p.transfer += part.Length()
		}
		return true
	})
	return p
}

func (p *parts) ending(hasCause bool) string {
	// An OpenMP worker stays in its last barrier's span until the program exits. The barrier itself is over long before.
	outlasted := p.span.End > p.last.End || p.last.Kind == format.WaitPool
	switch {
	case p.seen[model.Unrecorded] > 0:
		return "unrecorded"
	case p.span.Outcome == model.Unfinished && !outlasted:
		return "never"
	case p.seen[model.Blocked] > 0:
		return "outside"
	case p.span.Outcome == model.GaveUp:
		return "timed-out"
	case p.seen[model.Anyone] > 0 && !hasCause:
		return "anyone"
	case hasCause || p.seen[model.WakeUp] > 0:
		return "released"
	}
	return "unknown"
}

// chargesOf blames one wait as the report's list of the slowest does. The other threads need sweeping only in case it
// leads to a wait for nobody in particular, which a late arrival or a blocked call does not.
func chargesOf(ix *index.Index, names *build.Namer, wait contention.Wait, selfContained bool) []Charge {
	host := capacity.Host{Name: wait.Thread.Process.Host, Threads: ix.Threads}
	if selfContained {
		host.Threads = []*model.Thread{wait.Thread}
	}
	byKind := map[blame.Kind]map[model.StackID]float64{}
	for _, charge := range blame.Analyze(ix, []capacity.Host{host}, blame.Options{Within: wait.Interval, Only: wait.Thread.Is}).Charges {
		if charge.Wait <= 0 {
			continue
		}
		if wait.Thread.IsStream() { // It idles no core, so blame has no kind for it.
			charge.Kind = blame.Kind(wait.Kind)
		}
		if byKind[charge.Kind] == nil {
			byKind[charge.Kind] = map[model.StackID]float64{}
		}
		byKind[charge.Kind][charge.Stack] += charge.Wait
	}
	charges := []Charge{}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		for _, cost := range names.Costs(byKind[kind]) {
			charges = append(charges, Charge{cost, kind.String()})
		}
	}
	slices.SortStableFunc(charges, func(a, b Charge) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return charges
}
