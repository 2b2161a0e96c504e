package events

import (
	"cmp"
	"slices"

	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/store"
)

// prepared has those of a thread's events that depend on what other threads did. They are worked out before the thread's
// stream is read, and each table is in time order.
type prepared struct {
	creations    store.Builder[creation]
	ranges       store.Builder[startedRange]
	userMessages store.Builder[userMessage]
	launches     store.Builder[launch]
	// transfers is nil if the thread has none.
	transfers *transferCursor
}

func newPrepared(scratch *store.Store) *prepared {
	return &prepared{
		creations:    store.NewBuilder[creation](scratch, store.Instants(0)),
		ranges:       store.NewBuilder[startedRange](scratch, store.Intervals(2)),
		launches:     store.NewBuilder[launch](scratch, launchLayout),
		userMessages: store.NewBuilder[userMessage](scratch, store.Instants(0)),
	}
}

// setAt stores a record at a place. It fills any hole before that with empty records, which later calls may replace.
func setAt[T any](table *store.Builder[T], place int, record T) {
	for table.Len() <= place {
		table.Append(*new(T))
	}
	*table.Edit(place) = record
}

// finish ends a table, and returns a cursor on it.
func finish[T any](builder *store.Builder[T], s *store.Store) store.Cursor[T] {
	table := builder.Finish()
	return table.Cursor(s, nil)
}

// creation is a thread's starting another thread or process.
type creation struct {
	time  model.Nanos
	child model.ThreadID
	stack model.StackID
}

func (s *spooling) prepareCreations() {
	byCreation := func(a, b *model.Thread) int { return cmp.Compare(a.Created, b.Created) }
	for _, thread := range slices.SortedStableFunc(slices.Values(s.Trace.Threads), byCreation) {
		if creator := thread.Creator; creator != nil && s.plays(creator.ID) {
			s.prepared[creator.ID].creations.Append(creation{thread.Created, thread.ID, thread.CreateStack})
		}
	}
}

func (s *sequencer) playCreation(c *creation) {
	if c.time >= s.window.Begin {
		s.writeIfShown(&Event{Kind: Create, Time: c.time, Peer: c.child, Stack: c.stack})
	}
}

// startedRange is a range that a thread started. Its region is 0 if none of it was recorded.
type startedRange struct {
	model.Interval
	// number is unique in the process, and given is the program's own id.
	number, given uint64
	region        model.RegionID
	stopper       model.ThreadID
}

// prepareRanges pairs the starts and stops of a process's ranges, which takes a reading of its own if there are any.
func (s *spooling) prepareRanges(process *model.Process) error {
	if s.options.Kinds&KindsOf(RangeStart, RangeStop) == 0 {
		return nil
	}
	return ingest.EachRange(s.ctx, process, s.resolver, func(r ingest.Range) {
		if own := s.prepared[r.Starter.ID]; own != nil {
			number := uint64(r.Ordinal)*uint64(len(process.Threads)) + uint64(r.Starter.ID-process.Threads[0].ID) + 1
			setAt(&own.ranges, r.Ordinal, startedRange{r.Interval, number, r.ID, r.Region, idOf(r.Stopper)})
		}
	})
}

// playRange plays a range's start, and schedules its stop.
func (s *sequencer) playRange(r *startedRange) {
	within := s.spooling.Within
	if r.region == 0 || r.End < within.Begin {
		return
	}
	e := Event{
		Kind: RangeStart, Time: max(r.Begin, within.Begin), Until: min(r.End, within.End), Cut: r.Begin < within.Begin,
		Value: r.number, Given: r.given, Peer: r.stopper, Region: r.region, Track: s.spooling.trackOf[r.region],
	}
	s.write(&e)
	e.Kind = RangeStop
	e.Time, e.Until = e.Until, 0
	e.Cut = r.End > within.End || r.stopper == NoThread
	s.scheduled.add(&e)
}

func idOf(thread *model.Thread) model.ThreadID {
	if thread == nil {
		return NoThread
	}
	return thread.ID
}
