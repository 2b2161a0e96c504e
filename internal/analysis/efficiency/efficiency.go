// Package efficiency gives POP's metrics. Each is a share of the time, and 1 is ideal.
package efficiency

import (
	"cmp"
	"slices"

	"holdup/internal/analysis/ranks"
	"holdup/internal/analysis/states"
	"holdup/internal/index"
	"holdup/internal/model"
)

// Factors split an efficiency: Parallel is Balance times Communication.
type Factors struct{ Parallel, Balance, Communication float64 }

// Tree is the multiplicative model. Of a hybrid run, the whole is the MPI factors times the OpenMP ones.
type Tree struct {
	Factors
	MPI, OpenMP *Factors
	// SerialRegions and ParallelRegions are from the additive model: what each falls short of 1 adds up to
	// the share of the time that the threads lose beyond their ranks.
	SerialRegions, ParallelRegions float64
}

// shares sums up the useful shares of some ranks or threads.
type shares struct{ sum, most, count float64 }

func (s *shares) add(share float64) {
	s.sum, s.most, s.count = s.sum+share, max(s.most, share), s.count+1
}

func (s *shares) factors() Factors {
	mean := quotient(s.sum, s.count)
	return Factors{mean, quotient(mean, s.most), s.most}
}

func quotient(a, b float64) float64 {
	if b == 0 {
		return 1
	}
	return a / b
}

// teams sums over all teams' threads. Outside is each one's master's share outside of MPI.
type teams struct {
	totals          []states.Totals
	ix              *index.Index
	threads         shares
	outside, serial float64
	any             bool
}

// Analyze covers a world's ranks, or without one the processes that ran parallel regions. It returns nil
// if there are neither. The totals are the threads' within the interval.
func Analyze(ix *index.Index, world *ranks.Result, within model.Interval, totals []states.Totals) *Tree {
	t := teams{ix: ix, totals: totals}
	if world == nil {
		for _, p := range ix.Processes {
			if master := masterOf(ix, p); master != nil {
				t.add(master, within.Within(p.Interval), nil)
			}
		}
		if !t.any {
			return nil
		}
		tree := t.tree()
		tree.OpenMP = new(tree.Factors)
		return tree
	}
	var mpi shares
	hybrid := false
	for _, rank := range world.Ranks {
		mpi.add(rank.Share())
		hybrid = hybrid || masterOf(ix, rank.Process) != nil
	}
	tree := &Tree{Factors: mpi.factors()}
	if hybrid {
		for _, rank := range world.Ranks {
			t.add(rank.Thread, world.Within, rank)
		}
		tree = t.tree()
		own := mpi.factors()
		tree.OpenMP = &Factors{quotient(tree.Parallel, own.Parallel), quotient(tree.Balance, own.Balance), quotient(tree.Communication, own.Communication)}
	}
	tree.MPI = new(mpi.factors())
	return tree
}

// masterOf returns the first thread that ran a region with others, or nil.
func masterOf(ix *index.Index, p *model.Process) *model.Thread {
	for _, thread := range p.Threads {
		if ix.Recorded[thread.ID].Parallels.Len() == 0 {
			continue
		}
		for run := range ix.Timeline(thread).Parallels.All() {
			if run.Threads != 1 {
				return thread
			}
		}
	}
	return nil
}

func (t *teams) tree() *Tree {
	count := t.threads.count
	return &Tree{
		Factors: t.threads.factors(), SerialRegions: 1 - quotient(t.serial, count),
		ParallelRegions: 1 - max(0, quotient(t.outside-t.serial-t.threads.sum, count)),
	}
}

// add takes one process. A thread that a runtime makes and ends for each nested region is no further core.
func (t *teams) add(master *model.Thread, within model.Interval, rank *ranks.Rank) {
	ix, p := t.ix, master.Process
	length := float64(max(1, within.Length()-model.Covered(master.Gaps, within)))
	outside, active := 1.0, within
	if rank != nil {
		outside, active = rank.Share(), within.Within(p.Session)
	}
	var members []*model.Thread
	var useful []float64
	for _, thread := range p.Threads {
		if thread != master && thread.CPUs == nil {
			continue
		}
		totals := t.totals[thread.ID]
		if rank != nil { // Only its session counts.
			totals = states.Of(ix, thread, active)
		}
		share := float64(totals.Work+totals.OffCPU+totals.Blocked) / length
		if rank != nil && thread == master {
			share -= float64(rank.Files) / length
		}
		if at := slices.IndexFunc(members, func(earlier *model.Thread) bool { return earlier.End <= thread.Begin }); at >= 0 {
			members[at], useful[at] = thread, useful[at]+share
		} else {
			members, useful = append(members, thread), append(useful, share)
		}
	}
	for _, share := range useful {
		t.threads.add(share)
	}
	count := float64(len(members))
	serial := max(0, outside-float64(inRegions(ix, cmp.Or(masterOf(ix, p), master), active))/length)
	t.outside, t.serial, t.any = t.outside+outside*count, t.serial+serial*(count-1), true
}

// inRegions is a master's time in its outermost regions.
func inRegions(ix *index.Index, master *model.Thread, within model.Interval) (total model.Nanos) {
	runs := &ix.Timeline(master).Parallels
	for i := runs.Len() - 1; i >= 0; i-- {
		if run := runs.At(i); run.Threads != 1 {
			total, within.End = total+run.Within(within).Length(), min(within.End, run.Begin)
		}
	}
	return total
}
