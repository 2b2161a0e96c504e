package symbol

import (
	"debug/dwarf"
	"slices"
	"sort"
	"sync"
)

// debugInfo is a module's DWARF. Only the first entry of each unit is read up front.
type debugInfo struct {
	image          *image
	data           *dwarf.Data
	infoSize       int
	lineSection    []byte
	addressSection []byte
	units          []*unit // in the order of their offsets
	unitsByCode    spanIndex[*unit]

	mu          sync.Mutex // guards data, and all that is parsed on demand
	globalTypes map[uint64]dwarf.Offset
}

// readDebugInfo returns nil if the image has no usable DWARF.
func readDebugInfo(im *image) *debugInfo {
	if !im.hasDWARF() {
		return nil
	}
	d := &debugInfo{image: im}
	ignorePanic(d.loadSections)
	if d.data == nil {
		return nil
	}
	ignorePanic(d.indexUnits)
	return d
}

// loadSections differs from elf.File.DWARF in leaving out the large sections that names do not
// need, such as location lists and macros.
func (d *debugInfo) loadSections() {
	section := func(name string) []byte {
		if data := d.image.sectionData(".debug_" + name); data != nil {
			return data
		}
		return d.image.sectionData(".zdebug_" + name)
	}
	info := section("info")
	d.infoSize, d.lineSection = len(info), section("line")
	data, err := dwarf.New(section("abbrev"), nil, nil, info, d.lineSection, nil, section("ranges"), section("str"))
	if err != nil {
		return
	}
	d.addressSection = section("addr")
	if data.AddSection(".debug_addr", d.addressSection) != nil {
		return
	}
	for _, name := range []string{"line_str", "str_offsets", "rnglists"} {
		if data.AddSection(".debug_"+name, section(name)) != nil {
			return
		}
	}
	d.data = data
}

func (d *debugInfo) indexUnits() {
	var code []span[*unit]
	reader := d.data.Reader()
	for range d.infoSize { // on a truncated number, the reader gives null entries for ever
		entry, err := reader.Next()
		if entry == nil || err != nil {
			break
		}
		switch entry.Tag {
		case dwarf.TagCompileUnit, dwarf.TagPartialUnit, dwarf.TagSkeletonUnit:
			u := &unit{info: d, root: entry}
			d.units = append(d.units, u)
			for _, r := range d.codeRanges(entry) {
				code = append(code, span[*unit]{r[0], r[1], u})
			}
		}
		reader.SkipChildren()
	}
	d.unitsByCode = indexSpans(code)
}

func (d *debugInfo) codeRanges(entry *dwarf.Entry) [][2]uint64 {
	if entry.Val(dwarf.AttrLowpc) == nil && entry.Val(dwarf.AttrRanges) == nil {
		return nil
	}
	ranges, _ := d.data.Ranges(entry)
	return slices.DeleteFunc(ranges, func(r [2]uint64) bool { return !d.image.isCode(r[0]) })
}

// scopeAt follows a reference, which may lead into another unit. It returns nil if that fails.
func (d *debugInfo) scopeAt(offset dwarf.Offset) *scope {
	after := sort.Search(len(d.units), func(i int) bool { return d.units[i].root.Offset > offset })
	if after == 0 {
		return nil
	}
	return d.units[after-1].tree().byOffset[offset]
}

// frames returns nil if no unit covers address. The last frame's Function is "" if DWARF lacks it.
func (d *debugInfo) frames(address uint64) []Frame {
	d.mu.Lock()
	defer d.mu.Unlock()
	units := d.unitsByCode.covering(address)
	for _, u := range units {
		if function, ok := u.value.tree().functions.find(address); ok {
			return u.value.frames(function.value, address)
		}
	}
	// Assembly and split DWARF have lines alone. One in a system header would be of inlined code, and
	// would make the whole function look like the system's.
	for _, u := range units {
		if at := u.value.lines().find(address); at.line != 0 && !systemSource().MatchString(at.file) {
			return []Frame{{File: at.file, Line: at.line}}
		}
	}
	return nil
}
