package distribute

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"holdup/internal/format"
	"holdup/internal/record/launcher"
	"holdup/internal/record/pack"
	"holdup/internal/stage"
	"holdup/internal/symbol"
)

// packer is a rank that packs streams.
type packer struct {
	launcher.Rank
	resolver *symbol.Resolver
}

// packStreams packs this rank's share of the raw streams in dir. It cannot fail, since a report also reads raw streams.
// In rank 0 it returns once all parts are done or given up.
func packStreams(dir string, rank launcher.Rank) {
	w := packer{rank, symbol.NewResolver()}
	own := slices.DeleteFunc(w.share(dir), isFinished)
	inParallel(own, w.attempt)
	if rank.Number == 0 {
		w.finishOthers(dir, own)
	}
}

// share lists no shared directory of a job's trace, so that the ranks' listings do not grow with the job.
func (w packer) share(dir string) (own []string) {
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
	_ = stage.Each(context.Background(), len(streams), func(i int) error { // nothing fails
		do(streams[i])
		return nil
	})
}

// attempt packs a stream, unless another has claimed it or the directory cannot be written.
func (w packer) attempt(stream string) {
	release, err := claim(w.claimPath(stream))
	if err != nil {
		return
	}
	defer release()
	_, _ = pack.FinishStream(stream, w.resolver) // one that stays raw is still read
}

// claimPath has the job in it, so that a killed report's claims do not delay the next.
func (w packer) claimPath(stream string) string {
	return filepath.Join(filepath.Dir(stream), ".partial-"+w.Job+"-"+format.StreamName(stream))
}

func isRaw(stream string) bool      { return filepath.Ext(stream) == format.RawSuffix }
func isFinished(stream string) bool { return !isRaw(stream) }

// finishOthers packs the streams that no rank has claimed, and waits for those that are claimed.
func (w packer) finishOthers(dir string, own []string) {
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
	for ; len(streams) > 0; time.Sleep(poll) {
		streams = slices.DeleteFunc(streams, func(stream string) bool {
			if watched[stream] == nil {
				watched[stream] = &pulse{}
			}
			return !watched[stream].isClaimed(w.claimPath(stream))
		})
	}
}
