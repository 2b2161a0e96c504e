package symbol

import (
	"slices"
	"sync"
)

// debugInfo is a module's DWARF. Only the first entry of each unit is read up front.
type debugInfo struct {
	file        *dwarfFile
	split       *splitFiles
	unitsByCode spanIndex[*unit]

	mu      sync.Mutex // guards all that is parsed on demand
	globals map[uint64]entry
}

// readDebugInfo returns nil if debug has no DWARF. It is the module's binary, or its debug file.
func readDebugInfo(binary, debug *image, search debugSearch) *debugInfo {
	if !debug.hasDWARF() {
		return nil
	}
	d := &debugInfo{file: readDWARF(debug), split: newSplitFiles(slices.Compact(slices.Concat(binary.paths(), debug.paths())))}
	d.file.supplement = sync.OnceValue(func() *dwarfFile {
		if shared := search.supplementOf(debug); shared != nil {
			return readDWARF(shared)
		}
		return noSupplement()
	})
	var code []span[*unit]
	ignorePanic(func() {
		for _, u := range d.file.units {
			for _, r := range u.root().code() {
				code = append(code, span[*unit]{r.start, r.end, u})
			}
		}
	})
	d.unitsByCode = indexSpans(code)
	return d
}

func readDWARF(im *image) *dwarfFile {
	file := &dwarfFile{isCode: im.isCode, supplement: noSupplement}
	file.loadSections(im, "")
	file.findUnits()
	return file
}

// frames returns nil if no unit covers address. The last frame's Function is "" if DWARF lacks it.
func (d *debugInfo) frames(address uint64) (frames []Frame) {
	d.mu.Lock()
	defer d.mu.Unlock()
	units := d.unitsByCode.covering(address)
	for _, u := range units {
		if ignorePanic(func() { frames = d.split.whole(u.value).tree().frames(address) }); frames != nil {
			return frames
		}
	}
	// Assembly has lines alone, as has split DWARF without its files. One in a system header would be of inlined
	// code, and would make the whole function look like the system's.
	for _, u := range units {
		if at := u.value.lines().find(address); at.line != 0 && !systemSource().MatchString(at.file) {
			return []Frame{{File: at.file, Line: at.line}}
		}
	}
	return nil
}
