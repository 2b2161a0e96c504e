package store

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"
)

// A program's records mostly repeat, apart from their times. So each record of a block is encoded against a template,
// which is an earlier record of the block that has the same hash:
//
//	distance   how many records back the template is, or 0 for a record of zeros; with the bit `patched` if needed
//	times      each as its difference from the time before, which may be the last of the record before
//	numbers    each as its difference from the template's
//	patch      a mask of the other words that differ from the template's, and the difference of each half of those
//
// All but the first are varints.
const (
	patched   = 0x80
	hashBits  = 6
	mostWords = 16
)

// zeros is the template of a record that has no other.
var zeros [mostWords]uint64

// wordsOf returns records as rows of words.
func wordsOf[T any](records []T) (words []uint64, stride int) {
	size := int(unsafe.Sizeof(records[0]))
	if size%8 != 0 || size > 8*mostWords {
		panic("store: a record must be a whole number of words, and at most 16")
	}
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(records))), len(records)*size/8), size / 8
}

// encode appends a block to data.
func (l Layout) encode(data []byte, words []uint64, stride int) []byte {
	const golden = 0x9e3779b97f4a7c15
	times := int(l.Times)
	varying := times + int(l.Numbers)
	at := len(data)
	data = slices.Grow(data, (len(words)+len(words)/stride)*binary.MaxVarintLen64)
	data = data[:cap(data)]

	var latest [1 << hashBits]uint8 // one more than the last record with each hash
	var time uint64
	for index, first := 0, 0; first < len(words); index, first = index+1, first+stride {
		record := words[first : first+stride]
		var hash uint64
		for _, word := range record[varying:] {
			hash = (bits.RotateLeft64(hash, 23) ^ word) * golden
		}
		slot := &latest[hash>>(64-hashBits)]
		distance := min(index, 1)
		if *slot != 0 {
			distance = index + 1 - int(*slot)
		}
		*slot = uint8(index + 1)
		template := zeros[:stride]
		if distance > 0 {
			template = words[first-distance*stride:][:stride]
		}

		head := at
		data[head] = byte(distance)
		at++
		for _, word := range record[:times] {
			at = putVarint(data, at, int64(word-time))
			time = word
		}
		for i := times; i < varying; i++ {
			at = putVarint(data, at, int64(record[i]-template[i]))
		}
		var differs uint64
		for i := varying; i < len(record); i++ {
			differs |= record[i] ^ template[i]
		}
		if differs != 0 {
			data[head] |= patched
			at = putPatch(data, at, record[varying:], template[varying:])
		}
	}
	return data[:at]
}

func putPatch(data []byte, at int, record, template []uint64) int {
	var mask int64
	for i := range record {
		if record[i] != template[i] {
			mask |= 1 << i
		}
	}
	at = putVarint(data, at, mask)
	for ; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros64(uint64(mask))
		at = putVarint(data, at, int64(int32(record[i])-int32(template[i])))
		at = putVarint(data, at, int64(int32(record[i]>>32)-int32(template[i]>>32)))
	}
	return at
}

// decode fills words from the block at the start of data.
func (l Layout) decode(data []byte, words []uint64, stride int) {
	times := int(l.Times)
	varying := times + int(l.Numbers)
	var time uint64
	var delta int64
	at := 0
	for first := 0; first < len(words); first += stride {
		record := words[first : first+stride]
		head := data[at]
		at++
		template := zeros[:len(record)]
		if distance := int(head &^ patched); distance > 0 {
			template = words[first-distance*stride:][:len(record)]
		}
		for i := range record[:times] {
			delta, at = varint(data, at)
			time += uint64(delta)
			record[i] = time
		}
		for i := times; i < varying; i++ {
			delta, at = varint(data, at)
			record[i] = template[i] + uint64(delta)
		}
		for i := varying; i < len(record); i++ {
			record[i] = template[i]
		}
		if head&patched != 0 {
			at = applyPatch(data, at, record[varying:])
		}
	}
}

func applyPatch(data []byte, at int, record []uint64) int {
	var mask, low, high int64
	for mask, at = varint(data, at); mask != 0; mask &= mask - 1 {
		word := &record[bits.TrailingZeros64(uint64(mask))]
		low, at = varint(data, at)
		high, at = varint(data, at)
		*word = uint64(uint32(*word)+uint32(low)) | uint64(uint32(*word>>32)+uint32(high))<<32
	}
	return at
}

// putVarint and varint do what encoding/binary's do, in forms that are small enough to be inlined.
func putVarint(data []byte, at int, value int64) int {
	zigzag := uint64(value<<1 ^ value>>63)
	for ; zigzag >= 0x80; zigzag >>= 7 {
		data[at] = byte(zigzag) | 0x80
		at++
	}
	data[at] = byte(zigzag)
	return at + 1
}

func varint(data []byte, at int) (value int64, next int) {
	var zigzag uint64
	for shift := 0; ; shift += 7 {
		part := data[at]
		at++
		zigzag |= uint64(part&0x7f) << (shift & 63)
		if part < 0x80 {
			return int64(zigzag>>1) ^ -int64(zigzag&1), at
		}
	}
}
