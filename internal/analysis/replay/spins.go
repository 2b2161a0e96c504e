package replay

import (
	"holdup/internal/format"
	"holdup/internal/model"
)

// IsSpin reports whether a place is a spin loop. A scenario removes its waits by cutting all of it.
func (p Place) IsSpin() bool { return p.HandOff && p.Kind == format.WaitSpin }

// writeSpin makes a spin last until the thread that worked meanwhile has got as far as it had. Unlike a poll, it cannot
// have gone by the clock. Where no thread worked, it keeps its length.
func (w *writer) writeSpin(segment *model.Segment, edge *model.Edge) {
	place := placeID(&w.places, Place{Stack: segment.Site, Kind: segment.Kind, HandOff: true})
	w.places.rows[place].Time += w.lengthOf(segment.Interval)
	if edge != nil {
		w.await(aSpin, edge.Source, min(edge.Time, segment.End)).Place = place
	}
	w.delay(segment.End, 0, place)
}

// waitInSpin sets met as lookUp does, except in the variants that have removed the spin.
func (s *simulation) waitInSpin(a *actor) bool {
	place := a.ids.places[a.step.Place]
	return s.waitUnless(a, func(v *variant) bool { return v.cuts[place] >= 1 })
}
