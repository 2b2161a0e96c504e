// Package build runs the analyses on an index, and gathers their answers into a report.
package build

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/contention"
	"holdup/internal/analysis/parallel"
	"holdup/internal/analysis/profile"
	"holdup/internal/analysis/regions"
	"holdup/internal/analysis/states"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/report"
	"holdup/internal/report/fold"
)

// objectsPerRule bounds the table of contended objects.
const objectsPerRule = 20

// Options says what to report.
type Options struct {
	// Context, if set, cancels the report.
	Context context.Context
	// From and To cut out a part of the run. A To of 0 is its end.
	From, To model.Nanos
	// Cores overrides each host's capacity if it is positive.
	Cores   float64
	Callers string
	Slowest int
	// Progress shows a bar, if it is a terminal.
	Progress io.Writer
	// Continues says that what is open at From has been counted already, in totals.
	Continues bool
	// NoSavings leaves out all that takes a replay: what fixing a row could save, and the transfer's part in efficiency.
	NoSavings bool
	// Observe, if set, is told how the cores were used over time.
	Observe blame.Observer
}

// builder holds what the parts of a report share.
type builder struct {
	ix      *index.Index
	options Options
	// within is the part of the run to report, and counted the part of that in which time can be lost.
	within, counted model.Interval
	blamed          blame.Result
	cpu             map[model.StackID]float64
	hosts           []capacity.Host
	objects         []*contention.Object
	regions         *parallel.Regions
	instrumented    *regions.Summary
}

// FromDir reads and analyses the trace in dir.
func FromDir(dir string, options Options) (*report.Report, error) {
	ix, err := index.Open(dir, options.Progress)
	if err != nil {
		return nil, err
	}
	r, err := FromIndex(ix, options)
	return r, cmp.Or(ix.Close(), err)
}

// FromIndex analyses an index that is open already. It leaves the index as it found it, for the next question.
func FromIndex(ix *index.Index, options Options) (*report.Report, error) {
	pasts, cut := readPasts(ix)
	end := lastSeen(ix)
	if err := options.check(cut, end); err != nil {
		return nil, err
	}
	var totals *report.Report
	if options.From == 0 && options.To == 0 && cut > 0 {
		var err error
		if totals, err = totalsUntil(options.context(), ix, pasts, cut); err != nil {
			return nil, err
		}
	}
	options.Continues = totals != nil
	within := model.Interval{Begin: min(max(options.From, cut), max(end-1, 0)), End: min(cmp.Or(options.To, end), end)}
	r, err := buildWithSavings(ix, options, within)
	if r.Run = end.Seconds(); totals != nil {
		estimate := estimateMPI(options.context(), totals, pasts)
		fold.Prepend(r, totals, cut)
		estimate.describe(r)
	} else if options.From < cut {
		r.Dropped = cut.Seconds()
	}
	r.Finish()
	warnOfRoom(r)
	return r, err
}

func (o Options) context() context.Context { return cmp.Or(o.Context, context.Background()) }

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

func buildWithSavings(ix *index.Index, options Options, within model.Interval) (r *report.Report, err error) {
	length := int64(ix.Length)
	bar := progress.New(options.Progress, "analysing", 2*length)
	defer bar.Done()
	if options.NoSavings || within != (model.Interval{End: ix.Length}) {
		return build(ix, options, within, bar.Part(2*length, length), nil)
	}
	err = whileExtracting(ix, bar.Part(length, length), func(ahead *extraction) (err error) {
		r, err = build(ix, options, within, bar.Part(length, length), ahead)
		return err
	})
	return r, err
}

// build has savings only if it is given an extraction.
func build(ix *index.Index, options Options, within model.Interval, sweeping *progress.Part, ahead *extraction) (r *report.Report, err error) {
	b := builder{ix: ix, options: options, hosts: capacity.Analyze(ix, options.Cores)}
	b.within, b.counted = within, within.Within(ix.Session())
	b.objects = contention.Objects(ix, b.within, objectsPerRule)
	b.regions = parallel.Analyze(ix, b.within)
	b.instrumented = regions.Analyze(ix.Context(), ix.Trace, b.within, options.Continues)
	blamed := blame.Analyze(ix, b.hosts, blame.Options{Within: b.within, Counted: b.counted, Progress: sweeping, Observe: options.Observe})
	cpu := profile.Analyze(ix.Threads, b.within)
	b.blamed, b.cpu = blamed, cpu
	r = &report.Report{
		Schema: report.Schema, Command: append([]string{}, ix.Command...), From: b.within.Begin.Seconds(), Wall: b.within.Length().Seconds(),
		Run: ix.Length.Seconds(), Wait: blamed.Wait, Lost: blamed.Lost, Idle: blamed.Idle, Signal: ix.Signal, Status: ix.Status, EndUnknown: ix.EndUnknown,
		Warnings:  append([]string{}, ix.Warnings...),
		Processes: b.processes(), Threads: b.threads(), Blame: b.blameRows(blamed.Charges),
		Profile: b.costs(cpu), Idleness: b.costs(blamed.Idleness), Objects: b.objectRows(),
		ParallelRegions: b.parallelRows(),
	}
	for _, host := range b.hosts {
		r.Cores, r.UsableCores, r.Width = r.Cores+host.Cores, r.UsableCores+host.Usable, r.Width+host.Width
	}
	r.CoreSeconds = r.Cores*b.counted.Length().Seconds() - blamed.Unrecorded
	r.Deadlocks, r.Hung = b.stuckThreads()
	r.Hints = append(append([]string{}, b.teamHints(r)...), b.hints(r, blamed.Denied-b.inLibcLocks())...)
	b.addRanks(r)
	b.addRegions(r)
	b.addPath(r)
	b.addMarkers(r)
	b.addResources(r)
	b.addWindows(r)
	if ahead != nil {
		b.addSavings(r, ahead)
	}
	if options.Slowest > 0 {
		r.Slowest = b.slowest(options.Slowest)
	}
	if options.Callers != "" {
		r.Callers, err = b.callers(options.Callers, blamed.Charges, cpu)
	}
	return r, err
}

func (b *builder) processes() []report.Process {
	processes := []report.Process{}
	for _, p := range b.ix.Processes {
		if b.overlaps(p.Interval) {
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
	for _, thread := range b.ix.Threads {
		if !b.overlaps(thread.Interval) {
			continue
		}
		totals := states.Of(thread, b.within)
		row := report.Thread{
			ThreadName: nameOf(thread), Work: totals.Work.Seconds(), Wait: totals.Wait.Seconds(),
			Blocked: totals.Blocked.Seconds(), OffCPU: totals.OffCPU.Seconds(), Unrecorded: totals.Unrecorded.Seconds(),
		}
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
