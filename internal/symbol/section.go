package symbol

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
)

// A section is the uncompressed content of an ELF section. Only what is asked for is read, since debug
// information can take gigabytes. The zero value is empty.
type section struct {
	from  io.ReaderAt
	size  uint64
	order binary.ByteOrder
}

func sectionOf(data []byte, order binary.ByteOrder) section {
	return section{bytes.NewReader(data), uint64(len(data)), order}
}

// debugSection returns .debug_NAME, which is empty if it is missing or cannot be read.
func (im *image) debugSection(name string) section {
	header := im.Section(".debug_" + name)
	if header == nil {
		header = im.Section(".zdebug_" + name)
	}
	return im.content(header)
}

func (im *image) content(header *elf.Section) section {
	info, err := im.file.Stat()
	if header == nil || header.Type == elf.SHT_NOBITS || err != nil {
		return section{}
	}
	stored := section{im.file, uint64(info.Size()), im.ByteOrder}.part(header.Offset, header.FileSize)
	if compressed, ok := im.compression(header, stored); ok {
		return compressed.content(info.ModTime())
	}
	return stored
}

// part returns as much of a range as there is.
func (s section) part(offset, size uint64) section {
	if offset >= s.size {
		return section{}
	}
	size = min(size, s.size-offset)
	return section{io.NewSectionReader(s.from, int64(offset), int64(size)), size, s.order}
}

// read returns a cursor over as much of a range as there is.
func (s section) read(offset, size uint64) cursor {
	if offset >= s.size {
		return cursor{order: s.order}
	}
	return cursor{data: readAt(s.from, int64(offset), int(min(size, s.size-offset))), order: s.order}
}

// inMemory returns a copy that outlasts the file.
func (s section) inMemory() section { return sectionOf(s.read(0, s.size).data, s.order) }

// decode reads a record whose length shows only as it is decoded. It calls decoder again, with more bytes, each time
// that it runs out of them. It reports whether the record was whole.
func (s section) decode(offset uint64, decoder func(*cursor)) bool {
	for size := uint64(256); ; size *= 8 {
		c := s.read(offset, size)
		if decoder(&c); !c.failed || uint64(len(c.data)) < size {
			return !c.failed
		}
	}
}

func (s section) stringAt(offset uint64) (text string, ok bool) {
	ok = s.decode(offset, func(c *cursor) { text = c.cString() })
	return text, ok
}

// numberAt reads an entry of a table of addresses or offsets.
func (s section) numberAt(offset, size uint64) (uint64, bool) {
	c := s.read(offset, size)
	number := c.fixed(size)
	return number, !c.failed
}
