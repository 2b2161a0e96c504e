// Package parallel sums up parallel regions by their place in the source.
package parallel

import (
	"cmp"
	"slices"

	"holdup/internal/analysis/contention"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/memo"
	"holdup/internal/model"
	"holdup/internal/stage"
)

// Region is all instances of one parallel region. Times but Length are summed over threads.
type Region struct {
	Stack     model.StackID
	Instances int
	// Threads is the largest team.
	Threads int
	// Length is the masters' time in it, and ThreadTime that times the teams' sizes.
	Length, ThreadTime model.Nanos
	Waits
	Last contention.LastArrivals
}

// Waits is the time that threads did not work in a region.
type Waits struct {
	// Barriers is all time in barriers and waiting for tasks. Imbalance is the part before the last thread came.
	Barriers, Imbalance model.Nanos
	Locks               model.Nanos
	// Starting is how long members took to wake up.
	Starting model.Nanos
}

// Work is the thread time that was no wait.
func (r *Region) Work() model.Nanos { return max(0, r.ThreadTime-r.Barriers-r.Locks-r.Starting) }

// Regions finds a region by any of its stacks.
type Regions struct {
	// ByLength has the longest first.
	ByLength []*Region
	stacks   *model.Stacks
	bySite   map[model.Frame]*Region
	byStack  map[model.StackID]*Region
}

// At returns the region that starts at a stack, or nil.
func (rs *Regions) At(stack model.StackID) *Region { return rs.byStack[stack] }

func (rs *Regions) ensure(stack model.StackID) *Region {
	r := rs.byStack[stack]
	if r == nil {
		site := rs.stacks.Site(stack)
		if r = rs.bySite[site]; r == nil {
			r = &Region{Stack: stack, Last: contention.LastArrivals{}}
			rs.bySite[site], rs.ByLength = r, append(rs.ByLength, r)
		}
		rs.byStack[stack] = r
	}
	return r
}

// Analyze sums the regions within an interval.
func Analyze(ix *index.Index, within model.Interval) *Regions {
	rs := &Regions{stacks: ix.Stacks, bySite: map[model.Frame]*Region{}, byStack: map[model.StackID]*Region{}}
	for _, thread := range ix.Threads {
		if ix.Recorded[thread.ID].Parallels.Len() == 0 {
			continue
		}
		instances := &ix.Timeline(thread).Parallels
		for i := instances.After(within.Begin); i < instances.Len(); i++ {
			if instance := instances.At(i); instance.Begin < within.End {
				unrecorded := model.Covered(thread.Gaps, instance.Within(within))
				if unrecorded > 0 && unrecorded == instance.Within(within).Length() {
					continue
				}
				r, length := rs.ensure(instance.Stack), instance.Within(within).Length()-unrecorded
				threads := int(instance.Threads)
				if threads == 0 { // It never ended, so it is taken to be as wide as the others, or as the pool.
					threads = cmp.Or(r.Threads, Members(thread))
				}
				r.Instances, r.Threads = r.Instances+1, max(r.Threads, threads)
				r.Length, r.ThreadTime = r.Length+length, r.ThreadTime+length*model.Nanos(threads)
			}
		}
	}
	if len(rs.ByLength) > 0 {
		_ = stage.Run(ix.Context(), len(ix.Threads), func(i int) map[model.StackID]*threadWaits { // ix.Err tells of a failure
			return waitsOf(ix, ix.Threads[i], within)
		}, func(i int, byRegion map[model.StackID]*threadWaits) {
			for stack, waits := range byRegion {
				if r := rs.At(stack); r != nil {
					r.add(ix.Threads[i], waits)
				}
			}
		})
	}
	slices.SortStableFunc(rs.ByLength, func(a, b *Region) int { return cmp.Compare(b.Length, a.Length) })
	return rs
}

// Members counts a master and the other threads of its process that were ever in a team.
func Members(master *model.Thread) int {
	count := 1
	for _, thread := range master.Process.Threads {
		if thread != master && thread.CPUs != nil {
			count++
		}
	}
	return count
}

// threadWaits is one thread's waits in one region, and how often it came last to a barrier there.
type threadWaits struct {
	Waits
	last int
}

func (r *Region) add(thread *model.Thread, waits *threadWaits) {
	r.Waits = Waits{r.Barriers + waits.Barriers, r.Imbalance + waits.Imbalance, r.Locks + waits.Locks, r.Starting + waits.Starting}
	if waits.last > 0 {
		r.Last[thread] += waits.last
	}
}

// waitsOf returns a thread's waits by the stack of their region.
func waitsOf(ix *index.Index, thread *model.Thread, within model.Interval) map[model.StackID]*threadWaits {
	var byRegion memo.Map[model.StackID, *threadWaits]
	in := func(region model.StackID) *threadWaits {
		waits, found := byRegion.Get(uint32(region), region)
		if !found {
			waits = &threadWaits{}
			byRegion.Put(uint32(region), region, waits)
		}
		return waits
	}
	for span, segments := range ix.Timeline(thread).SpansIn(model.Interval{Begin: within.Begin - 1, End: within.End}) {
		for i := range segments {
			if segment := &segments[i]; segment.Waits() && segment.Region != model.UnknownStack {
				in(segment.Region).add(segment.Within(within).Length(), segment)
			}
		}
		if span.Kind == format.WaitBarrier {
			if wait := contention.WaitOf(ix, thread, span, segments, within); wait.Last && wait.Region != model.UnknownStack {
				in(wait.Region).last++
			}
		}
	}
	return byRegion.All()
}

func (w *Waits) add(length model.Nanos, segment *model.Segment) {
	switch rule := segment.Kind.Rule(); {
	case rule == spec.Pool:
		w.Starting += length
	case rule == spec.Lock:
		w.Locks += length
	case rule == spec.Barrier, segment.Kind == format.WaitTaskwait:
		w.Barriers += length
		if segment.Reason != model.WakeUp {
			w.Imbalance += length
		}
	}
}
