// Package gpu puts together what one process asked of its GPUs, and what those then did.
//
// The two come apart and in no useful order: a call is recorded by the thread that makes it, and its operations by the
// runtime, up to a second later. They share the call's number. So a Collector makes two passes, each over records that it
// has sorted in a store:
//
//  1. By call, which is the order in which work was queued. That gives each operation its launch, and each wait what it
//     was for, by the runtime's rules for streams and events.
//  2. By start, which lays the operations out on their streams.
//
// All ids and times are the local ones of the process's stream.
package gpu

import (
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/store"
)

// Call is a host thread's call of the runtime.
type Call struct {
	// Number is the call's, and the key that records are sorted by.
	Number int64
	// Its operations count as launched at its Begin, since they often start before it returns.
	model.Interval
	Stack model.StackID
	// Kernel is the name of what it launches, if that is known.
	Kernel model.NameID
	// Thread is the Number of the caller.
	Thread int32
	Action spec.GPUAction
	// Waited says that the call is a span of the thread's timeline, and not work.
	Waited bool
}

// Run is an operation as the runtime reports it.
type Run struct {
	Call int64
	model.Interval
	Bytes    int64
	Name     model.NameID
	Stream   int32
	Sort     model.OperationSort
	Pageable bool
}

// Ordering says which event, stream or context a call has recorded or waited for. A Stream or an Event of 0 is none.
type Ordering struct {
	Call            int64
	Event           uint64
	Context, Stream int32
	// Records says that the event was recorded on the stream.
	Records bool
}

// Stream says where a stream lies.
type Stream struct{ Context, Device int32 }

// Output takes the results.
type Output interface {
	// Describe returns the stack and region of an operation with a name, which was launched from a stack.
	Describe(name model.NameID, sort model.OperationSort, launch model.StackID) (model.StackID, model.RegionID, model.OperationSort)
	// Timeline returns the Number of a stream's timeline.
	Timeline(stream int32) int32
	// AddWait takes the prerequisites of each thread's calls, in the order of those.
	AddWait(thread int32, p *model.Prerequisite)
	// AddOperation takes each stream's operations in order. The prerequisites have no Interval yet, and last only for the call.
	AddOperation(stream int32, o *model.Operation, after []model.Prerequisite, gaps []model.Interval)
}

// Collector takes a process's records in any order.
type Collector struct {
	scratch   *store.Store
	calls     *store.Sorter[Call]
	runs      *store.Sorter[Run]
	orderings *store.Sorter[Ordering]
}

// The collector keeps about a dozen megabytes of records in memory, and the rest in a temporary file.
const (
	budget    = 8 << 20
	runLength = 1 << 14
)

// NewCollector returns an empty collector, which must be finished or closed.
func NewCollector() *Collector {
	s := store.New(budget)
	return &Collector{
		scratch:   s,
		calls:     store.NewSorter[Call](s, store.Layout{Times: 1, Numbers: 2}, runLength),
		runs:      store.NewSorter[Run](s, store.Layout{Times: 1, Numbers: 3}, runLength),
		orderings: store.NewSorter[Ordering](s, store.Instants(1), runLength),
	}
}

// AddCall takes a call.
func (c *Collector) AddCall(call Call) { c.calls.Add(call) }

// AddRun takes an operation.
func (c *Collector) AddRun(run Run) { c.runs.Add(run) }

// AddOrdering takes what a call has recorded or waited for.
func (c *Collector) AddOrdering(ordering Ordering) { c.orderings.Add(ordering) }

// Result is what is known apart from the timelines.
type Result struct {
	// Facts has its Gaps and what is Pending.
	Facts model.DeviceFacts
	// Missing counts the launches that have no record, though later ones do.
	Missing int
	// Skew is the most by which an operation seems to start before its launch, or to end after a wait for it.
	Skew model.Nanos
}

// Finish makes the timelines. Gaps are the intervals in which calls are known not to have been recorded.
func (c *Collector) Finish(streams map[int32]Stream, gaps []model.Interval, out Output) Result {
	q := newQueues(c, streams, gaps, out)
	q.play()
	q.layOut()
	return q.Result
}

// Close frees the collector. An error means that the results are not to be trusted.
func (c *Collector) Close() error { return c.scratch.Close() }
