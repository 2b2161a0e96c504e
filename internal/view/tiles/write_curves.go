package tiles

import (
	"math"
	"slices"
	"sort"

	"holdup/internal/events"
	"holdup/internal/model"
	"holdup/internal/view/tiles/pyramid"
)

// level is a curve's latest value, which holds until the next.
type level struct {
	lane  *laneWriter
	since model.Nanos
	value float64
}

// writeCurves draws a process's heap and its own curves, to which any of its threads may give a value.
func (w *detailWriter) writeCurves(p *model.Process) {
	threads := slices.DeleteFunc(slices.Clone(p.Threads), func(thread *model.Thread) bool {
		has := w.player.Of(thread.ID)
		return has == nil || has.Counts[events.Curve]+has.Counts[events.Heap] == 0
	})
	if len(threads) == 0 {
		return
	}
	levels := map[model.RegionID]*level{} // the heap's is at 0
	set := func(e *events.Event, value float64, lane func() Lane) {
		if levels[e.Region] == nil {
			levels[e.Region] = &level{lane: w.newLane(lane(), pyramid.Values), value: math.NaN()}
		}
		l := levels[e.Region]
		l.holdUntil(e.Time, p)
		l.since, l.value = e.Time, value
	}
	for batch := range w.player.Merged(threads) {
		for i := range batch {
			switch e := &batch[i]; e.Kind {
			case events.Heap:
				set(e, float64(e.Value), func() Lane { return Lane{Kind: heapLane, Name: "heap", Unit: "bytes"} })
			case events.Curve:
				set(e, e.Float(), func() Lane { return Lane{Kind: counterLane, Name: w.player.Trace.RegionName(e.Region)} })
			}
		}
	}
	for _, l := range levels {
		l.holdUntil(p.End, p)
	}
}

// holdUntil leaves a gap for a value that is not finite, and from a pause on, in which it may have changed unseen.
func (l *level) holdUntil(end model.Nanos, p *model.Process) {
	if math.IsNaN(l.value) || math.IsInf(l.value, 0) {
		return
	}
	pauses := p.Recording.Pauses
	if next := sort.Search(len(pauses), func(i int) bool { return pauses[i].Begin >= l.since }); next < len(pauses) {
		end = min(end, pauses[next].Begin)
	}
	l.lane.add(0, pyramid.Record{Interval: model.Interval{Begin: l.since, End: end}, Value: pyramid.ValueOf(l.value)})
}
