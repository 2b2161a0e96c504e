package symbol

import (
	"cmp"
	"debug/dwarf"
)

// The types of unit (DW_UT_*) whose headers have more than the common part.
const (
	unitType         = 2
	unitSkeleton     = 4
	unitSplitCompile = 5
	unitSplitType    = 6
)

// GNU's attributes for split DWARF 4.
const (
	attrGNUDwoName    dwarf.Attr = 0x2130
	attrGNUDwoID      dwarf.Attr = 0x2131
	attrGNURangesBase dwarf.Attr = 0x2132
	attrGNUAddrBase   dwarf.Attr = 0x2133
)

// A unit is a DWARF compile unit, or a partial unit that others refer to. Its parts are read on first use, under
// debugInfo's lock.
type unit struct {
	file *dwarfFile
	encoding
	offset, size       uint64 // in .debug_info
	rootOffset         uint64 // within the unit
	abbreviationOffset uint64
	// dwoID is the same for a split unit and its skeleton, which is the part that the linker sees.
	dwoID    uint64
	skeleton *unit

	// These come from the root entry, and are known once root has been called.
	stringOffsetsBase, addressesBase, rangeListsBase, baseAddress uint64

	parsedRoot  *entry
	data        []byte
	table       *abbreviationTable
	parsedTree  *scopeTree
	parsedLines *lineTable
}

// readUnit reads a unit's header. It returns nil at the end of the section, and at corrupt data.
func (f *dwarfFile) readUnit(offset uint64) *unit {
	const longestHeader = 40
	c, u := f.info.read(offset, longestHeader), &unit{file: f, offset: offset}
	u.size, u.offsetSize = c.initialLength()
	if c.failed || u.size > f.info.size-offset-c.offset {
		return nil
	}
	u.size += c.offset
	if u.version = c.fixed(2); u.version < 5 {
		u.abbreviationOffset = c.fixed(u.offsetSize)
		u.addressSize = c.fixed(1)
	} else {
		kind := c.fixed(1)
		u.addressSize = c.fixed(1)
		u.abbreviationOffset = c.fixed(u.offsetSize)
		switch kind {
		case unitSkeleton, unitSplitCompile:
			u.dwoID = c.fixed(8)
		case unitType, unitSplitType:
			c.take(8 + u.offsetSize)
		}
	}
	if u.rootOffset = c.offset; c.failed || u.version < 2 || u.version > 5 {
		return nil
	}
	return u
}

func (u *unit) abbreviations() *abbreviationTable {
	if u.table == nil {
		u.table = u.file.abbreviationTable(tableKey{u.abbreviationOffset, u.encoding})
	}
	return u.table
}

// root returns the unit's first entry, without reading the others.
func (u *unit) root() entry {
	if u.parsedRoot != nil {
		return *u.parsedRoot
	}
	var root entry
	u.file.info.part(u.offset, u.size).decode(0, func(c *cursor) {
		c.offset = u.rootOffset
		root = u.readEntry(c)
	})
	u.parsedRoot = &root
	u.stringOffsetsBase, _ = root.number(dwarf.AttrStrOffsetsBase)
	u.addressesBase, _ = root.number(dwarf.AttrAddrBase, attrGNUAddrBase)
	u.rangeListsBase, _ = root.number(dwarf.AttrRnglistsBase)
	u.baseAddress, _ = u.addressOf(root.find(dwarf.AttrLowpc))
	if id, ok := root.number(attrGNUDwoID); ok {
		u.dwoID = id
	}
	return root
}

// linked returns the unit that has this one's addresses and lines.
func (u *unit) linked() *unit { return cmp.Or(u.skeleton, u) }

// cursorAt reads the whole unit, the first time.
func (u *unit) cursorAt(offset uint64) cursor {
	if u.data == nil {
		u.root()
		u.data = u.file.info.read(u.offset, u.size).data
	}
	return cursor{data: u.data, order: u.file.info.order, offset: offset}
}

func (u *unit) tree() *scopeTree {
	if u.parsedTree == nil {
		u.parsedTree = &scopeTree{unit: u, scopes: map[int32]*scope{}}
		ignorePanic(u.parsedTree.parse)
	}
	return u.parsedTree
}

func (u *unit) lines() *lineTable {
	linked := u.linked()
	if linked.parsedLines == nil {
		linked.parsedLines = &lineTable{}
		ignorePanic(func() { linked.parsedLines.parse(linked) })
	}
	return linked.parsedLines
}
