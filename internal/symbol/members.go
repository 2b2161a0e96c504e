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
func descend(typ entry, offset uint64) (path string, rest uint64) {
	for range maxLinks {
		switch typ = underlying(typ); typ.tag {
		case dwarf.TagArrayType:
			element := typ.typeOf()
			strides := stridesOf(typ, sizeOfType(element))
			if len(strides) == 0 || slices.Contains(strides, 0) {
				return path, offset
			}
			for _, stride := range strides {
				path += fmt.Sprintf("[%d]", offset/stride)
				offset %= stride
			}
			typ = element
		case dwarf.TagStructType, dwarf.TagClassType:
			member, start := memberAt(typ, offset)
			if member.tag == 0 {
				return path, offset
			}
			switch name := member.text(dwarf.AttrName); {
			case name == "" || name == "_M_elems" || name == "__elems_": // anonymous, or std::array
			case libraryMember.MatchString(name):
				return path, offset
			default:
				path += "." + name
			}
			typ, offset = member.typeOf(), offset-start
		default:
			return path, offset
		}
	}
	return path, offset
}

// underlying looks through typedefs and qualifiers.
func underlying(typ entry) entry {
	for range maxLinks {
		switch typ.tag {
		case dwarf.TagTypedef, dwarf.TagConstType, dwarf.TagVolatileType, dwarf.TagAtomicType:
			typ = typ.typeOf()
		default:
			return typ
		}
	}
	return typ
}

// sizeOfType returns 0 if the size is unknown.
func sizeOfType(typ entry) uint64 {
	elements := uint64(1)
	for range maxLinks {
		if typ = underlying(typ); typ.tag != dwarf.TagArrayType {
			size, ok := typ.number(dwarf.AttrByteSize)
			if !ok && typ.tag == dwarf.TagPointerType {
				size = typ.unit.addressSize
			}
			return elements * size
		}
		for _, length := range lengthsOf(typ) {
			elements *= length
		}
		typ = typ.typeOf()
	}
	return 0
}

// lengthsOf returns the number of elements in each dimension of an array.
func lengthsOf(array entry) (lengths []uint64) {
	for _, dimension := range array.children() {
		length, _ := dimension.number(dwarf.AttrCount)
		if last, ok := dimension.number(dwarf.AttrUpperBound); ok {
			length = last + 1
		}
		lengths = append(lengths, length)
	}
	return lengths
}

// stridesOf returns the bytes from one index to the next in each dimension of an array.
func stridesOf(array entry, elementSize uint64) []uint64 {
	lengths := lengthsOf(array)
	strides := make([]uint64, len(lengths))
	stride := elementSize
	for i, length := range slices.Backward(lengths) {
		strides[i] = stride
		stride *= length
	}
	return strides
}

// memberAt returns the data member that covers offset, and where it starts.
func memberAt(structure entry, offset uint64) (member entry, start uint64) {
	for _, child := range structure.children() {
		at, ok := child.number(dwarf.AttrDataMemberLoc)
		if ok && child.tag == dwarf.TagMember && offset-at < sizeOfType(child.typeOf()) {
			member, start = child, at
		}
	}
	return member, start
}
