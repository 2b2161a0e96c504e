package symbol

import (
	"debug/elf"
	"io"
)

// Pointer encodings of the Linux Standard Base (DW_EH_PE_*).
const (
	encodingNative     = 0x00
	encodingLEB128     = 0x01
	encodingSigned     = 0x08
	encodingSize       = 0x07
	encodingFormat     = 0x0f
	encodingPCRelative = 0x10
	encodingBase       = 0x70
)

// An ehCursor reads unwind data that is loaded at address.
type ehCursor struct {
	cursor
	address, pointerSize uint64
}

// readUnwindRanges returns the range of each frame description entry (FDE) in .eh_frame. They mark
// the bounds of functions even in a stripped file.
func readUnwindRanges(im *image) spanIndex[struct{}] {
	var ranges []span[struct{}]
	encodings := map[uint64]uint64{} // by the offset of a common information entry (CIE)
	for c := findEHFrame(im); c.more(); {
		start := c.offset
		length, _ := c.initialLength()
		record := c
		if c.take(length); c.failed || length == 0 {
			break
		}
		record.data = c.data[:c.offset]
		idOffset := record.offset
		if id := record.fixed(4); id == 0 {
			if encoding := record.addressEncoding(); !record.failed {
				encodings[start] = encoding
			}
		} else if encoding, ok := encodings[idOffset-id]; ok {
			first, size := record.pointer(encoding), record.pointer(encoding&encodingFormat)
			if !record.failed {
				ranges = append(ranges, span[struct{}]{start: first, end: first + size})
			}
		}
	}
	return indexSpans(ranges)
}

func findEHFrame(im *image) ehCursor {
	at := func(address uint64, data []byte) ehCursor {
		return ehCursor{cursor{data: data, order: im.ByteOrder}, address, im.pointerSize()}
	}
	if section := im.Section(".eh_frame"); section != nil {
		return at(section.Addr, im.sectionData(section.Name))
	}
	// Without section headers, the header that unwinders use points to it.
	for _, segment := range im.Progs {
		if segment.Type == elf.PT_GNU_EH_FRAME {
			header := at(segment.Vaddr, im.loadedFrom(segment.Vaddr))
			if encodings := header.take(4); encodings != nil {
				address := header.pointer(uint64(encodings[1]))
				return at(address, im.loadedFrom(address))
			}
		}
	}
	return ehCursor{}
}

func (im *image) pointerSize() uint64 {
	if im.Class == elf.ELFCLASS32 {
		return 4
	}
	return 8
}

// loadedFrom returns the bytes from address to the end of its segment.
func (im *image) loadedFrom(address uint64) []byte {
	for _, segment := range im.Progs {
		if skip := address - segment.Vaddr; segment.Type == elf.PT_LOAD && skip < segment.Filesz {
			data, _ := io.ReadAll(io.NewSectionReader(segment, int64(skip), int64(segment.Filesz-skip)))
			return data
		}
	}
	return nil
}

// addressEncoding reads the body of a CIE, and returns how its FDEs store addresses.
func (c *ehCursor) addressEncoding() uint64 {
	version, augmentation := c.fixed(1), c.cString()
	c.leb128() // code alignment
	c.leb128() // data alignment
	if version == 1 {
		c.take(1) // return address register
	} else {
		c.leb128()
	}
	for _, letter := range augmentation {
		switch letter {
		case 'z': // length of the augmentation data
			c.leb128()
		case 'L': // encoding of the exception table
			c.take(1)
		case 'P': // personality routine
			c.pointer(c.fixed(1) & encodingFormat)
		case 'R':
			return c.fixed(1)
		}
	}
	return encodingNative
}

func (c *ehCursor) pointer(encoding uint64) uint64 {
	var base uint64
	switch encoding & encodingBase {
	case encodingNative:
	case encodingPCRelative:
		base = c.address + c.offset
	default:
		c.failed = true
	}
	switch encoding & encodingFormat {
	case encodingNative:
		return base + c.fixed(c.pointerSize)
	case encodingLEB128:
		return base + c.leb128()
	}
	size := uint64(1) << (encoding & encodingSize) / 2
	value := c.fixed(size)
	if spare := 64 - 8*size; encoding&encodingSigned != 0 {
		value = uint64(int64(value<<spare) >> spare)
	}
	return base + value
}
