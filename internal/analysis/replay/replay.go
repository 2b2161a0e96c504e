// Package replay says how long a run would have taken had some of its parts taken less time.
//
// Prepare turns each thread's timeline into a task list, by itself and in parallel with the others. A step of a task list
// waits for one edge of the graph, lets a delay pass, and then works. An edge names its source by a thread and a recorded
// time, and is met once that thread's replay has got as far. Two things hold:
//
//   - No edge points forwards in recorded time, so steps can wait for each other only within one instant. Should they, the
//     replay lets them go on. It cannot deadlock, whatever the trace says.
//   - Given a core each, unchanged task lists end every step at its recorded time.
//
// A replay runs the task lists with changed lengths, and one traversal serves several scenarios. Threads that outnumber
// their host's cores share them equally, which takes a traversal for each scenario. The task lists leave out the time that
// threads waited for each other's cores, since that comes about anew. A real scheduler is not as fair, so those results are
// scaled by what an unchanged replay misses.
package replay

import (
	"cmp"

	"holdup/internal/analysis/serving"
	"holdup/internal/analysis/windows"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/store"
)

// Recording is a run's task lists. It serves one caller at a time.
type Recording struct {
	// Places and SyncPoints list what a scenario can change. The first of each stands for none.
	Places     []PlaceTime
	SyncPoints []SyncTime
	Locks      map[model.ObjectID]*Lock
	Caveats

	ix      *index.Index
	windows windows.Plan
	store   *store.Store
	lists   []taskList // by ThreadID
	hosts   []*host
	buckets *buckets
	// leaving says how long threads took to get away from each barrier.
	leaving map[model.ObjectID]*leaving
	// load is set in a view under load. length is the run's, or in such a view that of its requests.
	load   *serving.Load
	length model.Nanos
	// heldUnderLoad is the serving threads' time under locks meanwhile.
	heldUnderLoad holds
	// unchanged is what a replay without changes gives, once that is known.
	unchanged model.Nanos
	// err is shared with the views.
	err *error
}

// Place is where threads spent time that a scenario can shorten.
type Place struct {
	Stack model.StackID
	// Region is the stack of the master that the thread worked for. A member's own stack lacks its callers.
	Region model.StackID
	Held   model.LockSet
	// Kind is work, or that of the blocked call or wait.
	Kind format.WaitKind
	// HandOff marks the end of a wait: its cause had come, from Stack, and what remained was a wake-up or a transfer.
	HandOff bool
}

// PlaceTime is a place with its time, summed over threads.
type PlaceTime struct {
	Place
	Time    model.Nanos
	Samples int
}

// SyncPoint is where threads wait at a barrier, or ranks in a collective.
type SyncPoint struct {
	Object model.ObjectID
	// Site is the call's stack, and Region that of the parallel region around it.
	Site, Region model.StackID
	Name         model.NameID
	Kind         format.WaitKind
	// joinsAll says that nobody leaves it before all have come.
	joinsAll bool
}

// SyncTime is a synchronisation point with the time that was waited there for late arrivals.
type SyncTime struct {
	SyncPoint
	Waited model.Nanos
	// Party is the most threads or ranks that came to one round.
	Party int
}

// Caveats are what a run did that a replay only approximates. Times are summed over threads.
type Caveats struct {
	Unrecorded, Unexplained model.Nanos
	// Polling had no cause on record, and Piped was blocked on a pipe. Both keep pace with a thread that worked meanwhile.
	Polling, Piped model.Nanos
	// Outside was blocked on sockets, terminals, polls, and pipes that no other traced process was seen to serve.
	Outside model.Nanos
	// Tasks says that threads took up work inside their waits.
	Tasks bool
	// SharedQueue is the condition, semaphore or futex with the most waiting, of those on which several threads waited.
	SharedQueue model.ObjectID
	// OffCPU is the part of Worked that used no CPU, beyond what the run's own threads took from each other.
	Worked, OffCPU model.Nanos
}

// Close frees the task lists. An error means that results are not to be trusted.
func (r *Recording) Close() error { return cmp.Or(r.store.Close(), *r.err) }

// Err is what Close would return.
func (r *Recording) Err() error { return cmp.Or(r.store.Err(), *r.err) }

// Cores counts those of all hosts in a scenario.
func (r *Recording) Cores(scenario Scenario) (cores float64) {
	for _, h := range r.hosts {
		cores += scenario.coresOf(h)
	}
	return cores
}
