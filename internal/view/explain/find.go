package explain

import (
	"net/http"

	"holdup/internal/analysis/contention"
	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/store"
	"holdup/internal/view/session"
)

// mostLooked bounds the records that finding one wait goes through.
const mostLooked = 1 << 16

// Found is an instant within a wait, or null.
type Found struct {
	Time *float64 `json:"time_seconds"`
}

// findRoute finds the longest wait between from and to, or with a direction the nearest one after or before from.
func findRoute(s *session.Session) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		q := session.QueryOf(r)
		within := q.Range()
		return onThread(r, q, s, func(ix *index.Index, thread *model.Thread) (any, error) {
			timeline := ix.Timeline(thread)
			segments := &timeline.Segments
			var segment model.Segment
			switch direction := q.Get("direction"); direction {
			case "":
				segment = longestSegment(timeline, within)
			case "next":
				segment = nearestSegment(segments, segments.After(within.Begin), 1)
			case "previous":
				segment = nearestSegment(segments, segments.After(within.Begin)-1, -1)
			default:
				return nil, session.BadRequest("direction must be next or previous, not %q", direction)
			}
			if segment.Length() == 0 {
				return Found{}, nil
			}
			return Found{new(middle(segment.Interval).Seconds())}, nil
		})
	}
}

func middle(i model.Interval) model.Nanos { return i.Begin + i.Length()/2 }

func isWork(segment *model.Segment) bool { return segment.Reason <= model.Known }

func nearestSegment(segments *store.Cursor[model.Segment], at, step int) model.Segment {
	for ; at >= 0 && at < segments.Len(); at += step {
		if segment := segments.At(at); !isWork(segment) && segment.Length() > 0 {
			return *segment
		}
	}
	return model.Segment{}
}

// longestSegment returns a segment that is not work, cut to the interval, or else an empty one.
func longestSegment(timeline *graph.Timeline, within model.Interval) (longest model.Segment) {
	looked := 0
	timeline.Walk(within, func(part model.Interval, segment *model.Segment) bool {
		if !isWork(segment) && part.Length() > longest.Length() {
			longest = *segment
			longest.Interval = part
		}
		looked++
		return looked < mostLooked
	})
	return longest
}

// waitAt returns the wait that a thread is in at an instant, as the report counts waits. A blocked call, a pool's idleness
// and a gap in the recording serve as waits too.
func waitAt(ix *index.Index, thread *model.Thread, time model.Nanos) (wait contention.Wait, found bool) {
	timeline := ix.Timeline(thread)
	segment := longestSegment(timeline, model.Interval{Begin: time, End: time + 1})
	if segment.Length() == 0 {
		return wait, false
	}
	if segment.Waits() && segment.Kind != format.WaitPool {
		looked := 0
		for wait := range contention.Waits(ix, thread, model.Interval{Begin: firstTry(&timeline.Spans, time), End: model.Always.End}) {
			if wait.Object == segment.Object && wait.Begin <= time && time < wait.End {
				return *wait, true
			}
			if looked++; looked == mostLooked {
				break
			}
		}
	}
	return likeSegments(timeline, time), true
}

// firstTry is the begin of the span at a time, or of the first of those that timed out before it.
func firstTry(spans *store.Cursor[model.Span], time model.Nanos) model.Nanos {
	at := spans.After(time)
	for first := max(0, at-mostLooked); at > first && spans.At(at-1).Outcome == model.GaveUp; {
		at--
	}
	if at == spans.Len() {
		return time
	}
	return min(time, spans.At(at).Begin)
}

// likeSegments joins the segment at a time with the adjoining ones of its kind and stack.
func likeSegments(timeline *graph.Timeline, time model.Nanos) contention.Wait {
	segments := &timeline.Segments
	at := segments.After(time)
	segment := *segments.At(at)
	alike := func(other *model.Segment) bool {
		return other.Kind == segment.Kind && other.Site == segment.Site && other.Begin <= segment.End && other.End >= segment.Begin
	}
	for i := at - 1; i >= 0 && alike(segments.At(i)); i-- {
		segment.Begin = segments.At(i).Begin
	}
	for i := at + 1; i < segments.Len() && alike(segments.At(i)); i++ {
		segment.End = segments.At(i).End
	}
	return contention.Wait{Interval: segment.Interval, Thread: timeline.Thread, Time: segment.Length(), Kind: segment.Kind, Object: segment.Object, Stack: segment.Site}
}
