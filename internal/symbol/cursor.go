package symbol

import (
	"bytes"
	"encoding/binary"
)

// A cursor decodes binary data. Once a read passes the end it has failed, and all reads give zero.
type cursor struct {
	data   []byte
	order  binary.ByteOrder
	offset uint64
	failed bool
}

func (c *cursor) remaining() uint64 {
	if c.failed || c.offset > uint64(len(c.data)) {
		return 0
	}
	return uint64(len(c.data)) - c.offset
}

func (c *cursor) more() bool { return c.remaining() > 0 }

func (c *cursor) rest() []byte { return c.data[uint64(len(c.data))-c.remaining():] }

func (c *cursor) take(size uint64) []byte {
	if size > c.remaining() {
		c.failed = true
		return nil
	}
	taken := c.rest()[:size]
	c.offset += size
	return taken
}

func (c *cursor) align(alignment uint64) {
	c.take((alignment - c.offset%alignment) % alignment)
}

// fixed reads an unsigned integer of 1, 2, 3, 4 or 8 bytes.
func (c *cursor) fixed(size uint64) uint64 {
	switch b := c.take(size); len(b) {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(c.order.Uint16(b))
	case 3:
		if c.order == binary.BigEndian {
			return uint64(b[0])<<16 | uint64(b[1])<<8 | uint64(b[2])
		}
		return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16
	case 4:
		return uint64(c.order.Uint32(b))
	case 8:
		return c.order.Uint64(b)
	}
	c.failed = true
	return 0
}

// leb128 reads an unsigned LEB128 number. It also serves to skip a signed one.
func (c *cursor) leb128() (value uint64) {
	for shift := 0; !c.failed && c.offset < uint64(len(c.data)); shift += 7 {
		next := c.data[c.offset]
		c.offset++
		if value |= uint64(next&0x7f) << shift; next < 0x80 {
			return value
		}
	}
	c.failed = true
	return 0
}

func (c *cursor) signedLEB128() int64 {
	start := c.offset
	value := c.leb128()
	unused := 64 - min(7*(c.offset-start), 64)
	return int64(value<<unused) >> unused
}

// cBytes reads a text that ends with a NUL.
func (c *cursor) cBytes() []byte {
	text, _, _ := bytes.Cut(c.rest(), []byte{0})
	if c.take(uint64(len(text)) + 1); c.failed {
		return nil
	}
	return text
}

func (c *cursor) cString() string { return string(c.cBytes()) }

// initialLength reads the length that opens a DWARF record, and the size of the offsets within it.
func (c *cursor) initialLength() (length, offsetSize uint64) {
	if length = c.fixed(4); length == 0xffffffff {
		return c.fixed(8), 8
	}
	return length, 4
}
