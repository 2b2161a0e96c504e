package contention

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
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

// Objects returns the objects with the most waiting, up to a count of each rule: a pool's idle
// conditions must not crowd out the locks.
func Objects(ix *index.Index, within model.Interval, count int) []*Object {
	totals := make([]struct {
		time model.Nanos
		kind format.WaitKind
	}, len(ix.Objects))
	threads := slices.DeleteFunc(slices.Clone(ix.Threads), func(t *model.Thread) bool {
		return !t.Kinds.Has(spec.Lock) && !t.Kinds.Has(spec.Signal) && !t.Kinds.Has(spec.Barrier)
	})
	for _, thread := range threads {
		for wait := range Waits(ix, thread, within) {
			if total := &totals[wait.Object]; contended(wait) {
				total.time, total.kind = total.time+wait.Time, wait.Kind
			}
		}
	}
	var objects []*Object
	for id, total := range totals {
		if total.time > 0 {
			objects = append(objects, &Object{ID: model.ObjectID(id), Kind: total.kind, Total: total.time})
		}
	}
	slices.SortStableFunc(objects, func(a, b *Object) int { return cmp.Compare(b.Total, a.Total) })
	kept := map[spec.Rule]int{}
	objects = slices.DeleteFunc(objects, func(o *Object) bool {
		kept[o.Kind.Rule()]++
		return kept[o.Kind.Rule()] > count
	})
	describe(ix, threads, within, objects)
	return objects
}

// contended leaves out a team's barriers, which one object stands for in many regions.
func contended(wait Wait) bool {
	return wait.Object != 0 && wait.Kind != format.WaitJoin && wait.Kind != format.WaitThreadJoin && wait.Kind.Rule() != spec.Message &&
		(wait.Kind != format.WaitBarrier || wait.Region == model.UnknownStack)
}

// describe makes a second pass, so that only the chosen objects need a histogram.
func describe(ix *index.Index, threads []*model.Thread, within model.Interval, objects []*Object) {
	chosen := map[model.ObjectID]*Object{}
	for _, o := range objects {
		chosen[o.ID], o.lengths, o.Last = o, model.Histogram{Decimal: true}, LastArrivals{}
	}
	for _, thread := range threads {
		for wait := range Waits(ix, thread, within) {
			if o := chosen[wait.Object]; o != nil && contended(wait) {
				o.add(wait)
			}
		}
	}
	for _, o := range objects {
		o.Median, o.P99 = o.lengths.RoundedPercentile(50), o.lengths.RoundedPercentile(99)
	}
}

func (o *Object) add(wait Wait) {
	if wait.Last {
		o.Last[wait.Thread]++ // It did not wait; it only woke the others.
		return
	}
	o.Histogram.Add(wait.Time, 1)
	o.lengths.Add(wait.Time, 1)
	o.Waits, o.Longest = o.Waits+1, max(o.Longest, wait.Time)
}

// Slowest returns the longest single waits. It leaves out those that are long by design: joins, and
// waits for work from a thread that has none.
func Slowest(ix *index.Index, within model.Interval, count int, isIdle func(Wait) bool) []Wait {
	var slowest []Wait
	for _, thread := range ix.Threads {
		for wait := range Waits(ix, thread, within) {
			at, _ := slices.BinarySearchFunc(slowest, wait.Time-1, func(w Wait, time model.Nanos) int { return cmp.Compare(time, w.Time) })
			if rule := wait.Kind.Rule(); at < count && wait.Time > 0 && rule != spec.Join && rule != spec.Child && !isIdle(wait) {
				slowest = slices.Insert(slowest, at, wait)
				slowest = slowest[:min(len(slowest), count)]
			}
		}
	}
	return slowest
}
