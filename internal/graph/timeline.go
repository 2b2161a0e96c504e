package graph

import (
	"iter"

	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/store"
)

// Timeline has a cursor on each of a thread's tables, with the trace's ids and times. It serves one goroutine.
type Timeline struct {
	Thread *model.Thread
	// Spans and Segments are in the order of their ends.
	Spans     store.Cursor[model.Span]
	Segments  store.Cursor[model.Segment]
	Samples   store.Cursor[model.Sample]
	Releases  store.Cursor[model.Release]
	Parallels store.Cursor[model.Parallel]
	Notes     store.Cursor[model.Note]
	// Edges and Inferred are in the order of their targets.
	Edges, Inferred store.Cursor[model.Edge]

	// unsampled is the time between the two samples that NextSample last looked at.
	unsampled model.Interval
}

// Timeline returns new cursors on a thread's tables.
func (g *Graph) Timeline(thread *model.Thread) *Timeline {
	recorded, linked, by := &g.Recorded[thread.ID], &g.Linked[thread.ID], &thread.Process.Translation
	return &Timeline{
		Thread:    thread,
		Spans:     recorded.Spans.Cursor(g.Store, spans{by}),
		Samples:   recorded.Samples.Cursor(g.Store, samples{by}),
		Releases:  recorded.Releases.Cursor(g.Store, releases{by}),
		Parallels: recorded.Parallels.Cursor(g.Store, parallels{by}),
		Notes:     recorded.Notes.Cursor(g.Store, notes{by}),
		Segments:  linked.Segments.Cursor(g.Store, nil),
		Edges:     linked.Edges.Cursor(g.Store, nil),
		Inferred:  linked.Inferred.Cursor(g.Store, nil),
	}
}

// Visitor is given a part of a thread's life and the segment that it lies in. It returns false to stop.
type Visitor func(part model.Interval, segment *model.Segment) bool

// work stands for the time between segments.
var work model.Segment

// Walk visits a thread's life within an interval in order: each segment cut to the interval, and the working stretches
// between them, whose segment is empty. It reports whether it got to the end. A segment lasts until the visitor returns
// or uses the same timeline's Segments.
func (t *Timeline) Walk(within model.Interval, visit Visitor) bool {
	return Walk(&t.Segments, within.Within(t.Thread.Interval), visit)
}

// Walk is Timeline.Walk for any table of segments.
func Walk(segments *store.Cursor[model.Segment], within model.Interval, visit Visitor) bool {
	if within.Length() == 0 {
		return true
	}
	for i := segments.After(within.Begin); i < segments.Len() && within.Begin < within.End; i++ {
		segment := segments.At(i)
		if segment.Begin >= within.End {
			break
		}
		if segment.Begin > within.Begin {
			if !visit(model.Interval{Begin: within.Begin, End: segment.Begin}, &work) {
				return false
			}
			segment = segments.At(i)
		}
		end := segment.End
		if !visit(segment.Within(within), segment) {
			return false
		}
		within.Begin = end
	}
	return within.Begin >= within.End || visit(within, &work)
}

// SpansIn yields the spans that end after an interval's begin and begin by its end, each with all its segments. Both last
// for one turn, in which the timeline's Spans and Segments must not be used.
func (t *Timeline) SpansIn(within model.Interval) iter.Seq2[*model.Span, []model.Segment] {
	return func(yield func(*model.Span, []model.Segment) bool) {
		var joined []model.Segment
		next := -1 // the place of the next segment
		for i := t.Spans.After(within.Begin); i < t.Spans.Len(); i++ {
			span := t.Spans.At(i)
			if span.Begin > within.End {
				return
			}
			if next < 0 {
				next = t.Segments.After(span.Begin)
			}
			var segments []model.Segment
			for next < t.Segments.Len() {
				block, count := t.Segments.From(next), 0
				for count < len(block) && block[count].End <= span.End {
					count++
				}
				next += count
				if count < len(block) && segments == nil {
					segments = block[:count]
					break
				}
				// They may go on in the next block, which takes this one's room.
				joined = append(joined[:len(segments)], block[:count]...)
				if segments = joined; count < len(block) {
					break
				}
			}
			if !yield(span, segments) {
				return
			}
		}
	}
}

// SegmentBefore returns the segment that the instant before a time lies in, and its place. If the thread was working then,
// it returns an empty segment whose Begin is that of the work, and -1.
func (t *Timeline) SegmentBefore(time model.Nanos) (segment model.Segment, place int) {
	at := t.Segments.After(time - 1)
	if at < t.Segments.Len() {
		if found := t.Segments.At(at); found.Begin < time {
			return *found, at
		}
	}
	segment.Begin = t.Thread.Begin
	if at > 0 {
		segment.Begin = max(t.Segments.At(at-1).End, t.Thread.Begin)
	}
	return segment, -1
}

// InferredFor returns the inferred edge that leads to the segment at a place, or nil.
func (t *Timeline) InferredFor(place int) *model.Edge {
	if at := t.Inferred.After(model.Nanos(place - 1)); at < t.Inferred.Len() && t.Inferred.At(at).Target == int64(place) {
		return t.Inferred.At(at)
	}
	return nil
}

// SamplesIn yields the samples after an interval's begin and up to its end.
func (t *Timeline) SamplesIn(within model.Interval) iter.Seq[model.Sample] {
	return func(yield func(model.Sample) bool) {
		for i := t.NextSample(within); i < t.Samples.Len(); i++ {
			if sample := t.Samples.At(i); sample.Time > within.End || !yield(*sample) {
				return
			}
		}
	}
}

// FinalWait returns the wait or blocked call that the thread was still in at the end, and whether there was one.
func (t *Timeline) FinalWait() (span model.Span, ok bool) {
	if last := t.Spans.Last(); last != nil {
		span = *last
	}
	return span, span.Outcome == model.Unfinished
}

// IsStuckInRuntime reports whether the thread was still waiting for other ranks at the end.
func (t *Timeline) IsStuckInRuntime() bool {
	span, stuck := t.FinalWait()
	return stuck && span.Kind.Rule() == spec.Message
}

// StuckSince is when the thread's final wait began. If that is a loop of tests, it may have begun in earlier spans.
func (t *Timeline) StuckSince(final model.Span) model.Nanos {
	since := final.Begin
	for i := t.Segments.Len() - 1; i >= 0; i-- {
		switch segment := t.Segments.At(i); {
		case segment.Begin >= final.Begin:
		case segment.Site != final.Stack || segment.Reason == model.Late || !segment.FailedPoll && segment.Length() > QuickWait:
			return since
		case segment.FailedPoll:
			since = segment.Begin
		}
	}
	return since
}

// QuickWait is the longest wait that may lack a release just because it lost a race with the probe.
const QuickWait = 200 * model.Microsecond

// LastStack is where the thread was last seen.
func (t *Timeline) LastStack() model.StackID {
	last := model.Sample{Stack: t.Thread.Entry}
	if sample := t.Samples.Last(); sample != nil {
		last = *sample
	}
	if span := t.Spans.Last(); span != nil && span.End >= last.Time {
		return span.Stack
	}
	return last.Stack
}

// Representative returns the timeline that says where a rank was at the end: that of a thread which is stuck in a call
// of its runtime, or else the main thread's.
func (g *Graph) Representative(p *model.Process) *Timeline {
	for _, thread := range p.Threads {
		if t := g.Timeline(thread); t.IsStuckInRuntime() {
			return t
		}
	}
	return g.Timeline(p.Threads[0])
}
