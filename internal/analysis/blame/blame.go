// Package blame charges every waiting second, and every lost core-second, to code.
//
// It works in three steps:
//
//  1. The follower cuts each thread's life into attributed intervals, and traces each one of waiting to its root cause,
//     which is a bucket. One bucket is, for example, "whatever the holder ran before it unlocked at cache.c:40".
//  2. The sweep merges the intervals of a host's threads in time order, because only all of them together say how many
//     cores were idle. It enters each interval's share of that in a ledger.
//  3. Each bucket's total is divided among stacks, by the samples that fell into it.
//
// Lengths are exact throughout. Samples only say how a bucket divides, and a bucket takes in every wait with the same
// releasing stack, so waits far shorter than the sampling period still come out right. The charges therefore add up to
// the totals, whatever the samples say.
//
// The first two steps run in parallel, for each host and each slice of a long run. Their ledgers merge in a fixed order.
package blame

import (
	"fmt"
	"sync"

	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/waste"
	"holdup/internal/analysis/windows"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/stage"
)

// Kind says why time was lost: a kind of wait or blocked call, or one of the constants.
type Kind uint8

// The kinds that are no wait.
const (
	Serial      Kind = 255 - iota // too few threads had work
	OffCPU                        // looked like work, but used no CPU
	Unexplained                   // something that the trace does not show ended the wait
	Contention                    // this and the next two are the kinds of package waste, in its order
	PageFaults
	Runtime
	Idle // had nothing to do, which is no loss
)

func (k Kind) String() string {
	switch k {
	case Serial:
		return "serial"
	case OffCPU:
		return "off-cpu"
	case Unexplained:
		return "unexplained"
	case Idle:
		return "idle"
	}
	if kind, isWaste := k.Waste(); isWaste {
		return kind.String()
	}
	return format.WaitKind(k).String()
}

func (k Kind) isMPI() bool { return k < Idle && format.WaitKind(k).Rule() == spec.Message }

// Phase places serial code within its process's life.
type Phase uint8

// The phases.
const (
	Amid          Phase = iota
	BeforeThreads       // before the second thread starts
	AfterThreads        // after the others have ended
	OnlyThread
)

// Charge is time charged to one stack, in seconds.
type Charge struct {
	Stack      model.StackID
	Kind       Kind
	Wait, Lost float64
	// Detail is shared by the charges of one bucket and kind.
	Detail *Detail
}

// Weight ranks charges by lost time, and those that lost none by waiting.
func (c Charge) Weight() float64 { return c.Lost + c.Wait/1e6 }

// Detail describes the waits behind some charges.
type Detail struct {
	// Sampled says that the cause is work, which samples divide, and not one known call.
	Sampled bool
	// Object and Waiter are the object and the waiting stack with the largest share, of Objects in all.
	Object  model.ObjectID
	Waiter  model.StackID
	Objects int
	// Region is the parallel region that they were in, if any.
	Region model.StackID
	// Waited is false if the cores were free with no thread waiting.
	Waited bool
	// Blocked is the kind of call that the blamed code was blocked in, or work.
	Blocked format.WaitKind
	// WakeUp says that the waits had been released already.
	WakeUp bool
	// Busy says that the time is the code's own wasted CPU time, and no free core's.
	Busy bool
	// TimedOut says that no thread ended them, so that the code only ran meanwhile.
	TimedOut bool
	// Signalled says that the code led up to a signal or an end, and not to an unlock. In the charge of a lock, it means
	// that the holder was waiting for that code.
	Signalled bool
	// OnDevice says that the code is an operation on a device.
	OnDevice bool
	// InMPI says that the waits were in MPI calls. Their kind does not, if the late rank had no core or was wasting it.
	InMPI bool
	Phase Phase
}

// Result is the answer, in seconds.
type Result struct {
	Wait, Lost float64
	// Idle is core time that was free because there was nothing to do.
	Idle float64
	// OnDevice is the part of Idle in which threads waited for a device.
	OnDevice float64
	// Unexplained is the part of Lost that has no known cause.
	Unexplained float64
	// Wasted is the part of Lost in which cores were busy, but not with the program's work. Waste says which samples those are.
	Wasted float64
	Waste  *waste.Table
	// Denied is core time that was free while threads that had work were off the CPU.
	Denied float64
	// Unrecorded is core time that nothing is known of.
	Unrecorded float64
	// Worked is the CPU time of the threads while time was counted.
	Worked  float64
	Charges []Charge
	// Idleness is the undirected metric: waiting threads per working one, for each second of work.
	Idleness map[model.StackID]float64
	// Error is how far a leading row of an estimate may be off, as a share of all lost time. It is 0 without windows.
	Error float64

	ledger    *ledger
	handOvers handOvers
}

// Options narrows the question.
type Options struct {
	Within model.Interval
	// Counted is the time in which idle cores are lost.
	Counted model.Interval
	// Windows, if there are any, stand for all of Within, and make the result an estimate.
	Windows windows.Plan
	// Only, if set, leaves out all charges but those for the time of the threads that it accepts.
	Only func(*model.Thread) bool
	// Partial says that the hosts have only some of the run's threads.
	Partial bool
	// Exchange, if set, shares the sweeps with other ranks.
	Exchange stage.Exchange
	// Progress, if set, gets the length of the run in all.
	Progress *progress.Part
	// Observe, if set, is called at the start of each sweep, from any goroutine.
	Observe func(during model.Interval) Observer

	waste *waste.Table
}

// Use says where a host's cores go. Over time, all but Working add up to the Result's totals.
type Use struct {
	Working, Lost, Idle, Unrecorded float64
	// Losses divide Lost. A kind may come more than once, and the list lasts only for the observer's call.
	Losses []Loss
}

// Observer follows one sweep, which is of one host.
type Observer interface {
	// Add says how the cores were used in an interval, which may be empty.
	Add(during model.Interval, use Use)
	// Merge is called once the sweep is over, for one sweep after another.
	Merge()
}

// Analyze blames the waiting and the lost time of all hosts.
func Analyze(ix *index.Index, hosts []capacity.Host, options Options) Result {
	options.waste = waste.Find(ix)
	total, batches := sweepAll(ix, hosts, options)
	result := total.close(ix.Trace, options.waste)
	result.Error = errorOf(ix.Trace, &result, batches, options.Windows)
	return result
}

// sweepAll returns the ledger of all sweeps. With windows, it also returns those of a few batches of them.
func sweepAll(ix *index.Index, hosts []capacity.Host, options Options) (total *ledger, batches []*ledger) {
	parts := partitionsOf(ix, hosts, options)
	total = newLedger()
	if options.Windows != nil {
		batches = newBatches()
	}
	observers := make([]Observer, len(parts))
	name := fmt.Sprint("blame-", options.Windows.Share()) // One report may try several plans.
	workspaces := sync.Pool{New: func() any { return &workspace{} }}
	_ = stage.Shared(ix.Context(), options.Exchange, name, len(parts), func(task int) *ledger { // ix.Err tells of a failure
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		s := newSweep(ix, &parts[task], &options, w)
		if options.Observe != nil {
			observers[task] = options.Observe(parts[task].during)
			s.cores.observer = observers[task]
		}
		s.run()
		return s.ledger
	}, func(task int, swept *ledger) {
		part := &parts[task]
		total.merge(swept, part.weight)
		for batch, weight := range part.batchWeights(len(batches)) {
			batches[batch].merge(swept, weight)
		}
		if observers[task] != nil {
			observers[task].Merge()
			observers[task] = nil
		}
		options.Progress.Reach(int64(float64(ix.Length) * float64(task+1) / float64(len(parts))))
	})
	return total, batches
}
