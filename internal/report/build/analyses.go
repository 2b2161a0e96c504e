package build

import (
	"cmp"
	"slices"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/causes"
	"holdup/internal/analysis/contention"
	"holdup/internal/analysis/critical"
	"holdup/internal/analysis/devices"
	"holdup/internal/analysis/parallel"
	"holdup/internal/analysis/profile"
	"holdup/internal/analysis/ranks"
	"holdup/internal/analysis/regions"
	"holdup/internal/analysis/replay"
	"holdup/internal/analysis/states"
	"holdup/internal/analysis/tasks"
	"holdup/internal/analysis/windows"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/stage"
)

// objectsPerRule bounds the table of contended objects, each of which needs two histograms.
func (o Options) objectsPerRule() int {
	if o.AllObjects {
		return 10_000
	}
	return 20
}

// builder holds the analyses' answers, which the parts of a report share.
type builder struct {
	ix      *index.Index
	options Options
	// within is the part of the run to report, and counted the part of that in which time can be lost.
	within, counted model.Interval
	// chosen are the threads to report on. hosts has just those, and parked those of them that had next to no work.
	chosen []*model.Thread
	hosts  []capacity.Host
	parked capacity.Parked
	// streams are the chosen ones of the devices.
	streams []*model.Thread
	// windows stand for all of within in blame and in replays, if there are any.
	windows windows.Plan

	blamed       blame.Result
	losses       []causes.Loss // one for each charge
	causes       []*causes.Cause
	states       []states.Totals // by ThreadID
	cpu          map[model.StackID]float64
	inKernel     []model.Nanos // by ThreadID
	tasks        []*tasks.Construct
	objects      []*contention.Object
	regions      *parallel.Regions
	instrumented *regions.Summary
	// world and traffic are those of the largest MPI job. World is nil if there is none.
	world   *ranks.Result
	traffic ranks.Traffic
	// gpu is nil without streams.
	gpu      *devices.Result
	path     critical.Path
	savings  savings
	requests requests
}

func newBuilder(ix *index.Index, options Options, within model.Interval) *builder {
	b := &builder{ix: ix, options: options, within: within, counted: within.Within(ix.Session()), chosen: ix.Threads}
	if options.chosen != nil {
		b.chosen = options.chosen
	}
	b.chosen, b.streams = model.SplitStreams(b.chosen)
	b.hosts = capacity.Of(ix, b.chosen, capacity.Options{Cores: options.Cores, AllPools: options.AllPools})
	b.parked = capacity.ParkedOn(b.hosts...)
	return b
}

// analyze runs the analyses. Blame comes first, since it says what to replay. The replays mostly keep only one core busy,
// so all else runs beside them.
func (b *builder) analyze() (err error) {
	ix, length := b.ix, int64(b.ix.Length)
	hasSavings := !b.options.NoSavings && b.within == (model.Interval{End: ix.Length})
	total := length
	if hasSavings {
		total += length
	}
	bar := progress.New(b.options.Progress, "analysing", total)
	defer bar.Done()
	if err := b.blame(bar.Part(length, length)); err != nil {
		return err
	}

	if b.options.onlyMPI {
		b.blamed.Charges = slices.DeleteFunc(b.blamed.Charges, func(c blame.Charge) bool { return !c.Detail.InMPI })
	}
	b.findRequests()
	b.measureRequests()
	b.findCauses()

	if len(b.streams) > 0 {
		b.gpu = devices.Analyze(ix, b.streams, b.within, &b.blamed)
	}
	var recording *replay.Recording
	if hasSavings {
		recording = b.prepareReplays(bar.Part(length, length))
	}
	hasSavings = recording != nil
	if recording == nil && b.wantsThroughput() {
		recording = replay.Prepare(ix, capacity.Analyze(ix, 0), b.windows, nil)
	}

	largest := ranks.Largest(ix.Trace)
	_ = stage.Together(ix.Context(), // ix.Err tells of a failure
		func() {
			if hasSavings {
				b.savings = b.replayFixes(recording)
				b.savings.byIdleFunction = b.replayIdleFunctions(recording)
			}
			if b.wantsThroughput() {
				b.priceRequests(recording)
			}
		},
		func() { b.instrumented = regions.Analyze(ix.Context(), ix.Trace, b.within, b.options.Continues) },
		func() {
			if !b.options.noPath {
				b.path = critical.Analyze(ix, b.within, b.pathWindows())
			}
		},
		b.countStates,
		func() { b.objects = contention.Objects(ix, b.chosen, b.parked, b.within, b.options.objectsPerRule()) },
		func() { b.regions = parallel.Analyze(ix, b.within) },
		func() { b.cpu = profile.Analyze(ix, b.chosen, b.within) },
		func() { b.inKernel = profile.InKernel(ix, b.chosen, b.within) },
		b.countTasks,
		func() {
			if largest != nil {
				b.world, b.traffic = ranks.Analyze(ix, largest, b.within), ranks.TrafficOf(ix, largest, b.within)
			}
		},
	)
	if recording != nil {
		err = recording.Close()
	}
	return cmp.Or(ix.Err(), err)
}

// isPartial reports whether some of the run's threads are left out.
func (b *builder) isPartial() bool { return b.omittedThreads() > 0 }

func (b *builder) omittedThreads() int {
	all, _ := model.SplitStreams(b.ix.Threads)
	return len(all) - len(b.chosen)
}

func (b *builder) statesIn(during model.Interval) []states.Totals {
	return states.OfAll(b.ix, b.chosen, b.parked, during)
}

func (b *builder) countStates() {
	if b.states == nil {
		b.states = b.statesIn(b.within)
	}
}

// blame estimates a dense run from windows. While the estimate's error is too great, it tries again with four times as
// much of the run, and in the end with all: a right answer matters more than a quick one.
func (b *builder) blame(bar *progress.Part) error {
	const mostError = 0.03
	for allowance := b.options.allowance(b.within); !b.ix.IsCancelled(); allowance *= 4 {
		if !b.options.Exact {
			b.windows = windows.Choose(b.ix, b.within, allowance)
		}
		b.blameWindows(bar)
		if b.windows == nil {
			break
		}
		b.countStates()
		if b.calibrate(); b.blamed.Error <= mostError {
			break
		}
		if b.ix.LinkedOnly != nil {
			return ErrTooSparse
		}
	}
	return nil
}

// pathWindows has the critical path go by windows only if the graph has no others linked.
func (b *builder) pathWindows() windows.Plan {
	if b.ix.LinkedOnly == nil {
		return nil
	}
	return b.windows
}

func (b *builder) blameWindows(bar *progress.Part) {
	b.blamed = blame.Analyze(b.ix, b.hosts, blame.Options{
		Within: b.within, Counted: b.counted, Windows: b.windows, Partial: b.isPartial(),
		Exchange: b.options.Exchange, Progress: bar, Observe: b.options.Observe,
	})
}

// calibrate makes an estimate add up to the threads' exact totals.
func (b *builder) calibrate() {
	var all, uncounted states.Totals
	before := b.within.Within(model.Interval{End: b.counted.Begin})
	after := model.Interval{Begin: max(b.counted.End, before.End), End: b.within.End}
	for _, totals := range b.states {
		all.Add(totals)
	}
	for _, totals := range slices.Concat(b.statesIn(before), b.statesIn(after)) {
		uncounted.Add(totals)
	}
	b.blamed.Calibrate(all.Wait.Seconds(), (all.Work - uncounted.Work).Seconds())
}
