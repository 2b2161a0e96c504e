package symbol

import (
	"sort"
	"sync"
)

// A dwarfFile has the DWARF of one file: a module or its debug file, the supplementary file that dwz makes, or
// one split unit. debug/dwarf cannot read the last two, and needs all sections in memory.
type dwarfFile struct {
	info, abbreviations, lines          section
	strings, lineStrings, stringOffsets section
	addresses, ranges, rangeLists       section

	// isCode tells the module's addresses from those that linkers leave for discarded functions.
	isCode func(address uint64) bool
	// supplement returns an empty file if there is none.
	supplement func() *dwarfFile

	units             []*unit // in the order of their offsets
	abbreviationBytes cursor
	tables            map[tableKey]*abbreviationTable
}

// Units may share a table of abbreviations.
type tableKey struct {
	offset uint64
	encoding
}

func noSupplement() *dwarfFile { return &dwarfFile{} }

// loadSections leaves out the large sections that names do not need, such as location lists and macros. suffix ends their names.
func (f *dwarfFile) loadSections(im *image, suffix string) {
	var unpacking sync.WaitGroup
	for name, into := range map[string]*section{
		"info": &f.info, "abbrev": &f.abbreviations, "line": &f.lines,
		"str": &f.strings, "line_str": &f.lineStrings, "str_offsets": &f.stringOffsets,
		"addr": &f.addresses, "ranges": &f.ranges, "rnglists": &f.rangeLists,
	} {
		unpacking.Go(func() { ignorePanic(func() { *into = im.debugSection(name + suffix) }) })
	}
	unpacking.Wait()
}

// findUnits reads the header of each unit, as far as they are sound.
func (f *dwarfFile) findUnits() {
	f.abbreviationBytes, f.tables = f.abbreviations.read(0, f.abbreviations.size), map[tableKey]*abbreviationTable{}
	for u := f.readUnit(0); u != nil; u = f.readUnit(u.offset + u.size) {
		f.units = append(f.units, u)
	}
}

// locate turns an offset into .debug_info into a unit and an offset within it. The unit is nil if there is none.
func (f *dwarfFile) locate(offset uint64) (*unit, uint64) {
	after := sort.Search(len(f.units), func(i int) bool { return f.units[i].offset > offset })
	if after == 0 {
		return nil, 0
	}
	return f.units[after-1], offset - f.units[after-1].offset
}

func (f *dwarfFile) abbreviationTable(key tableKey) *abbreviationTable {
	if f.tables[key] == nil {
		start := f.abbreviationBytes
		start.offset = key.offset
		f.tables[key] = readAbbreviations(start, key.encoding)
	}
	return f.tables[key]
}
