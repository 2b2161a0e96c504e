// Package index holds what each thread did, readable by time range, with each wait linked to its cause.
// It is a cache that is built from the trace in two passes: one over each process, then one over all.
package index

import (
	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/progress"
)

// Index is a trace with a Timeline on each of its threads.
type Index struct {
	*model.Trace
	// FirstWait is, for each object, the stack of the first wait on it.
	FirstWait []model.StackID
	// Queues holds, for each lock, the holds that threads waited out from start to end. Storing them
	// once keeps the cost of a hot lock from growing with the number of its waiters.
	Queues map[model.ObjectID]*Series[Leg]
	store  *Store
}

// Timeline is one thread's activity.
type Timeline struct {
	Spans    Series[model.Span] // ordered by their ends, as are Legs
	Legs     Series[Leg]
	Samples  Series[model.Sample]
	Releases Series[model.Release]
	Regions  Series[model.Region] // that it was the master of
}

// Reason says why a thread was not working during a leg.
type Reason uint8

// The reasons.
const (
	Working     Reason = iota // it was: this is the time between legs
	Known                     // it was working, in Stack
	Blocked                   // on the outside
	Held                      // Cause held the lock, and released it from Stack
	Queued                    // as the object's Queue says; Cause released it last
	Awaited                   // Cause ended the wait from Stack, or by ending
	Late                      // Cause reached the barrier last, from Stack
	WakeUp                    // the wait had been released, from Stack
	Anyone                    // no particular thread could have ended it
	Unexplained               // something ended it that the trace does not show
)

// Leg is a part of a span that has one reason and one cause.
type Leg struct {
	model.Interval
	// Met is when the thread and a late Cause last met.
	Met    model.Nanos
	Cause  model.ThreadID
	Stack  model.StackID
	Site   model.StackID // the thread's own stack
	Object model.ObjectID
	// Region is the stack of the parallel region that the thread is in, if it is in one.
	Region model.StackID
	// Waiters is how many threads it stands for, which is more than one only in a Queue.
	Waiters int32
	Kind    format.WaitKind
	Reason  Reason
	// Tracked says that samples list Object among the locks that they hold.
	Tracked bool
	// Holding says that the thread itself holds some lock.
	Holding bool
}

// Waits reports whether the thread waits for another during the leg.
func (l *Leg) Waits() bool { return l.Reason > Blocked }

// HasCause reports whether Cause names a thread.
func (l *Leg) HasCause() bool { return l.Reason >= Held && l.Reason <= Late }

var timelineSlot model.Slot[*Timeline]

// Of returns a thread's timeline.
func Of(thread *model.Thread) *Timeline {
	timeline, _ := timelineSlot.Get(&thread.Slots)
	return timeline
}

// Build reads an opened trace. It keeps up to budget bytes in memory, and counts the trace's size on
// the bar twice.
func Build(trace *model.Trace, budget int64, bar *progress.Bar) *Index {
	ix := &Index{
		Trace: trace, FirstWait: make([]model.StackID, len(trace.Objects)), Queues: map[model.ObjectID]*Series[Leg]{},
		store: NewStore(budget),
	}
	trace.Read(func(thread *model.Thread) model.Sink { return timelineSlot.Ensure(&thread.Slots, ix.newTimeline) }, bar)
	link(ix, bar.Part(trace.Size(), int64(trace.Length)))
	return ix
}

// NewLegs returns an empty series in the index's store.
func (ix *Index) NewLegs() Series[Leg] {
	return NewSeries(ix.store, func(leg *Leg) model.Nanos { return leg.End })
}

func (ix *Index) newTimeline() *Timeline {
	return &Timeline{
		Spans:    NewSeries(ix.store, func(span *model.Span) model.Nanos { return span.End }),
		Legs:     ix.NewLegs(),
		Samples:  NewSeries(ix.store, func(sample *model.Sample) model.Nanos { return sample.Time }),
		Releases: NewSeries(ix.store, func(release *model.Release) model.Nanos { return release.Time }),
		Regions:  NewSeries(ix.store, func(region *model.Region) model.Nanos { return region.End }),
	}
}

// Close releases the index and every analysis's slots. An error means that results are not to be trusted.
func (ix *Index) Close() error {
	for _, p := range ix.Processes {
		p.ReleaseAll()
	}
	for _, thread := range ix.Threads {
		thread.ReleaseAll()
	}
	return ix.store.Close()
}

// AddSpan implements model.Sink.
func (t *Timeline) AddSpan(span model.Span) { t.Spans.Append(span) }

// AddSample implements model.Sink.
func (t *Timeline) AddSample(sample model.Sample) { t.Samples.Append(sample) }

// AddRelease implements model.Sink.
func (t *Timeline) AddRelease(release model.Release) { t.Releases.Append(release) }

// AddRegion implements model.Sink.
func (t *Timeline) AddRegion(region model.Region) { t.Regions.Append(region) }
