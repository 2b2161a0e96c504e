// Package graph is a run as timelines and the dependencies between them.
//
// Each thread has a timeline of spans, in which it did not work, and of samples and releases. Linking cuts each span into
// segments that name their causes, and adds the edges that no segment shows. All of that lies in immutable tables, so any
// number of goroutines may read a graph at once, each through Timelines or a Reader of its own.
package graph

import (
	"holdup/internal/model"
	"holdup/internal/store"
)

// Graph is a trace with its tables. It does not change once it has been linked.
type Graph struct {
	*model.Trace
	Store *store.Store

	// Recorded and Linked are by ThreadID.
	Recorded []Recorded
	Linked   []Linked
	// Messages are by ProcessID.
	Messages []Messages
	// Holds has, for each lock, the holds that threads waited out from start to end. Storing them once keeps the cost
	// of a hot lock from growing with the number of its waiters.
	Holds map[model.ObjectID]store.Table[model.Segment]
	// Arrivals has those of each barrier and communicator, one synchronisation point after another.
	Arrivals map[model.ObjectID]store.Table[model.Arrival]

	// FirstWait is, for each object, the stack of the first wait on it.
	FirstWait []model.StackID
	// MissingPeers says which ranks each thread that is stuck in a call of its runtime was waiting for.
	MissingPeers map[model.ThreadID]*MissingPeers
	Alignment    Alignment
	// LinkedOnly is nil unless the graph is sparse. Outside these intervals, brief calls to other ranks are then unlinked.
	LinkedOnly []model.Interval
}

// Recorded is what a thread's stream says that it did, with the stream's own ids and times.
type Recorded struct {
	Spans    store.Table[model.Span]
	Samples  store.Table[model.Sample]
	Releases store.Table[model.Release]
	// Parallels are the regions that it was the master of, in the order of their ends.
	Parallels store.Table[model.Parallel]
	Notes     store.Table[model.Note]
	// Operations are those of a device's stream, and Prerequisites those of the waits for a device or a launch.
	Operations    store.Table[model.Operation]
	Prerequisites store.Table[model.Prerequisite]
	// Calls is the longest run of spans that are all calls to other ranks. Whoever looks for other waits can skip it.
	Calls SpanRun
}

// SpanRun is some consecutive spans of a thread, by their places in its table.
type SpanRun struct{ First, Count int }

// Linked is what linking has found out about a thread.
type Linked struct {
	Segments store.Table[model.Segment]
	// Edges lead to its spans: each that a call has on other ranks, on a synchronisation point or on a thread's end.
	Edges store.Table[model.Edge]
	// Inferred edges lead to those of its segments that no recorded event ended.
	Inferred store.Table[model.Edge]
}

// Messages are a process's transfers, with its stream's own ids and times, and the partner of each.
type Messages struct {
	Transfers store.Table[model.Transfer]
	Partners  store.Table[model.Partner]
}

// MissingPeers lists the world ranks that a call which never ended was waiting for, in order.
type MissingPeers struct {
	Ranks []int
	// Any says that a message from any rank would have done.
	Any bool
}

// Alignment says how well the hosts' clocks agree. It is all zero if there is only one.
type Alignment struct {
	// Uncertainty is how far a clock may be from the first. It is Unknown if some clock's processes exchanged nothing
	// with the others.
	Uncertainty model.Nanos
	Unknown     bool
	// Violations counts the messages that still seem to arrive before they were sent, by Worst at most.
	Violations int
	Worst      model.Nanos
}

// Transfers returns a new cursor on a process's transfers, which are in the order of their begins.
func (g *Graph) Transfers(p *model.Process) store.Cursor[model.Transfer] {
	return TransfersOf(p, &g.Messages[p.ID].Transfers, g.Store)
}

// Partners returns a new cursor that has the partner of each of a process's transfers, at the same place.
func (g *Graph) Partners(p *model.Process) store.Cursor[model.Partner] {
	return g.Messages[p.ID].Partners.Cursor(g.Store, nil)
}

// HoldsOf returns a new cursor on a lock's holds.
func (g *Graph) HoldsOf(lock model.ObjectID) store.Cursor[model.Segment] {
	holds := g.Holds[lock]
	return holds.Cursor(g.Store, nil)
}

// ArrivalsAt returns a new cursor on the arrivals at a barrier or communicator.
func (g *Graph) ArrivalsAt(object model.ObjectID) store.Cursor[model.Arrival] {
	arrivals := g.Arrivals[object]
	return arrivals.Cursor(g.Store, nil)
}
