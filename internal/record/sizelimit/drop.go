package sizelimit

import (
	"context"
	"errors"
	"path/filepath"

	"holdup/internal/format"
	"holdup/internal/format/carry"
	"holdup/internal/format/spec"
	"holdup/internal/record/openfiles"
)

// pinClocks gives each running process a clock pair at the cut, and returns the room that this takes. Without
// one, its next pair would shift the times near the cut, and a call could be in both the totals and the events,
// or in neither.
func pinClocks(ctx context.Context, streams []*stream, cut int64, keeper *openfiles.StreamKeeper) (taken int64, err error) {
	for _, s := range streams {
		if pair, needed := s.clock.Pin(cut); needed && !s.ended {
			before := s.keptSize()
			if err := format.AddDefinition(ctx, s.path, pair); err != nil {
				return taken, err
			}
			taken += s.keptSize() - before
			if err := keeper.Keep(format.KeptPath(s.path)); err != nil {
				return taken, err
			}
		}
	}
	return taken, nil
}

// dropBefore removes from the streams what is older than the cut, and returns how much room that has made.
func dropBefore(ctx context.Context, streams []*stream, cut int64, keeper *openfiles.StreamKeeper) (freed int64, err error) {
	// One stream stays in any case, since the cut is placed by its clock.
	isOver := func(s *stream) bool { return s.ended && s.latest < cut && s != streams[len(streams)-1] }
	remaining := map[uint64]bool{} // by pid
	for _, s := range streams {
		remaining[s.pid] = remaining[s.pid] || !isOver(s)
	}
	for _, s := range streams {
		if ctx.Err() != nil {
			return freed, ctx.Err()
		}
		var made int64
		var failure error
		if isOver(s) {
			made, failure = s.remove(ctx, keeper)
		} else {
			made, failure = s.drop(ctx, cut, remaining, keeper)
		}
		freed += made
		err = errors.Join(err, failure)
	}
	return freed, err
}

func (s *stream) remove(ctx context.Context, keeper *openfiles.StreamKeeper) (int64, error) {
	err := format.Unread(ctx, filepath.Dir(s.path), func() error { return keeper.Remove(s.path) })
	if err != nil {
		return 0, err
	}
	_ = keeper.Remove(format.KeptPath(s.path)) // most have none
	return s.size, nil
}

// drop replaces the stream's old chunks by what still matters of them. remaining has the pids that keep a stream.
func (s *stream) drop(ctx context.Context, cut int64, remaining map[uint64]bool, keeper *openfiles.StreamKeeper) (freed int64, err error) {
	opened := format.MonotonicNanos()
	file, err := format.OpenStream(s.path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	definitions := readDefinitions(file, cut, opened)
	leftOver := file.HalfDropped()
	if !definitions.needCutting() && len(leftOver) == 0 {
		return 0, nil
	}
	old := map[int64]bool{} // by offset
	for _, chunk := range s.chunks {
		old[chunk.offset] = chunk.end < cut
	}
	remains, err := findRemains(ctx, file, definitions, old, remaining)
	if err != nil {
		return 0, err
	}
	remains.Dropped = append(remains.Dropped, leftOver...)
	remains.Written = keeper.Keep
	freed = s.keptSize()
	if err := file.Drop(ctx, remains); err != nil {
		return 0, err
	}
	for _, piece := range remains.Dropped {
		freed += int64(piece.Size)
	}
	return freed - s.keptSize(), nil
}

// findRemains reads the old chunks, for the states that are open at their end. It reads the others only if
// definitions can be dropped too, for the ids that they use.
func findRemains(ctx context.Context, file *format.Stream, d *definitions, old map[int64]bool, remaining map[uint64]bool) (format.Remains, error) {
	process := carry.NewProcess(d.tables)
	file.Kept(func(thread uint32, event *format.Event) {
		if thread != 0 {
			process.Follow(thread)(event)
		}
	})
	remains := format.Remains{Dropped: d.pieces}
	collects := d.horizon != 0
	for _, piece := range file.Pieces(spec.RoleEvents) {
		if ctx.Err() != nil {
			return remains, ctx.Err()
		}
		if !old[piece.Offset] {
			process.Continue(piece.Thread)
			if collects {
				file.Decode(piece, d.used.Use)
			}
			continue
		}
		remains.Dropped = append(remains.Dropped, piece)
		follow := process.Follow(piece.Thread)
		if collects {
			file.Decode(piece, func(event *format.Event) {
				follow(event)
				d.useIfRecent(event)
			})
		} else {
			file.Decode(piece, follow)
		}
	}
	var gone map[uint32]bool
	remains.Threads, gone = process.Remains(remaining)
	for _, events := range remains.Threads {
		for _, event := range events {
			d.used.Use(event)
		}
	}
	file.Calls(d.used.Use)
	remains.Definitions = d.remains(gone)
	if len(file.Damage) > 0 {
		return remains, errors.New(file.Damage[0])
	}
	return remains, nil
}
