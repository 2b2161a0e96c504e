package symbol

import (
	"debug/dwarf"
	"slices"
)

// maxScannedInfo limits the search for variables to a few hundredths of a second. Units are not
// indexed by their data, so it must read all of .debug_info.
const maxScannedInfo = 4 << 20

// cLanguages are the DW_LANG_* values of C and C++. Fortran orders arrays differently, and Rust's
// locks have members that would read as the user's.
var cLanguages = []uint64{0x01, 0x02, 0x04, 0x0c, 0x19, 0x1a, 0x1d, 0x21, 0x2a, 0x2b, 0x2c}

// memberPath describes an offset into the global at address as members and indices, such as
// ".shards[3].lock", and what is left of the offset.
func (d *debugInfo) memberPath(address, offset uint64) (path string, rest uint64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.globals == nil {
		d.globals = map[uint64]entry{}
		if d.file.info.size <= maxScannedInfo {
			ignorePanic(d.scanGlobals)
		}
	}
	rest = offset
	if variable, ok := d.globals[address]; ok {
		ignorePanic(func() { path, rest = descend(variable.typeOf(), offset) })
	}
	return path, rest
}

func (d *debugInfo) scanGlobals() {
	var scanned uint64 // Split units are not in the module's own section.
	for _, linked := range d.file.units {
		u := d.split.whole(linked)
		if scanned += u.size; scanned > maxScannedInfo {
			return
		}
		if language, _ := u.root().number(dwarf.AttrLanguage); !slices.Contains(cLanguages, language) {
			continue
		}
		u.walk(u.rootOffset, func(offset uint64, layout *abbreviation, _ int) {
			if layout.tag != dwarf.TagVariable {
				return
			}
			variable := u.entryAt(offset)
			if address, ok := u.staticAddress(variable.find(dwarf.AttrLocation)); ok {
				d.globals[address] = variable
			}
		})
	}
}

// staticAddress reports whether a location is a plain address.
func (u *unit) staticAddress(location value) (address uint64, ok bool) {
	const opAddr, opAddrx, opGNUAddrIndex = 0x03, 0xa1, 0xfb
	expression := cursor{data: location.bytes, order: u.file.info.order}
	switch expression.fixed(1) {
	case opAddr:
		address, ok = expression.fixed(u.addressSize), true
	case opAddrx, opGNUAddrIndex:
		address, ok = u.indexedAddress(expression.leb128())
	}
	return address, ok && !expression.failed && !expression.more()
}

// typeOf returns the type of the entry, or else of its declaration.
func (e entry) typeOf() entry {
	for links := 0; links < maxLinks && e.tag != 0; links++ {
		if typ := e.follow(dwarf.AttrType); typ.tag != 0 {
			return typ
		}
		e = e.follow(dwarf.AttrSpecification, dwarf.AttrAbstractOrigin)
	}
	return entry{}
}
