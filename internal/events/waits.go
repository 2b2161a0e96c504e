package events

import (
	"cmp"

	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/model"
)

// waitSource plays a thread's spans, as waits and gaps. Their begins come by time, as any source's events do. Their ends
// come when the second reading gets to them, so that each wait lies inside its own call even if several take no time.
//
// A span is mostly played as one part. But a team's last barrier, after which the thread idles in the pool, has two.
type waitSource struct {
	source
	sequencer *sequencer
	timeline  *graph.Timeline
	// span is the one at the place next. It begins never if there are no more. begun says that its begin has been played.
	span  model.Span
	next  int
	begun bool
	// read counts the spans that the second reading has ended.
	read        int
	nextSegment int
	// part is the begin of the part that is being played, if inPart.
	part   Event
	inPart bool
}

func (s *sequencer) addWaitSource(timeline *graph.Timeline) {
	s.waits = waitSource{sequencer: s, timeline: timeline}
	s.waits.play = s.waits.playNext
	s.waits.seek()
	s.sources = append(s.sources, &s.waits.source)
}

// seek goes to the first span from next on that is no work, and that reaches into the window.
func (w *waitSource) seek() {
	window, spans := w.sequencer.window, &w.timeline.Spans
	w.begun = false
	for ; w.next < spans.Len(); w.next++ {
		if span := spans.At(w.next); span.Kind != format.WaitWork && span.End >= window.Begin {
			w.span = *span
			w.due = max(span.Begin, window.Begin)
			return
		}
	}
	w.span = model.Span{Interval: model.Interval{Begin: never, End: never}}
	w.due = never
}

func (w *waitSource) isGap() bool { return w.span.Kind == format.WaitUnrecorded }

func (w *waitSource) startsInGap() bool { return w.isGap() && w.span.Begin <= w.sequencer.window.Begin }

func (w *waitSource) isCallThatEndsBy(now model.Nanos) bool {
	return w.span.Name != 0 && w.span.End <= now
}

// nextBegin returns the time up to which the thread works: the span's begin, or else the window's end.
func (w *waitSource) nextBegin() model.Nanos {
	return min(max(w.span.Begin, w.sequencer.window.Begin), w.sequencer.window.End)
}

// playNext plays the begin of the span, or else that of its second part.
func (w *waitSource) playNext() {
	due := w.due
	w.due = never
	switch {
	case w.begun:
		w.endPart(due, false)
		w.beginWait(due, format.WaitPool)
	case w.isGap():
		w.beginGap(due)
	default:
		w.beginWait(w.span.Begin, w.span.Kind)
	}
	w.begun = true
}

func (w *waitSource) beginGap(now model.Nanos) {
	s := w.sequencer
	s.hide(now)
	w.part = Event{Kind: GapBegin, Time: now, Until: min(w.span.End, s.window.End), Cut: w.span.Begin < now}
	w.inPart = true
	s.write(&w.part)
}

// beginWait plays the begin of a part of the span. If a second part follows, that becomes due.
func (w *waitSource) beginWait(begin model.Nanos, kind format.WaitKind) {
	s, span := w.sequencer, &w.span
	now := max(begin, s.window.Begin)
	var main graph.Ending
	end := w.readSegments(kind, &main)
	if end < span.End && (end == begin || end < now) { // Only the time in the pool is left.
		w.beginWait(end, format.WaitPool)
		return
	}
	if end < span.End {
		w.due = end
	}
	if kind == format.WaitPool {
		s.leaveTeam(now)
	}
	w.part = Event{
		Kind: WaitBegin, Time: now, Until: min(end, s.window.End), Cut: begin < now || span.Resumed && begin == span.Begin,
		Wait: kind, Why: cmp.Or(main.Kind, kind), Reason: main.Reason, Peer: NoThread,
		Name: span.Name, Object: span.Object, Stack: cmp.Or(main.Site, span.Stack),
	}
	w.inPart = true
	if main.HasCause() && main.Cause != s.thread.ID {
		w.part.Peer = main.Cause
		w.scheduleArrow(&main.Segment)
	}
	s.write(&w.part)
}

// readSegments goes through the segments of the span's next part, and returns the part's end. It sets main to the segment
// that ended the wait or, if none has a cause, to the longest.
func (w *waitSource) readSegments(kind format.WaitKind, main *graph.Ending) (end model.Nanos) {
	if !w.sequencer.kinds.Has(WaitBegin) {
		return w.span.End
	}
	for segments := &w.timeline.Segments; w.nextSegment < segments.Len(); w.nextSegment++ {
		switch segment := segments.At(w.nextSegment); {
		case segment.End <= w.span.Begin:
			w.nextSegment = segments.After(w.span.Begin) - 1
		case segment.Begin >= w.span.End:
			return w.span.End
		case segment.Kind == format.WaitPool && kind != format.WaitPool:
			return segment.Begin
		case !main.HasCause() && segment.Length() > main.Length():
			main.Segment = *segment
		default:
			main.Add(segment)
		}
	}
	return w.span.End
}

// scheduleArrow schedules the Woken of the present part, if its cause acted within the part and is played.
func (w *waitSource) scheduleArrow(cause *model.Segment) {
	s := w.sequencer
	if !s.kinds.Has(Woken) || cause.FailedPoll || !s.spooling.plays(cause.Cause) {
		return
	}
	from, at := s.spooling.Trace.Threads[cause.Cause], cause.End
	if at >= max(w.part.Time, from.Begin) && at <= min(w.part.Until, from.End) {
		s.scheduled.add(&Event{Kind: Woken, Time: at, Until: w.part.Until, Peer: from.ID, Stack: cause.Stack})
	}
}

// endPart plays the end of the present part, if there is one. The thread then works until some time.
func (w *waitSource) endPart(worksUntil model.Nanos, cut bool) {
	if !w.inPart {
		return
	}
	w.inPart = false
	w.part.turnIntoEnd(w.part.Until, cut)
	w.part.Until = worksUntil
	w.sequencer.write(&w.part)
}

// beginSpan plays the span's begin unless it has been, and then the transfers that its call starts.
func (w *waitSource) beginSpan() {
	s := w.sequencer
	begin := max(w.span.Begin, s.window.Begin)
	s.advance(begin)
	if s.ended {
		return
	}
	if !w.begun {
		w.playNext()
	}
	s.transfers.playUpTo(w.span.Begin)
	s.nextDue = begin - 1 // Other sources may have become due.
}

// finishSpan plays the rest of the span, and goes to the next.
func (w *waitSource) finishSpan() {
	s := w.sequencer
	if w.span.Begin == never {
		return
	}
	during, wasGap := w.span.Interval, w.isGap()
	cut := w.span.Outcome == model.Paused || w.span.Outcome == model.Unfinished
	if !w.begun {
		w.beginSpan()
	}
	s.advance(during.End)
	if !s.ended {
		s.scheduled.playInside(during)
	}
	w.next++
	w.seek()
	if s.ended {
		return
	}
	w.endPart(w.nextBegin(), cut)
	if wasGap && during.End < s.thread.End {
		s.show(during.End)
	}
	s.nextDue = min(s.nextDue, w.due)
}

// SpanEnds implements ingest.Watcher. A span that seek has passed over, or that has been finished already, needs nothing.
func (s *sequencer) SpanEnds() {
	s.waits.read++
	if s.waits.read > s.waits.next {
		s.waits.finishSpan()
	}
}

// Pause implements ingest.Watcher. The gap must begin at once, as the events that are read in a pause are not played.
func (s *sequencer) Pause() {
	if w := &s.waits; w.read == w.next && w.isGap() && w.span.Begin >= s.window.Begin {
		w.beginSpan()
	}
}
