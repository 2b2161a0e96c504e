package events

import (
	"cmp"

	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/model"
)

// waits plays the index's spans. Their begins are a feed, and the model says when they end, so that a call's wait
// lies inside it even if several take no time at all.
type waits struct {
	*recorder
	timeline *graph.Timeline
	// span is the one at the place next, or else begins never. The model has ended told of them.
	span       model.Span
	next, told int
	nextLeg    int
	// part is the begin of what is played of the span, if inPart. Its second part begins at poolFrom, if that is not never.
	part            Event
	started, inPart bool
	poolFrom        model.Nanos
}

func (w *waits) load() {
	w.span, w.started, w.poolFrom = model.Span{Interval: model.Interval{Begin: never, End: never}}, false, never
	for ; w.timeline != nil && w.next < w.timeline.Spans.Len(); w.next++ {
		if span := w.timeline.Spans.At(w.next); span.Kind != format.WaitWork && span.End >= w.window.Begin {
			w.span = *span
			return
		}
	}
}

func (w *waits) isGap() bool       { return w.span.Kind == format.WaitUnrecorded }
func (w *waits) startsInGap() bool { return w.isGap() && w.span.Begin <= w.window.Begin }

func (w *waits) callEndsBy(now model.Nanos) bool { return w.span.Name != 0 && w.span.End <= now }

func (w *waits) nextBegin() model.Nanos { return min(max(w.span.Begin, w.window.Begin), w.window.End) }

func (w *waits) due() model.Nanos {
	if w.started {
		return w.poolFrom
	}
	return max(w.span.Begin, w.window.Begin)
}

func (w *waits) play() {
	if w.started {
		w.closePart(w.poolFrom, false)
		w.beginPart(w.poolFrom, format.WaitPool)
		return
	}
	w.started = true
	w.beginPart(w.span.Begin, w.span.Kind)
}

// beginPart plays a span from a time on, up to where it turns into a pool's idleness.
func (w *waits) beginPart(begin model.Nanos, kind format.WaitKind) {
	now := max(begin, w.window.Begin)
	if w.isGap() {
		w.hide(now)
		w.part, w.inPart = Event{Kind: GapBegin, Time: now, Until: min(w.span.End, w.window.End), Cut: begin < now}, true
		w.write(&w.part)
		return
	}
	main, end := w.readLegs(kind)
	switch {
	case end < w.span.End && (end == begin || end < now):
		w.beginPart(end, format.WaitPool)
		return
	case kind == format.WaitPool:
		w.leaveTeam(now)
	}
	if w.poolFrom = never; end < w.span.End {
		w.poolFrom = end
	}
	w.part, w.inPart = Event{
		Kind: WaitBegin, Time: now, Until: min(end, w.window.End), Wait: kind, Why: cmp.Or(main.Kind, kind), Reason: main.Reason, Peer: NoThread,
		Name: w.span.Name, Object: w.span.Object, Stack: cmp.Or(main.Site, w.span.Stack), Cut: begin < now || w.span.Resumed && begin == w.span.Begin,
	}, true
	if main.HasCause() && main.Cause != w.thread.ID {
		w.part.Peer = main.Cause
		w.planArrow(&main)
	}
	w.write(&w.part)
}

// readLegs returns a part's end and its main leg: the last with a cause, of the first's kind, or else the longest.
func (w *waits) readLegs(kind format.WaitKind) (main model.Segment, end model.Nanos) {
	for legs := &w.timeline.Segments; w.nextLeg < legs.Len() && w.kinds.Has(WaitBegin); w.nextLeg++ {
		switch leg := legs.At(w.nextLeg); {
		case leg.End <= w.span.Begin:
			w.nextLeg = legs.After(w.span.Begin) - 1
		case leg.Begin >= w.span.End:
			return main, w.span.End
		case leg.Kind == format.WaitPool && kind != format.WaitPool:
			return main, leg.Begin
		case leg.HasCause() && (!main.HasCause() || leg.Kind == main.Kind), !main.HasCause() && leg.Length() > main.Length():
			main = *leg
		case leg.Reason == model.WakeUp && main.Reason == model.Queued:
			main.Stack = leg.Stack
		}
	}
	return main, w.span.End
}

func (w *waits) planArrow(cause *model.Segment) {
	from, at := w.player.Trace.Threads[cause.Cause], cause.End
	if w.kinds.Has(Woken) && !cause.FailedPoll && at >= max(w.part.Time, from.Begin) && at <= min(w.part.Until, from.End) && w.player.plays(from.ID) {
		w.later.add(Event{Kind: Woken, Time: at, Until: w.part.Until, Peer: from.ID, Stack: cause.Stack}, nil)
	}
}

func (w *waits) closePart(next model.Nanos, cut bool) {
	if w.inPart {
		e := &w.part
		e.Kind, e.Time, e.Until, e.Cut, w.inPart = e.Kind+1, e.Until, next, cut, false
		w.write(e)
	}
}

// endPart is for the window's end.
func (w *waits) endPart() { w.closePart(w.window.End, true) }

// begin plays the span's begin now, with the messages that its call starts.
func (w *waits) begin() {
	begin := max(w.span.Begin, w.window.Begin)
	if w.reach(begin); w.ended {
		return
	}
	if !w.started {
		w.play()
	}
	for w.openings != nil && w.openings.begin != never && w.openings.begin <= w.span.Begin {
		w.openings.play()
	}
	w.quiet = begin - 1
}

// finish plays the rest of the span, and turns to the next.
func (w *waits) finish() {
	span := w.span
	if span.Begin == never {
		return
	}
	if !w.started {
		w.begin()
	}
	if w.reach(span.End); !w.ended {
		w.later.playInside(span.Interval)
	}
	w.next++
	if w.load(); w.ended {
		return
	}
	w.closePart(w.nextBegin(), span.Outcome == model.Paused || span.Outcome == model.Unfinished)
	if span.Kind == format.WaitUnrecorded && span.End < w.thread.End {
		w.show(span.End)
	}
	w.quiet = min(w.quiet, w.due())
}

// SpanEnds implements ingest.Watcher.
func (r *recorder) SpanEnds() {
	if r.waits.told++; r.waits.told > r.waits.next {
		r.waits.finish()
	}
}

// Pause implements ingest.Watcher.
func (r *recorder) Pause() {
	if w := &r.waits; w.told == w.next && w.isGap() && w.span.Begin >= r.window.Begin {
		w.begin()
	}
}
