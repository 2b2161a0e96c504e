package contention

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"holdup/internal/analysis/capacity"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/memo"
	"holdup/internal/model"
	"holdup/internal/stage"
)

// Object sums the waits on one object. Median and P99 have three significant digits.
type Object struct {
	ID                          model.ObjectID
	Kind                        format.WaitKind
	Waits                       int
	Total, Median, P99, Longest model.Nanos
	Last                        LastArrivals
	// Histogram has the waits' lengths, in the coarser form that adds up across the parts of a run.
	Histogram model.Histogram

	lengths model.Histogram
}

// mostDescribed is how many of a trace's objects can have histograms at once. With more, a first pass chooses among them.
const mostDescribed = 4096

// Objects returns the objects with the most waiting, up to a count of each rule: a pool's idle conditions must not crowd
// out the locks.
func Objects(ix *index.Index, threads []*model.Thread, parked capacity.Parked, within model.Interval, count int) []*Object {
	threads = slices.DeleteFunc(slices.Clone(threads), func(t *model.Thread) bool {
		return !t.Kinds.Has(spec.Lock) && !t.Kinds.Has(spec.Signal) && !t.Kinds.Has(spec.Barrier) && !t.Kinds.Has(spec.Idle) && !t.Kinds.Has(spec.Outside)
	})
	isDescribed := func(model.ObjectID) bool { return true }
	if len(ix.Objects) > mostDescribed {
		chosen := map[model.ObjectID]bool{}
		for _, o := range leading(sum(ix, threads, parked, within, func(model.ObjectID) bool { return false }), count) {
			chosen[o.ID] = true
		}
		isDescribed = func(id model.ObjectID) bool { return chosen[id] }
	}
	objects := leading(sum(ix, threads, parked, within, isDescribed), count)
	for _, o := range objects {
		o.Median, o.P99 = o.lengths.RoundedPercentile(50), o.lengths.RoundedPercentile(99)
	}
	return objects
}

func leading(all map[model.ObjectID]*Object, count int) (objects []*Object) {
	var kept [spec.RuleCount]int
	byTotal := func(a, b *Object) int { return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.ID, b.ID)) }
	for _, o := range slices.SortedFunc(maps.Values(all), byTotal) {
		if rule := o.Kind.Rule(); o.Total > 0 && kept[rule] < count {
			kept[rule]++
			objects = append(objects, o)
		}
	}
	return objects
}

// sum totals the waits on each object. Those that are not described get only their Kind and Total.
func sum(ix *index.Index, threads []*model.Thread, parked capacity.Parked, within model.Interval, isDescribed func(model.ObjectID) bool) map[model.ObjectID]*Object {
	all := map[model.ObjectID]*Object{}
	_ = stage.Run(ix.Context(), len(threads), func(i int) map[model.ObjectID]*Object { // ix.Err tells of a failure
		var own memo.Map[model.ObjectID, *Object]
		for wait := range waitsOnObjects(ix, threads[i], parked, within) {
			if !isContended(wait) {
				continue
			}
			o, found := own.Get(uint32(wait.Object), wait.Object)
			if !found {
				o = &Object{ID: wait.Object, lengths: model.Histogram{Decimal: true}}
				if isDescribed(o.ID) {
					o.Last = LastArrivals{}
				}
				own.Put(uint32(o.ID), o.ID, o)
			}
			o.add(wait)
		}
		return own.All()
	}, func(_ int, own map[model.ObjectID]*Object) {
		for id, o := range own {
			if all[id] == nil {
				all[id] = o
			} else {
				all[id].merge(o)
			}
		}
	})
	return all
}

// waitsOnObjects is countedWaits, but may leave out calls to other ranks.
func waitsOnObjects(ix *index.Index, thread *model.Thread, parked capacity.Parked, within model.Interval) iter.Seq[*Wait] {
	const worthSkipping = 1000
	calls := ix.Recorded[thread.ID].Calls
	if calls.Count < worthSkipping {
		return countedWaits(ix, thread, parked, within)
	}
	spans := &ix.Timeline(thread).Spans
	before := within.Within(model.Interval{End: spans.At(calls.First).End})
	after := within.Within(model.Interval{Begin: spans.At(calls.First + calls.Count - 1).Begin, End: within.End})
	return func(yield func(*Wait) bool) {
		for _, part := range []model.Interval{before, after} {
			for wait := range countedWaits(ix, thread, parked, part) {
				if !yield(wait) {
					return
				}
			}
		}
	}
}

// isContended leaves out a team's barriers, which one object stands for in many regions.
func isContended(wait *Wait) bool {
	return wait.Object != 0 && wait.Kind != format.WaitJoin && wait.Kind != format.WaitThreadJoin && wait.Kind.Rule() != spec.Message &&
		(wait.Kind != format.WaitBarrier || wait.Region == model.UnknownStack)
}

func (o *Object) add(wait *Wait) {
	o.Kind = wait.Kind
	o.Total += wait.Time
	switch isDescribed := o.Last != nil; {
	case !isDescribed:
	case wait.Last:
		o.Last[wait.Thread]++ // It did not wait; it only woke the others.
	default:
		if !o.Histogram.AddIfWithin(wait.Time) {
			o.Histogram.Add(wait.Time, 1)
		}
		o.lengths.Add(wait.Time, 1)
		o.Waits++
		o.Longest = max(o.Longest, wait.Time)
	}
}

// merge adds the waits of another thread.
func (o *Object) merge(other *Object) {
	o.Kind = other.Kind
	o.Total += other.Total
	o.Waits += other.Waits
	o.Longest = max(o.Longest, other.Longest)
	o.Histogram.Merge(&other.Histogram)
	o.lengths.Merge(&other.lengths)
	maps.Copy(o.Last, other.Last)
}
