package codec

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"
)

// A packed block takes records as rows of 32-bit words. Each column has its width in bits, its least value, and then
// what each record adds to that. That is quick to unpack, as blocks are read again and again.

const columnHead = 5

// PackedSlack is how much capacity Unpack needs beyond its data, to load whole words.
const PackedSlack = 8

func wordsOf[T any](records []T) (words []uint32, stride int) {
	stride = int(unsafe.Sizeof(records[0])) / 4
	if unsafe.Alignof(records[0]) < 4 {
		panic("codec: a packed record must consist of whole words")
	}
	return unsafe.Slice((*uint32)(unsafe.Pointer(&records[0])), len(records)*stride), stride
}

// Pack appends one or more records without pointers, but not their count.
func Pack[T any](data []byte, records []T) []byte {
	words, stride := wordsOf(records)
	data = slices.Grow(data, 4*len(words)+columnHead*stride+PackedSlack)
	for column := range stride {
		data = packColumn(data, words[column:], stride)
	}
	return data
}

func packColumn(data []byte, words []uint32, stride int) []byte {
	least, most := int32(words[0]), int32(words[0])
	for i := stride; i < len(words); i += stride {
		least, most = min(least, int32(words[i])), max(most, int32(words[i]))
	}
	width := uint(bits.Len32(uint32(most - least)))
	if data = binary.LittleEndian.AppendUint32(append(data, byte(width)), uint32(least)); width == 0 {
		return data
	}
	var pending uint64
	var count uint
	for i := 0; i < len(words); i += stride {
		pending |= uint64(words[i]-uint32(least)) << (count & 63)
		if count += width; count >= 32 {
			data, pending, count = binary.LittleEndian.AppendUint32(data, uint32(pending)), pending>>32, count-32
		}
	}
	return binary.LittleEndian.AppendUint32(data, uint32(pending))[:len(data)+int(count+7)/8]
}

// Unpack fills in as many records as were packed. The data must have PackedSlack.
func Unpack[T any](data []byte, records []T) error {
	words, stride := wordsOf(records)
	if cap(data)-len(data) < PackedSlack {
		panic("codec: the packed data has no slack")
	}
	for column := range stride {
		if len(data) < columnHead || data[0] > 32 || len(data) < columnHead+(int(data[0])*len(records)+7)/8 {
			return ErrDamaged
		}
		data = data[unpackColumn(data[:cap(data)], words[column:], stride):]
	}
	return nil
}

// unpackColumn returns the column's size. Its caller has checked the bounds, which would double its time.
func unpackColumn(data []byte, words []uint32, stride int) int {
	width, least := uint(data[0]), binary.LittleEndian.Uint32(data[1:])
	if width == 0 {
		for i := uint(0); i < uint(len(words)); i += uint(stride) {
			words[i] = least
		}
		return columnHead
	}
	var at uint
	first, mask := unsafe.Pointer(&data[columnHead]), uint32(1<<width-1)
	for i := uint(0); i < uint(len(words)); i += uint(stride) {
		words[i] = least + uint32(binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(first, at/8))[:])>>(at%8))&mask
		at += width
	}
	return columnHead + int(at+7)/8
}
