package symbol

import (
	"debug/dwarf"
	"slices"
)

// A codeRange has the addresses from start up to, but not including, end.
type codeRange struct{ start, end uint64 }

// The kinds of entry in a range list of DWARF 5 (DW_RLE_*).
const (
	rangeEndOfList = iota
	rangeBaseAddressx
	rangeStartxEndx
	rangeStartxLength
	rangeOffsetPair
	rangeBaseAddress
	rangeStartEnd
	rangeStartLength
)

// code returns the addresses of a unit, a function or an inlined call, without those that the linker discarded.
func (e entry) code() (ranges []codeRange) {
	u := e.unit
	if list := e.find(dwarf.AttrRanges); list.form != 0 && u.version >= 5 {
		ranges = u.rangeList(list)
	} else if list.form != 0 {
		ranges = u.oldRangeList(list.number)
	} else if start, ok := u.addressOf(e.find(dwarf.AttrLowpc)); ok {
		high := e.find(dwarf.AttrHighpc)
		if end, ok := u.addressOf(high); ok {
			ranges = []codeRange{{start, end}}
		} else if high.isNumber() {
			ranges = []codeRange{{start, start + high.number}}
		}
	}
	return slices.DeleteFunc(ranges, func(r codeRange) bool { return !u.file.isCode(r.start) })
}

// oldRangeList reads a list in .debug_ranges. Even a split unit has its lists in the linked file.
func (u *unit) oldRangeList(offset uint64) (ranges []codeRange) {
	if u.skeleton != nil {
		base, _ := u.skeleton.root().number(attrGNURangesBase)
		offset += base
	}
	newBase := ^uint64(0) >> (64 - 8*min(u.addressSize, 8))
	u.linked().file.ranges.decode(offset, func(c *cursor) {
		ranges = nil
		for base := u.linked().baseAddress; ; {
			switch start, end := c.fixed(u.addressSize), c.fixed(u.addressSize); {
			case start == 0 && end == 0 || c.failed:
				return
			case start == newBase:
				base = end
			default:
				ranges = append(ranges, codeRange{base + start, base + end})
			}
		}
	})
	return ranges
}

// rangeList reads a list in .debug_rnglists.
func (u *unit) rangeList(list value) (ranges []codeRange) {
	offset := list.number
	if list.form == formRnglistx {
		relative, ok := u.file.rangeLists.numberAt(u.rangeListsBase+list.number*u.offsetSize, u.offsetSize)
		if !ok {
			return nil
		}
		offset = u.rangeListsBase + relative
	}
	u.file.rangeLists.decode(offset, func(c *cursor) { ranges = u.readRangeList(c) })
	return ranges
}

func (u *unit) readRangeList(c *cursor) (ranges []codeRange) {
	indexed := func() uint64 {
		address, _ := u.indexedAddress(c.leb128())
		return address
	}
	for base := u.linked().baseAddress; !c.failed; {
		switch c.fixed(1) {
		case rangeBaseAddressx:
			base = indexed()
		case rangeBaseAddress:
			base = c.fixed(u.addressSize)
		case rangeOffsetPair:
			ranges = append(ranges, codeRange{base + c.leb128(), base + c.leb128()})
		case rangeStartxEndx:
			ranges = append(ranges, codeRange{indexed(), indexed()})
		case rangeStartEnd:
			ranges = append(ranges, codeRange{c.fixed(u.addressSize), c.fixed(u.addressSize)})
		case rangeStartxLength:
			start := indexed()
			ranges = append(ranges, codeRange{start, start + c.leb128()})
		case rangeStartLength:
			start := c.fixed(u.addressSize)
			ranges = append(ranges, codeRange{start, start + c.leb128()})
		default: // rangeEndOfList, or corrupt data
			return ranges
		}
	}
	return ranges
}
