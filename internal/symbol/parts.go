package symbol

import (
	"path/filepath"
	"slices"
	"strings"

	"holdup/internal/format"
)

// PartPrefix starts the name of a section in which `holdup link` gathered one archive's code.
const PartPrefix = ".holdup."

// Part is the code that a relinked program took from a system archive, by ELF virtual address.
type Part struct {
	// Archive is a base name, such as libc.a.
	Archive    string
	Start, End uint64
}

// Parts returns the parts of a relinked program. Other files have none.
func (f *File) Parts() []Part {
	var parts []Part
	for _, section := range f.binary.Sections {
		if archive, found := strings.CutPrefix(section.Name, PartPrefix); found && section.Addr < section.Addr+section.Size {
			parts = append(parts, Part{archive, section.Addr, section.Addr + section.Size})
		}
	}
	return parts
}

// defineParts makes a module of each system archive inside a relinked program, so that its frames are
// judged like those of the shared library. Each has the whole's time and a higher id, and so wins over it.
func (n *namer) defineParts(layout *Layout, program string) {
	var lastID uint64
	for _, module := range layout.modules {
		lastID = max(lastID, module.ID)
	}
	for _, whole := range slices.Clone(layout.modules) {
		if whole.Path != program || !filepath.IsAbs(whole.Path) {
			continue
		}
		file, err := n.openFile(keyOf(&whole.Module))
		if err != nil {
			continue // it is reported when a name is needed
		}
		for _, part := range file.Parts() {
			lastID++
			module := format.Module{
				ID: lastID, Start: whole.Bias + part.Start, End: whole.Bias + part.End, Bias: whole.Bias,
				Path: filepath.Join(whole.Path, part.Archive), BuildID: whole.BuildID,
			}
			event := module.At(whole.ticks)
			layout.Add(event)
			n.events = append(n.events, event)
			n.files[keyOf(&module)] = file
		}
	}
}
