package sizelimit

import (
	"cmp"
	"slices"

	"holdup/internal/format"
)

// threads follows the old events of a process.
type threads struct {
	definitions *definitions
	// present has the pids that keep a stream.
	present map[uint64]bool
	states  map[uint32]*state
	current *state
	id      uint32
	// edges has the starts and stops of ranges, which any thread may end.
	edges map[rangeID][]rangeEdge
}

type rangeID struct {
	track  string
	number uint64
}

type rangeEdge struct {
	said
	thread uint32
}

func newThreads(d *definitions, present map[uint64]bool) *threads {
	return &threads{definitions: d, present: present, states: map[uint32]*state{}, edges: map[rangeID][]rangeEdge{}}
}

func (t *threads) state(id uint32) *state {
	if id != t.id || t.current == nil {
		if t.states[id] == nil {
			t.states[id] = &state{tracks: map[string][]said{}, last: map[topic][]said{}}
		}
		t.id, t.current = id, t.states[id]
	}
	return t.current
}

func (t *threads) add(id uint32, event *format.Event) {
	if id == 0 {
		return
	}
	s := t.state(id)
	if s.add(event, t.definitions); event.Kind == format.KindRangeStart || event.Kind == format.KindRangeStop {
		at := rangeID{t.definitions.textOf(event.Numbers[0]), event.Numbers[1]}
		if event.Kind == format.KindRangeStart {
			at.track = t.definitions.trackOf(event.Numbers[0])
		}
		edges := t.edges[at]
		if len(edges) == 1 && edges[0].thread == id && edges[0].Kind == format.KindRangeStart && event.Kind == format.KindRangeStop {
			delete(t.edges, at)
		} else {
			t.edges[at] = append(edges, rangeEdge{said{clone(event), s.count}, id})
		}
	}
}

// goOn notes that a thread has a chunk which stays.
func (t *threads) goOn(id uint32) { t.state(id).goesOn = true }

// openRanges returns by thread the starts that have no stop, and the newest stops whose starts may be in chunks that stay.
func (t *threads) openRanges() map[uint32][]said {
	const mostStops = 1024
	var starts, stops []rangeEdge
	for _, edges := range t.edges {
		slices.SortStableFunc(edges, func(a, b rangeEdge) int { return cmp.Compare(a.Ticks, b.Ticks) })
		var open []rangeEdge
		for _, edge := range edges {
			if edge.Kind == format.KindRangeStart {
				open = append(open, edge)
			} else if pop(&open) == nil {
				stops = append(stops, edge)
			}
		}
		starts = append(starts, open...)
	}
	slices.SortFunc(stops, func(a, b rangeEdge) int { return cmp.Compare(b.Ticks, a.Ticks) })
	ranges := map[uint32][]said{}
	for _, edge := range append(starts, stops[:min(mostStops, len(stops))]...) {
		ranges[edge.thread] = append(ranges[edge.thread], edge.said)
		t.goOn(edge.thread)
	}
	return ranges
}

// areGone returns the threads of which nothing stays. The main thread speaks for its process.
func (t *threads) areGone() map[uint32]bool {
	gone := map[uint32]bool{}
	for id, s := range t.states {
		gone[id] = s.finished && !s.goesOn && id != 1
	}
	return gone
}

func (t *threads) remains() map[uint32][]*format.Event {
	ranges, handles := t.openRanges(), map[uint64]bool{}
	gone := t.areGone()
	for id := range t.states {
		address := t.definitions.addresses[t.definitions.handles[id]]
		handles[address] = handles[address] || !gone[id]
	}
	matters := func(event *format.Event) bool {
		switch event.Kind {
		case format.KindCreate:
			return t.states[uint32(event.Create().Thread)] != nil && !gone[uint32(event.Create().Thread)]
		case format.KindFork, format.KindExec:
			return t.present[event.Numbers[0]]
		case format.KindRename:
			return handles[t.definitions.addresses[event.Rename().Handle]]
		}
		return true
	}
	remains := map[uint32][]*format.Event{}
	for id, s := range t.states {
		if !gone[id] && s.count > 0 {
			remains[id] = s.events(ranges[id], matters)
		}
	}
	return remains
}
