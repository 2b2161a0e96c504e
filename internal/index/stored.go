package index

import (
	"math"
	"sync"

	"holdup/internal/codec"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// seriesCodec has what is worth keeping from one series to the next.
type seriesCodec struct {
	spans     batches[model.Span, model.Span]
	samples   batches[model.Sample, model.Sample]
	releases  batches[model.Release, model.Release]
	parallels batches[model.Parallel, model.Parallel]
	notes     batches[model.Note, model.Note]
	transfers batches[model.Transfer, storedTransfer]
}

var seriesCodecs = sync.Pool{New: func() any { return new(seriesCodec) }}

func asItIs[T any](record *T) T { return *record }

func (r *reduction) encode(w *pieceWriter, digest *model.StoredDigest) {
	c := seriesCodecs.Get().(*seriesCodec)
	defer seriesCodecs.Put(c)
	w.write(codec.Append(nil, digest))
	for _, t := range r.timelines {
		var end model.Nanos
		c.spans.write(w, &t.Spans, func(span *model.Span) model.Span {
			stored := *span
			stored.Begin, stored.End, end = span.Begin-end, span.End-span.Begin, span.End
			return stored
		})
		c.samples.write(w, &t.Samples, asItIs)
		c.releases.write(w, &t.Releases, asItIs)
		c.parallels.write(w, &t.Parallels, func(run *model.Parallel) model.Parallel {
			stored := *run
			stored.Begin = run.End - run.Begin
			return stored
		})
		c.notes.write(w, &t.Notes, asItIs)
	}
	c.transfers.write(w, r.transfers, newCalls(r).fold)
}

func decodeReduction(in *pieceReader, store *Store) (*reduction, error) {
	var stored model.StoredDigest
	if piece := in.read(math.MaxInt32); in.err != nil || codec.Decode(piece, &stored, in.room/4) != nil {
		return nil, codec.ErrDamaged
	}
	r := &reduction{digest: stored.Restore(), transfers: newTransfers(store)}
	if r.digest == nil {
		return nil, codec.ErrDamaged
	}
	c := seriesCodecs.Get().(*seriesCodec)
	defer seriesCodecs.Put(c)
	for _, thread := range r.digest.Threads {
		r.timelines = append(r.timelines, newTimeline(store))
		c.readTimeline(in, thread, r.timelines[len(r.timelines)-1])
	}
	calls := newCalls(r)
	c.transfers.read(in, r.transfers, inOrder(r.transfers, calls.unfold))
	for _, timeline := range r.timelines {
		timeline.Forget()
	}
	return r, in.finish()
}

func (c *seriesCodec) readTimeline(in *pieceReader, thread *model.ThreadDigest, t *Timeline) {
	var end model.Nanos
	c.spans.read(in, &t.Spans, func(stored, span *model.Span) bool {
		*span = *stored
		span.Begin = end + stored.Begin
		span.End = span.Begin + stored.End
		end = span.End
		return stored.Begin >= 0 && thread.AdmitsSpan(span)
	})
	c.samples.read(in, &t.Samples, inOrder(&t.Samples, func(stored, sample *model.Sample) bool {
		*sample = *stored
		return thread.AdmitsSample(sample)
	}))
	c.releases.read(in, &t.Releases, inOrder(&t.Releases, func(stored, release *model.Release) bool {
		*release = *stored
		return thread.AdmitsTime(release.Time) && release.Act <= model.Join
	}))
	c.parallels.read(in, &t.Parallels, inOrder(&t.Parallels, func(stored, run *model.Parallel) bool {
		*run = *stored
		run.Begin = stored.End - stored.Begin
		return thread.Admits(run.Interval) && run.Threads >= 0
	}))
	c.notes.read(in, &t.Notes, inOrder(&t.Notes, func(stored, note *model.Note) bool {
		*note = *stored
		return thread.AdmitsTime(note.Time) && int(note.Kind) < len(spec.Events)
	}))
}

// inOrder adds to unfold that the series' times must not run backwards.
func inOrder[T, S any](series *Series[T], unfold func(*S, *T) bool) func(*S, *T) bool {
	var last model.Nanos
	return func(stored *S, record *T) bool {
		previous := last
		if !unfold(stored, record) {
			return false
		}
		last = series.timeOf(record)
		return last >= previous
	}
}
