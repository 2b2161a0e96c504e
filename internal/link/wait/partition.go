package wait

import (
	"slices"

	"holdup/internal/graph"
	"holdup/internal/memo"
	"holdup/internal/model"
)

// Partition is some processes whose waits can be linked without those of any other: one process, or all that share objects.
type Partition struct {
	*graph.Graph
	Table *ProcessTable
	// Threads are those of the partition, by their waiters' Index.
	Threads []*model.Thread
	// SegmentsOnly says that nobody will read the edges.
	SegmentsOnly bool
	// FirstWaits has the stack of the first wait on each of its objects.
	FirstWaits map[model.ObjectID]model.StackID
	// waited has some of those objects, which spares most waits the map.
	waited [16]model.ObjectID
}

// NoteWait says that a thread waits on an object from a stack.
func (p *Partition) NoteWait(object model.ObjectID, stack model.StackID) {
	recent := &p.waited[uint(object)%uint(len(p.waited))]
	if *recent == object || stack == model.UnknownStack {
		return
	}
	*recent = object
	if _, known := p.FirstWaits[object]; !known {
		p.FirstWaits[object] = stack
	}
}

// States holds a linker's state for each object, or each rank. Its zero value is empty.
type States[ID ~int32, T any] struct{ memo.Map[ID, *T] }

// Of returns the state for an id, which is at first the zero value.
func (s *States[ID, T]) Of(id ID) *T {
	state, found := s.Get(uint32(id), id)
	if !found {
		state = new(T)
		s.Put(uint32(id), id, state)
	}
	return state
}

// Release is an unlock, signal or post, with the thread that made it.
type Release struct {
	model.Release
	By model.ThreadID
}

// mostPlaces bounds the different barriers or communicators that a thread's or rank's past is kept for.
const mostPlaces = 32

// History has the last synchronisation point at each place, the latest first.
type History[Place, Point comparable] []Visit[Place, Point]

// Visit is an entry of a History.
type Visit[Place, Point comparable] struct {
	Place Place
	Point Point
}

// Note makes a point the latest.
func (h *History[Place, Point]) Note(place Place, point Point) {
	if len(*h) > 0 && (*h)[0].Place == place {
		(*h)[0].Point = point
		return
	}
	others := slices.DeleteFunc(*h, func(visit Visit[Place, Point]) bool { return visit.Place == place })
	*h = slices.Insert(others[:min(len(others), mostPlaces-1)], 0, Visit[Place, Point]{place, point})
}
