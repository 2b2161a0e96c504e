package otf2

import (
	"holdup/internal/events"
	"holdup/internal/model"
)

// maxLanes bounds the files and buffers that one thread's ranges take.
const maxLanes = 64

// lane is a further location beside a thread, for ranges that it started. They overlap freely, so each goes to the
// first lane in which it nests.
type lane struct {
	callStack
	// ends has those of the open ranges, innermost last.
	ends []model.Nanos
}

func (w *threadWriter) startRange(e *events.Event) {
	l := w.laneFor(e.Until)
	if l == nil {
		return
	}
	l.ends = append(l.ends, e.Until)
	l.enter(e.Time, e.Track, w.regionOf(e))
}

// laneFor returns the first lane in which a range that lasts until some time nests, or nil if there can be none.
func (w *threadWriter) laneFor(until model.Nanos) *lane {
	for _, l := range w.lanes[:w.lanesUsed] {
		if len(l.ends) == 0 || until <= l.ends[len(l.ends)-1] {
			return l
		}
	}
	if w.lanesUsed == maxLanes {
		w.omit(tooManyRanges)
		return nil
	}
	if w.lanesUsed == len(w.lanes) {
		w.lanes = append(w.lanes, &lane{})
	}
	l := w.lanes[w.lanesUsed]
	if err := w.open(&l.callStack, w.lanesUsed+1); err != nil {
		w.laneError = err
		return nil
	}
	w.lanesUsed++
	return l
}

// stopRange ends all ranges that are due, since those that stop at one time may do so in any order.
func (w *threadWriter) stopRange(e *events.Event) {
	for _, l := range w.lanes[:w.lanesUsed] {
		for last := len(l.ends) - 1; last >= 0 && l.ends[last] <= e.Time; last-- {
			l.leave(l.ends[last], l.frames[last].track)
			l.ends = l.ends[:last]
		}
	}
}
