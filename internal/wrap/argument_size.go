package wrap

import "debug/dwarf"

// arguments errs on the large side: every struct is taken to travel on the stack.
type arguments struct {
	symbol string
	bytes  int
	used   [3]int // registers, by kind
}

const smallestLimit = 128 // Less is not worth keeping, though a module could ask for it.

func (a *arguments) add(size typeSize) {
	const word = 8
	if a.used[size.register] < registerCounts[size.register] {
		a.used[size.register]++
		return
	}
	alignment := max(word, size.alignment)
	a.bytes = (a.bytes+alignment-1)/alignment*alignment + (size.bytes+word-1)/word*word
}

type typeSize struct {
	bytes, alignment int
	register         int
}

const (
	noRegister = iota
	integerRegister
	vectorRegister
)

var registerCounts = [...]int{integerRegister: 6, vectorRegister: 8}

var pointerSize = typeSize{bytes: 8, register: integerRegister}

// typeSizes does without dwarf.Data.Type, which knows no references and reads all that a type leads to.
type typeSizes struct {
	reader *dwarf.Reader
	known  map[dwarf.Offset]typeSize
}

func (t typeSizes) of(at dwarf.Offset) typeSize {
	if size, known := t.known[at]; known {
		return size
	}
	t.known[at] = pointerSize // It also ends a loop in a corrupt file.
	t.reader.Seek(at)
	if entry, err := t.reader.Next(); err == nil && entry != nil {
		t.known[at] = t.measure(entry)
	}
	return t.known[at]
}

func (t typeSizes) measure(entry *dwarf.Entry) typeSize {
	const floatEncoding, complexEncoding, byReference, widestVector = 4, 3, 4, 64
	size, _ := entry.Val(dwarf.AttrByteSize).(int64)
	inner, hasInner := entry.Val(dwarf.AttrType).(dwarf.Offset)
	bytes := int(min(max(size, 0), mostStackBytes))
	switch entry.Tag {
	case dwarf.TagTypedef, dwarf.TagConstType, dwarf.TagVolatileType, dwarf.TagRestrictType, dwarf.TagAtomicType:
		if hasInner {
			return t.of(inner)
		}
	case dwarf.TagBaseType:
		if encoding := entry.Val(dwarf.AttrEncoding); bytes > 8 {
			return typeSize{bytes, 16, noRegister}
		} else if encoding == int64(floatEncoding) || encoding == int64(complexEncoding) {
			return typeSize{bytes, bytes, vectorRegister}
		}
	case dwarf.TagStructType, dwarf.TagClassType, dwarf.TagUnionType:
		if entry.Val(dwarf.AttrCalling) != int64(byReference) {
			alignment, _ := entry.Val(dwarf.AttrAlignment).(int64)
			return typeSize{bytes: bytes, alignment: max(int(min(alignment, widestVector)), min(bytes&-bytes, 16))}
		}
	case dwarf.TagArrayType: // Only a vector is passed by value.
		return typeSize{widestVector, widestVector, vectorRegister}
	default:
	}
	return pointerSize
}
