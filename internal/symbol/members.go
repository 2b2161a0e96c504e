package symbol

import (
	"debug/dwarf"
	"fmt"
	"regexp"
	"slices"
)

// libraryMember matches reserved names, and the members of omp_lock_t.
var libraryMember = regexp.MustCompile(`^_([_A-Z]|x$|lk$)`)

// descend follows an offset through structures and arrays. It stops at unions and at reserved
// member names, which is where the insides of pthread_mutex_t, std::mutex and omp_lock_t begin.
// It reads entries rather than dwarf.Type, which parses every reachable type and can recurse for ever.
func (d *debugInfo) descend(typ dwarf.Offset, offset uint64) (path string, rest uint64) {
	for range maxLinks {
		switch entry := d.underlying(typ); entry.Tag {
		case dwarf.TagArrayType:
			typ = d.typeOf(entry)
			strides := d.strides(entry, d.sizeOf(typ))
			if len(strides) == 0 || slices.Contains(strides, 0) {
				return path, offset
			}
			for _, stride := range strides {
				path += fmt.Sprintf("[%d]", offset/stride)
				offset %= stride
			}
		case dwarf.TagStructType, dwarf.TagClassType:
			member, start := d.memberAt(entry, offset)
			if member == nil {
				return path, offset
			}
			switch name, _ := member.Val(dwarf.AttrName).(string); {
			case name == "" || name == "_M_elems" || name == "__elems_": // anonymous, or std::array
			case libraryMember.MatchString(name):
				return path, offset
			default:
				path += "." + name
			}
			typ, offset = d.typeOf(member), offset-start
		default:
			return path, offset
		}
	}
	return path, offset
}

// underlying looks through typedefs and qualifiers.
func (d *debugInfo) underlying(typ dwarf.Offset) *dwarf.Entry {
	entry := d.entryAt(typ)
	for range maxLinks {
		switch entry.Tag {
		case dwarf.TagTypedef, dwarf.TagConstType, dwarf.TagVolatileType, dwarf.TagAtomicType:
			entry = d.entryAt(d.typeOf(entry))
		default:
			return entry
		}
	}
	return entry
}

// sizeOf returns 0 if the size is unknown.
func (d *debugInfo) sizeOf(typ dwarf.Offset) uint64 {
	elements := uint64(1)
	for range maxLinks {
		entry := d.underlying(typ)
		if entry.Tag != dwarf.TagArrayType {
			size, ok := entry.Val(dwarf.AttrByteSize).(int64)
			if !ok && entry.Tag == dwarf.TagPointerType {
				return elements * d.image.pointerSize()
			}
			return elements * uint64(size)
		}
		for _, length := range d.lengths(entry) {
			elements *= length
		}
		typ = d.typeOf(entry)
	}
	return 0
}

// lengths returns the number of elements in each dimension of an array.
func (d *debugInfo) lengths(array *dwarf.Entry) []uint64 {
	var lengths []uint64
	d.walk(array.Offset, func(dimension *dwarf.Entry, _ int) bool {
		length, _ := dimension.Val(dwarf.AttrCount).(int64)
		if last, ok := dimension.Val(dwarf.AttrUpperBound).(int64); ok {
			length = last + 1
		}
		lengths = append(lengths, uint64(length))
		return false
	})
	return lengths
}

// strides returns the bytes from one index to the next in each dimension of an array.
func (d *debugInfo) strides(array *dwarf.Entry, elementSize uint64) []uint64 {
	lengths := d.lengths(array)
	strides := make([]uint64, len(lengths))
	stride := elementSize
	for i, length := range slices.Backward(lengths) {
		strides[i] = stride
		stride *= length
	}
	return strides
}

// memberAt returns the data member that covers offset and where it starts, or nil.
func (d *debugInfo) memberAt(structure *dwarf.Entry, offset uint64) (member *dwarf.Entry, start uint64) {
	d.walk(structure.Offset, func(entry *dwarf.Entry, _ int) bool {
		at, ok := entry.Val(dwarf.AttrDataMemberLoc).(int64)
		if ok && entry.Tag == dwarf.TagMember && offset-uint64(at) < d.sizeOf(d.typeOf(entry)) {
			member, start = entry, uint64(at)
		}
		return false
	})
	return member, start
}
