package format

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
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
	// smallStream is the size up to which a packed stream is read with one system call, and not two or three a block.
	smallStream = 64 << 10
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
	s.packed = s.file
	if s.size <= smallStream {
		content := make([]byte, s.size)
		size, _ := s.file.ReadAt(content, 0) // what cannot be read shows as damage
		s.packed = bytes.NewReader(content[:size])
	}
	var start packedStart
	err := binary.Read(io.NewSectionReader(s.packed, 0, s.size), binary.LittleEndian, &start)
	if err != nil || string(start.Magic[:]) != spec.PackedMagic {
		return ErrNoHeader
	}
	if start.Version > spec.Version {
		return &NewerError{s.file.Name(), int(start.Version)}
	}
	s.readPackedHeader()
	blocks := sync.OnceValue(s.findBlocks)
	s.chunks = func(role uint32, visit func(chunk)) { s.packedChunks(blocks()[role], visit) }
	return nil
}

// readPackedHeader reads the first block, whose damage findBlocks reports.
func (s *Stream) readPackedHeader() {
	place := blockPlace{offset: int64(binary.Size(packedStart{}))}
	first := unpackRooms.Get().(*unpacked)
	defer unpackRooms.Put(first)
	if place.blockRecord, first.ok = s.checkBlock(place.offset, &first.block); !first.ok || place.Role != roleHeader {
		return
	}
	s.unpack(place, first)
	if _, err := binary.Decode(first.content, binary.LittleEndian, &s.header); err != nil || !first.ok {
		s.damaged("the header is damaged")
	}
}

func (s *Stream) packedChunks(blocks []blockPlace, visit func(chunk)) {
	room := (s.size + packedAllowance) / leastBytesPerChunk
	s.visitBlocks(blocks, func(content []byte) {
		for ; len(content) > 0; room-- {
			if room == 0 {
				s.refuse("it has more threads or chunks than one for every %d of its bytes", leastBytesPerChunk)
				return
			}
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
