package sizelimit

import (
	"cmp"
	"context"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// stream is what choosing a cut needs to know of a raw stream.
type stream struct {
	path   string
	pid    uint64
	ended  bool
	clock  format.Calibration
	chunks []sealedChunk
	// latest is the time of the last event, and size what the stream has taken of the room.
	latest, size int64
}

// sealedChunk is a chunk that may be dropped. It is older than a cut if its end, the time of its last event, is.
type sealedChunk struct {
	offset, end, size int64
}

// survey reads the definitions and the chunks' records. Of the events, it decodes only each thread's last chunk.
func survey(ctx context.Context, paths []string) (streams []*stream, err error) {
	for _, path := range paths {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		s := &stream{path: path, ended: !format.IsWritten(path)}
		if file, err := format.OpenStream(path); err == nil { // or it is only just being made
			s.read(file)
			file.Close()
			streams = append(streams, s)
		}
	}
	return streams, nil
}

func (s *stream) read(file *format.Stream) {
	clock := &s.clock
	var started uint64
	file.Definitions(func(event *format.Event) {
		switch event.Kind {
		case format.KindClock:
			clock.Add(event)
		case format.KindProcess:
			s.pid, started = event.Process().PID, event.Ticks
		}
	})
	clock.Prepare()
	s.latest, s.size = clock.Nanos(started), spec.HeaderSize+s.keptSize()
	next := map[uint32]uint64{} // by thread, where its following chunk begins
	for _, piece := range slices.Backward(file.Pieces(spec.RoleEvents)) {
		end, followed := next[piece.Thread]
		if !followed && (piece.Sealed != 0 || s.ended) {
			file.Decode(piece, func(event *format.Event) { end = event.Ticks })
		}
		next[piece.Thread] = piece.Ticks
		s.latest, s.size = max(s.latest, clock.Nanos(max(end, piece.Ticks))), s.size+int64(piece.Size)
		if piece.Sealed != 0 {
			s.chunks = append(s.chunks, sealedChunk{piece.Offset, clock.Nanos(max(end, piece.Ticks)), int64(piece.Size)})
		}
	}
	for _, piece := range slices.Concat(file.Pieces(spec.RoleDefinitions), file.Pieces(spec.RoleStatus)) {
		s.size += int64(piece.Size)
	}
}

// keptSize counts the file twice, as it is there twice while it is replaced.
func (s *stream) keptSize() int64 { return 2 * fileSize(format.KeptPath(s.path)) }

// chooseCut returns the time after which the streams have about kept bytes, or 0 if nothing can be dropped. It
// assumes that definitions shrink in proportion to the events.
func chooseCut(streams []*stream, kept int64) int64 {
	var all []sealedChunk
	var total, droppable int64
	for _, s := range streams {
		total += s.size
		rest := s.size
		for _, chunk := range s.chunks {
			all, rest = append(all, chunk), rest-chunk.size
		}
		if s.ended {
			all = append(all, sealedChunk{end: s.latest, size: rest})
		}
	}
	for _, chunk := range all {
		droppable += chunk.size
	}
	kept = int64(float64(kept) * float64(droppable) / float64(max(total, 1)))
	slices.SortFunc(all, func(a, b sealedChunk) int { return cmp.Compare(b.end, a.end) })
	for i, chunk := range all {
		if kept -= chunk.size; kept < 0 || i == len(all)-1 {
			return chunk.end + 1
		}
	}
	return 0
}
