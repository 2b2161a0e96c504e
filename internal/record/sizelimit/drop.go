package sizelimit

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// pinClocks keeps events on their side of the cut. Past a running process's last clock pair, times shift with the
// next, and a call would be in both the totals and the events, or in neither. It returns the room that this takes.
func pinClocks(ctx context.Context, streams []*stream, cut int64) (taken int64, err error) {
	for _, s := range streams {
		if pair, needed := s.clock.Pin(cut); needed && !s.ended {
			before := s.keptSize()
			if err := format.AddDefinition(ctx, s.path, pair); err != nil {
				return taken, err
			}
			taken += s.keptSize() - before
		}
	}
	return taken, nil
}

// dropBefore takes from the streams what is older than the cut, and returns how much room that has made.
func dropBefore(ctx context.Context, streams []*stream, cut int64) (freed int64, err error) {
	// One stream stays in any case, since the cut is placed by its clock.
	isOver := func(s *stream) bool { return s.ended && s.latest < cut && s != streams[len(streams)-1] }
	present := map[uint64]bool{}
	for _, s := range streams {
		present[s.pid] = present[s.pid] || !isOver(s)
	}
	for _, s := range streams {
		var made int64
		var failure error
		if isOver(s) {
			made, failure = s.remove(ctx)
		} else {
			made, failure = s.drop(ctx, cut, present)
		}
		freed, err = freed+made, errors.Join(err, failure)
	}
	return freed, err
}

func (s *stream) remove(ctx context.Context) (int64, error) {
	err := format.Unread(ctx, filepath.Dir(s.path), func() error { return os.Remove(s.path) })
	if err != nil {
		return 0, err
	}
	_ = os.Remove(format.KeptPath(s.path)) // most have none
	return s.size, nil
}

func (s *stream) drop(ctx context.Context, cut int64, present map[uint64]bool) (freed int64, err error) {
	opened := format.MonotonicNanos()
	file, err := format.OpenStream(s.path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	old := map[int64]bool{}
	for _, chunk := range s.chunks {
		old[chunk.offset] = chunk.end < cut
	}
	definitions := readDefinitions(file, cut, opened)
	if definitions.cut == cut && len(definitions.pieces) == 0 && definitions.horizon == 0 || !definitions.began(cut) {
		return 0, nil
	}
	threads := newThreads(definitions, present)
	file.Kept(threads.add)
	remains := format.Remains{Dropped: definitions.pieces}
	for _, piece := range file.Pieces(spec.RoleEvents) {
		if old[piece.Offset] {
			file.Decode(piece, func(event *format.Event) {
				threads.add(piece.Thread, event)
				definitions.noteRecent(event)
			})
			remains.Dropped = append(remains.Dropped, piece)
		} else if threads.goOn(piece.Thread); definitions.horizon != 0 {
			file.Decode(piece, definitions.use)
		}
	}
	remains.Threads = threads.remains()
	for _, events := range remains.Threads {
		for _, event := range events {
			definitions.use(event)
		}
	}
	file.Calls(definitions.use)
	remains.Definitions = definitions.remains(threads.areGone())
	if len(file.Damage) > 0 {
		return 0, errors.New(file.Damage[0])
	}
	freed = s.keptSize()
	if err := file.Drop(ctx, remains); err != nil {
		return 0, err
	}
	for _, piece := range remains.Dropped {
		freed += int64(piece.Size)
	}
	return freed - s.keptSize(), nil
}

func clone(event *format.Event) *format.Event {
	copied := &format.Event{Kind: event.Kind, Ticks: event.Ticks, Numbers: event.Numbers}
	for i, arg := range spec.Events[event.Kind].Args {
		if arg.Type.Blob() {
			copied.Blobs[i] = slices.Clone(event.Blobs[i])
		}
	}
	return copied
}
