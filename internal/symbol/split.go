package symbol

import (
	"debug/dwarf"
	"path/filepath"
	"sync"
)

// splitFiles finds the units that -gsplit-dwarf keeps out of a module: in a .dwp package beside the module or its
// debug file, or in the .dwo file that each skeleton names.
type splitFiles struct {
	// homes are the paths of the module and of its debug file.
	homes    []string
	packages func() []*dwarfPackage
	units    map[*unit]*unit // by skeleton
}

func newSplitFiles(homes []string) *splitFiles {
	return &splitFiles{homes: homes, units: map[*unit]*unit{}, packages: sync.OnceValue(func() (packages []*dwarfPackage) {
		for _, home := range homes {
			if im, err := openImage(home + ".dwp"); err == nil {
				packages = append(packages, readPackage(im))
			}
		}
		return packages
	})}
}

// whole returns the unit that has the entries of u: its split unit, or else u itself.
func (s *splitFiles) whole(u *unit) *unit {
	if u.root(); u.dwoID == 0 {
		return u
	}
	if s.units[u] == nil {
		s.units[u] = u
		if split := s.find(u); split != nil {
			s.units[u] = split
		}
	}
	return s.units[u]
}

func (s *splitFiles) find(skeleton *unit) *unit {
	for _, dwp := range s.packages() {
		if split := splitUnitIn(dwp.contribution(skeleton.dwoID), skeleton); split != nil {
			return split
		}
	}
	name := skeleton.root().text(dwarf.AttrDwoName, attrGNUDwoName)
	paths := []string{resolvePath(skeleton.root().text(dwarf.AttrCompDir), name)}
	for _, home := range s.homes { // The build's directory may have moved.
		paths = append(paths, resolvePath(filepath.Dir(home), name), filepath.Join(filepath.Dir(home), filepath.Base(name)))
	}
	for _, path := range paths {
		if split := readDwo(path, skeleton); split != nil {
			return split
		}
	}
	return nil
}

// readDwo keeps no descriptor, as a module may have thousands of these files.
func readDwo(path string, skeleton *unit) *unit {
	im, err := openImage(path)
	if err != nil {
		return nil
	}
	defer im.close()
	var file dwarfFile
	file.loadSections(im, ".dwo")
	for _, s := range []*section{&file.abbreviations, &file.strings, &file.stringOffsets, &file.rangeLists} {
		*s = s.inMemory()
	}
	for _, header := range im.Sections { // Each type unit may have a section of that name too.
		if header.Name == ".debug_info.dwo" || header.Name == ".zdebug_info.dwo" {
			file.info = im.content(header).inMemory()
			if split := splitUnitIn(file, skeleton); split != nil {
				return split
			}
		}
	}
	return nil
}

// splitUnitIn returns nil unless the file has the skeleton's unit. After a rebuild it has another.
func splitUnitIn(file dwarfFile, skeleton *unit) *unit {
	file.isCode, file.supplement = skeleton.file.isCode, noSupplement
	file.findUnits()
	for _, u := range file.units {
		if u.root(); u.dwoID != skeleton.dwoID {
			continue
		}
		if u.skeleton = skeleton; u.version >= 5 { // Its tables start right after their headers.
			lengthSize := 2*u.offsetSize - 4
			u.stringOffsetsBase, u.rangeListsBase = lengthSize+4, lengthSize+8
		}
		return u
	}
	return nil
}

// A dwarfPackage is a .dwp file: the sections of many .dwo files, joined, with an index of each one's part.
type dwarfPackage struct {
	sections dwarfFile
	// columns says which section (DW_SECT_*) each of a row's offsets and sizes is for.
	columns        []uint64
	rows           map[uint64]uint64 // by a unit's id
	offsets, sizes cursor
}

func readPackage(im *image) *dwarfPackage {
	p := &dwarfPackage{rows: map[uint64]uint64{}}
	p.sections.loadSections(im, ".dwo")
	index := im.debugSection("cu_index")
	c := index.read(0, index.size)
	c.take(4) // Versions 2 and 5 agree on all that is read here.
	columnCount, rowCount, slotCount := c.fixed(4), c.fixed(4), c.fixed(4)
	table := func(count, size uint64) cursor { return cursor{data: c.take(count * size), order: c.order} }
	ids, rows := table(slotCount, 8), table(slotCount, 4)
	for ids.more() {
		if id, row := ids.fixed(8), rows.fixed(4); row != 0 {
			p.rows[id] = row - 1
		}
	}
	for columns := table(columnCount, 4); columns.more(); {
		p.columns = append(p.columns, columns.fixed(4))
	}
	p.offsets, p.sizes = table(rowCount*columnCount, 4), table(rowCount*columnCount, 4)
	return p
}

// contribution returns what one .dwo file gave to the package, which is empty if it has no unit with the id.
func (p *dwarfPackage) contribution(id uint64) (file dwarfFile) {
	row, found := p.rows[id]
	if !found {
		return file
	}
	file = p.sections
	indexed := map[uint64]*section{1: &file.info, 3: &file.abbreviations, 6: &file.stringOffsets, 8: &file.rangeLists}
	offsets, sizes := p.offsets, p.sizes
	offsets.offset = row * uint64(len(p.columns)) * 4
	sizes.offset = offsets.offset
	for _, column := range p.columns {
		if offset, size := offsets.fixed(4), sizes.fixed(4); indexed[column] != nil {
			*indexed[column] = indexed[column].part(offset, size)
		}
	}
	return file
}
