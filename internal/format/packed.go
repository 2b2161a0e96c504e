package format

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"holdup/internal/format/spec"
)

const (
	blockMark  = "blck"
	roleHeader = 0
	roleEnd    = 255
	// A block is closed once it holds blockTarget bytes, so it never reaches maxBlock.
	blockTarget = 128 << 10
	maxBlock    = 4 * spec.MaxChunk
)

type packedStart struct {
	Magic   [8]byte
	Version uint32
}

type blockRecord struct {
	Mark               [4]byte
	Checksum           uint32
	Role, Packed, Size uint32
}

var (
	blockRecordSize = binary.Size(blockRecord{})
	castagnoli      = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })
	unpacker        = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxBlock), zstd.WithDecoderConcurrency(0)) // valid options
		return decoder
	})
)

// blockChecksum covers all of a block that follows the checksum itself.
func blockChecksum(block []byte) uint32 { return crc32.Checksum(block[8:], castagnoli()) }

func (s *Stream) openPacked() error {
	var start packedStart
	err := binary.Read(io.NewSectionReader(s.file, 0, s.size), binary.LittleEndian, &start)
	if err != nil || string(start.Magic[:]) != spec.PackedMagic {
		return ErrNoHeader
	}
	if start.Version > spec.Version {
		return &NewerError{s.file.Name(), int(start.Version)}
	}
	s.blocks(roleHeader, func(content []byte) {
		if _, err := binary.Decode(content, binary.LittleEndian, &s.header); err != nil {
			s.damaged("the header is damaged")
		}
	})
	s.chunks = s.packedChunks
	return nil
}

func (s *Stream) packedChunks(role uint32, visit func(chunk)) {
	s.blocks(role, func(content []byte) {
		for len(content) > 0 {
			record, ok := parseChunkRecord(content)
			if !ok || int(record.Size) > len(content) {
				s.damaged("a chunk is damaged")
				return
			}
			visit(chunk{record, content[chunkRecordSize:record.Size]})
			content = content[record.Size:]
		}
	})
}

// blocks visits the content of each sound block of a role.
func (s *Stream) blocks(role uint32, visit func(content []byte)) {
	var block, content []byte
	for offset := int64(binary.Size(packedStart{})); offset < s.size; {
		record, ok := s.readBlock(offset, &block)
		if ok && record.Role == roleEnd {
			return
		}
		if ok && record.Role == role {
			var err error
			content, err = unpacker().DecodeAll(block[blockRecordSize:], content[:0])
			if ok = err == nil && len(content) == int(record.Size); ok {
				visit(content)
			}
		}
		if ok && role == roleHeader {
			return // it comes first
		}
		if ok {
			offset += int64(len(block))
		} else if offset = s.findMark(offset + 1); offset < s.size {
			s.damaged("a block fails its checksum")
		}
	}
	s.damaged("the file is cut short")
}

func (s *Stream) readBlock(offset int64, block *[]byte) (record blockRecord, ok bool) {
	err := binary.Read(io.NewSectionReader(s.file, offset, s.size), binary.LittleEndian, &record)
	if err != nil || string(record.Mark[:]) != blockMark || record.Packed > maxBlock {
		return record, false
	}
	size := blockRecordSize + int(record.Packed)
	*block = slices.Grow((*block)[:0], size)[:size]
	_, err = s.file.ReadAt(*block, offset)
	return record, err == nil && blockChecksum(*block) == record.Checksum
}

// findMark returns the offset of the next block mark, or the file's size.
func (s *Stream) findMark(offset int64) int64 {
	window := make([]byte, 4096)
	for {
		size, err := s.file.ReadAt(window, offset)
		if at := bytes.Index(window[:size], []byte(blockMark)); at >= 0 {
			return offset + int64(at)
		}
		if err != nil {
			return s.size
		}
		offset += int64(size - len(blockMark))
	}
}
