package symbol

import (
	"debug/dwarf"
	"slices"
)

// maxScannedInfo limits the search for variables to about a tenth of a second. Units are not
// indexed by their data, so it must read all of .debug_info.
const maxScannedInfo = 4 << 20

// cLanguages are the DW_LANG_* values of C and C++. Fortran orders arrays differently, and Rust's
// locks have members that would read as the user's.
var cLanguages = []int64{0x01, 0x02, 0x04, 0x0c, 0x19, 0x1a, 0x1d, 0x21, 0x2a, 0x2b, 0x2c}

// memberPath describes an offset into the global at address as members and indices, such as
// ".shards[3].lock", and what is left of the offset.
func (d *debugInfo) memberPath(address, offset uint64) (path string, rest uint64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.globalTypes == nil {
		d.globalTypes = map[uint64]dwarf.Offset{}
		if d.infoSize <= maxScannedInfo {
			ignorePanic(d.scanGlobals)
		}
	}
	rest = offset
	if typ, ok := d.globalTypes[address]; ok {
		ignorePanic(func() { path, rest = d.descend(typ, offset) })
	}
	return path, rest
}

func (d *debugInfo) scanGlobals() {
	for _, u := range d.units {
		if language, _ := u.root.Val(dwarf.AttrLanguage).(int64); !slices.Contains(cLanguages, language) {
			continue
		}
		d.walk(u.root.Offset, func(entry *dwarf.Entry, _ int) bool {
			switch entry.Tag {
			case dwarf.TagVariable:
				if address, ok := u.staticAddress(entry); ok {
					d.globalTypes[address] = d.typeOf(entry)
				}
			case dwarf.TagNamespace, dwarf.TagSubprogram, dwarf.TagLexDwarfBlock:
				return true
			}
			return false
		})
	}
}

func (u *unit) staticAddress(variable *dwarf.Entry) (uint64, bool) {
	const opAddr, opAddrx = 0x03, 0xa1
	im := u.info.image
	location, _ := variable.Val(dwarf.AttrLocation).([]byte)
	expression := cursor{data: location, order: im.ByteOrder}
	source := &expression
	switch expression.fixed(1) {
	case opAddr:
	case opAddrx:
		base, _ := u.root.Val(dwarf.AttrAddrBase).(int64)
		offset := uint64(base) + expression.leb128()*im.pointerSize()
		source = &cursor{data: u.info.addressSection, order: im.ByteOrder, offset: offset}
	default:
		return 0, false
	}
	address := source.fixed(im.pointerSize())
	return address, !source.failed && !expression.more()
}

// typeOf returns 0 if neither the entry nor its declaration has a type.
func (d *debugInfo) typeOf(entry *dwarf.Entry) dwarf.Offset {
	for range maxLinks {
		if typ, ok := entry.Val(dwarf.AttrType).(dwarf.Offset); ok {
			return typ
		}
		origin, ok := entry.Val(dwarf.AttrSpecification).(dwarf.Offset)
		if !ok {
			if origin, ok = entry.Val(dwarf.AttrAbstractOrigin).(dwarf.Offset); !ok {
				break
			}
		}
		entry = d.entryAt(origin)
	}
	return 0
}

// entryAt returns an empty entry if there is none.
func (d *debugInfo) entryAt(offset dwarf.Offset) *dwarf.Entry {
	if offset != 0 {
		reader := d.data.Reader()
		reader.Seek(offset)
		if entry, err := reader.Next(); entry != nil && err == nil {
			return entry
		}
	}
	return &dwarf.Entry{}
}
