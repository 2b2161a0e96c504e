package carry

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// Process follows the events that all threads of a stream are about to lose.
type Process struct {
	tables  *Tables
	threads map[uint32]*Thread
	// continues has the threads of which something stays.
	continues map[uint32]bool
	// edges has the starts and stops of ranges, which any thread may end.
	edges map[rangeID][]rangeEdge
}

type rangeID struct {
	track  string
	number uint64
}

type rangeEdge struct {
	saved
	thread uint32
}

// NewProcess returns the state of a process before its first event.
func NewProcess(tables *Tables) *Process {
	return &Process{tables: tables, threads: map[uint32]*Thread{}, continues: map[uint32]bool{}, edges: map[rangeID][]rangeEdge{}}
}

func (p *Process) thread(id uint32) *Thread {
	if p.threads[id] == nil {
		p.threads[id] = NewThread(p.tables)
	}
	return p.threads[id]
}

// Follow returns the function that takes one thread's next events.
func (p *Process) Follow(id uint32) func(*format.Event) {
	thread := p.thread(id)
	return func(event *format.Event) {
		thread.Add(event)
		if isRangeEdge(event.Kind) {
			p.addRangeEdge(rangeEdge{thread.save(event), id})
		}
	}
}

// Continue notes that some of a thread's events stay in the stream.
func (p *Process) Continue(id uint32) {
	p.thread(id)
	p.continues[id] = true
}

func isRangeEdge(kind format.Kind) bool {
	return kind == format.KindRangeStart || kind == format.KindRangeStop
}

func (p *Process) addRangeEdge(edge rangeEdge) {
	id := rangeID{p.tables.texts[edge.numbers[0]], edge.numbers[1]}
	if edge.kind == format.KindRangeStart {
		id.track = p.tables.trackOf(edge.numbers[0])
	}
	edges := p.edges[id]
	if len(edges) == 1 && edges[0].thread == edge.thread && edges[0].kind == format.KindRangeStart && edge.kind == format.KindRangeStop {
		delete(p.edges, id)
	} else {
		p.edges[id] = append(edges, edge)
	}
}

// openRanges returns, by thread, the starts that have no stop. It also returns the newest stops that have no
// start, since that may be among the events that stay.
func (p *Process) openRanges() map[uint32][]saved {
	const mostStops = 1024
	var starts, stops []rangeEdge
	for _, edges := range p.edges {
		slices.SortStableFunc(edges, func(a, b rangeEdge) int { return cmp.Compare(a.ticks, b.ticks) })
		var open []rangeEdge
		for _, edge := range edges {
			if edge.kind == format.KindRangeStart {
				open = append(open, edge)
			} else if pop(&open) == nil {
				stops = append(stops, edge)
			}
		}
		starts = append(starts, open...)
	}
	slices.SortFunc(stops, func(a, b rangeEdge) int { return cmp.Compare(b.ticks, a.ticks) })
	ranges := map[uint32][]saved{}
	for _, edge := range append(starts, stops[:min(mostStops, len(stops))]...) {
		ranges[edge.thread] = append(ranges[edge.thread], edge.saved)
	}
	return ranges
}

// MainThread is the id of a process's first thread. It is always kept, as it stands for the process.
const MainThread = 1

// Remains returns, by thread, the events that still matter, and the threads of which nothing stays. children
// has the pids that still have a stream.
func (p *Process) Remains(children map[uint64]bool) (events map[uint32][]*format.Event, gone map[uint32]bool) {
	ranges := p.openRanges()
	gone = map[uint32]bool{}
	handles := map[uint64]bool{} // of the threads that stay, by address
	for id, thread := range p.threads {
		gone[id] = thread.Finished() && !p.continues[id] && ranges[id] == nil && id != MainThread
		if !gone[id] {
			handles[p.tables.addresses[p.tables.handles[id]]] = true
		}
	}
	isOfGone := func(event *format.Event) bool {
		switch event.Kind {
		case format.KindCreate:
			created := uint32(event.Create().Thread)
			return p.threads[created] == nil || gone[created]
		case format.KindFork, format.KindExec:
			return !children[event.Numbers[0]]
		case format.KindRename:
			return !handles[p.tables.addresses[event.Rename().Handle]]
		}
		return false
	}
	events = map[uint32][]*format.Event{}
	for id, thread := range p.threads {
		if !gone[id] && thread.count > 0 {
			events[id] = slices.DeleteFunc(thread.eventsWith(ranges[id]), isOfGone)
		}
	}
	return events, gone
}

// ThreadOf returns the thread that a definition is about, or 0.
func ThreadOf(definition *format.Event) uint32 {
	at := slices.IndexFunc(spec.Events[definition.Kind].Args, func(arg spec.Arg) bool {
		return arg.Name == "thread" || definition.Kind == format.KindThread && arg.Name == "id"
	})
	if at < 0 {
		return 0
	}
	return uint32(definition.Numbers[at])
}
