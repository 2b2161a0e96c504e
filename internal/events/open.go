package events

import (
	"slices"

	"holdup/internal/ingest"
	"holdup/internal/model"
)

// opened is the begin of something whose end is not known yet. It began within so many functions.
type opened struct {
	Event
	within int
}

// show begins again all that is open, in the order in which it began.
func (r *recorder) show(now model.Nanos) {
	r.shown = true
	depth := 0
	enterUpTo := func(last int) {
		for ; depth < min(last, len(r.functions)); depth++ {
			r.write(&Event{Kind: Enter, Time: now, Region: r.functions[depth], Depth: int32(depth), Cut: true})
		}
	}
	for _, o := range r.open {
		enterUpTo(o.within)
		o.Time, o.Cut = now, true
		r.write(&o.Event)
	}
	enterUpTo(len(r.functions))
}

// hide ends it.
func (r *recorder) hide(now model.Nanos) {
	if !r.shown {
		return
	}
	depth := len(r.functions)
	leaveDownTo := func(last int) {
		for ; depth > last; depth-- {
			r.write(&Event{Kind: Leave, Time: now, Region: r.functions[depth-1], Depth: int32(depth - 1), Cut: true})
		}
	}
	for _, o := range slices.Backward(r.open) {
		leaveDownTo(o.within)
		o.Kind, o.Time, o.Cut = o.Kind+1, now, true
		r.write(&o.Event)
	}
	leaveDownTo(0)
	r.shown = false
}

// instant writes an event unless its time is hidden.
func (r *recorder) instant(e *Event) {
	if r.shown {
		r.write(e)
	}
}

func (r *recorder) start(e *Event) {
	r.open = append(r.open, opened{*e, len(r.functions)})
	r.instant(e)
}

// stop ends the innermost open thing of a kind, track and part.
func (r *recorder) stop(kind Kind, track TrackID, master bool, now model.Nanos, cut bool) {
	for i := len(r.open) - 1; i >= 0; i-- {
		if e := &r.open[i].Event; e.Kind == kind && e.Track == track && e.Master == master {
			e.Kind, e.Time, e.Cut = kind+1, now, cut
			r.instant(e)
			r.open = append(r.open[:i], r.open[i+1:]...)
			return
		}
	}
}

// Open implements ingest.Watcher.
func (r *recorder) Open(edge ingest.RegionEdge) {
	if edge.Form == model.AsFunction {
		r.call(ingest.PlainCall{Time: edge.Time, Region: edge.Region}, !edge.Own)
		return
	}
	r.reach(edge.Time)
	r.start(&Event{Kind: Enter, Time: edge.Time, Region: edge.Region, Track: r.trackOf(&edge), Depth: edge.Depth, Cut: !edge.Own})
}

// Shut implements ingest.Watcher.
func (r *recorder) Shut(edge ingest.RegionEdge) {
	if edge.Form == model.AsFunction {
		r.call(ingest.PlainCall{Time: edge.Time, Region: ingest.Return}, !edge.Own)
		return
	}
	// Where events break off, the model shuts a call before it ends the wait inside.
	for edge.Form == model.AsCall && !edge.Own && r.waits.callEndsBy(edge.Time) {
		r.waits.finish()
	}
	r.reach(edge.Time)
	r.stop(Enter, r.trackOf(&edge), false, edge.Time, !edge.Own)
}

func (r *recorder) trackOf(edge *ingest.RegionEdge) TrackID {
	if edge.Form == model.AsCall {
		return Calls
	}
	return r.player.trackOf[edge.Region]
}
