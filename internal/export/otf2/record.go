package otf2

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// undefined stands for no reference, or no number, of any width.
const undefined = math.MaxUint64

// fields is a record's body, or a run of records.
type fields []byte

// number appends a count of bytes, and then that many low bytes.
func (f fields) number(value uint64) fields {
	if value == undefined {
		return append(f, 0xff)
	}
	size := (bits.Len64(value) + 7) / 8
	return binary.LittleEndian.AppendUint64(append(f, byte(size)), value)[:len(f)+1+size]
}

func (f fields) numbers(values ...uint64) fields {
	for _, value := range values {
		f = f.number(value)
	}
	return f
}

// signed appends a number that may be negative. That takes all eight bytes, since the short form of -1 means undefined.
func (f fields) signed(value int64) fields {
	if value < 0 {
		return f.bytes(8).word(uint64(value))
	}
	return f.number(uint64(value))
}

func (f fields) bytes(values ...byte) fields { return append(f, values...) }
func (f fields) word(value uint64) fields    { return binary.LittleEndian.AppendUint64(f, value) }
func (f fields) text(value string) fields    { return append(append(f, value...), 0) }

// record appends a type, a length and a body.
func (f fields) record(code byte, body fields) fields {
	if len(body) < 0xff {
		return append(append(f, code, byte(len(body))), body...)
	}
	return append(f.bytes(code, 0xff).word(uint64(len(body))), body...)
}

// Files are cut into chunks of one size, which no record straddles. A zero ends each but the last.
const (
	smallestChunk   = 256 << 10
	chunkHeaderSize = 18
	endOfFile       = "\x02\x01"
)

// chunkHeader appends the numbers of a chunk's first and last events, which count from 1.
func (f fields) chunkHeader(first, last uint64) fields {
	return f.bytes(0x03, 0x42).word(first).word(last)
}

var emptyFile = append(fields{}.chunkHeader(1, 0), endOfFile...)
