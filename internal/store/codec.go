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
//	distance   a byte that says how many records back the template is, or 0 for a record of zeros; and the bit `patched`
//	widths     two bits for each time and number, which say how many bytes it takes
//	times      each as its difference from the time before, which may be the last of the record before
//	numbers    each as its difference from the template's
//	patch      varints: a mask of the other words that differ from the template's, and the difference of each half of those
//
// With the widths ahead of the values, decoding needs no branch that depends on the data. These loops are the hottest of
// the analysis, so they go without bounds checks. A block is decoded only after its page's checksum has been checked.
const (
	patched     = 0x80
	hashBits    = 6
	mostWords   = 16
	mostVarying = 8
	// padding follows each block, since a value of any width is read and written as a whole word.
	padding = 8
)

// widths has the bytes for each code of two bits, and masks the bits of a word that those fill.
var (
	widths = [4]uintptr{0, 2, 3, 8}
	masks  = [4]uint64{0, 1<<16 - 1, 1<<24 - 1, 1<<64 - 1}
	// codes has the narrowest code for a value of so many bits.
	codes = func() (codes [65]uint8) {
		for length := range codes {
			codes[length] = uint8(slices.IndexFunc(widths[:], func(width uintptr) bool { return 8*int(width) >= length }))
		}
		return codes
	}()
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

// word returns a record's word at an offset in bytes.
func word(record unsafe.Pointer, offset uintptr) *uint64 {
	return (*uint64)(unsafe.Add(record, offset))
}

// window returns the eight bytes from a place on.
func window(at unsafe.Pointer) []byte { return (*[8]byte)(at)[:] }

// shape is a layout in bytes: where a record's times end, where its numbers do, its size, and that of its encoded head.
type shape struct{ times, varying, size, head uintptr }

func (l Layout) shape(stride int) shape {
	varying := uintptr(l.Times + l.Numbers)
	if varying > mostVarying {
		panic("store: a record may have at most 8 times and numbers")
	}
	return shape{8 * uintptr(l.Times), 8 * varying, 8 * uintptr(stride), max(2, 1+(varying+3)/4)}
}

// encode appends a block to data.
func (l Layout) encode(data []byte, words []uint64, stride int) []byte {
	const golden = 0x9e3779b97f4a7c15
	s, count := l.shape(stride), len(words)/stride
	data = slices.Grow(data, (len(words)+count)*binary.MaxVarintLen64+2*padding)
	start := unsafe.Pointer(unsafe.SliceData(data))
	out := unsafe.Add(start, len(data))

	var latest [1 << hashBits]uint8 // one more than the last record with each hash
	var time uint64
	for index := range count {
		record := unsafe.Add(unsafe.Pointer(unsafe.SliceData(words)), uintptr(index)*s.size)
		var hash uint64
		for at := s.varying; at < s.size; at += 8 {
			hash = bits.RotateLeft64(hash, 23) ^ *word(record, at)
		}
		slot := &latest[hash*golden>>(64-hashBits)]
		distance := min(index, 1)
		if *slot != 0 {
			distance = index + 1 - int(*slot)
		}
		*slot = uint8(index + 1)
		template := unsafe.Pointer(&zeros)
		if distance > 0 {
			template = unsafe.Add(record, -distance*int(s.size))
		}

		headAt, head, shift := out, uint64(distance), 8
		out = unsafe.Add(out, s.head)
		at := uintptr(0)
		for ; at < s.varying; at += 8 {
			value, base := *word(record, at), *word(template, at)
			if at < s.times {
				base, time = time, value
			}
			folded := zigzag(int64(value - base))
			code := codes[bits.Len64(folded)] & 3
			binary.LittleEndian.PutUint64(window(out), folded)
			out = unsafe.Add(out, widths[code])
			head |= uint64(code) << (shift & 63)
			shift += 2
		}
		var differs uint64
		for ; at < s.size; at += 8 {
			differs |= *word(record, at) ^ *word(template, at)
		}
		if differs != 0 {
			head |= patched
			out = s.putPatch(out, record, template)
		}
		bytes := window(headAt)
		bytes[0], bytes[1] = byte(head), byte(head>>8)
		if s.head > 2 {
			bytes[2] = byte(head >> 16)
		}
	}
	clear(window(out))
	return data[:uintptr(out)-uintptr(start)+padding]
}

func (s shape) putPatch(out, record, template unsafe.Pointer) unsafe.Pointer {
	var mask uint64
	for at := s.size; at > s.varying; at -= 8 {
		mask <<= 1
		if *word(record, at-8) != *word(template, at-8) {
			mask |= 1
		}
	}
	for out = putVarint(out, mask); mask != 0; mask &= mask - 1 {
		at := s.varying + 8*uintptr(bits.TrailingZeros64(mask))
		value, base := *word(record, at), *word(template, at)
		out = putVarint(out, zigzag(int64(int32(value)-int32(base))))
		out = putVarint(out, zigzag(int64(int32(value>>32)-int32(base>>32))))
	}
	return out
}

// decode fills words from the block at the start of data.
func (l Layout) decode(data []byte, words []uint64, stride int) {
	s, in := l.shape(stride), unsafe.Pointer(unsafe.SliceData(data))
	var time uint64
	for first := uintptr(0); first < 8*uintptr(len(words)); first += s.size {
		record := unsafe.Add(unsafe.Pointer(unsafe.SliceData(words)), first)
		head := binary.LittleEndian.Uint64(window(in))
		in = unsafe.Add(in, s.head)
		template := unsafe.Pointer(&zeros)
		if distance := int(head & (patched - 1)); distance > 0 {
			template = unsafe.Add(record, -distance*int(s.size))
		}
		at, rest := uintptr(0), head>>8
		for ; at < s.times; at, rest = at+8, rest>>2 {
			time += unzigzag(binary.LittleEndian.Uint64(window(in)) & masks[rest&3])
			*word(record, at) = time
			in = unsafe.Add(in, widths[rest&3])
		}
		for ; at < s.varying; at, rest = at+8, rest>>2 {
			*word(record, at) = *word(template, at) + unzigzag(binary.LittleEndian.Uint64(window(in))&masks[rest&3])
			in = unsafe.Add(in, widths[rest&3])
		}
		for ; at < s.size; at += 8 {
			*word(record, at) = *word(template, at)
		}
		if head&patched != 0 {
			in = applyPatch(in, unsafe.Add(record, s.varying))
		}
	}
}

func applyPatch(in, words unsafe.Pointer) unsafe.Pointer {
	var mask, low, high uint64
	for mask, in = varint(in); mask != 0; mask &= mask - 1 {
		value := word(words, 8*uintptr(bits.TrailingZeros64(mask)))
		low, in = varint(in)
		high, in = varint(in)
		*value = uint64(uint32(*value+unzigzag(low))) | (*value>>32+unzigzag(high))<<32
	}
	return in
}

// zigzag makes small numbers of either sign small.
func zigzag(value int64) uint64     { return uint64(value<<1 ^ value>>63) }
func unzigzag(folded uint64) uint64 { return folded>>1 ^ -(folded & 1) }

// putVarint and varint do what encoding/binary's do, in forms that are small enough to be inlined.
func putVarint(out unsafe.Pointer, value uint64) unsafe.Pointer {
	for ; value >= 0x80; value >>= 7 {
		*(*byte)(out) = byte(value) | 0x80
		out = unsafe.Add(out, 1)
	}
	*(*byte)(out) = byte(value)
	return unsafe.Add(out, 1)
}

func varint(in unsafe.Pointer) (value uint64, next unsafe.Pointer) {
	for shift := 0; ; shift += 7 {
		part := *(*byte)(in)
		in = unsafe.Add(in, 1)
		value |= uint64(part&0x7f) << (shift & 63)
		if part < 0x80 {
			return value, in
		}
	}
}
