package excerpt

import (
	"context"
	"io"
	"math"
	"path/filepath"
	"slices"
	"time"

	"holdup/internal/format"
	"holdup/internal/format/carry"
	"holdup/internal/interrupt"
	"holdup/internal/symbol"
)

// Ranks are those of one recorder's streams that are of MPI ranks.
type Ranks struct {
	Streams []string
	// Origin is when the first of them returned from MPI_Init.
	Origin int64
	// Partial says that their job has further ranks.
	Partial bool
}

// FindRanks reads the definitions of one recorder's streams.
func FindRanks(streams []string) (ranks Ranks) {
	var size uint64
	seen := map[uint64]bool{}
	for _, path := range streams {
		stream, err := format.OpenStream(path)
		if err != nil {
			continue // It is only just being made, or a report says that it is damaged.
		}
		var clock format.Calibration
		var rank *format.Event
		stream.Definitions(func(event *format.Event) {
			switch event.Kind {
			case format.KindClock:
				clock.Add(event)
			case format.KindRank:
				rank = event.Clone()
			}
		})
		stream.Close()
		if rank == nil {
			continue
		}
		clock.Prepare()
		if started := clock.Nanos(rank.Ticks); len(ranks.Streams) == 0 || started < ranks.Origin {
			ranks.Origin = started
		}
		ranks.Streams = append(ranks.Streams, path)
		size = max(size, rank.Rank().Size)
		seen[rank.Rank().Rank] = true
	}
	ranks.Partial = uint64(len(seen)) < size
	return ranks
}

// Request says which excerpts to take.
type Request struct {
	format.Excerpts
	// Streams must still have their events from the first start on.
	Streams []string
	// Starts are in order.
	Starts []time.Duration
	// Dir takes the files.
	Dir      string
	Resolver *symbol.Resolver
}

// Take writes the excerpts, in one pass over each stream. It leaves out one that would not fit even without events.
func Take(ctx context.Context, request Request) error {
	if len(request.Starts) == 0 {
		return nil
	}
	for _, path := range request.Streams {
		if err := request.takeFrom(ctx, path); err != nil {
			return err
		}
	}
	return nil
}

func (r Request) takeFrom(ctx context.Context, path string) error {
	limit := r.Bytes / len(r.Streams)
	s, err := interrupt.Run(ctx, func() (*source, error) { return r.read(ctx, path, limit) })
	if err != nil {
		return err
	}
	for i, w := range s.windows {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		packed, err := w.packWithin(limit, s.definitions)
		if err == nil && packed != nil {
			err = format.WriteWhole(filepath.Join(r.Dir, format.ExcerptName(path, r.Starts[i])), func(out io.Writer) error {
				_, err := out.Write(packed)
				return err
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// source is a stream that is being read for its excerpts.
type source struct {
	definitions []*format.Event
	tables      *carry.Tables
	clock       format.Calibration
	windows     []*window
	threads     map[uint32]*thread
	// latest is the last time at which the process is known to have run.
	latest int64
}

// thread is how far one of a source's threads has been read.
type thread struct {
	id    uint32
	state *carry.Thread
	// entered counts the windows whose starts it has passed, and open has those whose ends it has not.
	entered int
	open    []*window
}

func (r Request) read(ctx context.Context, path string, limit int) (*source, error) {
	stream, err := format.OpenStream(path)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	s := &source{tables: carry.NewTables(), threads: map[uint32]*thread{}}
	s.readDefinitions(stream, r.Resolver)
	for _, start := range r.Starts {
		s.windows = append(s.windows, newWindow(r.Origin+int64(start), limit, &s.clock))
	}
	var current *thread
	stream.StopWith(ctx)
	stream.Events(func(id uint32, event *format.Event) {
		if current == nil || current.id != id {
			current = s.thread(id)
		}
		s.add(current, event)
	})
	for _, t := range s.threads {
		s.advance(t, math.MaxInt64)
	}
	for _, w := range s.windows {
		w.end = min(w.end, s.latest+1)
	}
	return s, stream.Err()
}

func (s *source) readDefinitions(stream *format.Stream, resolver *symbol.Resolver) {
	named := false
	stream.Definitions(func(event *format.Event) {
		s.tables.Add(event)
		s.definitions = append(s.definitions, event.Clone())
		switch event.Kind {
		case format.KindClock:
			s.clock.Add(event)
		case format.KindAlive:
			s.latest = int64(min(event.Alive().Nanos, math.MaxInt64/2))
		case format.KindNamed:
			named = true
		}
	})
	s.clock.Prepare()
	if !named {
		s.definitions = append(s.definitions, symbol.NamesIfOwn(stream, resolver)...)
	}
}

func (s *source) thread(id uint32) *thread {
	if s.threads[id] == nil {
		s.threads[id] = &thread{id: id, state: carry.NewThread(s.tables)}
	}
	return s.threads[id]
}

func (s *source) add(t *thread, event *format.Event) {
	now := s.clock.Nanos(event.Ticks)
	s.latest = max(s.latest, now)
	s.advance(t, now)
	t.state.Add(event)
	if len(t.open) == 0 {
		return
	}
	t.open = slices.DeleteFunc(t.open, func(w *window) bool { return now >= w.end })
	for _, w := range t.open {
		w.add(t.id, event)
	}
}

// advance gives the thread's open states to each window that starts by a time.
func (s *source) advance(t *thread, now int64) {
	for ; t.entered < len(s.windows) && s.windows[t.entered].start <= now; t.entered++ {
		if t.state.Finished() && t.id != carry.MainThread {
			continue
		}
		w := s.windows[t.entered]
		for _, event := range t.state.Events() {
			// The thread or process that these started may not be in the excerpt.
			if event.Kind != format.KindCreate && event.Kind != format.KindFork && event.Kind != format.KindExec {
				w.events.Add(t.id, event)
			}
		}
		t.open = append(t.open, w)
	}
}
