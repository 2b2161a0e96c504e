// Package parallel sums up parallel regions by their place in the source.
package parallel

import (
	"cmp"
	"slices"

	"holdup/internal/analysis/contention"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
)

// Region is all instances of one parallel region. Times but Length are summed over threads.
type Region struct {
	Stack     model.StackID
	Instances int
	// Threads is the largest team.
	Threads int
	// Length is the masters' time in it, and ThreadTime that times the teams' sizes.
	Length, ThreadTime model.Nanos
	// Barriers is all time in barriers and waiting for tasks. Imbalance is the part before the last thread came.
	Barriers, Imbalance model.Nanos
	Locks               model.Nanos
	// Starting is how long members took to wake up.
	Starting model.Nanos
	Last     contention.LastArrivals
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
		instances := &index.Of(thread).Parallels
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
		for _, thread := range ix.Threads {
			rs.addWaits(ix, thread, within)
		}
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

func (rs *Regions) addWaits(ix *index.Index, thread *model.Thread, within model.Interval) {
	index.Walk(thread, within, func(during model.Interval, leg index.Leg) bool {
		if leg.Waits() && leg.Region != model.UnknownStack && rs.At(leg.Region) != nil {
			rs.At(leg.Region).addWait(during.Length(), &leg)
		}
		return true
	})
	for wait := range contention.Waits(ix, thread, within) {
		if r := rs.At(wait.Region); wait.Last && r != nil {
			r.Last[thread]++
		}
	}
}

func (r *Region) addWait(length model.Nanos, leg *index.Leg) {
	switch rule := leg.Kind.Rule(); {
	case rule == spec.Pool:
		r.Starting += length
	case rule == spec.Lock:
		r.Locks += length
	case rule == spec.Barrier, leg.Kind == format.WaitTaskwait:
		if r.Barriers += length; leg.Reason != index.WakeUp {
			r.Imbalance += length
		}
	}
}
