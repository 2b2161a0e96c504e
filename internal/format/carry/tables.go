// Package carry finds what must be carried over when the start of a stream is left out: the events that
// say what was still open, and the definitions that the remaining events refer to.
package carry

import "holdup/internal/format"

// Tables looks up a stream's definitions. One name or address may have several ids, so open states are
// matched by what their ids stand for.
type Tables struct {
	texts     map[uint64]string // by name
	tracks    map[uint64]uint64 // the name of each region's track
	addresses map[uint64]uint64 // by object
	handles   map[uint32]uint64 // the object of each thread
}

// NewTables returns empty tables.
func NewTables() *Tables {
	return &Tables{texts: map[uint64]string{}, tracks: map[uint64]uint64{}, addresses: map[uint64]uint64{}, handles: map[uint32]uint64{}}
}

// Add takes any definition.
func (t *Tables) Add(event *format.Event) {
	switch event.Kind {
	case format.KindName:
		t.texts[event.Name().ID] = event.Name().Text
	case format.KindRegion:
		t.tracks[event.Region().ID] = event.Region().Track
	case format.KindObject:
		t.addresses[event.Object().ID] = event.Object().Address
	case format.KindThread:
		t.handles[uint32(event.Thread().ID)] = event.Thread().Handle
	}
}

func (t *Tables) trackOf(region uint64) string { return t.texts[t.tracks[region]] }
