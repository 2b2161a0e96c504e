package symbol

import (
	"debug/elf"
	"sort"
	"sync"
)

// An unwindIndex finds the range of the FDE that holds an address.
type unwindIndex interface {
	find(address uint64) (span[struct{}], bool)
}

// An ehTable is the sorted table in .eh_frame_hdr, which spares reading all of .eh_frame.
type ehTable struct {
	image *image
	// entries are pairs of offsets from address: of a function, and of its FDE.
	entries []byte
	address uint64
	// These are by the address of an FDE, and of a CIE.
	ranges, encodings sync.Map
}

func indexUnwindRanges(im *image) unwindIndex {
	const usualEncodings, headerSize = "\x01\x1b\x03\x3b", 12
	if header := im.sectionData(".eh_frame_hdr"); len(header) > headerSize && string(header[:4]) == usualEncodings {
		size := min(8*uint64(im.ByteOrder.Uint32(header[8:])), uint64(len(header)-headerSize))
		return &ehTable{image: im, entries: header[headerSize:][:size], address: im.Section(".eh_frame_hdr").Addr}
	}
	return readUnwindRanges(im)
}

func (t *ehTable) word(i int) uint64 {
	return t.address + uint64(int32(t.image.ByteOrder.Uint32(t.entries[4*i:])))
}

func (t *ehTable) find(address uint64) (found span[struct{}], ok bool) {
	after := sort.Search(len(t.entries)/8, func(i int) bool { return t.word(2*i) > address })
	if after > 0 {
		found = remember(&t.ranges, t.word(2*after-1), t.rangeAt)
	}
	return found, found.start <= address && address < found.end
}

func (t *ehTable) rangeAt(address uint64) (found span[struct{}]) {
	fde := t.record(address)
	here := fde.address + fde.offset
	encoding := remember(&t.encodings, here-fde.fixed(4), func(address uint64) uint64 {
		cie := t.record(address)
		cie.take(4) // its id
		return cie.addressEncoding()
	})
	if start, size := fde.pointer(encoding), fde.pointer(encoding&encodingFormat); !fde.failed {
		found.start, found.end = start, start+size
	}
	return found
}

func remember[K comparable, V any](known *sync.Map, key K, find func(K) V) V {
	value, ok := known.Load(key)
	if !ok {
		value = find(key)
		known.Store(key, value)
	}
	return value.(V)
}

// record reads enough of a CIE or FDE to find its range, and moves past its length.
func (t *ehTable) record(address uint64) ehCursor {
	const enough = 64
	c := ehCursor{cursor{order: t.image.ByteOrder}, address, t.image.pointerSize()}
	for _, segment := range t.image.Progs {
		if skip := address - segment.Vaddr; segment.Type == elf.PT_LOAD && skip < segment.Filesz {
			c.data = readAt(segment, int64(skip), enough)
		}
	}
	c.initialLength()
	return c
}
