package events

import (
	"cmp"
	"context"
	"slices"

	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/store"
	"holdup/internal/symbol"
)

// plans hold the events that only several threads together can tell, until each thread is recorded.
type plans struct {
	*Player
	store    *store.Store
	byThread []*plan
}

type plan struct {
	told     store.Builder[told]
	ranges   store.Builder[plannedRange]
	children store.Builder[child]
}

// plannedRange has no region if it does not count.
type plannedRange struct {
	model.Interval
	number, given uint64
	region        model.RegionID
	stopper       model.ThreadID
}

type child struct {
	time   model.Nanos
	thread model.ThreadID
	stack  model.StackID
}

func rangeTime(run *plannedRange) model.Nanos { return run.Begin }
func childTime(c *child) model.Nanos          { return c.time }

func newPlans(p *Player) *plans {
	all := &plans{Player: p, store: store.New(planBudget), byThread: make([]*plan, len(p.reels))}
	for _, thread := range p.Threads {
		all.byThread[thread.ID] = &plan{
			store.NewBuilder[told](all.store, store.Instants(0)),
			store.NewBuilder[plannedRange](all.store, store.Intervals(2)),
			store.NewBuilder[child](all.store, store.Instants(0)),
		}
	}
	byCreation := func(a, b *model.Thread) int { return cmp.Compare(a.Created, b.Created) }
	for _, thread := range slices.SortedStableFunc(slices.Values(p.Trace.Threads), byCreation) {
		if creator := thread.Creator; creator != nil && p.plays(creator.ID) {
			all.byThread[creator.ID].children.Append(child{thread.Created, thread.ID, thread.CreateStack})
		}
	}
	return all
}

// take hands a thread's plan over.
func (p *plans) take(thread *model.Thread) (own *plan) {
	own, p.byThread[thread.ID] = p.byThread[thread.ID], nil
	return own
}

func (p *plans) addRanges(ctx context.Context, process *model.Process, resolver *symbol.Resolver) error {
	if !p.options.Kinds.Has(RangeStart) && !p.options.Kinds.Has(RangeStop) {
		return nil
	}
	return ingest.EachRange(ctx, process, resolver, func(run ingest.Range) {
		if own := p.byThread[run.Starter.ID]; own != nil {
			number := uint64(run.Ordinal)*uint64(len(process.Threads)) + uint64(run.Starter.ID-process.Threads[0].ID) + 1
			put(&own.ranges, run.Ordinal, plannedRange{run.Interval, number, run.ID, run.Region, idOf(run.Stopper)})
		}
	})
}

// put fills the places before with empty records, which later ones may replace.
func put[T any](series *store.Builder[T], place int, record T) {
	for series.Len() <= place {
		series.Append(*new(T))
	}
	*series.Edit(place) = record
}

// finish returns a cursor on all that a builder has.
func finish[T any](b *store.Builder[T], s *store.Store) store.Cursor[T] {
	table := b.Finish()
	return table.Cursor(s, nil)
}

func idOf(thread *model.Thread) model.ThreadID {
	if thread == nil {
		return NoThread
	}
	return thread.ID
}
