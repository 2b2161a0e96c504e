package format

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"sync"
)

// blockPlace is where a block lies that has passed its checksum.
type blockPlace struct {
	offset int64
	blockRecord
}

// findBlocks lists the sound blocks by role. It is the only pass that checks them.
func (s *Stream) findBlocks() map[uint32][]blockPlace {
	const patience = 64 * maxBlock // false marks may lie close together, and each claim a long block
	found := map[uint32][]blockPlace{}
	room := unpackRooms.Get().(*unpacked)
	defer unpackRooms.Put(room)
	var content, inVain int64
	for offset := int64(binary.Size(packedStart{})); offset < s.size; {
		room.block = room.block[:0]
		record, ok := s.checkBlock(offset, &room.block)
		switch {
		case ok && record.Role == roleEnd:
			return found
		case ok:
			if content += int64(record.Size); content > MaxExpansion*(s.size+packedAllowance) {
				s.refuse("it unpacks to over %d times its size", MaxExpansion)
				return nil
			}
			found[record.Role] = append(found[record.Role], blockPlace{offset, record})
			offset += int64(len(room.block))
		case inVain > s.size+patience:
			s.damaged("too many blocks fail their checksums, so the rest is not searched")
			return found
		default:
			inVain += int64(len(room.block))
			if offset = s.findMark(offset + 1); offset < s.size {
				s.damaged("a block fails its checksum")
			}
		}
	}
	s.damaged("the file is cut short")
	return found
}

func (s *Stream) checkBlock(offset int64, block *[]byte) (record blockRecord, ok bool) {
	err := binary.Read(io.NewSectionReader(s.packed, offset, s.size), binary.LittleEndian, &record)
	if err != nil || string(record.Mark[:]) != blockMark || record.Packed > maxBlock {
		return record, false
	}
	return record, s.readBlock(blockPlace{offset, record}, block) && blockChecksum(*block) == record.Checksum
}

func (s *Stream) readBlock(place blockPlace, block *[]byte) bool {
	size := blockRecordSize + int(place.Packed)
	*block = slices.Grow((*block)[:0], size)[:size]
	_, err := s.packed.ReadAt(*block, place.offset)
	return err == nil
}

// findMark returns the offset of the next block mark, or the file's size.
func (s *Stream) findMark(offset int64) int64 {
	window := make([]byte, 4096)
	for {
		size, err := s.packed.ReadAt(window, offset)
		if at := bytes.Index(window[:size], []byte(blockMark)); at >= 0 {
			return offset + int64(at)
		}
		if err != nil {
			return s.size
		}
		offset += int64(size - len(blockMark))
	}
}

// unpacked is a block's content, with the room to read it in.
type unpacked struct {
	block, content []byte
	ok             bool
}

// unpackRooms are reused, as a job has thousands of streams.
var unpackRooms = sync.Pool{New: func() any { return new(unpacked) }}

func (s *Stream) unpack(place blockPlace, into *unpacked) {
	if into.ok = s.readBlock(place, &into.block); into.ok {
		var err error
		into.content, err = unpacker().DecodeAll(into.block[blockRecordSize:], into.content[:0])
		into.ok = err == nil && len(into.content) == int(place.Size)
	}
}

// visitBlocks visits the contents in order. If there are several, another core unpacks the next ones meanwhile.
func (s *Stream) visitBlocks(places []blockPlace, visit func(content []byte)) {
	const ahead = 4
	free, full := make(chan *unpacked, ahead), make(chan *unpacked, ahead)
	defer close(free)
	for range min(ahead, len(places)) {
		free <- unpackRooms.Get().(*unpacked)
	}
	unpackAll := func() {
		for _, place := range places {
			if room, wanted := <-free; wanted {
				s.unpack(place, room)
				full <- room
			}
		}
	}
	if len(places) > 1 {
		go unpackAll()
	} else {
		unpackAll()
	}
	for i := range places {
		if s.cancelled() != nil {
			return
		}
		next := <-full
		if next.ok {
			visit(next.content)
		} else {
			s.damaged("a block cannot be unpacked")
		}
		if i+ahead < len(places) {
			free <- next
		} else {
			unpackRooms.Put(next)
		}
	}
}
