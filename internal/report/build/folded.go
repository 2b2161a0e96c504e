package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"holdup/internal/assemble"
	"holdup/internal/excerpt"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/fold"
	"holdup/internal/symbol"
)

// Folding is a request to add to one recorder's totals.
type Folding struct {
	// Dir has the manifest and the totals so far, and StreamDir the streams.
	Dir, StreamDir string
	// Cut is how far to go, on the recorder's clock.
	Cut int64
	// Bytes bounds the totals.
	Bytes int
	// Resolver may be nil.
	Resolver *symbol.Resolver
}

// Fold returns totals that reach up to the cut.
func Fold(ctx context.Context, folding Folding) (format.Totals, error) {
	stored, err := format.ReadTotals(folding.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return stored, err
	}
	sum, err := foldUntil(ctx, folding, stored, func(ix *index.Index) model.Nanos {
		until, _ := ix.TimeOn(folding.StreamDir, folding.Cut)
		return until
	})
	if err != nil {
		return stored, err
	}
	encoded, err := fold.Encode(sum, folding.Bytes)
	return format.Totals{Cut: folding.Cut, Report: encoded}, err
}

// foldUntil reports on a recorder's streams from the end of its totals until a time, and adds the two.
func foldUntil(ctx context.Context, folding Folding, stored format.Totals, until func(*index.Index) model.Nanos) (sum *report.Report, err error) {
	run, err := assemble.OpenRecorder(folding.Dir, folding.StreamDir)
	if err != nil {
		return nil, err
	}
	ix, err := index.Build(ctx, run, index.Options{
		Resolver: folding.Resolver, SegmentsOnly: true, WithoutPeers: excerpt.FindRanks(run.Trace.Streams).Partial,
	})
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(ix.Close(), err) }()
	options := Options{Continues: stored.Cut != 0, NoSavings: true, noPath: true}
	if stored.Cut != 0 {
		options.From, _ = ix.TimeOn(folding.StreamDir, stored.Cut)
	}
	options.To = max(until(ix), options.From, 1)
	if sum, err = build(ix, options, model.Interval{Begin: options.From, End: min(options.To, max(ix.Length, options.From))}); err != nil {
		return nil, err
	}
	sum = fold.Totals(sum, ix.Losses)
	if stored.Report != nil {
		earlier, err := fold.Decode(stored.Report, ingest.RenamedModules(ix.Processes))
		if err != nil {
			return nil, err
		}
		fold.Follow(sum, earlier)
	}
	sum.From, sum.Wall = 0, options.To.Seconds()
	return sum, nil
}

// countOnce takes the waits and parallel regions that began in the totals out of the counts.
func (b *builder) countOnce(r *report.Report) {
	begin := b.within.Begin
	for _, thread := range b.ix.Threads {
		timeline := b.ix.Timeline(thread)
		spans, parallels := &timeline.Spans, &timeline.Parallels
		if at := spans.After(begin); at < spans.Len() {
			if span := spans.At(at); span.Object != 0 && (span.Begin < begin || span.Begin == begin && span.Resumed) {
				name, pid := b.objectName(span.Object), b.ix.Objects[span.Object].Process.PID
				if row := slices.IndexFunc(r.Objects, func(o report.Object) bool { return o.Name == name && o.PID == pid && o.Waits > 0 }); row >= 0 {
					r.Objects[row].Waits--
				}
			}
		}
		for at := parallels.After(begin); at < parallels.Len(); at++ {
			if instance := parallels.At(at); instance.Begin < begin {
				code := b.codeAt(instance.Stack)
				if row := slices.IndexFunc(r.ParallelRegions, func(p report.ParallelRegion) bool { return p.Code == code && p.Instances > 0 }); row >= 0 {
					r.ParallelRegions[row].Instances--
				}
			}
		}
	}
}

// past is one recorder's totals: what it has kept of the time before its events. It is empty if it has folded nothing.
type past struct {
	format.Totals
	dir string
	cut model.Nanos // in the run
}

// readPasts reads every recorder's totals, and returns the latest cut. It must follow the reading of the streams:
// a recorder writes its totals before it drops events, so the totals then reach at least as far as the events are gone.
func readPasts(ix *index.Index) (pasts []past, cut model.Nanos, warnings []string) {
	var dirs []string
	for _, p := range slices.Concat(ix.Processes, ix.Launchers) {
		dirs, cut = append(dirs, filepath.Dir(p.Stream)), max(cut, p.Recording.Cut)
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		one := past{dir: dir}
		var err error
		if one.Totals, err = format.ReadTotals(dir); err == nil {
			one.cut, _ = ix.TimeOn(dir, one.Cut)
		} else if !errors.Is(err, fs.ErrNotExist) {
			one.Totals = format.Totals{}
			warnings = []string{fmt.Sprintf("%s is damaged, so the totals of the run's start are lost", format.TotalsName)}
		}
		pasts, cut = append(pasts, one), max(cut, one.cut)
	}
	return pasts, cut, warnings
}

// totalsUntil adds up all recorders' totals. A rank that still has events from before the cut folds them now.
// It returns nil if the start of the run is not known.
func totalsUntil(ix *index.Index, pasts []past, cut model.Nanos) (*report.Report, error) {
	lost := func(p *model.Process) bool {
		return p.Recording.Cut != 0 && !slices.ContainsFunc(pasts, func(one past) bool { return one.Report != nil && one.dir == filepath.Dir(p.Stream) })
	}
	if slices.ContainsFunc(ix.Processes, lost) || !slices.ContainsFunc(pasts, func(one past) bool { return one.Report != nil }) {
		return nil, nil
	}
	all := &report.Report{}
	for _, one := range pasts {
		own, err := one.until(ix, cut)
		if err != nil {
			return nil, fmt.Errorf("cannot use the totals in %s: %w; to do without them, give --from a time", one.dir, err)
		}
		fold.Shift(own, cut.Seconds()-own.Wall)
		fold.Add(all, own)
	}
	return all, nil
}

// until returns the recorder's totals, extended to a time of the run.
func (one past) until(ix *index.Index, cut model.Nanos) (*report.Report, error) {
	if one.cut == cut {
		return fold.Decode(one.Report, ingest.RenamedModules(ix.Processes))
	}
	return foldUntil(ix.Context(), Folding{Dir: one.dir, StreamDir: one.dir}, one.Totals, func(*index.Index) model.Nanos {
		manifest, _ := format.ReadManifest(one.dir) // the streams were just read by it
		started, _ := ix.TimeOn(one.dir, manifest.Start)
		return cut - started
	})
}
