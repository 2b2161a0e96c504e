package whatif

import (
	"slices"

	"holdup/internal/model"
)

// removeSpin lets nobody wait in the spin loops that a name stands for.
func (q *question) removeSpin(text string) error {
	known := names{}
	for _, place := range q.recording.Places {
		if place.IsSpin() {
			known.offer(q.codeAliases(place.Stack), place.Time)
		}
	}
	name, err := known.find(text, "spin loop")
	if err != nil {
		return err
	}
	var spun model.Nanos
	for _, place := range q.recording.Places {
		if place.IsSpin() && slices.Contains(q.codeAliases(place.Stack), name) {
			q.shorten(place.Place, 1)
			spun += place.Time
		}
	}
	q.note(Change{Kind: "no-spin", Name: name, Seconds: spun.Seconds()})
	return nil
}
