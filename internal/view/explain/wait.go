package explain

import (
	"net/http"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/contention"
	"holdup/internal/format/spec"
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
	// Seconds leaves out the time between tries. WakeUp is the part after the release.
	Seconds float64 `json:"seconds"`
	WakeUp  float64 `json:"wake_up_seconds"`
	// Ending is released, timed-out, never, anyone, outside, unrecorded or unknown.
	Ending string      `json:"ending"`
	Code   report.Code `json:"code"`
	Stack  []Frame     `json:"stack"`
	// Causes is what it is charged to, under the kind RowKind of the blame table.
	Causes  []report.Cost `json:"causes"`
	RowKind string        `json:"row_kind"`
	// Chain leads from the thread that ended it to the root cause.
	Chain []Link `json:"chain"`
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
		Code: names.Code(wait.Stack), Stack: []Frame{}, Chain: chainOf(ix, names, wait),
	}
	if wait.Kind.Rule() != spec.Join && wait.Kind.Rule() != spec.Pool {
		w.Object = names.Object(wait.Object)
	}
	for frame, system := range ix.Stacks.Frames(wait.Stack) {
		w.Stack = append(w.Stack, Frame{report.Code{Function: frame.Function, File: frame.File, Line: frame.Line, Module: frame.Module}, system})
	}
	var span model.Span
	timeline := ix.Timeline(wait.Thread)
	if at := timeline.Spans.After(wait.End - 1); at < timeline.Spans.Len() {
		span = *timeline.Spans.At(at)
	}
	seen := map[model.Reason]model.Nanos{}
	timeline.Walk(wait.Interval, func(part model.Interval, segment *model.Segment) bool {
		seen[segment.Reason] += part.Length()
		return true
	})
	w.Call, w.WakeUp, w.Ending = ix.Names[span.Name], seen[model.WakeUp].Seconds(), ending(span, seen, len(w.Chain) > 0)
	causes, kind := chargesOf(ix, wait, seen[model.Anyone]+seen[model.Queued]+seen[model.Held]+seen[model.Awaited] == 0)
	w.Causes, w.RowKind = names.Costs(causes), kind
	return w
}

func ending(span model.Span, seen map[model.Reason]model.Nanos, hasCause bool) string {
	switch {
	case seen[model.Unrecorded] > 0:
		return "unrecorded"
	case span.Outcome == model.Unfinished && span.Kind.Rule() != spec.Pool:
		return "never"
	case seen[model.Blocked] > 0:
		return "outside"
	case span.Outcome == model.GaveUp:
		return "timed-out"
	case seen[model.Anyone] > 0 && !hasCause:
		return "anyone"
	case hasCause || seen[model.WakeUp] > 0:
		return "released"
	}
	return "unknown"
}

// chargesOf blames one wait as the report's list of the slowest does. The other threads need sweeping only in case it
// leads to a wait for nobody in particular, which a late arrival or a blocked call does not.
func chargesOf(ix *index.Index, wait contention.Wait, selfContained bool) (causes map[model.StackID]float64, kind string) {
	host := capacity.Host{Name: wait.Thread.Process.Host, Threads: ix.Threads}
	if selfContained {
		host.Threads = []*model.Thread{wait.Thread}
	}
	causes = map[model.StackID]float64{}
	var largest float64
	for _, charge := range blame.Analyze(ix, []capacity.Host{host}, blame.Options{Within: wait.Interval, Only: wait.Thread.Is}).Charges {
		if charge.Wait > 0 {
			causes[charge.Stack] += charge.Wait
		}
		if charge.Wait > largest {
			largest, kind = charge.Wait, charge.Kind.String()
		}
	}
	return causes, kind
}
