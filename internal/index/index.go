// Package index holds what each thread did, readable by time range, with each wait linked to its cause.
// It is a cache that is built from the trace in two passes: one over each process, then one over all.
package index

import (
	"cmp"
	"context"

	"holdup/internal/assemble"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/symbol"
)

// Index is a trace with a Timeline on each of its threads.
type Index struct {
	*model.Trace
	// FirstWait is, for each object, the stack of the first wait on it.
	FirstWait []model.StackID
	// Queues holds, for each lock, the holds that threads waited out from start to end. Storing them
	// once keeps the cost of a hot lock from growing with the number of its waiters.
	Queues map[model.ObjectID]*Series[Leg]
	// Absent says whom each thread that is stuck in a call of its runtime was waiting for.
	Absent    map[*model.Thread]*Absent
	Alignment Alignment
	store     *Store
	// scratch has what analyses add. Unlike store, it is never shared with another reader.
	scratch *Store
	release func() // lets go of the streams, if it holds them
	// ctx is done once a reader is abandoned. Both are nil in an index that is no reader.
	ctx    context.Context
	cancel context.CancelFunc
}

// Context returns the context for reading a stream again. It is done once the reader is abandoned.
func (ix *Index) Context() context.Context { return cmp.Or(ix.ctx, context.Background()) }

// Build reads an opened trace and links its waits. It keeps up to budget bytes in memory, and counts
// the trace's size on the bar twice.
func Build(run *assemble.Builder, resolver *symbol.Resolver, budget int64, bar *progress.Bar) (*Index, error) {
	trace := run.Trace
	ix, err := Read(run, resolver, budget, false, bar)
	if err == nil {
		ix.FirstWait, ix.Queues = make([]model.StackID, len(trace.Objects)), map[model.ObjectID]*Series[Leg]{}
		ix.Absent = map[*model.Thread]*Absent{}
		link(ix, bar.Part(trace.Size(), int64(trace.Length)))
	}
	return ix, err
}

// NewLegs returns an empty series in the index's store.
func (ix *Index) NewLegs() Series[Leg] { return newLegs(ix.scratch) }

// Close releases the index and every analysis's slots. An error means that results are not to be trusted.
func (ix *Index) Close() error {
	for _, p := range ix.Processes {
		p.ReleaseAll()
	}
	for _, thread := range ix.Threads {
		thread.ReleaseAll()
	}
	if ix.release != nil {
		ix.release()
	}
	return cmp.Or(ix.store.Close(), ix.scratch.Close())
}
