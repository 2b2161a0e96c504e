// Package spread shares the packing of a trace's unfinished streams among the ranks of a job, with no MPI library.
//
// Ranks communicate only through the trace's directory. Each names and packs the raw streams of its share.
// Rank 0 then takes on those that nobody has claimed, and waits for the rest for as long as their workers
// are alive. Nothing here can fail a report, since a report also reads raw streams.
package spread

import (
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"holdup/internal/format"
	"holdup/internal/record"
	"holdup/internal/record/launcher"
	"holdup/internal/symbol"
)

type worker struct {
	launcher.Rank
	resolver *symbol.Resolver
}

// Pack does this rank's part for the trace in dir. In rank 0 it returns once all parts are done or given up.
func Pack(dir string, rank launcher.Rank) {
	w := worker{rank, symbol.NewResolver()}
	own := slices.DeleteFunc(w.share(dir), isFinished)
	inParallel(own, w.attempt)
	if rank.Number == 0 {
		w.finishOthers(dir, own)
	}
}

// share lists no shared directory of a job's trace, so that the ranks' listings do not grow with the job.
func (w worker) share(dir string) (own []string) {
	stride := w.Size
	if stride == 0 {
		stride = w.Number + 1 // Some launchers do not tell. Shares then overlap, and claims sort that out.
	}
	if manifest, err := format.ReadManifest(dir); err == nil && launcher.IsJob(manifest.Job) && manifest.Size > 0 {
		for rank := w.Number; rank < min(manifest.Size, format.MaxRanks); rank += stride {
			streams, _ := format.RankStreams(dir, manifest.Job, rank) // it may have been untraced
			own = append(own, streams...)
		}
		return own
	}
	streams, _ := format.Streams(dir) // the report says what is wrong
	for i := w.Number; i < len(streams); i += stride {
		own = append(own, streams[i])
	}
	return own
}

func inParallel(streams []string, do func(stream string)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, stream := range streams {
		group.Go(func() error {
			do(stream)
			return nil
		})
	}
	_ = group.Wait()
}

// attempt packs a stream, unless another has claimed it or the directory cannot be written.
func (w worker) attempt(stream string) {
	release, claimed := w.claim(stream)
	if !claimed {
		return
	}
	defer release()
	_, _ = record.FinishStream(stream, w.resolver) // one that stays raw is still read
}

func isFinished(stream string) bool { return filepath.Ext(stream) != format.RawSuffix }

// finishOthers packs the streams that no rank has claimed, and waits for those that are claimed.
func (w worker) finishOthers(dir string, own []string) {
	streams, _ := format.Streams(dir)
	tried := map[string]bool{}
	for _, stream := range own {
		tried[stream] = true
	}
	streams = slices.DeleteFunc(streams, isFinished)
	slices.Reverse(streams) // the others work from the front
	inParallel(streams, func(stream string) {
		if !tried[stream] {
			w.attempt(stream)
		}
	})
	watched := map[string]*pulse{}
	for ; len(streams) > 0; time.Sleep(beat / 10) {
		streams = slices.DeleteFunc(streams, func(stream string) bool {
			if watched[stream] == nil {
				watched[stream] = &pulse{}
			}
			return !w.isClaimed(stream, watched[stream])
		})
	}
}
