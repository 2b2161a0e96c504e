package format

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"holdup/internal/format/spec"
)

// ErrNoHeader means that a file is no stream, or that its writer died while making it.
var ErrNoHeader = errors.New("it has no valid header")

func (s *Stream) openRaw() error {
	err := binary.Read(io.NewSectionReader(s.file, 0, s.size), binary.LittleEndian, &s.header)
	if err != nil || string(s.header.Magic[:]) != spec.RawMagic {
		return ErrNoHeader
	}
	if s.header.Version > spec.Version {
		return &NewerError{s.file.Name(), int(s.header.Version)}
	}
	if uint64(s.size) < s.header.Size {
		s.damaged("the file is cut short")
	} else if s.header.Size >= spec.HeaderSize {
		s.size = int64(s.header.Size) // the rest is a hole
	}
	s.chunks = s.rawChunks
	return nil
}

func (s *Stream) rawChunks(role uint32, visit func(chunk)) {
	var body []byte
	s.scanRaw(func(offset int64, record ChunkRecord) {
		if record.Role != role {
			return
		}
		body = slices.Grow(body[:0], int(record.Size))[:int(record.Size)-chunkRecordSize]
		size, err := s.file.ReadAt(body, offset+int64(chunkRecordSize))
		if err != nil {
			s.damaged("the file is cut short")
		}
		visit(chunk{record, body[:size]})
	})
}

// scanRaw finds the chunks. Zeros between them are space that the probe reserved and did not use.
func (s *Stream) scanRaw(visit func(offset int64, record ChunkRecord)) {
	page := make([]byte, 4096)
	var ahead []byte
	for offset := int64(spec.HeaderSize); offset < s.size; {
		if len(ahead) < chunkRecordSize {
			size, _ := s.file.ReadAt(page, offset)
			if ahead = page[:size]; size < chunkRecordSize {
				s.damaged("the file is cut short")
				return
			}
		}
		step := spec.ChunkAlign
		if record, ok := parseChunkRecord(ahead); ok && record.Size%spec.ChunkAlign == 0 {
			visit(offset, record)
			step = int(record.Size)
		} else if binary.LittleEndian.Uint32(ahead) != 0 {
			s.damaged("a chunk is damaged")
		}
		offset += int64(step)
		ahead = ahead[min(step, len(ahead)):]
	}
}

// Extent is a range of a raw stream's file.
type Extent struct {
	Offset, Size int64
	// Sealed says that the probe will write no more to it.
	Sealed bool
}

// Extents lists what a copy of a raw stream must hold besides zeros: each chunk, and last the header.
func (s *Stream) Extents() []Extent {
	var extents []Extent
	s.scanRaw(func(offset int64, record ChunkRecord) {
		extents = append(extents, Extent{offset, int64(record.Size), record.Sealed != 0})
	})
	return append(extents, Extent{Size: spec.HeaderSize})
}
