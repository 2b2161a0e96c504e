package format

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"holdup/internal/format/spec"
)

// ErrNoHeader means that a file is no stream, or that its writer died while making it.
var ErrNoHeader = errors.New("it has no valid header")

// Piece is a chunk of a raw stream, and where it lies.
type Piece struct {
	Offset int64
	ChunkRecord
	// frozen is its content at the time of opening, if the probe may still be writing to it.
	frozen []byte
}

// rawState is what only a raw stream has.
type rawState struct {
	kept kept
	// live says that the file may change while it is read.
	live bool
	// listed holds the pieces of each role that must not be looked for again.
	listed map[uint32][]Piece
	hold   *os.File
}

func (s *Stream) openRaw() error {
	if err := s.readRawHeader(); err != nil {
		return err
	}
	s.chunks = s.rawChunks
	s.raw.hold = HoldStreams(s.dir())
	s.readKept()
	if s.raw.live = s.header.AliveNanos != 0 || IsWritten(s.file.Name()); s.raw.live {
		return s.freeze()
	}
	if uint64(s.size) < s.header.Size {
		s.damaged("the file is cut short")
	}
	return nil
}

func (s *Stream) readRawHeader() error {
	err := binary.Read(io.NewSectionReader(s.file, 0, spec.HeaderSize), binary.LittleEndian, &s.header)
	if err != nil || string(s.header.Magic[:]) != spec.RawMagic {
		return ErrNoHeader
	}
	if s.header.Version > spec.Version {
		return &NewerError{s.file.Name(), int(s.header.Version)}
	}
	if info, err := s.file.Stat(); err == nil {
		s.size = info.Size()
	}
	if s.header.Size >= spec.HeaderSize {
		s.size = int64(min(uint64(s.size), s.header.Size)) // the rest is a hole
	}
	return nil
}

// rawChunks puts what was kept of dropped chunks before the others, and numbers them as if none were missing.
func (s *Stream) rawChunks(role uint32, visit func(chunk)) {
	for _, c := range s.raw.kept.chunks {
		if c.Role == role {
			visit(c)
		}
	}
	var buffer []byte
	for _, piece := range s.Pieces(role) {
		if s.cancelled() != nil {
			return
		}
		visit(s.raw.kept.renumber(s.read(piece, &buffer)))
	}
}

func (s *Stream) read(piece Piece, buffer *[]byte) chunk {
	if piece.frozen != nil {
		return chunk{piece.ChunkRecord, piece.frozen}
	}
	*buffer = slices.Grow((*buffer)[:0], int(piece.Size))[:int(piece.Size)-chunkRecordSize]
	size, err := s.file.ReadAt(*buffer, piece.Offset+int64(chunkRecordSize))
	if err != nil {
		s.damaged("the file is cut short")
	}
	return chunk{piece.ChunkRecord, (*buffer)[:size]}
}

// Pieces lists a raw stream's chunks of one role, each thread's in the order written.
func (s *Stream) Pieces(role uint32) []Piece {
	if s.raw.listed[role] == nil {
		found := s.scanRaw()
		for role, pieces := range s.raw.listed {
			found[role] = pieces
		}
		s.raw.listed = found
	}
	return s.raw.listed[role]
}

// HalfDropped lists the pieces that an interrupted Drop has replaced and not freed. The next Drop must have them too.
func (s *Stream) HalfDropped() []Piece {
	if len(s.raw.kept.absorbed) == 0 {
		return nil
	}
	return s.scanRaw()[spec.RoleFree]
}

// scanRaw finds the chunks, by role. Zeros between them are space that the probe reserved and did not use.
func (s *Stream) scanRaw() map[uint32][]Piece {
	found := map[uint32][]Piece{spec.RoleEvents: {}, spec.RoleDefinitions: {}, spec.RoleStatus: {}}
	page := make([]byte, 4096)
	var ahead []byte
	for offset := int64(spec.HeaderSize); offset < s.size; {
		if len(ahead) < chunkRecordSize {
			size, _ := s.file.ReadAt(page, offset)
			if ahead = page[:size]; size < chunkRecordSize {
				s.damaged("the file is cut short")
				break
			}
		}
		step := spec.ChunkAlign
		if record, ok := parseChunkRecord(ahead); ok && record.Size%spec.ChunkAlign == 0 {
			step = int(record.Size)
			if piece := (Piece{Offset: offset, ChunkRecord: record}); s.raw.kept.absorbed[offset] {
				found[spec.RoleFree] = append(found[spec.RoleFree], piece)
			} else if record.Role != spec.RoleFree && found[record.Role] != nil {
				found[record.Role] = append(found[record.Role], piece)
			}
		} else if binary.LittleEndian.Uint32(ahead) != 0 && !s.raw.live {
			s.damaged("a chunk is damaged")
		}
		offset += int64(step)
		ahead = ahead[min(step, len(ahead)):]
	}
	if s.raw.kept.chunks != nil { // then chunks may have been used again
		slices.SortStableFunc(found[spec.RoleEvents], func(a, b Piece) int { return cmp.Compare(a.Sequence, b.Sequence) })
	}
	return found
}

var chunkBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Decode visits the events of a piece as they are stored, and reports whether all are sound.
func (s *Stream) Decode(piece Piece, visit func(*Event)) bool {
	buffer := chunkBuffers.Get().(*[]byte)
	defer chunkBuffers.Put(buffer)
	_, err := s.header.signatures().decode(s.read(piece, buffer), visit)
	return err == nil
}

// Calls visits what the statuses say: the calls that threads are in, and the locks that they hold.
func (s *Stream) Calls(visit func(*Event)) {
	s.chunks(spec.RoleStatus, func(c chunk) {
		var status StatusRecord
		if _, err := binary.Decode(c.body, binary.LittleEndian, &status); err == nil {
			status.events(0, func(_ uint32, event *Event) { visit(event) })
		}
	})
}
