package events

import (
	"slices"

	"holdup/internal/ingest"
	"holdup/internal/model"
)

// openEvent is the begin of a region, a team's part or a virtual thread, whose end has not been read yet.
type openEvent struct {
	Event
	// functions counts those that were open at its begin.
	functions int
}

// show begins again all that is open, in the order in which it first began.
func (s *sequencer) show(now model.Nanos) {
	s.shown = true
	depth := 0
	enterUpTo := func(count int) {
		for ; depth < min(count, len(s.functions)); depth++ {
			s.write(&Event{Kind: Enter, Time: now, Region: s.functions[depth], Depth: int32(depth), Cut: true})
		}
	}
	for _, begin := range s.open {
		enterUpTo(begin.functions)
		begin.Time = now
		begin.Cut = true
		s.write(&begin.Event)
	}
	enterUpTo(len(s.functions))
}

// hide ends all that is open, in the reverse order. Nothing of it is played until the next show.
func (s *sequencer) hide(now model.Nanos) {
	if !s.shown {
		return
	}
	depth := len(s.functions)
	leaveDownTo := func(count int) {
		for ; depth > count; depth-- {
			s.write(&Event{Kind: Leave, Time: now, Region: s.functions[depth-1], Depth: int32(depth - 1), Cut: true})
		}
	}
	for _, begin := range slices.Backward(s.open) {
		leaveDownTo(begin.functions)
		begin.turnIntoEnd(now, true)
		s.write(&begin.Event)
	}
	leaveDownTo(0)
	s.shown = false
}

func (s *sequencer) writeIfShown(e *Event) {
	if s.shown {
		s.write(e)
	}
}

// begin plays an event, and keeps it open.
func (s *sequencer) begin(e *Event) {
	s.open = append(s.open, openEvent{*e, len(s.functions)})
	s.writeIfShown(e)
}

// end plays the end of the innermost open event that has a Kind, Track and Master, if there is one.
func (s *sequencer) end(kind Kind, track TrackID, master bool, now model.Nanos, cut bool) {
	for i := len(s.open) - 1; i >= 0; i-- {
		if e := &s.open[i].Event; e.Kind == kind && e.Track == track && e.Master == master {
			e.turnIntoEnd(now, cut)
			s.writeIfShown(e)
			s.open = append(s.open[:i], s.open[i+1:]...)
			return
		}
	}
}

// turnIntoEnd changes a begin into the end that pairs with it.
func (e *Event) turnIntoEnd(now model.Nanos, cut bool) {
	e.Kind++
	e.Time = now
	e.Cut = cut
}

// Open implements ingest.Watcher.
func (s *sequencer) Open(edge ingest.RegionEdge) {
	if edge.Form == model.AsFunction {
		s.playFunctionEdge(ingest.PlainCall{Time: edge.Time, Region: edge.Region}, !edge.Own)
		return
	}
	s.advance(edge.Time)
	s.begin(&Event{Kind: Enter, Time: edge.Time, Region: edge.Region, Track: s.trackOf(&edge), Depth: edge.Depth, Cut: !edge.Own})
}

// Shut implements ingest.Watcher.
func (s *sequencer) Shut(edge ingest.RegionEdge) {
	if edge.Form == model.AsFunction {
		s.playFunctionEdge(ingest.PlainCall{Time: edge.Time, Region: ingest.Return}, !edge.Own)
		return
	}
	// Where the stream breaks off, ingest closes a call before the wait inside it. Here the wait must end first.
	for edge.Form == model.AsCall && !edge.Own && s.waits.isCallThatEndsBy(edge.Time) {
		s.waits.finishSpan()
	}
	s.advance(edge.Time)
	s.end(Enter, s.trackOf(&edge), false, edge.Time, !edge.Own)
}

func (s *sequencer) trackOf(edge *ingest.RegionEdge) TrackID {
	if edge.Form == model.AsCall {
		return Calls
	}
	return s.spooling.trackOf[edge.Region]
}
