package playback

import (
	"cmp"
	"context"
	"slices"

	"holdup/internal/index"
	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/symbol"
)

// plans hold the events that only several threads together can tell, until each thread is recorded.
type plans struct {
	*Player
	store    *index.Store
	byThread []*plan
}

type plan struct {
	sides    index.Series[side]
	told     index.Series[told]
	ranges   index.Series[plannedRange]
	children index.Series[child]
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
	all := &plans{Player: p, store: index.NewStore(planBudget), byThread: make([]*plan, len(p.reels))}
	for _, thread := range p.Threads {
		all.byThread[thread.ID] = &plan{
			index.NewSeries(all.store, sideTime), index.NewSeries(all.store, toldTime),
			index.NewSeries(all.store, rangeTime), index.NewSeries(all.store, childTime),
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
func put[T any](series *index.Series[T], place int, record T) {
	for series.Len() <= place {
		series.Append(*new(T))
	}
	series.Set(place, record)
	series.Forget()
}

func idOf(thread *model.Thread) model.ThreadID {
	if thread == nil {
		return NoThread
	}
	return thread.ID
}
