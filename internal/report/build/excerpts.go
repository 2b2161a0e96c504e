package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"holdup/internal/excerpt"
	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/fold"
	"holdup/internal/symbol"
)

// estimate says how the time in MPI of a run's folded start was divided among code.
type estimate struct {
	// excerpts is how many it goes by, or 0 if nothing was divided, and seconds is their length.
	excerpts int
	seconds  float64
	// margin is how far a leading row's lost seconds may be off.
	margin float64
}

// describe marks a report that includes the estimate.
func (e estimate) describe(r *report.Report) {
	if e.excerpts == 0 {
		return
	}
	r.Estimated = true
	r.Error = min(1, r.Error+e.margin/max(r.Lost, 1e-9))
	r.Warnings = append(r.Warnings, fmt.Sprintf("for the first %s, the code that made ranks wait is an estimate, from %s in which all events were kept (%s)",
		human.Seconds(r.Folded), human.Plural(e.excerpts, "window"), human.Seconds(e.seconds)))
}

// estimateMPI divides the time in MPI that ranks have folded by themselves, as the blame in their excerpts is
// divided. If it cannot, that time stays unattributed, and a warning says why.
func estimateMPI(ctx context.Context, totals *report.Report, pasts []past) (e estimate) {
	furthest := slices.MaxFunc(pasts, func(a, b past) int { return cmp.Compare(a.excerpted(), b.excerpted()) })
	if furthest.excerpted() <= 0 || !fold.HasUnattributedMPI(totals) {
		return e
	}
	samples, err := sampleBlame(ctx, pasts, furthest)
	divided := false
	if err == nil {
		e.margin, divided = fold.DivideMPI(totals, samples, furthest.excerpted().Seconds())
	}
	if !divided {
		totals.Warnings = append(totals.Warnings, fmt.Sprintf("for the start of the run, which is kept only as totals, it is not known which code made ranks wait, because %v",
			cmp.Or(err, errors.New("no stretch was kept with the events of all ranks at once (on several hosts, it must also have a collective call); raise --max-size"))))
		return e
	}
	e.excerpts = len(samples)
	for _, sample := range samples {
		e.seconds += sample.Seconds
	}
	return e
}

// excerpted is the length of the time from which a recorder has taken excerpts.
func (one past) excerpted() time.Duration {
	if one.Excerpts.Bytes <= 0 {
		return 0
	}
	return time.Duration(one.Cut - one.Excerpts.Origin)
}

// sampleBlame analyses the excerpts of the recorder that has folded furthest, each with those of all other ranks.
func sampleBlame(ctx context.Context, pasts []past, furthest past) (samples []fold.Sample, err error) {
	scratch, err := os.MkdirTemp("", "holdup-excerpts-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	starts := slices.Sorted(maps.Keys(excerpt.List(furthest.dir)))
	starts = slices.DeleteFunc(starts, func(start time.Duration) bool { return start >= furthest.excerpted() })
	starts = starts[:min(len(starts), excerpt.Most)]

	resolver := symbol.NewResolver()
	found := make([]map[time.Duration][]string, len(pasts))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, one := range pasts {
		group.Go(func() (err error) {
			request := excerpt.Request{Excerpts: furthest.Excerpts, Starts: starts, Dir: filepath.Join(scratch, fmt.Sprint(i)), Resolver: resolver}
			found[i], err = one.excerpts(ctx, request)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(byStart map[time.Duration][]string) bool { return byStart == nil })

	for _, start := range starts {
		var paths []string
		complete := true
		for _, byStart := range found {
			paths = append(paths, byStart[start]...)
			complete = complete && len(byStart[start]) > 0
		}
		if !complete {
			continue
		}
		sample, err := blameIn(ctx, paths, filepath.Join(scratch, "trace"))
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		if sample.Start = start.Seconds(); sample.Seconds > 0 {
			samples = append(samples, sample)
		}
	}
	return samples, nil
}

// excerpts returns the paths of a recorder's excerpts by their starts, or nil if it has no rank. Those that start
// after its own cut are taken now, as requested.
func (one past) excerpts(ctx context.Context, request excerpt.Request) (map[time.Duration][]string, error) {
	streams, err := format.Streams(one.dir)
	if err != nil {
		return nil, err
	}
	ranks, paths := excerpt.FindRanks(streams), excerpt.List(one.dir)
	if len(ranks.Streams)+len(paths) == 0 {
		return nil, nil
	}
	request.Streams, request.Origin = ranks.Streams, cmp.Or(one.Excerpts.Origin, ranks.Origin)
	request.Starts = slices.DeleteFunc(slices.Clone(request.Starts), func(start time.Duration) bool {
		return paths[start] != nil || request.Origin+int64(start) < one.Cut
	})
	if err := os.Mkdir(request.Dir, 0o700); err != nil {
		return nil, err
	}
	err = excerpt.Take(ctx, request)
	maps.Copy(paths, excerpt.List(request.Dir))
	return paths, err
}

// blameIn analyses excerpts as a trace, which it makes in dir and then removes. The sample is of the longest time
// that all of them cover. It is empty if their clocks cannot be aligned well enough to say who was late.
func blameIn(ctx context.Context, paths []string, dir string) (sample fold.Sample, err error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return sample, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for i, path := range paths {
		if err := copyExcerpt(path, filepath.Join(dir, fmt.Sprintf("%08d%s", i, format.PackedSuffix))); err != nil {
			return sample, err
		}
	}
	ix, err := index.Open(ctx, dir, index.Options{})
	if err != nil {
		return sample, err
	}
	defer func() { err = cmp.Or(ix.Close(), err) }()
	within := recordedByAll(ix)
	if within.Length() == 0 || len(ix.Processes) < len(paths) {
		return sample, nil
	}
	r, err := build(ix, Options{NoSavings: true, noPath: true, onlyMPI: true}, within)
	if err != nil {
		return sample, err
	}
	// After a cut, only collectives align the clocks of different hosts.
	if r.Clocks != nil && (r.MPI == nil || !slices.ContainsFunc(r.MPI.Ranks, func(rank report.Rank) bool { return rank.Collectives.Count > 0 })) {
		return sample, nil
	}
	return fold.Sample{Seconds: within.Length().Seconds(), Blame: r.Blame, Causes: r.Causes}, nil
}

func copyExcerpt(from, to string) error {
	const most = 64 << 20 // far more than holdup writes, but a damaged file may be a hole of any size
	file, _, err := format.OpenRegular(from)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return format.WriteWhole(to, func(out io.Writer) error {
		_, err := io.Copy(out, io.LimitReader(file, most))
		return err
	})
}

// recordedByAll returns the longest interval in which every process was recorded.
func recordedByAll(ix *index.Index) (longest model.Interval) {
	var gaps []model.Interval
	for _, p := range ix.Processes {
		gaps = append(gaps, model.Interval{End: max(p.Begin, p.Recording.Cut)}, model.Interval{Begin: p.End, End: ix.Length + 1})
		gaps = append(gaps, p.Recording.Pauses...)
	}
	var from model.Nanos
	for _, gap := range model.Union(gaps) {
		if between := (model.Interval{Begin: from, End: gap.Begin}); between.Length() > longest.Length() {
			longest = between
		}
		from = gap.End
	}
	return longest
}
