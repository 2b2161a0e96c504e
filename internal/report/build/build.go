// Package build runs the analyses on an index, and gathers their answers into a report.
package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/windows"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/fold"
	"holdup/internal/stage"
)

// Options says what to report.
type Options struct {
	// From and To cut out a part of the run. A To of 0 is its end.
	From, To model.Nanos
	// Choose, if set, picks the threads to report on, as if they were the whole program. They are in the trace's order.
	Choose func(*model.Trace) ([]*model.Thread, error)
	// Cores overrides each host's capacity if it is positive.
	Cores float64
	// AllPools counts the pools that had next to no work too.
	AllPools bool
	Callers  string
	Slowest  int
	// TopDown adds the tree of lost time and CPU time, Lines the CPU time by line, and AllObjects far more contended objects.
	TopDown, Lines, AllObjects bool
	// Progress shows a bar, if it is a terminal.
	Progress io.Writer
	// Continues says that what is open at From has been counted already, in totals.
	Continues bool
	// NoSavings leaves out all that takes a replay: what fixing a row could save, and the transfer's part in efficiency.
	NoSavings bool
	// noPath leaves out the critical path and the figures of requests, which totals do not keep.
	noPath bool
	// onlyMPI leaves only the waits in MPI calls in the blame rows and the causes.
	onlyMPI bool
	// Exact blames and replays every wait, however long that takes. Otherwise those of a dense trace are estimated.
	Exact bool
	// Allowance, if it is positive, overrides how many spans make a trace dense.
	Allowance int
	// Exchange, if set, shares the blame with other ranks.
	Exchange stage.Exchange
	// Observe, if set, follows how the cores were used over time. It needs Exact.
	Observe func(during model.Interval) blame.Observer

	// chosen is what Choose gave, unless that is all threads.
	chosen []*model.Thread
}

// ErrTooSparse means that the windows of an index which was linked for Options.Sparse gave a poor estimate.
var ErrTooSparse = errors.New("more of the trace must be linked")

// Sparse is for index.Options. It has only the windows of a dense job linked, if the report can do with those.
func (o Options) Sparse(ix *index.Index) []model.Interval {
	_, cut, _ := readPasts(ix)
	end := lastSeen(ix)
	if o.Exact || o.Slowest > 0 || len(ix.Worlds) == 0 || o.check(cut, end) != nil {
		return nil
	}
	within := o.part(cut, end)
	return windows.Choose(ix, within, o.allowance(within)).WithLeadIns()
}

func (o Options) allowance(within model.Interval) int {
	return cmp.Or(o.Allowance, windows.Allowance(within.Length()))
}

// FromDir reads and analyses the trace in dir.
func FromDir(ctx context.Context, dir string, options Options) (*report.Report, error) {
	r, err := fromDir(ctx, dir, options, options.Sparse)
	if errors.Is(err, ErrTooSparse) {
		return fromDir(ctx, dir, options, nil)
	}
	return r, err
}

func fromDir(ctx context.Context, dir string, options Options, sparse func(*index.Index) []model.Interval) (*report.Report, error) {
	ix, err := index.Open(ctx, dir, index.Options{Sparse: sparse, Progress: options.Progress})
	if err != nil {
		return nil, err
	}
	r, err := FromIndex(ix, options)
	return r, cmp.Or(ix.Close(), err)
}

// FromIndex analyses an index that is open already.
func FromIndex(ix *index.Index, options Options) (*report.Report, error) {
	pasts, cut, warnings := readPasts(ix)
	end := lastSeen(ix)
	if err := options.check(cut, end); err != nil {
		return nil, err
	}
	if err := options.choose(ix.Trace); err != nil {
		return nil, err
	}
	var totals *report.Report
	if options.From == 0 && options.To == 0 && options.chosen == nil && cut > 0 {
		var err error
		if totals, err = totalsUntil(ix, pasts, cut); err != nil {
			return nil, err
		}
	}
	options.Continues = totals != nil
	r, err := build(ix, options, options.part(cut, end))
	if err != nil {
		return nil, err
	}
	r.Warnings = append(r.Warnings, warnings...)
	if r.Run = end.Seconds(); totals != nil {
		estimate := estimateMPI(ix.Context(), totals, pasts)
		fold.Prepend(r, totals, cut)
		estimate.describe(r)
	} else if options.From < cut {
		r.Dropped = cut.Seconds()
	}
	r.Finish()
	warnOfRoom(r)
	return r, nil
}

// check takes the times between which the trace has events.
func (o Options) check(begin, end model.Nanos) error {
	switch {
	case o.From > 0 && o.From >= end:
		return fmt.Errorf("the run is only %.3f s long: give --from a time before that", end.Seconds())
	case o.To > 0 && o.To <= begin:
		return fmt.Errorf("the events before %.3f s did not fit in --max-size: give --to a time after that", begin.Seconds())
	}
	return nil
}

func (o *Options) choose(trace *model.Trace) error {
	if o.Choose == nil {
		return nil
	}
	threads, err := o.Choose(trace)
	if len(threads) < len(trace.Threads) {
		o.chosen = threads
	}
	return err
}

// part takes the same times, and returns what is to be reported.
func (o Options) part(begin, end model.Nanos) model.Interval {
	return model.Interval{Begin: min(max(o.From, begin), max(end-1, 0)), End: min(cmp.Or(o.To, end), end)}
}

// Assist does this process's share of a report that another makes with the same options, as far as their exchange shares it.
func Assist(ix *index.Index, options Options) {
	_, cut, _ := readPasts(ix)
	if end := lastSeen(ix); options.check(cut, end) == nil && options.choose(ix.Trace) == nil {
		_ = newBuilder(ix, options, options.part(cut, end)).blame(nil) // the other finds the same
	}
}

// lastSeen is the end of the run, or of what has been read of all processes that still run.
func lastSeen(ix *index.Index) model.Nanos {
	const stale = 30 * model.Second // the copy from a node that has died
	end := ix.Length
	for _, p := range ix.Processes {
		if alive := p.Recording.Alive; alive != 0 && alive > ix.Length-stale {
			end = min(end, alive)
		}
	}
	return end
}

// build reports on a part of the run. Only the whole run gets savings.
func build(ix *index.Index, options Options, within model.Interval) (r *report.Report, err error) {
	b := newBuilder(ix, options, within)
	if err := b.analyze(); err != nil {
		return nil, err
	}
	blamed, cpu := &b.blamed, b.cpu
	r = &report.Report{
		Schema: report.Schema, Command: append([]string{}, ix.Command...), From: b.within.Begin.Seconds(), Wall: b.within.Length().Seconds(),
		Run: ix.Length.Seconds(), Wait: blamed.Wait, Lost: blamed.Lost, Idle: blamed.Idle, Unexplained: blamed.Unexplained, Signal: ix.Signal, Status: ix.Status, EndUnknown: ix.EndUnknown,
		Warnings:  append([]string{}, ix.Warnings...),
		Processes: b.processes(), Threads: b.threads(), Causes: b.causeRows(), Blame: b.blameRows(blamed.Charges),
		Profile: b.costs(cpu), Idleness: b.costs(blamed.Idleness), Objects: b.objectRows(),
		ParallelRegions: b.parallelRows(), Parked: b.parkedRows(), OmittedThreads: b.omittedThreads(),
	}
	for _, host := range b.hosts {
		r.Cores, r.UsableCores, r.Width = r.Cores+host.Cores, r.UsableCores+host.Usable, r.Width+host.Width
	}
	r.CoreSeconds = r.Cores*b.counted.Length().Seconds() - blamed.Unrecorded
	r.Deadlocks, r.Hung = b.stuckThreads()
	r.Hints = append(append([]string{}, b.shortRangeHint()...), b.teamHints(r)...)
	r.Hints = append(r.Hints, b.hints(r, blamed.Denied-b.offCPUInLibcLocks())...)
	b.addRequests(r)
	b.addSamples(r)
	b.addRanks(r)
	b.addRegions(r)
	b.addGPU(r)
	b.addMarkers(r)
	b.addResources(r)
	b.addPauses(r)
	b.addOverhead(r)
	r.Hints = append(r.Hints, partialHint(r)...)
	if b.windows != nil {
		r.Estimated, r.Error, r.Analysed = true, blamed.Error, b.windows.Share()
	}
	if !options.noPath {
		b.addPath(r)
	}
	b.addSavings(r)
	r.Waste = report.Waste{Wasted: blamed.Wasted, Kernel: b.kernelTimes(), Tasks: b.taskRows(r.Blame)}
	if options.Slowest > 0 {
		r.Slowest = b.slowest(options.Slowest)
	}
	if options.Callers != "" {
		r.Callers, err = b.callers(options.Callers, r.Causes, blamed.Charges, cpu)
	}
	return r, cmp.Or(ix.Err(), err)
}

func (b *builder) processes() []report.Process {
	processes := []report.Process{}
	var last *model.Process
	for _, thread := range b.chosen {
		if p := thread.Process; p != last && b.overlaps(p.Interval) {
			last = p
			processes = append(processes, report.Process{PID: p.PID, Parent: p.ParentPID, Host: p.Host, Command: strings.Join(p.Command, " "), Start: p.Begin.Seconds(), End: p.End.Seconds(), Rank: rankOf(p)})
		}
	}
	return processes
}

func (b *builder) overlaps(life model.Interval) bool {
	return life.Begin <= b.within.End && life.End >= b.within.Begin
}

func (b *builder) threads() []report.Thread {
	threads := []report.Thread{}
	for _, thread := range b.chosen {
		if !b.overlaps(thread.Interval) {
			continue
		}
		totals := b.states[thread.ID]
		row := report.Thread{
			ThreadName: nameOf(thread), CPUs: coreList(thread.CPUs), Parked: b.parked[thread.ID], Work: totals.Work.Seconds(), Wait: totals.Wait.Seconds(),
			Blocked: totals.Blocked.Seconds(), OffCPU: totals.OffCPU.Seconds(), Unrecorded: totals.Unrecorded.Seconds(),
		}
		row.Kernel = min(row.Work, b.inKernel[thread.ID].Seconds())
		if entry := b.ix.Stacks.Site(thread.Entry).Function; entry != model.Unknown {
			row.Entry = entry
		}
		threads = append(threads, row)
	}
	return threads
}

func (b *builder) objectRows() []report.Object {
	rows := []report.Object{}
	for _, o := range b.objects {
		if o.Waits > 0 {
			rows = append(rows, report.Object{
				Name: b.objectName(o.ID), Kind: o.Kind.String(), PID: b.ix.Objects[o.ID].Process.PID, Waits: o.Waits,
				Wait: o.Total.Seconds(), Median: o.Median.Seconds(), P99: o.P99.Seconds(), Longest: o.Longest.Seconds(), Histogram: &o.Histogram,
			})
		}
	}
	return rows
}
